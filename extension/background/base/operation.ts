import type { HttpSignIn, Progress, Run } from '../../../protocol/browser-link.ts'
import type { Emitter } from '../../../protocol/emitter.ts'
import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { Redactor } from '../../../protocol/redact.ts'
import type { Reply, Result } from '../../../protocol/result.ts'
import type { RunFiles } from '../../../protocol/run-files.ts'
import type { Trace } from '../../../protocol/trace.ts'

/** What a handler has found out. It is kept when the handler fails later on. */
export type Findings = Omit<Result, 'ok' | 'error'>

/** What goes to the host beside the result. */
type Attachments = Pick<Reply, 'imageData' | 'failedUrl' | 'signInFields' | 'tellsOfStop' | 'forHostPart'>

/** What the host does for one running call. */
export type RunServices = {
  progress(progress: Progress): void
  readUpload(file: number, offset: number): Promise<string>
  revealSecret(name: string, origin: string): Promise<string>
  revealHttpSignIn(origin: string, attempt: number): Promise<HttpSignIn>
  files: RunFiles
}

/** What a batch and its steps have in common. */
type Shared = {
  readonly id: symbol
  readonly run: Run
  readonly host: RunServices
  readonly redactor: Redactor
  readonly startedAt: number
  readonly stop: AbortController
  readonly undo: (() => unknown)[]
  readonly met: Map<string, Set<object>>
  readonly attachments: Attachments
  deadline: number
  dispatched: boolean
  patienceMs: number
  hasEnded?: boolean
  timer?: number
  lastInput?: Promise<unknown>
}

/** The extension stops this long before the host would, so that the answer with the true counts arrives in time. */
const HEAD_START_MS = 300
const UNDO_MS = 150
/** For input to get from here to the browser, where its waiting starts to count. */
const TRANSIT_MS = 150

/** One call: its deadline, its cancellation, what it has found out, and what it must undo. */
export class Operation {
  readonly findings: Findings = {}
  readonly trace: Trace = {}
  /** Unlike `dispatched`, this is a batch step's own. */
  hasSentInput = false
  readonly #shared: Shared
  readonly #isStep: boolean

  private constructor(shared: Shared, isStep: boolean) {
    this.#shared = shared
    this.#isStep = isStep
  }

  static start(run: Run, cancelled: AbortSignal, host: RunServices, redactor: Redactor): Operation {
    const shared: Shared = {
      id: Symbol(),
      run,
      host,
      redactor,
      startedAt: Date.now(),
      stop: new AbortController(),
      undo: [],
      met: new Map(),
      attachments: {},
      deadline: run.deadline,
      dispatched: false,
      patienceMs: LIMITS.lateInputMs,
    }
    const op = new Operation(shared, false)
    op.#setTimer()
    op.onEnd(() => clearTimeout(shared.timer))
    if (cancelled.aborted) op.abort(cancelled.reason)
    else cancelled.addEventListener('abort', () => op.abort(cancelled.reason))
    return op
  }

