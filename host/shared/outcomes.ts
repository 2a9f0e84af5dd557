import type { Progress } from '../../protocol/browser-link.ts'
import { failure, ToolError } from '../../protocol/errors.ts'
import { LIMITS } from '../../protocol/limits.ts'
import type { Result, ResultEvent } from '../../protocol/result.ts'
import { type Call, declarationOf } from '../../protocol/tools/index.ts'

const MOST_HELD_EVENTS = 20
/** For the worker to hear that its call is over, and for its last input to get to the browser. */
const NEWS_MS = 300

/** The result of a call that the extension did not answer, from the last that was heard of it. */
export function unanswered(call: Call, error: unknown, progress: Progress = {}): Result {
  const result = failure(error)
  if (declarationOf(call.tool).effect !== 'reads') result.dispatched = progress.dispatched ?? false
  const requested = progress.requested ?? declarationOf(call.tool).requested?.(call.args)
  return requested === undefined ? result : { ...result, completed: progress.completed ?? 0, requested }
}

/** The last report of progress may have been lost with the link, so input counts as possibly sent. */
export function lostInFlight(call: Call, progress: Progress): Result {
  const error = new ToolError(
    'CONNECTION_LOST',
    'The connection to the browser broke during the call, which will not be repeated. It comes back by itself if the browser still runs. Look at the page before retrying.',
  )
  return unanswered(call, error, { ...progress, dispatched: true })
}

/** How long after a call was cut off its input can still act. Past that the page drops it. */
export function inputLapsesInMs({ patienceMs = LIMITS.lateInputMs }: Progress): number {
  return patienceMs + NEWS_MS
}

function howFar({ ok, dispatched, completed, requested }: Result): string {
  if (ok) return 'too late: it had finished'
  const count = requested === undefined ? '' : `after ${completed ?? 0} of ${requested}, `
  if (dispatched) return `${count}with input dispatched`
  return completed ? `${count}before the next sent any input` : `${count}with no input sent`
}

/** Events that no client has seen, because the call that met them was cancelled or given up. */
export class HeldEvents {
  #events: ResultEvent[] = []

  hold(events: ResultEvent[] = []): void {
    this.#events.push(...events)
    while (this.#events.length > MOST_HELD_EVENTS) {
      // A flood of calls that never started must not push out the one that did something.
      const emptiest = this.#events.findIndex(({ kind, completed }) => kind === 'cancelled' && !completed)
      this.#events.splice(emptiest === 0 ? 1 : Math.max(emptiest, 0), 1)
    }
  }

  holdCancelled(call: Call, result: Result): void {
    const advice = result.ok || result.dispatched || result.completed ? ' Look before retrying.' : ''
    const text = `An earlier ${call.tool} was cancelled ${howFar(result)}.${advice}`
    const completed = result.completed ?? (result.ok ? 1 : 0)
    this.hold([...(result.events ?? []), { kind: 'cancelled', text, tabId: result.tabId, completed }])
  }

  deliverWith(result: Result): Result {
    if (this.#events.length === 0) return result
    return { ...result, events: [...this.#events.splice(0), ...(result.events ?? [])] }
  }
}
