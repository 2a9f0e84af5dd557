import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'

/** Runs tasks one at a time, in order of arrival. A running task keeps its place until it settles, even if aborted. */
export class Queue {
  readonly #waiting = new Set<() => void>()
  #running: Promise<unknown> | undefined

  /** Rejects without starting `task` if too many wait, or if `signal` aborts first. */
  run<Value>(task: () => Promise<Value>, signal: AbortSignal): Promise<Value> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted()
      if (this.#waiting.size >= LIMITS.waitingCalls) {
        throw new ToolError('BUSY', `${LIMITS.waitingCalls} calls are already waiting. Let them finish, then retry.`)
      }
      const leave = (): void => {
        this.#waiting.delete(start)
        reject(signal.reason)
      }
      const start = (): void => {
        this.#waiting.delete(start)
        signal.removeEventListener('abort', leave)
        this.#running = task()
          .then(resolve, reject)
          .then(() => this.#startNext())
      }
      this.#waiting.add(start)
      signal.addEventListener('abort', leave, { once: true })
      if (!this.#running) start()
    })
  }

  async drained(): Promise<void> {
    while (this.#running) await this.#running
  }

  #startNext(): void {
    this.#running = undefined
    const [next] = this.#waiting
    next?.()
  }
}
