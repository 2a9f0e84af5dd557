import { messageOf, ToolError } from '../../../protocol/errors.ts'
import type { Operation } from '../base/operation.ts'
import type { EmulationManager } from '../cdp/emulation.ts'
import type { Input } from '../cdp/input.ts'
import { type DebuggerSession, wasTurnedAway, wasUnderWay } from '../cdp/session.ts'
import type { Documents } from '../page/documents.ts'
import { removeForeignFrames } from '../page/foreign-frames.ts'
import type { Conversation } from './conversation.ts'

type AttachmentDeps = {
  session: DebuggerSession
  emulation: EmulationManager
  input: Input
  documents: Documents
  conversation: Conversation
}

/** A page that is silent for this long most likely shows a dialog. */
export const UNANSWERED_MS: number = 800
const RECOVERY_MS = 3_000
const RECOVERY_STEP_MS = 20

const REMOVED_FRAME = "Another extension's frame, such as a password manager's menu, blocked input and was removed."

function unavailable(reason: string): ToolError {
  const advice = /polic(y|ies)/i.test(reason)
    ? "Reading still works. Only the browser's administrator can change that: see chrome://policy."
    : "Reading still works. Ask the user to close other extensions' menus in this tab, or reload."
  return new ToolError('DEBUGGER_UNAVAILABLE', `Chrome refuses input and captures here: ${reason}. ${advice}`)
}

/** Gets the debugger onto a tab and wakes the tab, also after another extension has pushed the debugger out. */
export class Attachment {
  readonly #deps: AttachmentDeps
  /** By operation, since each attempt ends with the operation that began it. */
  readonly #attempts = new Map<symbol, Promise<void>>()

  constructor(deps: AttachmentDeps) {
    this.#deps = deps
  }

  /** Makes sure of the debugger. Keys that were down when it was lost come up first. */
  async require(op: Operation): Promise<void> {
    if (!this.#attempts.has(op.id) && !this.#deps.emulation.isAwake) {
      const attempt = this.#attachAndWake(op).finally(() => this.#attempts.delete(op.id))
      this.#attempts.set(op.id, attempt)
    }
    await this.#attempts.get(op.id)
  }

  /** For a command that is harmless to repeat: sends it again if the debugger is taken before its answer. */
  async retrying<Value>(op: Operation, send: () => Promise<Value>): Promise<Value> {
    for (;;) {
      await this.require(op)
      try {
        return await op.do(send)
      } catch (error) {
        if (!wasTurnedAway(error) && !wasUnderWay(error)) throw error
        await op.pause(RECOVERY_STEP_MS)
      }
    }
  }

  /**
   * Chrome refuses the debugger while another extension has a frame in the page, and for a moment after it has gone.
   * Waking the tab focuses its field anew, which can bring that frame back; it does not once the page has the real focus.
   */
  async #attachAndWake(op: Operation): Promise<void> {
    const { session, emulation, input, documents, conversation } = this.#deps
    const giveUpAt = Date.now() + RECOVERY_MS
    let hasRemoved = false
    for (let isSuspect = session.wasTaken && !session.isAttached; Date.now() < giveUpAt; isSuspect = true) {
      if (isSuspect && (await removeForeignFrames(op, documents))) {
        hasRemoved = true
        // Chrome does not tell of a frame's removal, and an action would wait for this one to load.
        await documents.all(op)
        conversation.tellOnce({ kind: 'recovered', text: REMOVED_FRAME })
      }
      try {
        if (!session.isAttached) await op.do(() => session.attach())
        const waking = [emulation.wake(), input.releaseAll(), hasRemoved && input.takeFocus()]
        await op.within(UNANSWERED_MS, Promise.allSettled(waking))
        if (session.isAttached) return
      } catch (error) {
        // If the tab has closed, we hear of that during this pause.
        await op.pause(RECOVERY_STEP_MS)
        if (!wasTurnedAway(error)) throw unavailable(op.redactor.quote(messageOf(error)))
      }
    }
    throw unavailable('another extension keeps a frame in the page')
  }
}
