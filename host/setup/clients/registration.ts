import { existsSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname } from 'node:path'
import spawn from 'cross-spawn'
import { messageOf } from '../../../protocol/errors.ts'
import { VIA_VARIABLE } from '../../../protocol/relay-link.ts'
import { clip, foldSpace } from '../../../protocol/text.ts'
import type { Home } from '../../shared/home.ts'
import { findProgram } from '../../shared/programs.ts'
import { ownPath, readSetupRecord } from '../../shared/setup-record.ts'
import { broken, type Finding, ok, warning } from '../diagnosis/finding.ts'
import { thisMachine } from '../install/browsers.ts'
import { serverCommand } from '../install/client-lines.ts'
import { clientsOn, type McpClient } from './catalog.ts'
import { registeredCommand, writeEntry } from './client-file.ts'
import { installSkill, removeSkill } from './skill.ts'

const COMMAND_MS = 60_000

async function programOf({ program }: McpClient): Promise<string | undefined> {
  return program && findProgram(program, ownPath())
}

function run(program: string, args: string[]): void {
  // Away from any project, whose own settings the client would read.
  const { status, error, stdout, stderr } = spawn.sync(program, args, {
    cwd: tmpdir(),
    timeout: COMMAND_MS,
    encoding: 'utf8',
  })
  if (status !== 0)
    throw new Error(clip(foldSpace(error ? messageOf(error) : stderr || stdout || 'its command failed'), 300))
}

/** It may have further flags of the user's. */
function isOurs(words: string[] | undefined, home: Home): boolean {
  const { command, args } = serverCommand(home)
  return [command, ...args].slice(-2).every((word) => words?.includes(word))
}

export async function installedClients(): Promise<McpClient[]> {
  const all = clientsOn(thisMachine())
  const found = await Promise.all(all.map(programOf))
  return all.filter(({ file, key, remove }, index) => found[index] || (key && !remove && existsSync(dirname(file))))
}

async function removeEntry(client: McpClient): Promise<void> {
  const program = await programOf(client)
  if (program && client.remove) run(program, client.remove)
  // Gemini CLI's command succeeds even where it does nothing.
  if (await registeredCommand(client)) await writeEntry(client, undefined)
}

/** Gives a sentence on what it did. Throws with the cause if the client has not been given our server. */
export async function registerClient(client: McpClient, home: Home): Promise<string> {
  const [server, program, earlier] = [serverCommand(home), await programOf(client), await registeredCommand(client)]
  if (!isOurs(earlier, home) || !existsSync(earlier?.[0] ?? '') || server.env?.[VIA_VARIABLE]) {
    if (program && client.add) {
      if (earlier && client.remove) await removeEntry(client)
      run(program, client.add(server))
    }
    if (!isOurs(await registeredCommand(client), home) || !program || !client.add)
      await writeEntry(client, client.entry?.(server) ?? server)
  }
  const hasSkill = client.skills && (await installSkill(client.skills, home))
  return `${client.label} has the MCP server${hasSkill ? ' and the skill' : ''}. Restart it.`
}

/** Leaves an entry that starts something else. Returns what it removed. */
export async function unregisterClient(client: McpClient, home: Home): Promise<string[]> {
  const hasEntry = isOurs(await registeredCommand(client), home)
  if (hasEntry) await removeEntry(client)
  const skill = client.skills && (await removeSkill(client.skills, home))
  return [...(hasEntry ? [`The MCP server of ${client.label}`] : []), ...(skill ? [skill] : [])]
}

/** Of the clients that `setup` registered with, and of any other that has an entry for us. */
export async function checkClients(home: Home): Promise<Finding[]> {
  const { clients: wanted = [] } = await readSetupRecord(home)
  const checks = clientsOn(thisMachine()).map(async (client): Promise<Finding | []> => {
    const { name, label } = client
    const [fault, fix] = [wanted.includes(name) ? broken : warning, `Run \`tabreins setup --client ${name}\`.`]
    try {
      const words = await registeredCommand(client)
      if (!words)
        return wanted.includes(name) ? broken('client', { cause: `${label} no longer has the MCP server.`, fix }) : []
      const [command = ''] = words
      if (!(await findProgram(command, ownPath())))
        return fault('client', { cause: `${label} starts "${clip(command, 200)}", which is not there.`, fix })
      return isOurs(words, home) || !wanted.includes(name)
        ? ok('client', `${label} starts ${clip(words.join(' '), 300)}.`)
        : warning('client', { cause: `${label} now starts ${clip(words.join(' '), 300)}.`, fix })
    } catch (error) {
      return wanted.includes(name) ? broken('client', { cause: `${messageOf(error)}.`, fix: 'Correct that file.' }) : []
    }
  })
  return (await Promise.all(checks)).flat()
}
