import type { ErrorCode } from '../../../../protocol/envelope.ts'
import { LIMITS } from '../../../../protocol/limits.ts'
import type { Reply } from '../../../../protocol/result.ts'
import type { ToolCall } from './tool-calls.ts'

/** With these a model is waiting, for a page or for the user, and is right to call again. */
const WAITING: ErrorCode[] = ['TIMEOUT', 'APPROVAL_PENDING']

/** Ends a turn in which the model keeps writing malformed calls, or repeats one that fails. */
export class StuckWatch {
  #last = ''
  #times = 0

  /** Takes the calls of one reply, and their answers. */
  check(calls: ToolCall[], replies: Reply[]): void {
    const errors = replies.flatMap(({ result: { error } }) => (error && !WAITING.includes(error.code) ? error : []))
    const written = calls.every(({ call }) => !call) ? 'malformed' : JSON.stringify(calls.map(({ call }) => call))
    if (errors.length < calls.length) this.#times = 0
    else this.#times = written === this.#last ? this.#times + 1 : 1
    this.#last = written
    if (this.#times < LIMITS.brokenReplies) return
    throw new Error(
      `The model made a call that failed ${this.#times} times in a row, and was stopped. Tell it what to do differently, or pick another model. The last cause: ${errors[0]?.message}`,
    )
  }
}
