import type { Progress, Run } from '../../protocol/browser-link.ts'
import { ToolError } from '../../protocol/errors.ts'
import { LIMITS } from '../../protocol/limits.ts'
import type { Result } from '../../protocol/result.ts'
import type { SettingChange } from '../../protocol/settings.ts'
import type { Pulse } from './pulse.ts'

/** What a handler has found out. It is kept when the handler fails later on. */
export type Facts = Omit<Result, 'ok' | 'error'>

export type HostServices = {
  progress(progress: Progress): void
  readUpload(file: number, offset: number): Promise<string>
  writeSetting(change: SettingChange): Promise<unknown>
}

/** The extension stops this long before the host would, so that the answer with the true counts arrives in time. */
const HEAD_START_MS = 300
const UNDO_MS = 150
/** For input to get from here to the browser, where its waiting starts to count. */
const TRANSIT_MS = 150

/** One call: its deadline, its cancellation, what it has found out, and what it must undo. */
export class Operation {
  readonly run: Run
  readonly host: HostServices
  readonly startedAt: number = Date.now()
  /** When the host will answer by itself. */
  deadline: number
  facts: Facts = {}
  imageData: string | undefined
  failedUrl: string | undefined
  dispatched = false
  /** A batch counts its steps, so their own repeats stay out of its progress. */
  isInStep = false
  /** In a batch: more input follows this step, with no look at the page in between. */
  isFollowedByInput = false
  /** The selector that will be observed when the running action has settled. */
  observes: string | undefined
  readonly #stop = new AbortController()
  readonly #undo: (() => unknown)[] = []
  readonly #met = new Map<string, Set<object>>()
  #timer: number | undefined
  #patienceMs: number = LIMITS.lateInputMs
  #lastInput: Promise<unknown> | undefined

