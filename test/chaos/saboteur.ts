import type { Chromium } from '../support/chromium.ts'
import { until } from '../support/index.ts'
import { LINK_CODES } from './judge.ts'
import type { Fault } from './plan.ts'

/** Causes the faults on the browser's side, one at a time, and knows which errors they account for. */
export class Saboteur {
  readonly #chromium: Chromium
  readonly #untilConnected: () => Promise<unknown>
  readonly #strikes: { fault: Fault; url: string; startedAt: number; endedAt: number }[] = []
  #last: Promise<unknown> = Promise.resolve()

  constructor(chromium: Chromium, untilConnected: () => Promise<unknown>) {
    this.#chromium = chromium
    this.#untilConnected = untilConnected
  }

  strike(fault: Fault, url: string) {
    return this.inTurn((strike) => strike(fault, url))
  }

  /** Runs `work` while no fault strikes but its own. */
  inTurn(work: (strike: (fault: Fault, url: string) => Promise<void>) => Promise<unknown>) {
    this.#last = this.#last.then(() => work((fault, url) => this.#strikeNow(fault, url)))
    return this.#last
  }

  /** The codes with which a call on `tab` may fail, if it began at `startedAt`. */
  excuses(tab: { url: string; openedAt: number }, startedAt: number) {
    return this.#strikes.flatMap(({ fault, url, endedAt }) => {
      if (fault === 'crash') return url === tab.url ? ['TAB_CRASHED'] : []
      if (fault === 'close') return url === tab.url ? ['TAB_CLOSED'] : []
      const isUnderWay = endedAt >= startedAt
      if (fault !== 'browser') return isUnderWay ? LINK_CODES : []
      return [...(isUnderWay ? [...LINK_CODES, 'TAB_CLOSED'] : []), ...(endedAt >= tab.openedAt ? ['UNKNOWN_TAB'] : [])]
    })
  }

  /** How long each strike of this kind took, from just before it until a call got through again. Sorted. */
  outagesMs(kind: Fault) {
    const strikes = this.#strikes.filter(({ fault }) => fault === kind)
    return strikes.map(({ startedAt, endedAt }) => endedAt - startedAt).sort((one, other) => one - other)
  }

  async #strikeNow(fault: Fault, url: string) {
    const strike = { fault, url, startedAt: Date.now(), endedAt: Number.POSITIVE_INFINITY }
    this.#strikes.push(strike)
    await this.#cause(fault, url)
    await this.#untilConnected()
    strike.endedAt = Date.now()
  }

  async #cause(fault: Fault, url: string) {
    const chromium = this.#chromium
    if (fault === 'host') return chromium.killHost()
    if (fault === 'worker') return chromium.stopWorker()
    if (fault === 'browser') return chromium.restart()
    const page = async () => (await chromium.targets()).find((target) => target.url === url)
    // An earlier fault may have taken the tab.
    const targetId = (await page())?.targetId
    if (!targetId) return
    if (fault === 'crash') return chromium.crash(targetId)
    await chromium.cdp.send('Target.closeTarget', { targetId })
    await until('the tab to close', async () => !(await page()))
  }
}
