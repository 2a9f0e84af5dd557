import { test as base, inject } from 'vitest'
import type { Agent, AgentOptions, Tab } from './agent.ts'
import type { Chromium, ChromiumOptions } from './chromium.ts'
import type { Home } from './home.ts'
import { Site } from './site.ts'
import type { Testbed } from './testbed.ts'
import { TestbedPool } from './testbed-pool.ts'
import type { User } from './user.ts'

export { expect } from 'vitest'
export { Agent, Tab } from './agent.ts'
export { Home } from './home.ts'
export { until } from './until.ts'

export const LOOPBACK_ALLOWED = { allow: ['localhost', '127.0.0.1'], privateNetwork: true }

type Options = ChromiumOptions & {
  /** The config.json with which each test starts. */
  config?: object
  /** More arguments for every agent's `tabreins mcp`. */
  agentArgs?: string[]
  /** Each test gets an extension and a host that have served no other, so the panel lists no ended conversation. */
  fresh?: boolean
  /** Agents run with --isolated and may reach loopback sites. There is no `user` and no `chromium`. */
  isolated?: boolean
}

type Fixtures = {
  pool: TestbedPool
  testbed: Testbed
  home: Home
  chromium: Chromium
  user: User
  site: Site
  newSite(): Promise<Site>
  agent: Agent
  newAgent(options?: AgentOptions): Promise<Agent>
  /** Serves the HTML from `site`, and has `agent` open it. */
  open(html: string): Promise<Tab>
}

// Vitest makes a worker's fixtures anew for each `extend`, so the one pool of all files lives here.
const pool = new TestbedPool()

/** Vitest's `test` with a real browser. CONTRIBUTING.md describes what a test can ask for. */
export function browserTest(options: Options = {}) {
  const { isolated = inject('isolated'), fresh = false, agentArgs = [], config: ownConfig, ...browser } = options
  const config = isolated ? { isolated: LOOPBACK_ALLOWED, ...ownConfig } : ownConfig
  const commonArgs = isolated ? ['--isolated', ...agentArgs] : agentArgs

  return base.extend<Fixtures>({
    pool: [
      async ({}, use) => {
        await use(pool)
        await pool.close()
      },
      { scope: 'worker' },
    ],

    testbed: [
      async ({ pool, task, onTestFinished }, use) => {
        const testbed = await pool.take(isolated ? { isolated } : { isolated, ...browser })
        // The first such hook runs last, after all of the test's own. Tests of isolation watch its host come and go.
        onTestFinished(() =>
          options.isolated || task.result.state === 'fail' ? testbed.close() : pool.giveBack(testbed),
        )
        if (config) await testbed.home.writeConfig(config)
        if (fresh) await testbed.refreshExtension()
        if (isolated && !options.isolated) await testbed.keepIsolatedHost()
        await use(testbed)
      },
      { auto: true },
    ],

    home: ({ testbed }, use) => use(testbed.home),

    chromium: ({ testbed }, use) => {
      testbed.expectsFaults = true
      return use(testbed.chromium)
    },

    user: ({ testbed }, use) => use(testbed.user),

    agent: async ({ newAgent }, use) => use(await newAgent()),

    newAgent: ({ testbed }, use) =>
      use(({ args = [], ...others } = {}) => testbed.newAgent({ ...others, args: [...commonArgs, ...args] })),

    newSite: async ({}, use) => {
      const sites: Site[] = []
      await use(async () => {
        const site = await Site.start()
        sites.push(site)
        return site
      })
      await Promise.all(sites.map((site) => site.close()))
    },

    site: async ({ newSite }, use) => use(await newSite()),

    open: ({ agent, site }, use) => use((html) => agent.open(site.page(html))),
  })
}
