import type { Hooks } from './hooks.ts'

// JavaScript does not say why a piece of code runs. So each timer, request and message is given the cause of the code
// that made it, and hands that on to the code which it runs in turn.

/** The kind of input: `key` is typing, and Enter counts as a `press`. */
export type Origin = 'move' | 'key' | 'press'

/** Times are those of `performance.now()`. */
export type Cause = {
  /** When the chain began: with an event, or with other code whose own cause is unknown. */
  at: number
  /** The latest input at that time. */
  origin: Origin
  inputAt: number
  /** The keys of the latest timers in the chain. */
  keys: (string | undefined)[]
  /** How many timers that are more than a short break lie in the chain. */
  depth: number
  /** How often the chain has gone round in a loop, and since when. */
  repeats: number
  loopAt: number
  /** The latest timer was as slow as a poll's. */
  isSlow: boolean
  /** A request lies in the chain. */
  hasAsked?: boolean
}

type Stray = { cause: Cause; at: number; gapMs: number; inputAt: number; times: number }

/** How many promises deep a callback's cause is followed. */
const MICROTASKS = 40
const HABIT = { times: 3, leastGapMs: 10, mostGapMs: 2_000, afterInputMs: 50, kept: 500 }
const HOVERING = /^(pointer|mouse)(over|enter|out|leave)$/
const { apply, getOwnPropertyDescriptor } = Reflect
const { create } = Object
const currentEvent = getOwnPropertyDescriptor(window, 'event')?.get
const clock = performance
const readClock = performance.now

/** A page that fakes its timers does not reach this one. */
export function now(): number {
  return apply(readClock, clock, [])
}

function eventNow(): Event | undefined {
  return currentEvent && apply(currentEvent, window, [])
}

/** Knows the cause of the code that is running. */
export class Causes {
  origin: Origin = 'move'
  inputAt = -1
  readonly #carriers = new WeakMap<object, (event: Event) => Cause | undefined>()
  #strays: Record<string, Stray | undefined> = create(null)
  #strayCount = 0
  #running: Cause | undefined
  #microtasksLeft = 0

  /** `onTyping` hears of each character. */
  constructor(hooks: Hooks, onTyping: () => void) {
    const watch = (type: string, originOf: (event: Event) => Origin): void =>
      hooks.listen(window, type, (event) => {
        // Our own `fill` and `select` send untrusted events. So may a timer of the page's.
        if (!event.isTrusted && this.#running) return
        this.origin = originOf(event)
        this.inputAt = now()
        if (this.origin === 'key') onTyping()
      })
    watch('pointermove', (event) => ((event as PointerEvent).buttons ? 'press' : 'move'))
    watch('pointerover', () => (now() - this.inputAt < HABIT.mostGapMs ? this.origin : 'move'))
    watch('pointerdown', () => 'press')
    watch('pointerup', () => 'press')
    watch('drop', () => 'press')
    watch('keydown', (event) => ((event as KeyboardEvent).key?.length === 1 ? 'key' : 'press'))
    watch('input', (event) => ((event as InputEvent).inputType ? 'key' : 'press'))
  }

  /** Undefined if the running code is not known to continue anything. */
  get known(): Cause | undefined {
    if (this.#running) return this.#running
    const event = eventNow()
    return event?.target ? this.#carriers.get(event.target)?.(event) : undefined
  }

  /** The cause for work that begins now. Like work has the same `key`. */
  of(key: string): Cause {
    return this.known ?? this.#ofStray(key)
  }

  fresh(): Cause {
    const at = now()
    // The page may come to lie under a resting pointer, whatever the input was.
    const origin = HOVERING.test(eventNow()?.type ?? '') ? 'move' : this.origin
    return { at, origin, inputAt: this.inputAt, keys: [], depth: 0, repeats: 0, loopAt: at, isSlow: false }
  }

  /** The code that runs next has this cause, and so have the promises that it resolves. */
  enter(cause: Cause): void {
    const isCounting = this.#microtasksLeft > 0
    this.#running = cause
    this.#microtasksLeft = MICROTASKS
    if (!isCounting) void this.#leave()
  }

  /** Gives the listeners for the target's events their cause. */
  carry(target: object, causeOf: (event: Event) => Cause | undefined): void {
    this.#carriers.set(target, causeOf)
  }

  /** The same promise to the page, also in that an unhandled rejection is reported. */
  async across(promise: unknown, cause: Cause, onEnd?: () => void): Promise<unknown> {
    try {
      return await promise
    } finally {
      onEnd?.()
      this.enter(cause)
    }
  }

  async #leave(): Promise<void> {
    while (--this.#microtasksLeft > 0) await undefined
    this.#running = undefined
  }

  /** Work that keeps coming with no input between is a habit of the page's, as from a timer that is older than we are. */
  #ofStray(key: string): Cause {
    const last = this.#strays[key]
    const at = now()
    const gapMs = at - (last?.at ?? 0)
    const goesOn = last && gapMs < HABIT.mostGapMs && (last.times < 2 || gapMs < last.gapMs * 2 + HABIT.afterInputMs)
    if (goesOn && last.times >= HABIT.times) {
      if (at - this.inputAt < HABIT.afterInputMs || eventNow() instanceof UIEvent) return this.fresh()
      last.at = at
      return last.cause
    }
    if (!last && ++this.#strayCount > HABIT.kept) {
      this.#strays = create(null)
      this.#strayCount = 0
    }
    const cause = this.fresh()
    const times = goesOn && last.inputAt === this.inputAt ? last.times + (gapMs > HABIT.leastGapMs ? 1 : 0) : 1
    this.#strays[key] = {
      cause,
      at,
      gapMs: gapMs > HABIT.leastGapMs ? gapMs : (last?.gapMs ?? 0),
      inputAt: this.inputAt,
      times,
    }
    return cause
  }
}
