import type { Page } from '../../../protocol/envelope.ts'
import { ToolError } from '../../../protocol/errors.ts'
import { refIn } from '../../../protocol/selectors.ts'
import { declarationOf, isToolName } from '../../../protocol/tools/index.ts'
import { ignoring } from '../base/operation.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { loadError } from '../page/error-pages.ts'
import type { PageDocument } from '../page/page-document.ts'
import { blockError, explainBlock } from '../policy/site-access.ts'
import { changesOf } from '../reading/changes.ts'
import { reading } from '../reading/frames.ts'
import { observationOf, pageView } from '../reading/page.ts'
import { STILL_STARTING, unlessStarting } from './starting.ts'

const EMPTY_ERROR_PAGE: Page = {
  text: '(The server sent this status with no page.)',
  controls: [],
  viewport: { width: 0, height: 0, scrollX: 0, scrollY: 0 },
  frames: [],
}

/** Reports the element that an action asked to see. False if that tells nothing, so that the page should be shown too. */
export async function reportObserved(context: ToolContext, selector: string): Promise<boolean> {
  const { op, tab } = context
  // In a frame, the selector means that frame, also once it has navigated.
  const frame = context.actedIn && !context.actedIn.isTop && !refIn(selector) ? context.actedIn.address.frameId : 0
  const successor = tab.documents.known.find(({ address }) => address.frameId === frame)
  const block = (successor ?? tab.documents.top)?.block
  if (block) {
    op.note(`The action was done, but nothing was observed. ${explainBlock(block)}`)
    return false
  }
  try {
    const place = { selector, frameId: successor?.frameId ?? context.actedIn?.frameId }
    const observed = await reading(context, frame ? place : { selector }, (document) =>
      observationOf(context, document, selector),
    ).catch(frame ? ignoring(op, 'STALE_REF', 'STALE_FRAME') : ignoring(op, 'STALE_REF'))
    op.report({ observed: observed ?? { matched: false, count: 0 } })
    const { tool } = op.run
    if (isToolName(tool) && declarationOf(tool).effect === 'acts') tab.preview?.setVerified(true)
    if (observed || !frame) return true
    op.note('The frame has gone, so there was nothing in it to observe.')
    return false
  } catch (error) {
    if (op.isOver || !(error instanceof ToolError)) throw error
    op.note(`The action was done, but observe failed: ${error.message}`)
    return false
  }
}

/** Whether there is a page to read. Throws if the tab has come to Chrome's error page. */
function hasPage(context: ToolContext, top: PageDocument): boolean {
  const { op, tab } = context
  const { error, address } = top
  const awaited = tab.documents.pending.get(0)
  const { block } = top
  if (block && block.why !== 'unapproved') throw blockError(block, 'This was done, and led to a blocked site. ')
  if (error) op.attach({ failedUrl: address.url })
  if (awaited) op.note(`The tab is still waiting for ${op.redactor.quote(awaited.url, 200)}. Use wait_for.`)
  else top.requirePinnedOrigin()
  if (error === 'net::ERR_HTTP_RESPONSE_CODE_FAILURE') op.report({ page: EMPTY_ERROR_PAGE })
  else if (error) throw loadError(op.redactor.quote(address.url, 200), error)
  if (block) op.note(`This was done, and led to a page that was not read. ${explainBlock(block)}`)
  return !block && !error && address.url !== 'about:blank'
}

/** Throws if the action has led to a page that did not load, or to a blocked site. */
export async function requirePage(context: ToolContext): Promise<void> {
  hasPage(context, await context.tab.documents.main(context.op))
}

async function show(context: ToolContext, observe: string | undefined): Promise<true> {
  const { op } = context
  if (observe && (await reportObserved(context, observe))) return true
  const { alwaysPage } = op.run
  const findings = await reading(context, {}, async (top) =>
    top.shownAt === undefined || alwaysPage
      ? { page: await pageView(context, top, { selectors: alwaysPage }) }
      : { changes: await changesOf(context, top) },
  ).catch(ignoring(op, 'STALE_FRAME'))
  op.report(findings ?? { settled: false, pending: op.findings.pending ?? 'it keeps reloading' })
  if (!findings) op.note('This was done, but the page was replaced each time that it was read. Use inspect.')
  return true
}

/** What an action shows when it is done: one element, a page that is new, or what changed. */
export async function reportOutcome(context: ToolContext, observe: string | undefined): Promise<void> {
  const { op, tab } = context
  if (!hasPage(context, await tab.documents.main(op))) return
  if (!(await unlessStarting(op, tab, show(context, observe)))) {
    op.report({ settled: false, pending: STILL_STARTING })
    return op.note('The new page was too busy to be read. Use inspect.')
  }
  const { unnoted } = tab.requests
  // Text may have come and gone again, as "Saving…" does.
  if (unnoted?.opId === op.id && !/^[-+~] /m.test(op.findings.changes ?? '+ ')) op.note(unnoted.note)
  await tab.logs.explainDiagnostics(op)
  op.report({ diagnostics: tab.logs.takeDiagnostics(op.findings.page ? 'all' : 'new') })
}
