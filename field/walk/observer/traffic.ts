import type { Connection } from '../../stage/connection.ts'

export type Exchange = {
  method: string
  url: string
  /** Chrome's name for what was asked for, such as `Fetch` or `Document`. */
  type: string
  begunAt: number
  endedAt?: number
  hasFailed?: boolean
}

const KEPT_MS = 60_000

/** The requests of one tab. */
export class Traffic {
  readonly #exchanges = new Map<string, Exchange>()
  /** From Chrome's steady clock to the wall clock, in seconds. */
  #offset = 0

  constructor(connection: Connection) {
    connection.on('Network.requestWillBeSent', ({ requestId, request, type = 'Other', wallTime, timestamp }) => {
      this.#offset = wallTime - timestamp
      if (this.#exchanges.has(requestId) || !request.url.startsWith('http')) return
      this.#exchanges.set(requestId, { method: request.method, url: request.url, type, begunAt: wallTime * 1_000 })
    })
    connection.on('Network.loadingFinished', ({ requestId, timestamp }) => this.#end(requestId, timestamp, false))
    connection.on('Network.loadingFailed', ({ requestId, timestamp }) => this.#end(requestId, timestamp, true))
  }

  /** Those that had not ended by `time`. */
  since(time: number): Exchange[] {
    for (const [id, { begunAt }] of this.#exchanges) if (begunAt < time - KEPT_MS) this.#exchanges.delete(id)
    return [...this.#exchanges.values()].filter(({ endedAt = time }) => endedAt >= time).map((one) => ({ ...one }))
  }

  #end(requestId: string, timestamp: number, hasFailed: boolean): void {
    const exchange = this.#exchanges.get(requestId)
    if (exchange) Object.assign(exchange, { endedAt: (timestamp + this.#offset) * 1_000, hasFailed })
  }
}
