import { existsSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { z } from 'zod'
import { HOST_METHODS } from '../../../protocol/browser-link.ts'
import { messageOf, ToolError } from '../../../protocol/errors.ts'
import { Peer } from '../../../protocol/rpc.ts'
import { mismatch } from '../../../protocol/versions.ts'
import { openNativeBridge } from '../../native-bridge.ts'
import type { Home } from '../../shared/home.ts'
import { parseJson } from '../../shared/json.ts'
import { VERSION, VERSIONS } from '../../shared/version.ts'
import { firstMissing } from '../install/installed.ts'
import { commandPath, launcherPath } from '../install/launcher.ts'
import { broken, type Fault, type Finding, ok } from './finding.ts'
import { probeScript } from './probe.ts'

const AGAIN = 'Run `tabreins setup` again.'

const initializedSchema = z.object({ result: z.object({ serverInfo: z.object({ version: z.string() }) }) })

/** The parts' own messages give the cause in their first sentence, and then the fix. */
export function asFault(message: string): Fault {
  const [cause = message, ...rest] = message.split(/(?<=\.) (?=[A-Z])/)
  return { cause, fix: rest.join(' ') || AGAIN }
}

function faultOf(subject: string, error: unknown): Fault {
  if (error instanceof ToolError) return asFault(error.message)
  return { cause: `${subject} ${messageOf(error).replace(/\.$/, '')}.`, fix: AGAIN }
}

export async function missingFile(home: Home): Promise<Fault | undefined> {
  const missing = existsSync(launcherPath(home)) ? await firstMissing(home) : launcherPath(home)
  return missing ? { cause: `${missing} is missing.`, fix: AGAIN } : undefined
}

/** Takes the browser's place: starts the launcher, and has the host answer a native message. */
export async function checkLauncher(home: Home): Promise<Finding> {
  const missing = await missingFile(home)
  if (missing) return broken('launcher', missing)
  try {
    const host = await probeScript(launcherPath(home), [], ({ stdin, stdout }) => {
      const send = openNativeBridge(stdout, stdin, { onMessage: (message) => peer.receive(message), onClose: () => {} })
      const peer: Peer<Record<never, never>, typeof HOST_METHODS> = new Peer({
        local: {},
        remote: HOST_METHODS,
        handlers: {},
        send,
      })
      return peer.request('ping', null)
    })
    const skew = mismatch({ part: 'host', ...host }, { part: 'client', ...VERSIONS })
    return skew
      ? broken('launcher', asFault(skew))
      : ok('launcher', `It starts host ${host.version} on Node ${host.node}.`)
  } catch (error) {
    return broken('launcher', faultOf(`The launcher ${launcherPath(home)}`, error))
  }
}

/** Takes an agent's place: starts the command that `setup` printed, and shakes hands over MCP. */
export async function checkMcpCommand(home: Home): Promise<Finding> {
  const params = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'doctor', version: VERSION } }
  try {
    const version = await probeScript(commandPath(home), ['mcp'], ({ stdin, stdout }) => {
      stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params })}\n`)
      return new Promise<string>((resolve) => {
        createInterface(stdout).on('line', (line) => {
          const answer = initializedSchema.safeParse(parseJson(line)).data
          if (answer) resolve(answer.result.serverInfo.version)
        })
      })
    })
    return ok('mcp', `${commandPath(home)} mcp answers as ${version}.`)
  } catch (error) {
    return broken('mcp', faultOf(`The command ${commandPath(home)}`, error))
  }
}
