import { createHash } from 'node:crypto'
import { mkdtemp, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { failure } from '../../../protocol/errors.ts'
import type { Reply, Result } from '../../../protocol/result.ts'
import type { ToolName } from '../../../protocol/tools/index.ts'
import { printable } from '../../shared/printable.ts'
import { renderResult } from '../../shared/render/render.ts'
import type { Caller } from '../client.ts'
import { createClient } from '../create-client.ts'
import { type ConversationFlags, clientOptions } from './conversation-options.ts'

/** Commands run one after another in a project share a conversation. */
function projectConversation({ isolated }: ConversationFlags, project: string = ''): string {
  return `${isolated ? 'isolated' : 'shell'}-${createHash('sha256').update(project).digest('hex').slice(0, 12)}`
}

export function shellClient(flags: ConversationFlags): Caller {
  return createClient({
    ...clientOptions(flags),
    isPatient: true,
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

function print(result: Result, { json }: ConversationFlags, asText: string): void {
  console.log(printable(json ? JSON.stringify(result) : asText))
  process.exitCode = result.ok ? 0 : 1
}

/** A tab that is unknown here is most often known in the folder where it was opened. */
function withFolderHint(result: Result, { conversation }: ConversationFlags): Result {
  if (result.error?.code !== 'UNKNOWN_TAB' || conversation !== undefined) return result
  const hint = 'Commands share tabs when they have the same folder and --isolated, or the same --conversation NAME.'
  return { ...result, notes: [...(result.notes ?? []), hint] }
}

/** Ctrl+C cancels the running call, so that its result can say how far it got. */
export function untilInterrupted(): AbortSignal {
  const interrupt = new AbortController()
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => interrupt.abort())
  return interrupt.signal
}

export async function runTool(tool: ToolName, args: Record<string, unknown>, flags: ConversationFlags): Promise<void> {
  const client = shellClient(flags)
  const reply = await client.call(tool, args, { signal: untilInterrupted() })
  await client.close()
  const result = withFolderHint(await withImageSaved(reply), flags)
  print(result, flags, renderResult(result, tool))
}

export async function endConversation(flags: ConversationFlags): Promise<void> {
  try {
    const note = (await shellClient(flags).endNamed())
      ? 'The conversation has ended.'
      : 'There was no such conversation.'
    print({ ok: true, notes: [note] }, flags, note)
  } catch (error) {
    print(failure(error), flags, renderResult(failure(error), 'end'))
  }
}
