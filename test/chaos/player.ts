import { setTimeout as delay } from 'node:timers/promises'
import type { Chromium } from '../support/chromium.ts'
import { Agent, type Home, until } from '../support/index.ts'
import type { Site } from '../support/site.ts'
import { type Call, REFUSALS, tagOf } from './judge.ts'
import type { Action } from './plan.ts'
import { steer } from './reins.ts'
import type { Saboteur } from './saboteur.ts'

type Stage = { chromium: Chromium; home: Home; site: Site; saboteur: Saboteur; players: Player[] }

/** One agent of a chaos run. It makes its calls in order, and gets back on its feet as an agent would. */
export class Player {
  readonly calls: Call[] = []
  /** Results of `open` that gave no page, with no fault to account for it. */
  readonly badOpens: object[] = []
  tab: { id: string; name: string; url: string; openedAt: number } | undefined
  readonly #index: number
  readonly #stage: Stage
  #agent: Agent
  #tabs = 0
  #usualMs = 100

  constructor(index: number, stage: Stage) {
    this.#index = index
    this.#stage = stage
  }

  /** Half of the conversations outlive their client. */
  get #isNamed() {
    return this.#index % 2 === 0
  }

  get #name() {
    return `chaos-${this.#index}`
  }

  async start() {
    const args = this.#isNamed ? ['--conversation', this.#name] : []
    this.#agent = await Agent.start(this.#stage.home, { args, name: this.#name })
    await this.#agent.connected()
  }

  async play(action: Action) {
    await this.openTab()
    if (action.press) return this.#playAfterPress(action)
    const { players, saboteur } = this.#stage
    const { tab } = this
    const { id: tabId } = (action.isAstray && players[(this.#index + 1) % players.length].tab) || tab
    const cancelling = new AbortController()
    const { signal } = cancelling
    const startedAt = Date.now()
    const answer = this.#agent.call(action.tool, { tabId, ...action.args, observe: tagOf(action) }, { signal }).then(
      (result) => ({ result, answeredAt: Date.now() }),
      (error) => (['cancel', 'client'].includes(action.fault) ? undefined : Promise.reject(error)),
    )
    const struck = action.fault && delay(action.moment * this.#usualMs).then(() => this.#strike(action, cancelling))
    const [answered] = await Promise.all([answer, struck])
    if (!answered) await this.#agent.connected()
    const excuses = [...saboteur.excuses(tab, startedAt), ...(tabId === tab.id ? [] : ['UNKNOWN_TAB'])]
    this.calls.push({ ...action, tab: tab.name, excuses, answeredAt: Date.now(), ...answered })
    if (answered?.result.ok) this.#usualMs += (answered.answeredAt - startedAt - this.#usualMs) / 4
    else if (answered && tabId === tab.id) await this.#recover(answered.result.error.code)
  }

  async openTab() {
    while (!this.tab) {
      const name = `agent-${this.#index}-tab-${++this.#tabs}`
      // A site each, so that a crash takes no other agent's page with it.
      const url = this.#stage.site.url(`/chaos?${name}`, { host: `agent-${this.#index}.localhost` })
      const openedAt = Date.now()
      const result = await this.#agent.call('open', { url, observe: '#roll' })
      if (result.tabId && result.observed?.matched) {
        this.tab = { id: result.tabId, name, url, openedAt }
        return
      }
      if (!this.#stage.saboteur.excuses({ url, openedAt }, openedAt).includes(result.error?.code))
        this.badOpens.push(result)
      await this.#agent.connected()
    }
  }

  /** Has the page say that it is still there, after all input before. */
  async callRoll() {
    await until('the roll call', async () => {
      await this.openTab()
      const { error } = await this.#agent.call('hover', { tabId: this.tab.id, selector: '#roll', observe: '#roll' })
      if (error) await this.#recover(error.code)
      if (error) throw new Error(`The roll call failed: ${JSON.stringify(error)}`)
      return true
    })
  }

  async close() {
    await this.#agent?.close()
  }

  /** The user presses a button between two calls, and lets the agent go on once the next has been refused. */
  #playAfterPress(action: Action) {
    const { chromium, saboteur } = this.#stage
    const { tab } = this
    const { press, meanwhile, tool, args } = action
    return saboteur.inTurn(async (strike) => {
      await this.#agent.connected()
      await steer(chromium, this.#name, press)
      if (meanwhile) await strike(meanwhile, tab.url)
      const result = await this.#agent.call(tool, { tabId: tab.id, ...args, observe: tagOf(action) })
      this.calls.push({ ...action, tab: tab.name, excuses: [REFUSALS[press]], answeredAt: Date.now(), result })
      if (press !== 'stop') await steer(chromium, this.#name, press === 'end' ? 'startAgain' : 'resume')
      if (press === 'end') this.tab = undefined
    })
  }

  async #strike({ fault }: Action, cancelling: AbortController) {
    if (fault === 'cancel') return cancelling.abort()
    if (fault !== 'client') return this.#stage.saboteur.strike(fault, this.tab.url)
    await this.#agent.kill()
    if (!this.#isNamed) this.tab = undefined
    await this.start()
  }

  async #recover(code: string) {
    await this.#agent.connected()
    if (code === 'TAB_CRASHED' && this.tab) await this.#agent.call('reload', { tabId: this.tab.id, observe: '#roll' })
    if (code === 'TAB_CLOSED' || code === 'UNKNOWN_TAB') this.tab = undefined
  }
}
