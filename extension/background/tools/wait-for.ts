import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { Arguments } from '../../../protocol/tools/index.ts'
import { ignoring } from '../base/operation.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { admitDocument } from '../guards/sites.ts'
import { bestEffort, isOnShow } from '../page/frame-tree.ts'
import type { PageDocument } from '../page/page-document.ts'
import { BLOCK_CODES } from '../policy/site-access.ts'
import { documentFor } from '../reading/frames.ts'
import { framesOnShow } from '../reading/page.ts'

type Conditions = Omit<Arguments<'wait_for'>, 'tabId'>

/** Even with no time to wait, the page is asked once. */
const ONE_LOOK_MS = 2_000
const BETWEEN_DOCUMENTS_MS = 50

async function holds(
  context: ToolContext,
  document: PageDocument,
  { selector, text, url, state }: Conditions,
): Promise<boolean> {
  const { op, tab } = context
  if (url && !(await document.call(op, 'about', null)).url.includes(url)) return false
  if (!selector && !text) return true
  let isShown = (await document.call(op, 'isShown', { selector, text })) && (await isOnShow(op, document))
  if (!isShown && !selector && document.isTop && tab.documents.known.length > 1) {
    const asked = (await framesOnShow(context)).map((frame) => bestEffort(op, frame.call(op, 'isShown', { text })))
    isShown = (await Promise.all(asked)).some(Boolean)
  }
  // What a document has not parsed yet is not gone.
  return state === 'hidden' ? !isShown && document.stage !== 'committed' : isShown
}

export async function waitFor(context: ToolContext, conditions: Conditions): Promise<void> {
  const { op, tab } = context
  const { timeoutMs = LIMITS.waitForMs, selector, text, url, state = 'visible' } = conditions
  const giveUpAt = Date.now() + timeoutMs
  const first = await documentFor(context, conditions)
  const unreadable = ignoring(
    op,
    ...BLOCK_CODES,
    'STALE_FRAME',
    'FRAME_UNAVAILABLE',
    'NAVIGATION_FAILED',
    'URL_REFUSED',
  )
  do {
    const current = first.isGone
      ? (await tab.documents.all(op)).find(({ address }) => address.frameId === first.address.frameId)
      : first
    if (!current && state === 'hidden' && !url) return
    const document = current ?? (await documentFor(context, conditions))
    await admitDocument(context, document)
    const answer = await op
      .within(Math.max(giveUpAt - Date.now(), ONE_LOOK_MS), holds(context, document, conditions))
      .catch(unreadable)
    if (answer) return
    if (answer === undefined) await op.pause(BETWEEN_DOCUMENTS_MS)
    else await op.within(giveUpAt - Date.now(), document.call(op, 'nextMutation', null)).catch(unreadable)
  } while (Date.now() < giveUpAt)
  const wanted = Object.entries({ selector, text, url }).flatMap(([name, value]) =>
    value ? `${name} ${JSON.stringify(op.redactor.clip(value, 80))}` : [],
  )
  const verb = state === 'hidden' ? 'go away' : 'appear'
  throw new ToolError(
    'TIMEOUT',
    `Waited ${timeoutMs} ms for ${wanted.join(' with ')} to ${verb}. Inspect the page to see what it shows.`,
  )
}
