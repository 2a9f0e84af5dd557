import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import { ignoring } from '../base/operation.ts'
import { clearHistory, navigateTo } from '../cdp/page-commands.ts'
import { wasKeptOut } from '../cdp/session.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { barrierOf } from '../page/error-pages.ts'
import type { Tab } from '../tabs/tab.ts'
import { requireNoUserEdits } from '../tabs/user-edits.ts'
import { unansweredError } from './entering.ts'
import { Reaction } from './reaction.ts'

const DOWNLOAD_BEGINS_MS = 500

/** A navigation that ends in nothing is announced as a download a moment later, if it is one. */
export async function endedInDownload(context: ToolContext): Promise<boolean> {
  const { op, tab } = context
  if (tab.preview?.refusedDuring(op)) return false
  return (
    tab.documents.wasAborted &&
    op.until(tab.changed, () => tab.openings.hasDownloadedSince(op.startedAt), DOWNLOAD_BEGINS_MS)
  )
}

function isSilent({ debugger: session, documents, isNew, isCrashed }: Tab): boolean {
  return session.isAttached && !session.hasAnswered && !(isNew || isCrashed || documents.isNavigating)
}

/** Leaves the page by `start`, and waits for the next one. */
export async function navigate(context: ToolContext, start: () => Promise<unknown>): Promise<void> {
  const { op, tab } = context
  if (isSilent(tab)) throw unansweredError()
  await requireNoUserEdits(op, tab)
  tab.driver.handToAgent()
  await op.do(() => context.services.requestRules.inPlace())
  const { documents } = tab
  const reaction = new Reaction(context)
  const { arrivals, top: left } = documents
  tab.preview?.setVerified(false)
  op.markDispatched()
  start().catch((error: unknown) => {
    if (documents.arrivals === arrivals && !documents.isNavigating)
      op.abort(new ToolError('NAVIGATION_FAILED', `The browser refused: ${op.redactor.quote(String(error))}.`))
  })
  // On a busy machine the blank page of a new tab can arrive only now.
  const isStillBlank = (): boolean => tab.isNew && !documents.wasAborted && documents.top?.address.url === 'about:blank'
  const hasArrived = (): boolean => documents.arrivals > arrivals && !documents.isNavigating && !isStillBlank()
  await op.until(tab.changed, hasArrived, LIMITS.navigationMs)
  // The tab could not be woken while it showed a warning.
  if (barrierOf(left?.error) && !documents.top?.error)
    await tab.attachment.require(op).catch(ignoring(op, 'DEBUGGER_UNAVAILABLE'))
  const isDownload = await endedInDownload(context)
  await reaction.settle()
  if (!documents.wasAborted || documents.isNavigating || reaction.hasNavigated) return
  const refused = tab.preview?.refusedDuring(op)
  if (refused) throw new ToolError('URL_REFUSED', refused)
  const why = isDownload ? 'That address is a download, not a page.' : 'The server sent no page (net::ERR_ABORTED).'
  if (isDownload && tab.conversation.access.allows('downloads')) return op.note(why)
  throw new ToolError('NAVIGATION_FAILED', `${why} The tab stays as it was.`)
}

function startLoading(tab: Tab, url: string): Promise<unknown> {
  const withoutDebugger = (): Promise<unknown> => chrome.tabs.update(tab.chromeId, { url })
  if (!tab.debugger.isAttached || tab.isCrashed) return withoutDebugger()
  return navigateTo(tab.debugger, url).catch((error) => (wasKeptOut(error) ? withoutDebugger() : Promise.reject(error)))
}

export async function load(context: ToolContext, url: string): Promise<void> {
  const { op, tab } = context
  const { isNew } = tab
  if (isNew) await op.until(tab.changed, () => tab.documents.top?.stage === 'loaded', 1_000)
  await navigate(context, () => startLoading(tab, url)).finally(() => tab.markUsed())
  // The blank page that the tab began with is nothing to go back to.
  if (isNew) clearHistory(tab.debugger).catch(() => {})
}
