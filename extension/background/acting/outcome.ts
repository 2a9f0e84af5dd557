import { ToolError } from '../../../protocol/errors.ts'
import type { Page } from '../../../protocol/result.ts'
import { refIn } from '../../../protocol/selectors.ts'
import { quote } from '../../../protocol/text.ts'
import { declarationOf, isToolName } from '../../../protocol/tools/index.ts'
import type { PageDocument } from '../browser/page-document.ts'
import { ignoring, type Operation } from '../operation.ts'
import { changesOf } from '../reading/changes.ts'
import { reading } from '../reading/frames.ts'
import { observationOf, viewOf } from '../reading/page.ts'
import { barError, explainBar } from '../sites/access.ts'
import type { Tab } from '../tabs/tab.ts'

const EMPTY_ERROR_PAGE: Page = {
  text: '(The server sent this status with no page.)',
  controls: [],
  viewport: { width: 0, height: 0, scrollX: 0, scrollY: 0 },
  frames: [],
}

/** Reports the element that an action asked to see. False if that tells nothing, so that the page should be shown too. */
export async function reportObserved(op: Operation, tab: Tab, selector: string): Promise<boolean> {
  // In a frame, the selector means that frame, also once it has navigated.
  const frame = tab.actedIn && !tab.actedIn.isTop && !refIn(selector) ? tab.actedIn.address.frameId : 0
  const successor = tab.documents.known.find(({ address }) => address.frameId === frame)
  const bar = (successor ?? tab.documents.top)?.bar
  if (bar) {
    op.note(`The action was done, but nothing was observed. ${explainBar(bar)}`)
    return false
  }
  try {
    const place = { selector, frameId: successor?.frameId ?? tab.actedIn?.frameId }
    const observed = await reading(op, tab, frame ? place : { selector }, (document) =>
      observationOf(op, tab, document, selector),
    ).catch(ignoring(op, 'STALE_REF', 'STALE_FRAME'))
    op.report({ observed: observed ?? { matched: false, count: 0 } })
    const { tool } = op.run
    if (isToolName(tool) && declarationOf(tool).effect === 'acts') tab.preview?.setChecked(true)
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
function hasPage(op: Operation, tab: Tab, top: PageDocument): boolean {
  const { error, address } = top
  const awaited = tab.documents.pending.get(0)
  const { bar } = top
  if (bar && bar.why !== 'unapproved') throw barError(bar, 'This was done, and led to a blocked site. ')
  if (error) op.failedUrl = address.url
  if (awaited) op.note(`The tab is still waiting for ${quote(awaited.url, 200)}. Use wait_for.`)
  else top.requirePinnedOrigin()
  if (error === 'net::ERR_HTTP_RESPONSE_CODE_FAILURE') op.report({ page: EMPTY_ERROR_PAGE })
  else if (error)
    throw new ToolError(
      'NAVIGATION_FAILED',
      `${quote(address.url, 200)} did not load: ${error}. Check the address, and that its server runs.`,
    )
  if (bar) op.note(`This was done, and led to a page that was not read. ${explainBar(bar)}`)
  return !bar && !error && address.url !== 'about:blank'
}

/** What an action shows when it is done: one element, a page that is new, or what changed. */
export async function reportOutcome(op: Operation, tab: Tab, observe: string | undefined): Promise<void> {
  if (!hasPage(op, tab, await tab.documents.main(op))) return
  if (!observe || !(await reportObserved(op, tab, observe))) {
    const { alwaysPage } = op.run
    await reading(op, tab, {}, async (top) => {
      if (top.shownAt === undefined || alwaysPage)
        op.report({ page: await viewOf(op, tab, top, { selectors: alwaysPage }) })
      else op.report({ changes: await changesOf(op, tab, top, tab.actedIn) })
    })
  }
  op.report({ diagnostics: tab.logs.takeDiagnostics(op.facts.page ? 'all' : 'new') })
}
