import type { ConversationInfo } from '../../../protocol/browser-link.ts'
import { Emitter } from '../../../protocol/emitter.ts'
import type { ResultEvent } from '../../../protocol/envelope.ts'
import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { Redactor } from '../../../protocol/redact.ts'
import { SilentTimers } from '../../../protocol/silent-timers.ts'
import type { StepEvent } from '../../../protocol/timeline.ts'
import { withoutCredentials } from '../../../protocol/urls.ts'
import type { Operation } from '../base/operation.ts'
import type { RefCounter } from '../page/refs.ts'
import type { PolicyStore } from '../policy/policy-store.ts'
import { SiteAccess } from '../policy/site-access.ts'
import { Vault } from '../policy/vault.ts'
import type { ConversationRecord } from '../storage/records.ts'
import { Clipboard } from './clipboard.ts'
import { Thumbnails } from './thumbnails.ts'

/** `blocked` names the grant that would let it through next time. */
export type ToldEvent = ResultEvent & { blocked?: 'popups' | 'downloads' }

/** What the chat's agent is doing, as the host last said. */
export type TurnState = 'idle' | 'working' | 'waiting'

const WAITING_EVENTS = 10

export function pausedError(): ToolError {
  const advice = 'Tell them what is left; they resume it in the side panel.'
  return new ToolError('PAUSED', `The user has paused this conversation. ${advice}`)
}

/** One agent's share of the browser: its grants, its secrets, and the events that it has yet to hear. */
export class Conversation {
  readonly vault = new Vault()
  readonly thumbnails = new Thumbnails()
  /** Emits each event as the journal may have it. */
  readonly told = new Emitter<StepEvent>()
  readonly clipboard = new Clipboard(this.vault)
  /** Kept here, so that what one page has shown serves the next. */
  readonly silentTimers = new SilentTimers()
  readonly access: SiteAccess
  readonly #record: ConversationRecord
  readonly #commit: () => void
  readonly #events = new Map<string, { event: ResultEvent; times: number }>()
  #operation: Operation | undefined
  #turn: TurnState = 'idle'
  #hasEnded = false

  /** `commit` stores the record and tells whoever shows it. */
  constructor(record: ConversationRecord, policy: PolicyStore, commit: () => void) {
    this.#record = record
    this.#commit = commit
    this.access = new SiteAccess(policy, { get: () => record.grants, set: (grants) => this.update({ grants }) })
  }

  get record(): Readonly<ConversationRecord> {
    return this.#record
  }

  get info(): Readonly<ConversationInfo> {
    return this.#record.info
  }

  /** It is stored when the call ends. A worker that stops before that leaves its successor to skip some numbers. */
  get refs(): RefCounter {
    return this.#record
  }

  get redactor(): Redactor {
    return this.vault.redactor
  }

  get operation(): Operation | undefined {
    return this.#operation
  }

  get turn(): TurnState {
    return this.#turn
  }

  get hasEnded(): boolean {
    return this.#hasEnded
  }

  /** The user has pressed Stop a moment ago, and the agent has yet to hear of it. */
  get isStopped(): boolean {
    return Date.now() - (this.#record.stoppedAt ?? 0) < LIMITS.stopMs
  }

  update(changes: Partial<ConversationRecord>): void {
    Object.assign(this.#record, changes)
    this.#commit()
  }

  updateInfo(changes: Partial<ConversationInfo>): void {
    this.update({ info: { ...this.info, ...changes } })
  }

  setTurn(turn: TurnState): void {
    this.#turn = turn
    this.#commit()
  }

  markEnded(): void {
    this.#hasEnded = true
  }

  /** Makes this the running operation. Returns the function to call when it has ended. */
  run(op: Operation): () => void {
    this.#operation = op
    this.update({ hasCalled: true })
    return () => {
      if (this.#operation === op) this.#operation = undefined
      this.#commit()
    }
  }

  /** Keeps an event for the next result. Repeats are counted, and of a flood the first and the latest are kept. */
  tell({ blocked, ...told }: ToldEvent): void {
    const event = this.#bounded(told)
    const key = JSON.stringify(event)
    const url = event.url && withoutCredentials(event.url)
    if (!this.#events.has(key)) this.told.emit({ text: this.redactor.redactMixed(event.text), url, blocked })
    this.#events.set(key, { event, times: (this.#events.get(key)?.times ?? 0) + 1 })
    if (this.#events.size > WAITING_EVENTS) this.#events.delete([...this.#events.keys()][WAITING_EVENTS / 2] ?? '')
  }

  /** For what is worth knowing, but not worth counting. */
  tellOnce(event: ResultEvent): void {
    if (!this.#events.has(JSON.stringify(this.#bounded(event)))) this.tell(event)
  }

  takeEvents(): ResultEvent[] | undefined {
    const events = [...this.#events.values()].map(({ event, times }) =>
      times > 1 ? { ...event, text: `${event.text} (${times} times)` } : event,
    )
    this.#events.clear()
    return events.length > 0 ? events : undefined
  }

  #bounded(event: ResultEvent): ResultEvent {
    return event.url === undefined ? event : { ...event, url: this.redactor.clip(event.url, LIMITS.urlChars) }
  }
}
