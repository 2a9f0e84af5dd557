import { ToolError } from '../../../protocol/errors.ts'
import { ignoring } from '../base/operation.ts'
import type { DialogWishes } from '../cdp/dialogs.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { barrierOf, crashError, errorPageError } from '../page/error-pages.ts'
import { UNANSWERED_MS } from '../tabs/attachment.ts'
import type { Tab } from '../tabs/tab.ts'

/**
 * What a tool needs of its tab.
 * - `records`: only what the browser knows about it.
 * - `close`, `exit`: to close it or navigate away, whatever state its page is in.
 * - `page`: a live page, with the debugger if that can be had.
 * - `input`: a live page and the debugger.
 */
export type Need = 'records' | 'close' | 'exit' | 'page' | 'input'

function isLeaving(need: Need): boolean {
  return need === 'exit' || need === 'close'
}

/** How long to go on answering endless dialogs. Closing always gets past them, and a navigation sometimes does. */
function loopPatienceMs(tab: Tab, need: Need): number {
  if (need === 'close') return Number.POSITIVE_INFINITY
  return need === 'exit' && !tab.isNew ? 3_000 : 1_000
}

export function unansweredError(): ToolError {
  return new ToolError(
    'DIALOG_OPEN',
    'The page does not answer. It most likely shows an earlier dialog that only the user can close. Ask them to close it, or close the tab.',
  )
}

async function connect(context: ToolContext, need: Need): Promise<void> {
  const { op, tab } = context
  const { top, isNavigating } = tab.documents
  // Chrome keeps the debugger out of its warning pages.
  if (top?.error && barrierOf(top.error) && !isNavigating) {
    if (need === 'input') throw errorPageError(top.error)
    return
  }
  const wasAttached = tab.debugger.isAttached
  // Reading leaves another extension's menu alone.
  if (need === 'page' && !wasAttached) await op.do(() => tab.debugger.attach().catch(() => {}))
  if (need === 'page' && !tab.debugger.isAttached) return
  const ready = tab.attachment.require(op)
  if (isLeaving(need)) return ready.catch(ignoring(op, 'DEBUGGER_UNAVAILABLE'))
  if (!tab.debugger.isAttached) await ready
  const isAnswered = await op.within(
    UNANSWERED_MS,
    tab.debugger.enabled.then(() => true),
  )
  await ready
  if (isAnswered || tab.isCrashed || tab.documents.isNavigating) return
  throw unansweredError()
}

/** Binds the operation to its tab, and gets the tab into the state that the tool needs. */
export async function enter(context: ToolContext, need: Need, wishes: DialogWishes = {}): Promise<void> {
  const { op, tab } = context
  op.report({ tabId: tab.id })
  if (need !== 'close') await tab.logs.catchUp(op)
  if (need === 'records') return
  tab.driver.occupy(op)
  tab.idleTimers.cancel()
  const dismissed = tab.dialogs.answerFor(op, wishes, loopPatienceMs(tab, need))
  op.onEnd(async () => {
    tab.idleTimers.start()
    await Promise.all([
      tab.input.releaseAll(),
      tab.dialogs.hasMetAny && context.services.selection.putBack(tab.chromeId, op.startedAt),
    ])
  })
  await op.do(() => dismissed)
  if (!tab.debugger.isAttached && !tab.isNew) {
    if (need === 'close' && (await op.do(() => chrome.tabs.get(tab.chromeId))).discarded) return
    tab.logs.noteGap()
  }
  if (!tab.isCrashed)
    await connect(context, need).catch((error: unknown) => (tab.isCrashed ? undefined : Promise.reject(error)))
  if (tab.isCrashed && !isLeaving(need)) throw crashError()
}
