import { setTimeout as delay } from 'node:timers/promises'
import type { Held, Look, Undrawn, Wake } from '../sightings.ts'
import type { Happening, Observer } from './observer.ts'
import type { Exchange } from './traffic.ts'

/** All that the observer saw of one action. */
export type Watch = {
  calledAt: number
  answeredAt: number
  before: Look
  /** Taken as soon as the result had come. */
  atResult: Look
  later: Look[]
  timers: Wake[]
  exchanges: Exchange[]
  happenings: Happening[]
  /** The action's element when the result had come. */
  held: Held | undefined
  /** Looked for only if the result is `partial`. */
  undrawn: Undrawn[]
}

/** How long after a result each further look is taken. */
const LOOKS_MS = [400, 1_000, 2_000, 3_000]

const REST = { stillMs: 1_000, mostLooks: 6 }

/** Lets a page that is still at work come to rest, so that the next action is not blamed for the remainder. */
export async function untilAtRest(observer: Observer, { later }: Watch): Promise<void> {
  for (let [look, looks] = [later.at(-1), 0]; look?.changes.length && looks < REST.mostLooks; looks++) {
    await delay(REST.stillMs)
    look = await observer.look(false)
  }
}

/** Makes a call, and watches the page from just before it until 3 s after its answer. */
export async function watch<Answer extends { result: { partial?: string } }>(
  observer: Observer,
  call: () => Promise<Answer>,
): Promise<{ answer: Answer; seen: Watch }> {
  const before = await observer.look(true)
  const calledAt = Date.now()
  const answer = await call()
  const answeredAt = Date.now()
  const atResult = await observer.look(true)
  const held = await observer.held()
  const undrawn = answer.result.partial ? await observer.undrawn() : []
  const later: Look[] = []
  for (const ms of LOOKS_MS) {
    await delay(Math.max(0, answeredAt + ms - Date.now()))
    later.push(await observer.look(ms === LOOKS_MS.at(-1)))
  }
  const timers = await observer.takeTimers()
  const exchanges = observer.traffic.since(before.at)
  const happenings = observer.happenings.splice(0)
  return {
    answer,
    seen: { calledAt, answeredAt, before, atResult, later, timers, exchanges, happenings, held, undrawn },
  }
}
