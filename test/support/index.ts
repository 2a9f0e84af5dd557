import { test as base, inject } from 'vitest'
import { Agent, type AgentOptions, type Tab } from './agent.ts'
import { Chromium, type ChromiumOptions } from './chromium.ts'
import { Home } from './home.ts'
import { Site } from './site.ts'
import { User } from './user.ts'

export { expect } from 'vitest'
export { Agent, Tab } from './agent.ts'
export { Home } from './home.ts'
export { until } from './until.ts'

export const LOOPBACK_ALLOWED = { allow: ['localhost', '127.0.0.1'], privateNetwork: true }

type Options = ChromiumOptions & {
  /** The file's config.json. */
  config?: object
  /** More arguments for every agent's `tabreins mcp`. */
  agentArgs?: string[]
  /** Agents run with --isolated and may reach loopback sites. There is no `user` and no `chromium`. */
  isolated?: boolean
}

type Fixtures = {
  home: Home
  chromium: Chromium
  spare: { agent?: Agent }
  user: User
  site: Site
  newSite(): Promise<Site>
  agent: Agent
  newAgent(options?: AgentOptions): Promise<Agent>
  /** Serves the HTML from `site`, and has `agent` open it. */
  open(html: string): Promise<Tab>
}

/** Vitest's `test` with one browser for the file. CONTRIBUTING.md describes what a test can ask for. */
export function browserTest(options: Options = {}) {
  const { isolated = inject('isolated'), agentArgs: ownArgs = [], config: ownConfig, ...chromiumOptions } = options
  const agentArgs = isolated ? ['--isolated', ...ownArgs] : ownArgs
  const config = isolated ? { isolated: LOOPBACK_ALLOWED, ...ownConfig } : ownConfig
  const startAgent = (home: Home, options: AgentOptions = {}) =>
    Agent.start(home, { ...options, args: [...agentArgs, ...(options.args ?? [])] })

  return base.extend<Fixtures>({
    home: [
      async ({}, use) => {
        const home = new Home()
        if (config) await home.writeConfig(config)
        await use(home)
        if (isolated) await home.untilNoProcess()
        await home.remove()
      },
      { scope: 'file' },
    ],

    chromium: [
      async ({ home }, use) => {
        const chromium = new Chromium(home, chromiumOptions)
        try {
          await chromium.install()
          await chromium.start()
          await use(chromium)
        } finally {
          await chromium.quit()
        }
      },
      { scope: 'file' },
    ],

    // Starting a client costs more than most tests do, so `agent` passes from test to test while it is in good order.
    spare: [
      async ({}, use) => {
        const spare: Fixtures['spare'] = {}
        await use(spare)
        await spare.agent?.close()
      },
      { scope: 'file' },
    ],

    user: [
      async ({ chromium }, use) => {
        const user = new User(chromium)
        await use(user)
        await user.tidyUp()
      },
      { auto: !isolated },
    ],

    agent: async ({ home, spare }, use) => {
      spare.agent ??= await startAgent(home)
      const { agent } = spare
      await agent.connected()
      await use(agent)
      if (isolated && agent.isReusable)
        for (const { tabId } of await agent.tabs()) await agent.call('close_tab', { tabId, dialog: 'accept' })
      if (agent.isReusable) return
      spare.agent = undefined
      await agent.close()
    },

    newAgent: async ({ home }, use) => {
      const agents: Agent[] = []
      await use(async (options) => {
        const agent = await startAgent(home, options)
        agents.push(agent)
        await agent.connected()
        return agent
      })
      await Promise.all(agents.map((agent) => agent.close()))
    },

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
