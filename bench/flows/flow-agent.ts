import { mkdtemp } from 'node:fs/promises'
import { join } from 'node:path'
import { type Result, resultSchema } from '../../protocol/result.ts'
import { McpClient } from '../mcp-client.ts'
import type { Stage } from '../stage.ts'

type Call = (tool: string, args: Record<string, unknown>) => Promise<Result>

/** `call` throws if the call failed, and `attempt` does not. */
export type FlowAgent = { project: string; call: Call; attempt: Call; close(): Promise<void> }

export async function startAgent({ cli, folder, scratch }: Stage): Promise<FlowAgent> {
  const project = await mkdtemp(join(scratch, 'project'))
  const args = [cli, 'mcp', '--json']
  const mcp = await McpClient.start({ command: process.execPath, args, env: { TABREINS_HOME: folder }, cwd: project })
  return {
    project,
    call: async (tool, given) => resultSchema.parse(JSON.parse(await mcp.call(tool, given))),
    attempt: async (tool, given) => resultSchema.parse(JSON.parse((await mcp.attempt(tool, given)).text)),
    close: () => mcp.close(),
  }
}
