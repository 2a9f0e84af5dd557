import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import { clip } from '../../../protocol/text.ts'
import type { Arguments } from '../../../protocol/tools/index.ts'
import type { PageDocument } from '../browser/page-document.ts'
import type { Operation } from '../operation.ts'
import { ignoring } from '../operation.ts'
import { documentFor, fromBystander, isOnShow } from '../reading/frames.ts'
import { framesOnShow } from '../reading/page.ts'
import { BAR_CODES } from '../sites/access.ts'
import { admitDocument } from '../sites/approval.ts'
import type { Tab } from '../tabs/tab.ts'

type Conditions = Omit<Arguments<'wait_for'>, 'tabId'>

/** Even with no time to wait, the page is asked once. */
const ONE_LOOK_MS = 2_000
const BETWEEN_DOCUMENTS_MS = 50

async function holds(
  op: Operation,
  tab: Tab,
  document: PageDocument,
  { selector, text, url, state }: Conditions,
): Promise<boolean> {
  if (url && !(await document.call(op, 'about', null)).url.includes(url)) return false
  if (!selector && !text) return true
  let isShown = (await document.call(op, 'isShown', { selector, text })) && (await isOnShow(op, tab, document))
  if (!isShown && !selector && document.isTop && tab.documents.known.length > 1) {
    const asked = (await framesOnShow(op, tab)).map((frame) => fromBystander(op, frame.call(op, 'isShown', { text })))
    isShown = (await Promise.all(asked)).some(Boolean)
  }
  // What a document has not parsed yet is not gone.
  return state === 'hidden' ? !isShown && document.stage !== 'committed' : isShown
}

export async function waitFor(op: Operation, tab: Tab, conditions: Conditions): Promise<void> {
  const { timeoutMs = LIMITS.waitForMs, selector, text, url, state = 'visible' } = conditions
  const giveUpAt = Date.now() + timeoutMs
  const first = await documentFor(op, tab, conditions)
  const unreadable = ignoring(op, ...BAR_CODES, 'STALE_FRAME', 'FRAME_UNAVAILABLE', 'NAVIGATION_FAILED', 'URL_REFUSED')
  do {
    const current = first.isGone
      ? (await tab.documents.all(op)).find(({ address }) => address.frameId === first.address.frameId)
      : first
    if (!current && state === 'hidden' && !url) return
    const document = current ?? (await documentFor(op, tab, conditions))
    await admitDocument(op, tab, document)
    const answer = await op
      .within(Math.max(giveUpAt - Date.now(), ONE_LOOK_MS), holds(op, tab, document, conditions))
      .catch(unreadable)
    if (answer) return
    if (answer === undefined) await op.pause(BETWEEN_DOCUMENTS_MS)
    else await op.within(giveUpAt - Date.now(), document.call(op, 'nextMutation', null)).catch(unreadable)
  } while (Date.now() < giveUpAt)
  const wanted = Object.entries({ selector, text, url }).flatMap(([name, value]) =>
    value ? `${name} ${JSON.stringify(clip(value, 80))}` : [],
  )
  const verb = state === 'hidden' ? 'go away' : 'appear'
  throw new ToolError(
    'TIMEOUT',
    `Waited ${timeoutMs} ms for ${wanted.join(' with ')} to ${verb}. Inspect the page to see what it shows.`,
  )
}
