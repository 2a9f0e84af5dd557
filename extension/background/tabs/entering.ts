import { messageOf, ToolError } from '../../../protocol/errors.ts'
import { quote } from '../../../protocol/text.ts'
import { wasTurnedAway, wasUnderWay } from '../browser/debugger.ts'
import type { DialogWishes } from '../browser/dialogs.ts'
import { ignoring, type Operation } from '../operation.ts'
import { removeForeignFrames } from './foreign-frames.ts'
import { putSelectionBack } from './selection.ts'
import { crashError, type Tab } from './tab.ts'

/**
 * What a tool needs of its tab. `records`: only what the browser knows. `exit`: to leave its page, in whatever state
 * that is; `close` likewise, for good. `page`: a live page, with the debugger if it can be had. `input`: a live page
 * and the debugger.
 */
export type Need = 'records' | 'close' | 'exit' | 'page' | 'input'

const UNANSWERED_MS = 800
const RECOVERY_MS = 3_000
const RECOVERY_STEP_MS = 20

const REMOVED_FRAME = "Another extension's frame, such as a password manager's menu, blocked input and was removed."

const attaching = new WeakMap<Operation, Promise<void>>()

function isLeaving(need: Need): boolean {
  return need === 'exit' || need === 'close'
}

/** Leaving is the way out of endless dialogs. Closing always gets there; a navigation only if it is to another site. */
function loopPatienceMs(tab: Tab, need: Need): number {
  if (need === 'close') return Number.POSITIVE_INFINITY
  return need === 'exit' && !tab.isNew ? 3_000 : 1_000
}

function unavailable(reason: string): ToolError {
  const advice = "Reading still works. Ask the user to close other extensions' menus in this tab, or reload."
  return new ToolError('DEBUGGER_UNAVAILABLE', `Chrome refuses input and captures here: ${reason}. ${advice}`)
}

export function unansweredError(): ToolError {
  return new ToolError(
    'DIALOG_OPEN',
    'The page does not answer: most likely it shows a dialog that opened before we came, which only the user can close. Ask them to, or close the tab.',
  )
}

/**
 * Chrome refuses the debugger while another extension has a frame in the page, and for a moment after it has gone.
 * Waking the tab focuses its field anew, which can bring that frame back; it does not once the page has the real focus.
 */
async function attachAndWake(op: Operation, tab: Tab): Promise<void> {
  const giveUpAt = Date.now() + RECOVERY_MS
  let hasRemoved = false
  for (let isSuspect = tab.debugger.wasTaken && !tab.debugger.isAttached; Date.now() < giveUpAt; isSuspect = true) {
    if (isSuspect && (await removeForeignFrames(op, tab))) {
      hasRemoved = true
      // Chrome does not tell of a frame's removal, and an action would wait for this one to load.
      await tab.documents.all(op)
      tab.conversation.tellOnce({ kind: 'recovered', text: REMOVED_FRAME })
    }
    try {
      if (!tab.debugger.isAttached) await op.do(() => tab.debugger.attach())
      const waking = [tab.debugger.wake(), tab.input.releaseAll(), hasRemoved && tab.input.takeFocus()]
      await op.within(UNANSWERED_MS, Promise.allSettled(waking))
      if (tab.debugger.isAttached) return
    } catch (error) {
      // If the tab has closed, that news is just behind.
      await op.pause(RECOVERY_STEP_MS)
      if (!wasTurnedAway(error)) throw unavailable(quote(messageOf(error)))
    }
  }
  throw unavailable('another extension keeps a frame in the page')
}

/** Makes sure of the debugger. Keys that were down when it was lost come up first. */
export async function requireDebugger(op: Operation, tab: Tab): Promise<void> {
  if (!attaching.has(op) && !tab.debugger.isAwake) {
    attaching.set(
      op,
      attachAndWake(op, tab).finally(() => attaching.delete(op)),
    )
  }
  await attaching.get(op)
}

/** For a command that is harmless to repeat: sends it again if the debugger is taken before its answer. */
export async function withDebugger<Value>(op: Operation, tab: Tab, send: () => Promise<Value>): Promise<Value> {
  for (;;) {
    await requireDebugger(op, tab)
    try {
      return await op.do(send)
    } catch (error) {
      if (!wasTurnedAway(error) && !wasUnderWay(error)) throw error
      await op.pause(RECOVERY_STEP_MS)
    }
  }
}

async function connect(op: Operation, tab: Tab, need: Need): Promise<void> {
  const wasAttached = tab.debugger.isAttached
  // Reading leaves another extension's menu alone.
  if (need === 'page' && !wasAttached) await op.do(() => tab.debugger.attach().catch(() => {}))
  if (need === 'page' && !tab.debugger.isAttached) return
  const ready = requireDebugger(op, tab)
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
export async function enter(op: Operation, tab: Tab, need: Need, wishes: DialogWishes = {}): Promise<void> {
  op.report({ tabId: tab.id })
  if (need === 'records') return
  tab.occupy(op)
  tab.actedIn = undefined
  tab.input.regain = () => requireDebugger(op, tab)
  tab.debugger.stayAwake()
  const dismissed = tab.dialogs.answerFor(op, wishes, loopPatienceMs(tab, need))
  op.onEnd(async () => {
    tab.debugger.restLater()
    await Promise.all([
      tab.input.releaseAll(),
      tab.dialogs.metIn === op && putSelectionBack(tab.chromeId, op.startedAt),
    ])
  })
  await op.do(() => dismissed)
  if (!tab.debugger.isAttached && !tab.isNew) {
    if (need === 'close' && (await op.do(() => chrome.tabs.get(tab.chromeId))).discarded) return
    tab.logs.noteGap()
  }
  if (!tab.isCrashed)
    await connect(op, tab, need).catch((error: unknown) => (tab.isCrashed ? undefined : Promise.reject(error)))
  if (tab.isCrashed && !isLeaving(need)) throw crashError()
}
