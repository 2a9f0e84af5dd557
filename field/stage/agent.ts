import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { z } from 'zod'
import { renderResult } from '../../host/shared/render/render.ts'
import { type Result, resultSchema } from '../../protocol/result.ts'

/** One result in both of its forms. The server makes the text from the JSON with the same function. */
export type Answer = { result: Result; text: string; ms: number; imageData: string | undefined }

/** Above the longest deadline of a call, so that a timeout is always the product's own. */
const CALL_MS = 120_000
const contentSchema = z.tuple([z.object({ text: z.string() })], z.object({ data: z.string() }))

/** A real MCP client with its own `tabreins mcp` process: one conversation. */
export class Agent {
  readonly #client = new Client({ name: 'field', version: '1.0.0' })

  static async start(cli: string, home: string, project: string): Promise<Agent> {
    const agent = new Agent()
    const command = { command: process.execPath, args: [cli, 'mcp', '--json'], env: { TABREINS_HOME: home } }
    await agent.#client.connect(new StdioClientTransport({ ...command, cwd: project, maxBufferSize: 2 ** 26 }))
    return agent
  }

  /** A failed call is an answer too. */
  async call(tool: string, args: Record<string, unknown> = {}): Promise<Answer> {
    const startedAt = performance.now()
    const { content } = await this.#client.callTool({ name: tool, arguments: args }, { timeout: CALL_MS })
    const ms = performance.now() - startedAt
    const [json, image] = contentSchema.parse(content)
    const result = resultSchema.parse(JSON.parse(json.text))
    return { result, text: renderResult(result, tool), ms, imageData: image?.data }
  }

  /** Like `call`, but throws if the call failed. */
  async ok(tool: string, args: Record<string, unknown> = {}): Promise<Answer> {
    const answer = await this.call(tool, args)
    if (!answer.result.ok) throw new Error(`${tool} failed: ${answer.text}`)
    return answer
  }

  close(): Promise<void> {
    return this.#client.close()
  }
}
