import type { ConversationInfo } from '../../../protocol/browser-link.ts'
import type { Answer, ConversationView, Question } from '../../../protocol/panel-link.ts'
import type { ResultEvent } from '../../../protocol/result.ts'
import type { TimelineStep } from '../../../protocol/timeline.ts'
import type { Operation } from '../operation.ts'
import { withoutSecrets } from '../reading/secrets.ts'
import { Timeline } from '../timeline/timeline.ts'
import type { ConversationRecord } from './records.ts'

/** `blocked` names the grant that would let it through next time. */
export type ToldEvent = ResultEvent & { blocked?: 'popups' | 'downloads' }

const WAITING_EVENTS = 10

type StepListener = (conversationId: string, step: TimelineStep) => void
const stepListeners = new Set<StepListener>()

/** Hears of every step of every conversation. Returns the function that stops. */
export function followSteps(listener: StepListener): () => void {
  stepListeners.add(listener)
  return () => stepListeners.delete(listener)
}

export class Conversation {
  readonly record: ConversationRecord
  /** What the agent entered into secret fields, to be masked wherever a page repeats it. */
  readonly secrets = new Set<string>()
  /** Secrets that were in a field already. A page chooses these, so they mask its logs and nothing else. */
  readonly foundSecrets = new Set<string>()
  readonly timeline = new Timeline((step) => {
    for (const listener of stepListeners) listener(this.info.id, step)
  })
  /** What the user has been asked and has not answered yet, by the question's ID. */
  readonly questions = new Map<
    string,
    { question: Question; settle(answer: Answer): Promise<void>; isMoot(): boolean }
  >()
  operation: Operation | undefined
  /** What the chat's agent is doing, as the host last said. */
  turn: 'idle' | 'working' | 'waiting' = 'idle'
  hasEnded = false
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

  get state(): ConversationView['state'] {
    if (this.hasEnded) return 'ended'
    if (this.record.isPaused) return 'paused'
    if (this.questions.size > 0) return 'waiting'
    return this.operation && this.turn === 'idle' ? 'working' : this.turn
  }

  /** Keeps an event for the next result. Repeats are counted, and of a flood the first and the latest are kept. */
  tell({ blocked, ...event }: ToldEvent): void {
    this.timeline.addEvent(withoutSecrets({ text: event.text, url: event.url, blocked }, this.secrets))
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
