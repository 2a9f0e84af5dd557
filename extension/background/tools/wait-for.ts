import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { Arguments } from '../../../protocol/tools/index.ts'
import { ignoring } from '../base/operation.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { admitDocument } from '../guards/sites.ts'
import { bestEffort, canAnswer, isOnShow } from '../page/frame-tree.ts'
import type { PageDocument } from '../page/page-document.ts'
import { describe } from '../page/tracing.ts'
import { BLOCK_CODES } from '../policy/site-access.ts'
import { documentFor } from '../reading/frames.ts'

type Conditions = Omit<Arguments<'wait_for'>, 'tabId'>

type Verdict = 'holds' | 'fails' | 'silent frame'

/** Even with no time to wait, the page is asked once. */
const ONE_LOOK_MS = 2_000
const BETWEEN_DOCUMENTS_MS = 50

/** Whether a visible frame shows the text. Undefined if none that answered does, and one did not answer. */
async function isShownInFrames({ op, tab }: ToolContext, text: string | undefined): Promise<boolean | undefined> {
  const frames = (await tab.documents.all(op)).filter(({ isTop, block, error }) => !isTop && !block && !error)
  const shows = async (frame: PageDocument): Promise<boolean> =>
    (await isOnShow(op, frame)) && frame.call(op, 'isShown', { text })
  const answers = await Promise.all(
    frames.map((frame) => (canAnswer(frame) ? bestEffort(op, shows(frame)) : undefined)),
  )
  if (answers.includes(true)) return true
  return frames.some((frame, index) => answers[index] === undefined && !frame.isGone && !frame.error)
    ? undefined
    : false
}

async function check(
  context: ToolContext,
  document: PageDocument,
  { selector, text, url, state }: Conditions,
): Promise<Verdict> {
  const { op, tab } = context
  const isAtUrl = !url || (await document.call(op, 'about', null)).url.includes(url)
  // Beside a selector or text, `hidden` is about those, and the address must still match.
  if (!selector && !text) return isAtUrl === (state !== 'hidden') ? 'holds' : 'fails'
  if (!isAtUrl) return 'fails'
  const isShownHere = (await document.call(op, 'isShown', { selector, text })) && (await isOnShow(op, document))
  const looksInFrames = !isShownHere && !selector && document.isTop && tab.documents.known.length > 1
  const isShown = looksInFrames ? await isShownInFrames(context, text) : isShownHere
  if (isShown === undefined) return 'silent frame'
  // What a document has not parsed yet is not gone.
  return (state === 'hidden' ? !isShown && document.stage !== 'committed' : isShown) ? 'holds' : 'fails'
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
  let verdict: Verdict | undefined
  do {
    const current = first.isGone
      ? (await tab.documents.all(op)).find(({ address }) => address.frameId === first.address.frameId)
      : first
    if (!current && state === 'hidden' && !url) return
    const document = current ?? (await documentFor(context, conditions))
    await admitDocument(context, document)
    verdict = await op
      .within(Math.max(giveUpAt - Date.now(), ONE_LOOK_MS), check(context, document, conditions))
      .catch(unreadable)
    if (verdict === 'holds') {
      if (state !== 'hidden' && !text) op.trace.observed = await describe(op, document, selector)
      return
    }
    if (verdict === undefined) await op.pause(BETWEEN_DOCUMENTS_MS)
    else await op.within(giveUpAt - Date.now(), document.call(op, 'nextMutation', null)).catch(unreadable)
  } while (Date.now() < giveUpAt)
  const wanted = Object.entries({ selector, text, url }).flatMap(([name, value]) =>
    value ? `${name} ${JSON.stringify(op.redactor.clip(value, 80))}` : [],
  )
  const verb = state === 'hidden' ? 'go away' : 'appear'
  const advice =
    verdict === 'silent frame'
      ? 'A frame does not answer, so what it shows is unknown. Pass a selector or frameId to leave it out.'
      : 'Inspect the page to see what it shows.'
  throw new ToolError('TIMEOUT', `Waited ${timeoutMs} ms for ${wanted.join(' with ')} to ${verb}. ${advice}`)
}
