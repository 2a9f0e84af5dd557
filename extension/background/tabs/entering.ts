import { messageOf, ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import { quote } from '../../../protocol/text.ts'
import type { DialogWishes } from '../browser/dialogs.ts'
import { ignoring, type Operation } from '../operation.ts'
import { putSelectionBack } from './selection.ts'
import { crashError, type Tab } from './tab.ts'

/**
 * What a tool needs of its tab. `records`: only what the browser knows. `exit`: to leave it, in whatever state it is.
 * `page`: a live page, with the debugger if it can be had. `input`: a live page and the debugger.
 */
export type Need = 'records' | 'exit' | 'page' | 'input'

const UNANSWERED_MS = 800
const RECOVERY_MS = 1_000
const RECOVERY_STEP_MS = 20

async function removeForeignFrames(op: Operation, tab: Tab): Promise<number> {
  const removals = (await tab.documents.all(op)).map((document) =>
    op.within(UNANSWERED_MS, document.call(op, 'removeForeignFrames', null)).catch(() => 0),
  )
  return (await Promise.all(removals)).reduce((sum: number, removed) => sum + (removed ?? 0), 0)
}

/** Chrome refuses the debugger while another extension has a frame in the page, and for a moment after it has gone. */
async function attachPastForeignFrames(op: Operation, tab: Tab): Promise<void> {
  const giveUpAt = Date.now() + RECOVERY_MS
  for (;;) {
    try {
      return await op.do(() => tab.debugger.attach())
    } catch (error) {
      op.throwIfOver()
      if (!/chrome-extension:/.test(messageOf(error)) || Date.now() > giveUpAt) {
        const advice = "Reading still works. Ask the user to close other extensions' menus in this tab, or reload."
        throw new ToolError(
          'DEBUGGER_UNAVAILABLE',
          `Chrome refuses input and captures here: ${quote(messageOf(error))}. ${advice}`,
        )
      }
    }
    if ((await removeForeignFrames(op, tab)) > 0) {
      const text = "Another extension's frame, such as a password manager's menu, blocked input and was removed."
      tab.conversation.tell({ kind: 'recovered', text })
    }
    await op.pause(RECOVERY_STEP_MS)
  }
}

/** Makes sure of the debugger. Keys that were down when it was lost come up first. */
export async function requireDebugger(op: Operation, tab: Tab): Promise<void> {
  if (tab.debugger.isAwake) return
  if (!tab.debugger.isAttached) await attachPastForeignFrames(op, tab)
  await op.within(UNANSWERED_MS, Promise.allSettled([tab.debugger.wake(), tab.input.releaseAll()]))
}

async function connect(op: Operation, tab: Tab, need: Need): Promise<void> {
  const wasAttached = tab.debugger.isAttached
  if (need === 'page' && !wasAttached) await op.do(() => tab.debugger.attach().catch(() => {}))
  if (need === 'page' && !tab.debugger.isAttached) return
  const ready = requireDebugger(op, tab)
  if (need === 'exit') return ready.catch(ignoring(op, 'DEBUGGER_UNAVAILABLE'))
  if (!tab.debugger.isAttached) await ready
  const isAnswered = await op.within(
    UNANSWERED_MS,
    tab.debugger.enabled.then(() => true),
  )
  await ready
  if (isAnswered || tab.isCrashed || tab.documents.isNavigating) return
  throw new ToolError(
    'DIALOG_OPEN',
    'The page does not answer: most likely it shows a dialog that opened before we came, which only the user can close. Ask them to, or close the tab.',
  )
}

async function bringBack(op: Operation, tab: Tab): Promise<void> {
  const before = tab.documents.top
  await op.do(() => chrome.tabs.reload(tab.chromeId))
  const { documents } = tab
  await op.until(tab.changed, () => documents.top !== before && documents.top?.stage === 'loaded', LIMITS.navigationMs)
  const text = 'The browser had discarded this tab to save memory, so it was loaded again. Earlier refs are stale.'
  tab.conversation.tell({ kind: 'recovered', text, tabId: tab.id })
}

/** Binds the operation to its tab, and gets the tab into the state that the tool needs. */
export async function enter(op: Operation, tab: Tab, need: Need, wishes: DialogWishes = {}): Promise<void> {
  op.report({ tabId: tab.id })
  if (need === 'records') return
  tab.operation = op
  tab.actedIn = undefined
  tab.debugger.stayAwake()
  const dismissed = tab.dialogs.answerFor(op, wishes, need === 'exit')
  op.onEnd(async () => {
    if (tab.operation === op) tab.operation = undefined
    tab.debugger.restLater()
    await Promise.all([
      tab.input.releaseAll(),
      tab.dialogs.metIn === op && putSelectionBack(tab.chromeId, op.startedAt),
    ])
  })
  await op.do(() => dismissed)
  // A tab with the debugger on it is loaded.
  if (!tab.debugger.isAttached && !tab.isNew) {
    const live = await op.do(() => chrome.tabs.get(tab.chromeId))
    if (live.discarded && need === 'exit') return
    if (live.discarded) await bringBack(op, tab)
    tab.logs.noteGap()
  }
  if (!tab.isCrashed)
    await connect(op, tab, need).catch((error: unknown) => (tab.isCrashed ? undefined : Promise.reject(error)))
  if (tab.isCrashed && need !== 'exit') throw crashError()
}
