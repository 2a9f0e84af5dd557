import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import { quote } from '../../../protocol/text.ts'
import type { Operation } from '../operation.ts'
import { policy } from '../policy.ts'
import type { Tab } from '../tabs/tab.ts'
import { Reaction } from './reaction.ts'

const EDITS_ANSWER_MS = 500

/** Refuses to leave a page on which a field still holds what the user typed. A hung page can always be left. */
export async function requireNoUserEdits(op: Operation, tab: Tab): Promise<void> {
  if (tab.isNew || tab.isCrashed) return
  const asked = (await tab.documents.all(op)).map((document) =>
    op.within(EDITS_ANSWER_MS, document.call(op, 'userEdits', null)).catch(() => undefined),
  )
  const [field] = (await Promise.all(asked)).flatMap((names) => names ?? [])
  if (field === undefined) return
  const advice = 'Open another tab, or ask the user to save or clear it.'
  throw new ToolError(
    'UNSAVED_CHANGES',
    `The field ${quote(field)} holds what the user typed, which would be lost. ${advice}`,
  )
}

/** Leaves the page by `start`, and waits for the next one. */
export async function navigate(op: Operation, tab: Tab, start: () => Promise<unknown>): Promise<void> {
  await requireNoUserEdits(op, tab)
  const { documents } = tab
  const reaction = new Reaction(op, tab)
  const { arrivals } = documents
  tab.driver = 'agent'
  op.markDispatched()
  start().catch((error: unknown) => {
    if (documents.arrivals === arrivals && !documents.isNavigating)
      op.abort(new ToolError('NAVIGATION_FAILED', `The browser refused: ${quote(String(error))}.`))
  })
  await op.until(tab.changed, () => documents.arrivals > arrivals && !documents.isNavigating, LIMITS.navigationMs)
  const isDownload =
    documents.wasAborted && (await op.until(tab.changed, () => tab.downloadedAt >= op.startedAt, EDITS_ANSWER_MS))
  await reaction.settle()
  if (!documents.wasAborted || documents.isNavigating || reaction.hasNavigated) return
  const why = isDownload ? 'That address is a download, and no page.' : 'The server sent no page (net::ERR_ABORTED).'
  if (isDownload && policy().downloads === 'allow') return op.note(why)
  throw new ToolError('NAVIGATION_FAILED', `${why} The tab stays as it was.`)
}
