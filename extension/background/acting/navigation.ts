import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import { quote } from '../../../protocol/text.ts'
import type { Operation } from '../operation.ts'
import { allows } from '../policy.ts'
import { rulesInPlace } from '../sites/request-rules.ts'
import { unansweredError } from '../tabs/entering.ts'
import type { Tab } from '../tabs/tab.ts'
import { Reaction } from './reaction.ts'

const EDITS_ANSWER_MS = 500
const DOWNLOAD_BEGINS_MS = 500

/** `field` is empty if it has no name, or the page is too busy to say. */
export function userEditError(field: string): ToolError {
  const where = field ? `The field ${quote(field)}` : 'The page'
  const advice = 'Open another tab, or ask the user to save or clear it.'
  return new ToolError('UNSAVED_CHANGES', `${where} holds what the user typed, which would be lost. ${advice}`)
}

/** The name of a field that still holds what the user typed. A page that does not answer may have one, if they typed. */
export async function editedField(op: Operation, tab: Tab): Promise<string | undefined> {
  if (tab.isNew || tab.isCrashed) return undefined
  if (!tab.documents.top && (await op.do(() => chrome.tabs.get(tab.chromeId))).discarded) return undefined
  const asked = (await tab.documents.all(op)).map((document) =>
    op.within(EDITS_ANSWER_MS, document.call(op, 'userEdits', null)).then(
      (names) => (document.bar ? names?.map(() => '') : names),
      () => [],
    ),
  )
  const answers = await Promise.all(asked)
  const [field] = answers.flatMap((names) => names ?? [])
  return field ?? (tab.wasEdited && answers.includes(undefined) ? '' : undefined)
}

export async function requireNoUserEdits(op: Operation, tab: Tab): Promise<void> {
  const field = await editedField(op, tab)
  if (field !== undefined) throw userEditError(field)
}

/** A navigation that ends in nothing is announced as a download a moment later, if it is one. */
export async function endedInDownload(op: Operation, tab: Tab): Promise<boolean> {
  if (tab.preview?.refusedDuring(op)) return false
  return tab.documents.wasAborted && op.until(tab.changed, () => tab.downloadedAt >= op.startedAt, DOWNLOAD_BEGINS_MS)
}

function isSilent({ debugger: session, documents, isNew, isCrashed }: Tab): boolean {
  return session.isAttached && !session.hasAnswered && !(isNew || isCrashed || documents.isNavigating)
}

/** Leaves the page by `start`, and waits for the next one. */
export async function navigate(op: Operation, tab: Tab, start: () => Promise<unknown>): Promise<void> {
  if (isSilent(tab)) throw unansweredError()
  await requireNoUserEdits(op, tab)
  await op.do(rulesInPlace)
  const { documents } = tab
  const reaction = new Reaction(op, tab)
  const { arrivals } = documents
  tab.driver = 'agent'
  tab.preview?.setChecked(false)
  op.markDispatched()
  start().catch((error: unknown) => {
    if (documents.arrivals === arrivals && !documents.isNavigating)
      op.abort(new ToolError('NAVIGATION_FAILED', `The browser refused: ${quote(String(error))}.`))
  })
  // On a busy machine the blank page of a new tab can arrive only now.
  const isStillBlank = (): boolean => tab.isNew && !documents.wasAborted && documents.top?.address.url === 'about:blank'
  const hasArrived = (): boolean => documents.arrivals > arrivals && !documents.isNavigating && !isStillBlank()
  await op.until(tab.changed, hasArrived, LIMITS.navigationMs)
  const isDownload = await endedInDownload(op, tab)
  await reaction.settle()
  if (!documents.wasAborted || documents.isNavigating || reaction.hasNavigated) return
  const refused = tab.preview?.refusedDuring(op)
  if (refused) throw new ToolError('URL_REFUSED', refused)
  const why = isDownload ? 'That address is a download, and no page.' : 'The server sent no page (net::ERR_ABORTED).'
  if (isDownload && allows(tab.conversation, 'downloads')) return op.note(why)
  throw new ToolError('NAVIGATION_FAILED', `${why} The tab stays as it was.`)
}

/** Through the debugger a page loads as if typed in the address bar, which is what sites and their cookies expect. */
function startLoading(tab: Tab, url: string): Promise<unknown> {
  if (tab.debugger.isAttached && !tab.isCrashed)
    return tab.debugger.send('Page.navigate', { url, transitionType: 'typed' })
  return chrome.tabs.update(tab.chromeId, { url })
}

export async function load(op: Operation, tab: Tab, url: string): Promise<void> {
  const { isNew } = tab
  if (isNew) await op.until(tab.changed, () => tab.documents.top?.stage === 'loaded', 1_000)
  await navigate(op, tab, () => startLoading(tab, url)).finally(() => {
    tab.isNew = false
  })
  // The blank page that the tab began with is nothing to go back to.
  if (isNew) tab.debugger.send('Page.resetNavigationHistory').catch(() => {})
}
