import { createHash } from 'node:crypto'
import { mkdtemp, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Reply, Result } from '../../protocol/result.ts'
import type { ToolName } from '../../protocol/tools/index.ts'
import { Client } from '../client/client.ts'
import { renderResult } from '../render/render.ts'
import { type ConversationFlags, clientOptions } from './conversation-options.ts'

/** Commands run one after another in a project share a conversation. */
function projectConversation({ isolated }: ConversationFlags, project: string = ''): string {
  return `${isolated ? 'isolated' : 'shell'}-${createHash('sha256').update(project).digest('hex').slice(0, 12)}`
}

function shellClient(flags: ConversationFlags): Client {
  return new Client({
    ...clientOptions(flags),
    clientName: () => 'Shell',
    defaultConversation: (project) => projectConversation(flags, project),
  })
}

/** A terminal cannot show an image, so one that was not saved in the project goes to a temporary file. */
async function withImageSaved({ result, imageData }: Reply): Promise<Result> {
  if (!result.image || result.image.path || imageData === undefined) return result
  const path = join(await mkdtemp(join(tmpdir(), 'tabreins-')), 'screenshot.png')
  await writeFile(path, imageData, 'base64')
  return { ...result, image: { ...result.image, path } }
}

/** A page could otherwise send escape sequences to the terminal. */
function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`)
}

export async function runTool(tool: ToolName, args: Record<string, unknown>, flags: ConversationFlags): Promise<void> {
  const client = shellClient(flags)
  const interrupt = new AbortController()
  process.once('SIGINT', () => interrupt.abort())
  const result = await withImageSaved(await client.call(tool, args, { signal: interrupt.signal }))
  await client.close()
  console.log(printable(flags.json ? JSON.stringify(result) : renderResult(result, tool)))
  process.exitCode = result.ok ? 0 : 1
}

export async function endConversation(flags: ConversationFlags): Promise<void> {
  const ended = await shellClient(flags).endNamed()
  const note = ended ? 'The conversation has ended.' : 'There was no such conversation.'
  console.log(flags.json ? JSON.stringify({ ok: true, notes: [note] }) : note)
}
