import { createInterface } from 'node:readline'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import type { Result } from '../../protocol/result.ts'
import type { Home } from './home.ts'
import { until } from './until.ts'

export type AgentOptions = {
  /** More arguments for `tabreins mcp`, such as `['--conversation', 'work']`. */
  args?: string[]
  /** Leaves out `--json`, so that results are what a model reads. Use `text` on such an agent. */
  text?: boolean
  /** The name that the client gives in the MCP handshake. */
  name?: string
  cwd?: string
}
type CallOptions = { signal?: AbortSignal; onprogress?(progress: { progress: number; message?: string }): void }

const HANG_UP = new URL('hang-up.js', import.meta.url)

/** A real MCP client with its own `tabreins mcp` process: one conversation. */
export class Agent {
  readonly client: Client
  readonly kind: string
  /** Whether anything could spill into another test: a call that is unanswered or cancelled, or a dead process. */
  #loose = 0
  readonly #transport: StdioClientTransport
  readonly #closed: Promise<void>
  readonly #listTabs: string
  /** Only the usual agents are worth keeping, and a named conversation would not end. */
  readonly #isUsual: boolean
  #onHungUp = () => {}

  /** Agents of one kind start with the same command line, folder and environment. */
  static kindOf(home: Home, { args = [], text = false, name, cwd }: AgentOptions) {
    return JSON.stringify([args, text, name, cwd, home.env])
  }

  constructor(home: Home, options: AgentOptions) {
    const { args = [], text = false, name = 'test-agent', cwd = home.project } = options
    this.kind = Agent.kindOf(home, options)
    this.#isUsual = !options.name && !options.cwd && args.every((arg) => arg === '--isolated')
    this.#listTabs = args.includes('--preset') ? 'list_browser_tabs' : 'list_tabs'
    this.client = new Client({ name, version: '1.0.0' })
    this.#transport = new StdioClientTransport({
      command: process.execPath,
      args: [`--import=${HANG_UP}`, home.cli, 'mcp', ...(text ? [] : ['--json']), ...args],
      env: home.env,
      cwd,
      stderr: 'pipe',
    })
    createInterface(this.#transport.stderr).on('line', (line) =>
      line === 'hung up' ? this.#onHungUp() : console.error(line),
    )
    this.#closed = new Promise((resolve) => {
      this.client.onclose = () => {
        this.#loose++
        resolve()
      }
    })
  }

  static async start(home: Home, options: AgentOptions = {}) {
    const agent = new Agent(home, options)
    await agent.client.connect(agent.#transport)
    return agent
  }

  get isReusable() {
    return this.#isUsual && this.#loose === 0
  }

  /** The MCP result as it came, with `content` and `isError`. Rejects if `signal` aborts. */
  async reply(tool: string, args: object = {}, options: CallOptions = {}) {
    this.#loose++
    const reply = await this.client.callTool({ name: tool, arguments: args }, { timeout: 120_000, ...options })
    this.#loose--
    return reply
  }

  async text(tool: string, args: object = {}, options: CallOptions = {}): Promise<string> {
    return (await this.reply(tool, args, options)).content.find((block) => block.type === 'text').text
  }

  /** The JSON result, failed or not. */
  async call(tool: string, args: object = {}, options: CallOptions = {}): Promise<Result> {
    return JSON.parse(await this.text(tool, args, options))
  }

  /** Like `call`, but a failed result fails the test. */
  async ok(tool: string, args: object = {}, options: CallOptions = {}): Promise<Result> {
    const result = await this.call(tool, args, options)
    if (!result.ok) throw new Error(`${tool} failed: ${JSON.stringify(result)}`)
    return result
  }

  async open(url: string, args: object = {}) {
    return new Tab(this, await this.ok('open', { url, ...args }))
  }

  async tabs() {
    return (await this.ok('list_tabs')).tabs
  }

  /** Waits until a call gets through to the browser, at the start or after a fault. */
  async connected() {
    let answer = ''
    const getsThrough = async () => {
      const reply = await this.reply(this.#listTabs)
      answer = JSON.stringify(reply.content)
      return !reply.isError
    }
    await until('a connection', getsThrough, 40_000).catch(({ cause }) => {
      const state = this.#transport.pid ? 'runs' : 'has exited'
      throw new Error(`Not connected, and the process ${state}: ${answer || 'no answer'}`, { cause })
    })
  }

  /** Has the host end this conversation, as when the client exits. After `wake`, the next call starts another. */
  async endConversation() {
    await new Promise<void>((resolve) => {
      this.#onHungUp = resolve
      process.kill(this.#transport.pid, 'SIGUSR2')
    })
    // It would join again by itself, and be listed in another test's panel.
    process.kill(this.#transport.pid, 'SIGSTOP')
  }

  /** Lets the process go on after `endConversation`. */
  wake() {
    if (this.#transport.pid) process.kill(this.#transport.pid, 'SIGCONT')
  }

  /** Exits as a client does, by closing the server's input. */
  async close() {
    this.wake()
    await this.client.close()
    await this.#closed
  }

  /** Ends `tabreins mcp` with no chance to clean up. */
  async kill() {
    process.kill(this.#transport.pid, 'SIGKILL')
    await this.#closed
  }
}

/** An agent's calls with `tabId` filled in. */
export class Tab {
  readonly id: string
  /** The address that it opened at, by which `user` knows it. */
  readonly url: string
  readonly agent: Agent
  /** The result of `open`. */
  readonly opened: Result

  constructor(agent: Agent, opened: Result) {
    this.id = opened.tabId
    this.url = opened.url
    this.agent = agent
    this.opened = opened
  }

  call(tool: string, args: object = {}, options: CallOptions = {}) {
    return this.agent.call(tool, { tabId: this.id, ...args }, options)
  }

  ok(tool: string, args: object = {}, options: CallOptions = {}) {
    return this.agent.ok(tool, { tabId: this.id, ...args }, options)
  }

  reply(tool: string, args: object = {}, options: CallOptions = {}) {
    return this.agent.reply(tool, { tabId: this.id, ...args }, options)
  }
}
