import type { Control } from '../../protocol/envelope.ts'
import type { Result } from '../../protocol/result.ts'
import type { RunningApp } from '../apps/app.ts'
import { type Move, moveOn, moveOnPage } from './moves.ts'
import type { Random } from './random.ts'
import { keyOf, type Target, type Trial } from './trial.ts'

/** After this many actions the walk goes to the next start page, so that it cannot stay in one corner. */
const ACTIONS_A_VISIT = 15
const ACTIONS_A_CENSUS = 6
const PICKS = 10
const NOVELTY = 60
const CHANCES = { readList: 0.25, moveOnPage: 0.12, tryCovered: 0.05, tryOffScreen: 0.5 }
/** Filling in a password could lock the walk out, and an address could make the app call it. */
const UNTOUCHED_FIELDS = /^(password|file|url)$/

/** Chooses the steps of one walk through an app. */
export class Route {
  readonly #trial: Trial
  readonly #app: RunningApp
  readonly #random: Random
  readonly #uses = new Map<string, number>()
  #visits: number
  #actionsHere = ACTIONS_A_VISIT
  #sinceCensus = 0
  /** For each listed ref, in how many views in a row it has been. */
  #ages = new Map<string, number>()
  #followUp: { control: Control; move: Move } | undefined

  constructor(trial: Trial, app: RunningApp, random: Random) {
    this.#trial = trial
    this.#app = app
    this.#random = random
    this.#visits = Math.floor(random.share() * app.startPages.length)
  }

  /** Makes the next step go to a start page. */
  leave(): void {
    this.#actionsHere = ACTIONS_A_VISIT
  }

  /** Looks at the page and makes one move. Returns whether that was an action, as opposed to opening a page. */
  async step(): Promise<boolean> {
    const { page, url = '' } = this.#actionsHere < ACTIONS_A_VISIT ? await this.#look() : ({} as Partial<Result>)
    if (!page || page.controls.length === 0 || !this.#mayVisit(url)) {
      await this.#openStartPage()
      return false
    }
    this.#ages = new Map(page.controls.map(({ ref }) => [ref, (this.#ages.get(ref) ?? 0) + 1]))
    const followUp = this.#followUp
    this.#followUp = undefined
    const target = followUp ? await this.#trial.pick(followUp.control, []) : await this.#choose(page.controls)
    const move = target
      ? (followUp?.move ?? moveOn(this.#random, target.control, target.held))
      : moveOnPage(this.#random)
    const result = await this.#trial.act(move, target)
    const value = this.#random.pick(result.error?.options?.filter((option) => this.#mayUse(option)) ?? [])
    if (target && value && move.asksForOptions)
      this.#followUp = { control: target.control, move: { tool: 'select', args: { ...move.args, value } } }
    this.#actionsHere++
    this.#sinceCensus += result.page ? ACTIONS_A_CENSUS / 2 : 1
    return true
  }

  async #look(): Promise<Result> {
    if (this.#sinceCensus >= ACTIONS_A_CENSUS) {
      this.#sinceCensus = 0
      await this.#trial.census()
    }
    if (this.#random.chance(CHANCES.readList)) await this.#trial.readList(this.#random)
    return this.#trial.view()
  }

  async #openStartPage(): Promise<void> {
    const { startPages } = this.#app
    const url = startPages[this.#visits++ % startPages.length]
    this.#followUp = undefined
    await this.#trial.act({ tool: 'open', args: { url, dialog: 'accept' } })
    this.#actionsHere = 0
    this.#sinceCensus = ACTIONS_A_CENSUS
  }

  #mayVisit(url: string): boolean {
    return `${url}/`.startsWith(`${this.#app.url}/`) && !this.#app.avoid.addresses.test(url)
  }

  #mayUse(name: string): boolean {
    return !this.#app.avoid.names.test(name)
  }

  /** Favours what has just appeared, fields, and what the walk has not used yet. */
  #weightOf(control: Control, all: Control[]): number {
    const novelty = 1 + NOVELTY / 2 ** (this.#ages.get(control.ref) ?? 0)
    const alike = all.filter((other) => keyOf(other) === keyOf(control)).length
    const interest = control.role === 'link' ? 1 : /box$/.test(control.role) ? 5 : 3
    return (novelty * interest) / alike / (1 + (this.#uses.get(keyOf(control)) ?? 0)) ** 2
  }

  async #choose(controls: Control[]): Promise<Target | undefined> {
    const random = this.#random
    if (random.chance(CHANCES.moveOnPage)) return undefined
    const left = new Set(controls.filter(({ disabled, name }) => !disabled && this.#mayUse(name)))
    const weights = new Map(controls.map((one) => [one, this.#weightOf(one, controls)]))
    for (let picks = 0; picks < PICKS; picks++) {
      const control = random.weighted([...left], (one) => weights.get(one) ?? 0)
      if (!control) break
      left.delete(control)
      const target = await this.#trial.pick(control, this.#app.avoid.selectors)
      if (!target || !this.#suits(target)) continue
      this.#uses.set(keyOf(control), (this.#uses.get(keyOf(control)) ?? 0) + 1)
      return target
    }
    return undefined
  }

  #suits({ held: { isAvoided, href, field = '', text, reach } }: Target): boolean {
    if (isAvoided || UNTOUCHED_FIELDS.test(field) || (!field && !this.#mayUse(text))) return false
    if (href && !href.startsWith('javascript:') && !this.#mayVisit(href)) return false
    return reach === 'hit' || this.#random.chance(reach === 'covered' ? CHANCES.tryCovered : CHANCES.tryOffScreen)
  }
}
