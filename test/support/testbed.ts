import { readdirSync, statSync } from 'node:fs'
import { readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { Agent, type AgentOptions } from './agent.ts'
import { Chromium, type ChromiumOptions } from './chromium.ts'
import { Home } from './home.ts'
import { User } from './user.ts'

export type TestbedOptions = ChromiumOptions & { isolated: boolean }

/** What `tabreins setup` wrote. A testbed in which a test has changed it is not used again. */
const INSTALLED = ['home/host', 'home/extension', 'home/setup.json', 'profile/NativeMessagingHosts']
const EMPTIED = ['.', 'home', 'project', 'downloads']
const KEPT = [...INSTALLED, ...EMPTIED, 'home/run', 'home/isolated', 'profile']

/** A home, its browser and the idle `tabreins mcp` processes: what costs too much to start for every test. */
export class Testbed {
  readonly options: TestbedOptions
  readonly home = new Home()
  /** Isolated conversations have none: their host starts a browser of its own. */
  readonly chromium: Chromium | undefined
  readonly user: User | undefined
  /** Set for a test that may cause faults, after which the worker and the host are started anew. */
  expectsFaults = false
  readonly #env = { ...this.home.env }
  readonly #idle: Agent[] = []
  readonly #busy: Agent[] = []
  #anchor: Agent | undefined
  #atStart = ''
  #isExtensionUsed = false

  constructor(options: TestbedOptions) {
    this.options = options
    this.chromium = options.isolated ? undefined : new Chromium(this.home, options)
    this.user = this.chromium && new User(this.chromium)
  }

  async start() {
    await this.chromium?.install()
    await this.chromium?.start()
    await this.chromium?.untilHostListens()
    this.#atStart = await this.#describe()
  }

  /** The isolated host exits with its last conversation. This one keeps it, and its browser, from test to test. */
  async keepIsolatedHost() {
    this.#anchor ??= await Agent.start(this.home, { args: ['--isolated'] })
    await this.#anchor.connected()
  }

  async refreshExtension() {
    if (this.#isExtensionUsed) {
      // A Stop, Pause or End outlives the extension.
      await this.chromium.inWorker(() => chrome.storage.local.remove('holds'))
      await this.chromium.reloadExtension()
    }
    this.#isExtensionUsed = false
  }

  /** A new conversation, in an idle process if there is one of that kind. */
  async newAgent(options: AgentOptions) {
    const index = this.#idle.findIndex(({ kind }) => kind === Agent.kindOf(this.home, options))
    const agent = index < 0 ? await Agent.start(this.home, options) : this.#idle.splice(index, 1)[0]
    this.#busy.push(agent)
    agent.wake()
    await agent.connected()
    return agent
  }

  /** Removes what a test has left. Returns whether another test can follow. */
  async reset() {
    if (this.chromium?.isRunning === false || (await this.#describe()) !== this.#atStart) return false
    // The tabs go first: a conversation that ends would carefully hand each one back.
    await this.user?.tidyUp()
    await Promise.all(this.#busy.splice(0).map((agent) => this.#release(agent)))
    if (this.chromium) await this.#resetBrowser()
    await this.#removeFiles()
    this.home.env = { ...this.#env }
    return true
  }

  async close() {
    await Promise.all([...this.#idle, ...this.#busy, this.#anchor].map((agent) => agent?.close()))
    // Chrome would ask a page before it quits.
    if (this.chromium?.isRunning) await this.user.closeTabs()
    await (this.chromium ? this.chromium.quit() : this.home.untilNoProcess())
    await this.home.remove()
  }

  async #release(agent: Agent) {
    if (!agent.isReusable) return agent.close()
    await agent.endConversation()
    this.#idle.push(agent)
  }

  async #resetBrowser() {
    const mayRemember = this.expectsFaults || this.user.hasReachedExtension
    this.expectsFaults = this.user.hasReachedExtension = false
    this.#isExtensionUsed = true
    await this.chromium.cdp.send('Storage.clearCookies')
    // A named conversation outlives its clients.
    const { session } = await this.chromium.inWorker(() => chrome.storage.session.get('session'))
    if (!mayRemember && session.conversations.every(({ info }) => info.name === undefined)) return
    // The next host must not read this test's files.
    await this.#removeFiles()
    await this.refreshExtension()
  }

  async #removeFiles() {
    for (const folder of EMPTIED) {
      const names = await readdir(join(this.home.folder, folder)).catch(() => [])
      const left = names.map((name) => join(folder, name)).filter((path) => !KEPT.includes(path))
      for (const path of left) await rm(join(this.home.folder, path), { recursive: true, force: true, maxRetries: 3 })
    }
  }

  /** What a test can change and `reset` cannot put back: the installed files, the profile's ID and the windows. */
  async #describe() {
    const changedAt = (path: string) => {
      const stats = statSync(path, { throwIfNoEntry: false })
      const names = stats?.isDirectory() ? readdirSync(path) : []
      return [stats?.ctimeMs, ...names.map((name) => changedAt(join(path, name)))]
    }
    const files = INSTALLED.map((path) => changedAt(join(this.home.folder, path)))
    const profile = await this.chromium?.inWorker(async () => (await chrome.storage.local.get('profile')).profile.id)
    return JSON.stringify([files, profile, await this.chromium?.windowShapes()])
  }
}
