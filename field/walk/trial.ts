import type { Control } from '../../protocol/envelope.ts'
import type { Result } from '../../protocol/result.ts'
import type { Agent, Answer } from '../stage/agent.ts'
import type { Evidence } from './evidence.ts'
import { effectsOf, type Habits } from './judge/causes.ts'
import type { Failure } from './judge/failure.ts'
import { judgeSettling } from './judge/settling.ts'
import { judgeUse } from './judge/usability.ts'
import { judgePartial, judgeWarnings } from './judge/warnings.ts'
import { judgeList, judgeQuery, judgeValue, judgeView } from './judge/wholeness.ts'
import type { Move } from './moves.ts'
import type { Observer, OnScreen } from './observer/observer.ts'
import { untilAtRest, watch } from './observer/watch.ts'
import type { Random } from './random.ts'
import type { Held, Sighted } from './sightings.ts'
import type { Tally } from './tally.ts'

/** A listed control, with what the observer sees of it. */
export type Target = { control: Control; held: Held }

type Parts = {
  agent: Pick<Agent, 'call'>
  tabId: string
  observer: Observer
  tally: Tally
  evidence: Evidence
  log(line: string): void
}

const MOST_PAGES = 40
const QUERY_CHARS = 30

/** One tab, in which every call is judged against what the observer sees. */
export class Trial {
  readonly #parts: Parts
  #habits: Habits | undefined

  constructor(parts: Parts) {
    this.#parts = parts
  }

  /** Makes a move, and watches what follows. */
  async act(move: Move, target?: Target): Promise<Result> {
    const { observer, tally } = this.#parts
    const { answer, seen } = await watch(observer, () => this.#call(move.tool, move.args))
    const { result, text } = answer
    const effects = effectsOf(seen, this.#habits)
    this.#habits = effects.habits
    const misuse = target ? judgeUse(result, move, target.held, seen) : []
    if (target?.held.reach === 'hit') {
      const key = keyOf(target.control)
      tally.tried.add(key)
      if (misuse.some(({ kind }) => kind === 'unusable')) tally.unusable.add(key)
    }
    if (move.tool !== 'open') tally.actions++
    const failures = [...misuse, ...judgeSettling(result, text, effects), ...judgeWarnings(result, seen, effects)]
    await this.#judged(failures, { target, effects, seen })
    if (result.settled === false) await untilAtRest(observer, seen)
    return result
  }

  async view(): Promise<Result> {
    const { result } = await this.#call('inspect', {})
    const undrawn = await this.#parts.observer.undrawn()
    await this.#judged([...judgeView(result, undrawn), ...judgePartial(result, undefined, undrawn)], { undrawn })
    return result
  }

  /** Observes a listed control, and has the observer hold the same element. */
  async pick(control: Control, avoided: string[]): Promise<Target | undefined> {
    const { observer } = this.#parts
    const { result } = await this.#call('observe', { selector: control.ref })
    const selector = result.observed?.selector
    const held = selector && (await observer.hold({ selector, isInFrame: isInFrame(control) }, avoided))
    if (!held) return undefined
    // Most controls are observed only to find their element. That is no read, and must not thin out the warnings.
    if (result.observed?.value !== undefined || result.partial) {
      const undrawn = await observer.undrawn()
      await this.#judged([...judgeValue(result, held, undrawn), ...judgePartial(result, held, undrawn)], {
        held,
        undrawn,
      })
    }
    return { control, held }
  }

  /** Reads one of the lists on screen, and searches the page for one of its texts. */
  async readList(random: Random): Promise<void> {
    const { observer } = this.#parts
    const share = random.share()
    const list = await observer.holdList(share)
    if (!list) return
    /** A list that has changed meanwhile proves nothing. */
    const ifStill = async (failures: Failure[]): Promise<Failure[]> =>
      failures.length > 0 && (await observer.holdList(share))?.texts.join() === list.texts.join() ? failures : []
    const { result: read } = await this.#call('read', { selector: list.selector })
    const undrawn = await observer.undrawn()
    const unread = await ifStill(judgeList(read, list, undrawn))
    await this.#judged([...unread, ...judgePartial(read, undefined, undrawn)], { list, undrawn })
    const query = random.pick(list.texts)?.slice(0, QUERY_CHARS).trim() ?? ''
    const { result: found } = await this.#call('inspect', { query })
    const unfound = await ifStill(judgeQuery(found, query, list))
    await this.#judged([...unfound, ...judgePartial(found, undefined, undrawn)], { list, undrawn })
  }

  /** Looks for every control on screen in the first view, and then in all pages of the view. */
  async census(): Promise<void> {
    const { observer, tally } = this.#parts
    const onScreen = await observer.beginCensus()
    let left: Sighted[] = onScreen
    let offset: number | undefined
    for (let pages = 0; left.length > 0 && pages < MOST_PAGES; pages++) {
      const { page } = (await this.#call('inspect', { selectors: true, offset })).result
      if (!page) return
      const listed = page.controls.map((one) => ({ selector: one.selector ?? ':not(*)', isInFrame: isInFrame(one) }))
      left = await observer.strike(listed)
      offset = pages === 0 ? 0 : page.nextOffset
      if (offset === undefined) break
    }
    const failures: Failure[] = []
    for (const control of onScreen) {
      const key = `${keyOf(control)} ${control.place}`
      tally.onScreen.add(key)
      if (tally.unlisted.has(key) || !left.some(({ index }) => index === control.index)) continue
      if (await this.#isFoundByName(control)) continue
      tally.unlisted.add(key)
      const why = `No view has the ${control.role} "${control.name}" in ${control.place}.`
      failures.push({ kind: 'unlisted', why, html: control.html })
    }
    await this.#record(failures, {})
  }

  /** A very long page is not paged to its end, and a query is a view too. */
  async #isFoundByName({ name, text, index }: OnScreen): Promise<boolean> {
    // Chrome's name has the characters of icon fonts in it.
    const query = (name.replace(/\p{Co}/gu, '').trim() || text).slice(0, QUERY_CHARS)
    const { controls = [] } = (query && (await this.#call('inspect', { query, selectors: true })).result.page) || {}
    const listed = controls.map((one) => ({ selector: one.selector ?? ':not(*)', isInFrame: isInFrame(one) }))
    return !(await this.#parts.observer.strike(listed)).some((one) => one.index === index)
  }

  async #call(tool: string, args: Record<string, unknown>): Promise<Answer> {
    const { agent, tabId, evidence } = this.#parts
    const answer = await agent.call(tool, { tabId, ...args })
    await evidence.noteCall(tool, args, answer)
    const { error } = answer.result
    if (error?.code === 'TIMEOUT') await this.#record([{ kind: 'timeout', why: `${tool}: ${error.message}` }], {})
    return answer
  }

  #judged(failures: Failure[], observed: object): Promise<void> {
    this.#parts.tally.results++
    return this.#record(failures, observed)
  }

  async #record(failures: Failure[], observed: object): Promise<void> {
    if (failures.length === 0) return
    const { observer, tally, evidence, log } = this.#parts
    tally.failures.push(...failures)
    // A page that hangs gives no picture, and the rest is still worth having.
    const path = await evidence.save(failures, observed, await observer.screenshot().catch(() => undefined))
    for (const { kind, why } of failures) log(`${kind}: ${why}\n  ${path}`)
  }
}

function isInFrame({ frameId }: Control): boolean {
  return frameId !== undefined && frameId !== 'main'
}

/** Controls that differ only in a number, as in the rows of a table, are one. */
export function keyOf({ role, name }: { role: string; name: string }): string {
  return `${role} ${name.replace(/\d+/g, '0')}`
}
