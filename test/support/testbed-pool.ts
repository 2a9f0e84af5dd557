import { isDeepStrictEqual } from 'node:util'
import { Testbed, type TestbedOptions } from './testbed.ts'

/** Enough for a headless browser, a headed one, and one with the options of the present file. */
const MOST_IDLE = 3

/** The testbeds of one Vitest worker. Each serves one test at a time. */
export class TestbedPool {
  /** The one that has waited longest comes first. */
  readonly #idle: Testbed[] = []

  async take(options: TestbedOptions) {
    const index = this.#idle.findLastIndex((testbed) => isDeepStrictEqual(testbed.options, options))
    if (index >= 0) return this.#idle.splice(index, 1)[0]
    const testbed = new Testbed(options)
    await testbed.start().catch((error) => testbed.close().finally(() => Promise.reject(error)))
    return testbed
  }

  /** Keeps the testbed for a later test if it can be reset, and closes it if not. */
  async giveBack(testbed: Testbed) {
    let isReset = false
    try {
      isReset = await testbed.reset()
    } finally {
      if (isReset) this.#idle.push(testbed)
      else await testbed.close()
    }
    if (this.#idle.length > MOST_IDLE) await this.#idle.shift().close()
  }

  async close() {
    await Promise.all(this.#idle.splice(0).map((testbed) => testbed.close()))
  }
}