  /** One step of a batch. It has findings and a trace of its own, and shares everything else. */
  child(): Operation {
    return new Operation(this.#shared, true)
  }

  /** Remember this in place of the operation, which holds the call's arguments and its screenshot. */
  get id(): symbol {
    return this.#shared.id
  }

  get run(): Run {
    return this.#shared.run
  }

  get host(): RunServices {
    return this.#shared.host
  }

  /** Masks the secrets of the call's conversation. */
  get redactor(): Redactor {
    return this.#shared.redactor
  }

  get startedAt(): number {
    return this.#shared.startedAt
  }

  /** When the host will answer by itself. */
  get deadline(): number {
    return this.#shared.deadline
  }

  get endsAt(): number {
    return this.deadline - HEAD_START_MS
  }

  get dispatched(): boolean {
    return this.#shared.dispatched
  }

  get attachments(): Attachments {
    return this.#shared.attachments
  }

  get isOver(): boolean {
    if (Date.now() >= this.endsAt) this.#timeOut()
    return this.#shared.stop.signal.aborted
  }

  /** Why it is over, if it is. */
  get stopReason(): unknown {
    return this.#shared.stop.signal.reason
  }

  /** For time spent waiting for the user, or on a file that keeps coming. The host follows. */
  moveDeadline(deadline: number): void {
    this.throwIfOver()
    this.#shared.deadline = Math.min(deadline, this.run.lastDeadline ?? this.run.deadline)
    this.#setTimer()
    this.host.progress({ deadline: this.deadline })
  }

  abort(reason: ToolError): void {
    this.#shared.stop.abort(reason)
  }

  throwIfOver(): void {
    if (this.isOver) throw this.stopReason
  }

  /** Starts a browser call unless the operation is over, and stops waiting for it when it is. */
  async do<Value>(start: () => Promise<Value>): Promise<Value> {
    this.throwIfOver()
    const { signal } = this.#shared.stop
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

  /** Whether `holds` became true within `ms`. It is asked again each time that `changed` emits. */
  async until(changed: Emitter, holds: () => boolean, ms: number): Promise<boolean> {
    if (holds()) return true
    const { promise, resolve } = Promise.withResolvers<true>()
    const stopListening = changed.listen(() => holds() && resolve(true))
    try {
      return (await this.within(ms, promise)) ?? false
    } finally {
      stopListening()
    }
  }

  report(findings: Findings): void {
    Object.assign(this.findings, findings)
  }

  attach(attachments: Attachments): void {
    Object.assign(this.attachments, attachments)
  }

  note(text: string): void {
    if (!this.findings.notes?.includes(text)) this.findings.notes = [...(this.findings.notes ?? []), text]
  }

  /** To be called just before anything that the page could act on. */
  markDispatched(): void {
    this.throwIfOver()
    if (!this.dispatched) this.host.progress({ dispatched: true })
    this.#shared.dispatched = this.hasSentInput = true
  }

  /** What was sent so far only prepared the tab, and was none of the call's own input. */
  clearDispatched(): void {
    this.#shared.dispatched = false
  }

  /** Like `do`, for input. If the operation is cut short, `end` still waits for it. */
  sendInput<Value>(start: () => Promise<Value>): Promise<Value> {
    this.markDispatched()
    const sent = start()
    this.#shared.lastInput = sent
    sent.catch(() => {})
    return this.do(() => sent)
  }

  /** The page takes input that has waited up to `patienceMs`. Whoever answers in our place must know that too. */
  allowLateInput(patienceMs: number): void {
    if (patienceMs <= this.#shared.patienceMs) return
    this.#shared.patienceMs = patienceMs
    this.host.progress({ patienceMs })
  }

  /** A batch counts its steps, so their own repeats stay out of its progress. */
  count(completed: number, requested: number): void {
    this.report({ completed, requested })
    if (!this.#isStep) this.host.progress({ completed, requested })
  }

  /** Work that was under way as the call ended is undone at once. */
  onEnd(undo: () => unknown): void {
    if (this.#shared.hasEnded) void Promise.allSettled([Promise.resolve().then(undo)])
    else this.#shared.undo.push(undo)
  }

  /** True the first time that it is asked about `subject` for `purpose`. The steps of a batch share their set-up. */
  isFirst(purpose: string, subject: object): boolean {
    const subjects = this.#shared.met.get(purpose) ?? new Set()
    if (subjects.has(subject)) return false
    this.#shared.met.set(purpose, subjects.add(subject))
    return true
  }

  /**
   * Starts every undo step, the latest first. None waits for another, so one that is stuck on a hung page cannot keep a
   * key down. Input on its way must not act after the answer, so this lasts until the page has taken it or would drop it.
   */
  async end(): Promise<void> {
    const { lastInput, patienceMs, undo } = this.#shared
    const lapsesInMs = this.isOver && lastInput ? patienceMs + TRANSIT_MS : 0
    this.abort(new ToolError('CANCELLED', 'The call is over.'))
    const { promise: late, resolve } = Promise.withResolvers<void>()
    const timer = setTimeout(resolve, Math.max(UNDO_MS, Math.min(lapsesInMs, this.endsAt - Date.now())))
    this.#shared.hasEnded = true
    const undone = undo
      .splice(0)
      .reverse()
      .map(async (step) => step())
    await Promise.race([Promise.allSettled([lastInput, ...undone]), late])
    clearTimeout(timer)
  }

  #setTimer(): void {
    clearTimeout(this.#shared.timer)
    this.#shared.timer = setTimeout(() => this.#timeOut(), this.endsAt - Date.now())
  }

  #timeOut(): void {
    if (this.#shared.stop.signal.aborted) return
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
