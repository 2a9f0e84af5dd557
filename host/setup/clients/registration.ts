import { existsSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname } from 'node:path'
import spawn from 'cross-spawn'
import { messageOf } from '../../../protocol/errors.ts'
import { VIA_VARIABLE } from '../../../protocol/relay-link.ts'
import { clip, foldSpace } from '../../../protocol/text.ts'
import type { Home } from '../../shared/home.ts'
import { findProgram } from '../../shared/programs.ts'
import { ownPath } from '../../shared/setup-record.ts'
import { thisMachine } from '../install/browsers.ts'
import { type ServerCommand, serverCommand } from '../install/client-lines.ts'
import { clientsOn, type McpClient } from './catalog.ts'
import { type Entry, readEntry, writeEntry } from './client-file.ts'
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
  if (await readEntry(client)) await writeEntry(client, undefined)
}

/** The user's flags and variables stay: without its `--isolated`, an agent would be in their profile. */
async function mendEntry(client: McpClient, { words, env, fields }: Entry, fresh: ServerCommand): Promise<void> {
  const flags = words.includes('mcp') ? words.slice(words.indexOf('mcp') + 1) : []
  const server = { ...fresh, args: [...fresh.args, ...flags], env: (env ?? fresh.env) && { ...env, ...fresh.env } }
  const program = await programOf(client)
  if (!client.key && program && client.add) return run(program, client.add(server))
  await writeEntry(client, { ...Object(fields), ...(client.entry?.(server) ?? server) })
}

async function addEntry(client: McpClient, server: ServerCommand): Promise<void> {
  const program = await programOf(client)
  if (program && client.add) run(program, client.add(server))
  if (!(await readEntry(client))) await writeEntry(client, client.entry?.(server) ?? server)
}

/** Gives a sentence on what it did. An entry that works stays. Throws with the cause if the client has none after all. */
export async function registerClient(client: McpClient, home: Home): Promise<string> {
  const [server, earlier] = [serverCommand(home), await readEntry(client)]
  const [command, via] = [earlier?.words[0], server.env?.[VIA_VARIABLE]]
  const isStale =
    command !== undefined &&
    (!(await findProgram(command, ownPath())) || (via !== undefined && via !== earlier?.env?.[VIA_VARIABLE]))
  if (!earlier) await addEntry(client, server)
  else if (isStale) await mendEntry(client, earlier, server)
  const hasSkill = client.skills && (await installSkill(client.skills, home))
  return earlier && !isStale && !isOurs(earlier.words, home)
    ? `${client.label} keeps the entry that it has in ${client.file}${hasSkill ? ', and has the skill' : ''}.`
    : `${client.label} has the MCP server${hasSkill ? ' and the skill' : ''}. Restart it.`
}

/** Whether the user has left our entry in place. */
export async function isRegistered(client: McpClient): Promise<boolean> {
  return (await readEntry(client).catch(() => undefined)) !== undefined
}

/** Leaves an entry that starts something else. Returns what it removed. */
export async function unregisterClient(client: McpClient, home: Home): Promise<string[]> {
  const hasEntry = isOurs((await readEntry(client))?.words, home)
  if (hasEntry) await removeEntry(client)
  const skill = client.skills && (await removeSkill(client.skills, home))
  return [...(hasEntry ? [`The MCP server of ${client.label}`] : []), ...(skill ? [skill] : [])]
}
