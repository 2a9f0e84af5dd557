import { type Cause, Causes, now, type Origin } from './causes.ts'
import type { Hooks } from './hooks.ts'

/** Something that the page has begun and will come back to. Times are those of `performance.now()`. */
type JobFacts = {
  /**
   * `task` is whatever ends by itself and soon: a message to the page's own port, or a step in storage.
   * `shared` may well get no answer: a message to what all of a site's tabs share, or a worker that was only started.
   */
  kind: 'timer' | 'interval' | 'task' | 'scroll' | 'worker' | 'shared' | 'socket' | 'stream'
  setAt: number
  /** Of a timer. 0 for a frame. */
  delayMs?: number
  /** It only lets the browser in between two steps of work: an idle callback, or a timer with next to no delay. */
  isYield?: boolean
  /** How often its loop has gone round, and since when. */
  repeats?: number
  loopAt?: number
  /** What the source of a long timer's callback suggests. `resumes`: code that awaits it goes on. */
  intent?: 'draws' | 'tidies' | 'resumes'
  /** Tells one long timer's place in the page's code from another's. */
  site?: string
  /** The start of the chain of the timer that was cleared for this one. */
  replaces?: number
  /** Of a worker or socket: since when it has owed an answer. Undefined once it has given one. */
  owesSince?: number
}

export type Job = JobFacts & { cause: Cause; key?: string; wasReported?: boolean }

/** `origin` is undefined if no input came before. `isPassing`: the pointer set it off on its way to a press. */
export type JobReport = JobFacts & { origin?: Origin; isPassing: boolean; hasAsked?: boolean }

/** Nothing that is further off, or older, is anybody's answer. */
export const HORIZON_MS: number = 10_000
const DEBOUNCE_MS = 3_000
const SWEEP_EVERY = 500
const { create, assign } = Object
const { stringify } = JSON

/** What the page has yet to do, and why. */
export class Jobs {
  readonly causes: Causes
  readonly #live: Record<string, Job | undefined> = create(null)
  #added = 0
  #hasDeferred = false
  /** A page that ran before us may hold the functions unwrapped. */
  #isUnknown = document.documentElement !== null

  constructor(hooks: Hooks) {
    this.causes = new Causes(hooks, () => this.#adoptDebounces())
    // Unlike the window, the visual viewport keeps its listeners through document.open().
    const target = window.visualViewport ?? window
    hooks.on('jobs', (event) => hooks.tell('jobList', this.#report(+(event as CustomEvent).detail)), target)
    // Cancelling says that the page has put nothing off since it was last asked.
    hooks.on('idle', (event) => {
      if (!this.#isUnknown && !this.#hasDeferred) event.preventDefault()
      this.#hasDeferred = false
    })
  }

  noteDeferred(): undefined {
    this.#hasDeferred = true
  }

  /** From now on the page may come back to anything at any moment. */
  noteQuickPoll(): void {
    this.#isUnknown = true
  }

  /** Returns the ID by which to take it out again. */
  add(job: Job, id: string = `job ${this.#added}`): string {
    if (++this.#added % SWEEP_EVERY === 0) this.#sweep()
    this.#live[id] = job
    return id
  }

  take(id: string): Job | undefined {
    const job = this.#live[id]
    if (job) delete this.#live[id]
    return job
  }

  #sweep(): void {
    for (const id in this.#live) {
      const job = this.#live[id]
      if (job && job.delayMs === undefined && now() - job.setAt > HORIZON_MS) this.take(id)
    }
  }

  /** Some debouncers leave their timer running and only note the time, so it now serves this typing too. */
  #adoptDebounces(): void {
    for (const id in this.#live) {
      const job = this.#live[id]
      if (job?.kind === 'timer' && job.wasReported && job.cause.origin === 'key' && !job.repeats)
        if ((job.delayMs ?? 0) <= DEBOUNCE_MS) job.cause = this.causes.fresh()
    }
  }

  /** One line of JSON for each job whose chain began at `since` or later. */
  #report(since: number): string {
    const { origin: latest, inputAt } = this.causes
    let lines = ''
    for (const id in this.#live) {
      const job = this.#live[id]
      if (!job || job.cause.at < since) continue
      job.wasReported = true
      const origin = job.cause.inputAt >= since ? job.cause.origin : undefined
      const isPassing = origin === 'move' && latest !== 'move'
      const loopAt = (job.loopAt ?? 0) > inputAt ? job.loopAt : inputAt
      const report: JobReport = assign(create(null), job, {
        cause: undefined,
        key: undefined,
        origin,
        isPassing,
        hasAsked: job.cause.hasAsked,
        loopAt,
      })
      lines += `${stringify(report)}\n`
    }
    return lines
  }
}