  constructor(run: Run, cancelled: AbortSignal, host: HostServices) {
    this.run = run
    this.host = host
    this.deadline = run.deadline
    this.#setTimer()
    this.onEnd(() => clearTimeout(this.#timer))
    cancelled.addEventListener('abort', () => this.abort(cancelled.reason))
  }

  get endsAt(): number {
    return this.deadline - HEAD_START_MS
  }

  /** For time spent waiting for the user. The host follows. */
  moveDeadline(deadline: number): void {
    this.throwIfOver()
    this.deadline = Math.min(deadline, this.run.lastDeadline ?? this.run.deadline)
    this.#setTimer()
    this.host.progress({ deadline: this.deadline })
  }

  get isOver(): boolean {
    if (Date.now() >= this.endsAt) this.#timeOut()
    return this.#stop.signal.aborted
  }

  abort(reason: ToolError): void {
    this.#stop.abort(reason)
  }

  throwIfOver(): void {
    if (this.isOver) throw this.#stop.signal.reason
  }

  /** Starts a browser call unless the operation is over, and stops waiting for it when it is. */
  async do<Value>(start: () => Promise<Value>): Promise<Value> {
    this.throwIfOver()
    const { signal } = this.#stop
    const { promise: stopped, reject } = Promise.withResolvers<never>()
    const stop = (): void => reject(signal.reason)
    signal.addEventListener('abort', stop)
    try {
      return await Promise.race([start(), stopped])
    } finally {
      signal.removeEventListener('abort', stop)
    }
  }

  /** Gives undefined if `work` takes longer than `ms`. */
  async within<Value>(ms: number, work: Promise<Value>): Promise<Value | undefined> {
    const { promise: late, resolve } = Promise.withResolvers<undefined>()
    const timer = setTimeout(resolve, ms)
    work.catch(() => {})
    try {
      return await this.do(() => Promise.race([work, late]))
    } finally {
      clearTimeout(timer)
    }
  }

  async pause(ms: number): Promise<void> {
    await this.within(ms, new Promise(() => {}))
  }

  /** Whether `holds` became true within `ms`. It is asked again at every beat of `pulse`. */
  async until(pulse: Pulse, holds: () => boolean, ms: number): Promise<boolean> {
    if (holds()) return true
    const { promise, resolve } = Promise.withResolvers<true>()
    const stopListening = pulse.listen(() => holds() && resolve(true))
    try {
      return (await this.within(ms, promise)) ?? false
    } finally {
      stopListening()
    }
  }

  /** When a tab crashes or closes, Chrome fails the calls into it first and says why just after. */
  async causeOf(error: unknown): Promise<unknown> {
    if (!this.isOver) await chrome.runtime.getPlatformInfo()
    const { reason } = this.#stop.signal
    return reason instanceof ToolError && ['TAB_CRASHED', 'TAB_CLOSED'].includes(reason.code) ? reason : error
  }

  report(facts: Facts): void {
    Object.assign(this.facts, facts)
  }

  note(text: string): void {
    if (!this.facts.notes?.includes(text)) this.facts.notes = [...(this.facts.notes ?? []), text]
  }

  /** To be called just before anything that the page could act on. */
  markDispatched(): void {
    this.throwIfOver()
    if (!this.dispatched) this.host.progress({ dispatched: true })
    this.dispatched = true
  }

  /** Like `do`, for input. If the operation is cut short, `end` still waits for it. */
  sendInput<Value>(start: () => Promise<Value>): Promise<Value> {
    this.markDispatched()
    const sent = start()
    this.#lastInput = sent
    sent.catch(() => {})
    return this.do(() => sent)
  }

  /** The page takes input that has waited up to `patienceMs`. Whoever answers in our place must know that too. */
  allowLateInput(patienceMs: number): void {
    if (patienceMs <= this.#patienceMs) return
    this.#patienceMs = patienceMs
    this.host.progress({ patienceMs })
  }

  count(completed: number, requested: number): void {
    this.report({ completed, requested })
    if (!this.isInStep) this.host.progress({ completed, requested })
  }

  onEnd(undo: () => unknown): void {
    this.#undo.push(undo)
  }

  /** True the first time that it is asked about `subject` for `purpose`. The steps of a batch share their set-up. */
  isFirst(purpose: string, subject: object): boolean {
    const subjects = this.#met.get(purpose) ?? new Set()
    if (subjects.has(subject)) return false
    this.#met.set(purpose, subjects.add(subject))
    return true
  }

  /**
   * Undoes in reverse order. Input on its way must not act after the answer, so this lasts until the page has taken it
   * or would drop it. A hung page takes the undoing when it wakes, and is not waited for.
   */
  async end(): Promise<void> {
    const lapsesInMs = this.isOver && this.#lastInput ? this.#patienceMs + TRANSIT_MS : 0
    this.abort(new ToolError('CANCELLED', 'The call is over.'))
    const { promise: late, resolve } = Promise.withResolvers<void>()
    const timer = setTimeout(resolve, Math.max(UNDO_MS, Math.min(lapsesInMs, this.endsAt - Date.now())))
    const undone = this.#undo.toReversed().map(async (undo) => undo())
    await Promise.race([Promise.allSettled([this.#lastInput, ...undone]), late])
    clearTimeout(timer)
  }

  #setTimer(): void {
    clearTimeout(this.#timer)
    this.#timer = setTimeout(() => this.#timeOut(), this.endsAt - Date.now())
  }

  #timeOut(): void {
    if (this.#stop.signal.aborted) return
    const seconds = Math.round((this.deadline - this.startedAt) / 1000)
    const advice = 'Look at the page before retrying; if it hangs, close its tab.'
    this.abort(new ToolError('TIMEOUT', `The call did not finish within its ${seconds} s. ${advice}`))
  }
}

/** For `catch`: turns failures with these codes into undefined, as long as the operation itself goes on. */
export function ignoring(op: Operation, ...codes: ToolError['code'][]): (error: unknown) => undefined {
  return (error) => {
    op.throwIfOver()
    if (error instanceof ToolError && codes.includes(error.code)) return undefined
    throw error
  }
}
