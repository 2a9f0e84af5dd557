import type { ConversationInfo } from '../../../protocol/browser-link.ts'
import type { ResultEvent } from '../../../protocol/result.ts'
import type { ConversationRecord } from './records.ts'

const WAITING_EVENTS = 10

export class Conversation {
  readonly record: ConversationRecord
  /** What the agent entered into secret fields, to be masked wherever a page repeats it. */
  readonly secrets = new Set<string>()
  readonly #events = new Map<string, { event: ResultEvent; times: number }>()

  constructor(record: ConversationRecord) {
    this.record = record
  }

  get info(): ConversationInfo {
    return this.record.info
  }

  get color(): ConversationRecord['color'] {
    return this.record.color
  }

  /** Keeps an event for the next result. Repeats are counted, and of a flood the first and the latest are kept. */
  tell(event: ResultEvent): void {
    const key = JSON.stringify(event)
    this.#events.set(key, { event, times: (this.#events.get(key)?.times ?? 0) + 1 })
    if (this.#events.size > WAITING_EVENTS) this.#events.delete([...this.#events.keys()][WAITING_EVENTS / 2] ?? '')
  }

  /** For what is worth knowing, but not worth counting. */
  tellOnce(event: ResultEvent): void {
    if (!this.#events.has(JSON.stringify(event))) this.tell(event)
  }

  takeEvents(): ResultEvent[] | undefined {
    const events = [...this.#events.values()].map(({ event, times }) =>
      times > 1 ? { ...event, text: `${event.text} (${times} times)` } : event,
    )
    this.#events.clear()
    return events.length > 0 ? events : undefined
  }
}
