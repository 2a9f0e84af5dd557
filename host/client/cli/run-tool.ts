import { createHash } from 'node:crypto'
import { mkdtemp, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import type { CommandNews } from '../../../protocol/command-link.ts'
import { failure } from '../../../protocol/errors.ts'
import type { Reply, Result } from '../../../protocol/result.ts'
import type { ToolName } from '../../../protocol/tools/index.ts'
import { inputLapsesInMs, lostInFlight } from '../../shared/outcomes.ts'
import { printable } from '../../shared/printable.ts'
import { renderResult } from '../../shared/render/render.ts'
import type { CallControls } from '../../transport/open-calls.ts'
import type { Caller, ClientOptions } from '../client.ts'
import { createClient } from '../create-client.ts'
import { type ConversationFlags, clientOptions } from './conversation-options.ts'

export type ToolCommand = { tool: ToolName; args: Record<string, unknown>; flags: ConversationFlags }
type Printed = NonNullable<CommandNews['done']>

/** Commands run one after another in a project share a conversation. */
function projectConversation({ isolated }: ConversationFlags, project: string = ''): string {
  return `${isolated ? 'isolated' : 'shell'}-${createHash('sha256').update(project).digest('hex').slice(0, 12)}`
}

export function shellClient(flags: ConversationFlags, more: Partial<ClientOptions> = {}): Caller {
  return createClient({
    ...clientOptions(flags),
    ...more,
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

function printed(result: Result, json: boolean | undefined, asText: string): Printed {
  return { text: printable(json ? JSON.stringify(result) : asText), exitCode: result.ok ? 0 : 1 }
}

function print({ text, exitCode }: Printed): void {
  console.log(text)
  process.exitCode = exitCode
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

export async function callTool(
  { tool, args, flags }: ToolCommand,
  controls: CallControls,
  more?: Partial<ClientOptions>,
): Promise<Reply> {
  const client = shellClient(flags, more)
  return client.call(tool, args, controls).finally(() => client.close())
}

export async function present(reply: Reply, tool: ToolName, flags: ConversationFlags): Promise<Printed> {
  const result = withFolderHint(await withImageSaved(reply), flags)
  return printed(result, flags.json, renderResult(result, tool))
}

export async function runTool(tool: ToolName, args: Record<string, unknown>, flags: ConversationFlags): Promise<void> {
  print(await present(await callTool({ tool, args, flags }, { signal: untilInterrupted() }), tool, flags))
}

/** What a host that was running the subcommand has left to the command: a picture to save, or its own loss to report. */
export async function finish(
  { call, json }: NonNullable<CommandNews['sending']>,
  { reply, progress = {} }: CommandNews,
): Promise<Printed> {
  if (!reply) await delay(inputLapsesInMs(progress))
  return present(reply ?? { result: lostInFlight(call, progress) }, call.tool, { json })
}

export async function endConversation(flags: ConversationFlags): Promise<void> {
  try {
    const note = (await shellClient(flags).endNamed())
      ? 'The conversation has ended.'
      : 'There was no such conversation.'
    print(printed({ ok: true, notes: [note] }, flags.json, note))
  } catch (error) {
    print(printed(failure(error), flags.json, renderResult(failure(error), 'end')))
  }
}
