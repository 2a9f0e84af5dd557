import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'

export type Command = { command: string; args: string[]; env: Record<string, string>; cwd: string }

/** What `call` gives in place of an image, whose tokens depend on the model. */
export const IMAGE: string = '[image]'

/** The same client drives every MCP server. */
export class McpClient {
  readonly #client = new Client({ name: 'bench', version: '1.0.0' })
  /** The server's process. */
  pid = 0

  static async start(command: Command): Promise<McpClient> {
    const started = new McpClient()
    const transport = new StdioClientTransport({ ...command, stderr: 'ignore', maxBufferSize: 2 ** 26 })
    await started.#client.connect(transport)
    started.pid = transport.pid ?? 0
    return started
  }

  /** `text` is what a model would get. */
  async attempt(name: string, args: Record<string, unknown> = {}): Promise<{ isError?: boolean; text: string }> {
    const { isError, content } = await this.#client.callTool({ name, arguments: args })
    return { isError, text: content.map((block) => (block.type === 'text' ? block.text : IMAGE)).join('\n') }
  }

  /** Throws if the call failed. */
  async call(name: string, args: Record<string, unknown> = {}): Promise<string> {
    const { isError, text } = await this.attempt(name, args)
    if (isError) throw new Error(`${name} failed: ${text.slice(0, 500)}`)
    return text
  }

  /** Names, descriptions and schemas, as JSON. */
  async toolList(): Promise<string> {
    const { tools } = await this.#client.listTools()
    return JSON.stringify(tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })))
  }

  close(): Promise<void> {
    return this.#client.close()
  }
}
