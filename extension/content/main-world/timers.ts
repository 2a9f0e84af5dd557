import { type Cause, now } from './causes.ts'
import type { Hooks } from './hooks.ts'
import { HORIZON_MS, type Job, type Jobs } from './jobs.ts'

type Scheduler = 'setTimeout' | 'setInterval' | 'requestAnimationFrame' | 'requestIdleCallback'
type Canceller = 'clearTimeout' | 'clearInterval' | 'cancelAnimationFrame' | 'cancelIdleCallback'

/** Only of a longer timer is it worth asking what it is for. */
const LONG_MS = 600
const YIELD_MS = 4
const BREAK_MS = 50
const QUICK_POLL_MS = 100
/** A chain of so many timers is a loop, even if they all differ. So is all that a loop sets off after so many rounds. */
const LOOP = { depth: 5, rounds: 3 }
const REARMED_MS = 50
const SHORT_SOURCE = 200
const READ_SOURCE = 2_000
const DRAWS =
  /(innerHTML|textContent|innerText)\s*\+?=(?!=|\s*(''|""|``))|\.(append|prepend|insertAdjacent|insertBefore|replaceChildren|showModal)|hidden\s*=\s*(false|!1)|location\.(href\s*=[^=]|assign|replace|reload)/
const CALLS_TO_DRAW = /\b(set[A-Z]\w*\((?!false|null|!1|undefined|''|"")|(render|show|draw)\w*\(|\.(html|text)\([^)])/
const TIDIES = /\.(remove|removeChild|hide|close|fadeOut)\(|=\s*(''|""|``)|hidden\s*=\s*(true|!0)|sendBeacon|Storage\b/
const { max } = Math
const { apply } = Reflect
const sourceOf = Function.prototype.toString
const Trace = Error

/** The page's innermost calls, which come after our own three. */
function callSite(): string {
  const { stack } = new Trace()
  return typeof stack === 'string' ? (/^(.*\n?){0,8}/.exec(stack)?.[0] ?? '') : ''
}

function intentOf(source: string): Job['intent'] {
  // One that sets a timer again is most likely a clock.
  if (source.length > READ_SOURCE || /setTimeout/.test(source)) return undefined
  if (DRAWS.test(source)) return 'draws'
  if (TIDIES.test(source)) return 'tidies'
  return source.length < SHORT_SOURCE && CALLS_TO_DRAW.test(source) ? 'draws' : undefined
}

function repeatsIn({ keys, repeats, depth }: Cause, key: string): number {
  const isAgain = keys[0] === key || keys[1] === key || keys[2] === key || keys[3] === key
  return isAgain || repeats >= LOOP.rounds || depth >= LOOP.depth ? repeats + 1 : 0
}

/** The cause of what a timer's callback does. */
function causeAfter({ cause, key, delayMs = 0, repeats = 0, loopAt = 0 }: Job): Cause {
  const keys = [key, cause.keys[0], cause.keys[1], cause.keys[2]]
  const depth = cause.depth + (delayMs > BREAK_MS ? 1 : 0)
  return { ...cause, keys, depth, repeats, loopAt, isSlow: delayMs > QUICK_POLL_MS }
}

/** Enters the page's timers, frames and idle callbacks as jobs. */
export class Timers {
  readonly #hooks: Hooks
  readonly #jobs: Jobs
  #cleared: { job: Job; at: number }[] = []

  constructor(hooks: Hooks, jobs: Jobs) {
    this.#hooks = hooks
    this.#jobs = jobs
  }

  watch(): void {
    this.#watch('setTimeout', 'clearTimeout', 'timer')
    this.#watch('setInterval', 'clearInterval', 'timer')
    this.#watch('requestAnimationFrame', 'cancelAnimationFrame', 'frame')
    this.#watch('requestIdleCallback', 'cancelIdleCallback', 'idle')
  }

  /** Functions of one `series` share their IDs. */
  #watch(name: Scheduler, cancel: Canceller, series: string): void {
    const jobs = this.#jobs
    const kind = name === 'setInterval' ? 'interval' : 'timer'
    this.#hooks.around(window, name, (call, args) => {
      const callback = args[0]
      const given = series === 'timer' && (typeof args[1] === 'number' || typeof args[1] === 'string') ? +args[1] : 0
      const delayMs = max(given || 0, 0)
      if (kind === 'timer') jobs.noteDeferred()
      else if (delayMs <= QUICK_POLL_MS) jobs.noteQuickPoll()
      if (typeof callback !== 'function') return call()
      const source: string = apply(sourceOf, callback, [])
      // Every promise's `resolve` has the same source.
      const isNative = source.length < SHORT_SOURCE && /\[native code\]/.test(source)
      const site = delayMs > (isNative ? BREAK_MS : LONG_MS) && delayMs <= HORIZON_MS ? callSite() : ''
      const key = `${name} ${delayMs} ${isNative ? site : source.length < SHORT_SOURCE ? source : source.length}`
      const job = this.#jobFor(kind, key, delayMs)
      job.isYield = kind === 'timer' && series !== 'frame' && delayMs <= YIELD_MS
      if (site && delayMs > LONG_MS) {
        job.site = `${key} ${site}`
        job.intent = isNative && callback.name === '' ? 'resumes' : intentOf(source)
      }
      let id = ''
      const onRun = (): void => this.#onRun(job, id)
      args[0] = function (this: unknown, ...passed: unknown[]): unknown {
        onRun()
        return apply(callback, this, passed)
      }
      const handle = call()
      id = `${series} ${handle}`
      if (delayMs <= HORIZON_MS) jobs.add(job, id)
      return handle
    })
    this.#hooks.before(window, cancel, (args) => {
      const job = typeof args[0] === 'number' ? jobs.take(`${series} ${args[0]}`) : undefined
      if (job?.delayMs) this.#noteCleared(job)
      return undefined
    })
  }

  #jobFor(kind: Job['kind'], key: string, delayMs: number): Job {
    const setAt = now()
    const replaced = delayMs > 0 ? this.#clearedWith(key) : undefined
    // A page may stop and start its ticker each time that it draws.
    if (replaced?.repeats) return { ...replaced, setAt }
    const cause = this.#jobs.causes.of(key)
    const repeats = repeatsIn(cause, key)
    const replaces = replaced && (replaced.replaces ?? replaced.cause.at)
    return { kind, key, cause, setAt, delayMs, repeats, loopAt: repeats ? cause.loopAt : setAt, replaces }
  }

  #onRun(job: Job, id: string): void {
    if (job.site && job.wasReported) this.#hooks.tell('ran', job.site)
    job.wasReported = false
    this.#jobs.causes.enter(causeAfter(job))
    if (job.kind === 'timer') this.#jobs.take(id)
    else {
      job.repeats = (job.repeats ?? 0) + 1
      job.setAt = now()
    }
  }

  #noteCleared(job: Job): void {
    const at = now()
    if (at - (this.#cleared[0]?.at ?? 0) > REARMED_MS) this.#cleared = []
    this.#cleared[this.#cleared.length] = { job, at }
  }

  #clearedWith(key: string): Job | undefined {
    const cleared = this.#cleared
    for (let index = cleared.length - 1; index >= 0 && index >= cleared.length - 20; index--) {
      const entry = cleared[index]
      if (entry?.job.key === key && now() - entry.at <= REARMED_MS) return entry.job
    }
    return undefined
  }
}
