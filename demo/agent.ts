import { setTimeout as delay } from 'node:timers/promises'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'

const CONNECT_MS = 30_000
const POLL_MS = 50

/** An MCP client that prints each call, and each result as a model would read it. */
export class Agent {
  readonly #client = new Client({ name: 'demo', version: '1.0.0' })

  /** Starts `tabreins mcp`, and waits until the browser that has just started is connected. */
  async connect(cli: string, home: string): Promise<void> {
    const server = { command: process.execPath, args: [cli, 'mcp'], env: { TABREINS_HOME: home } }
    await this.#client.connect(new StdioClientTransport(server))
    const giveUpAt = Date.now() + CONNECT_MS
    for (;;) {
      const { ok, text } = await this.#ask('list_tabs', {})
      if (ok) return
      if (Date.now() > giveUpAt) throw new Error(text)
      await delay(POLL_MS)
    }
  }

  /** The result's text. Throws if the call failed. */
  async call(tool: string, args: Record<string, unknown> = {}): Promise<string> {
    console.log(`\n> ${tool} ${JSON.stringify(args)}`)
    const { ok, text } = await this.#ask(tool, args)
    console.log(text.replace(/^/gm, '  '))
    if (!ok) throw new Error(`${tool} did not succeed.`)
    return text
  }

  /** Opens a page, and gives its tab's ID. */
  async open(url: string): Promise<string> {
    await this.call('open', { url })
    const tabId = /^(\S+) .*https?:\/\//m.exec(await this.call('list_tabs'))?.[1]
    if (!tabId) throw new Error('list_tabs does not show the new tab.')
    return tabId
  }

  close(): Promise<void> {
    return this.#client.close()
  }

  async #ask(name: string, args: Record<string, unknown>): Promise<{ ok: boolean; text: string }> {
    const { isError, content } = await this.#client.callTool({ name, arguments: args })
    return { ok: !isError, text: content.map((block) => (block.type === 'text' ? block.text : '')).join('\n') }
  }
}
