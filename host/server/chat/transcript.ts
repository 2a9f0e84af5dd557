import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs'
import { open, readdir, readFile, rm, stat } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { z } from 'zod'
import {
  entrySchema,
  isUnnamed,
  type TranscriptEntry,
  type TranscriptSummary,
  titleFrom,
} from '../../../protocol/chat.ts'
import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import { hasWords } from '../../../protocol/text.ts'
import { parseJson } from '../../shared/json.ts'
import { systemCode } from '../../shared/system-error.ts'
import type { AgentSession } from './agent.ts'

// One JSON record a line, only ever appended. Each write starts with a line break, so that a line torn by a kill costs
// that record alone. Every record carries the version, so no line depends on another.

const recordSchema = z.object({
  version: z.literal(1),
  entry: entrySchema.optional(),
  /** More text for an entry that was being streamed. */
  more: z.object({ id: z.string(), text: z.string() }).optional(),
  /** Empty if the user has taken it away. */
  project: z.string().optional(),
  /** A turn begins, with the agent that has this ID. */
  agentId: z.string().optional(),
  session: z.object({ id: z.string(), cwd: z.string() }).optional(),
})
type TranscriptRecord = Omit<z.infer<typeof recordSchema>, 'version'>

/** The user's name for a chat has a file of its own, so that a list need not read each transcript to its end. */
const nameSchema = z.object({ version: z.literal(1), name: z.string() })

function parseRecord(line: string): TranscriptRecord {
  return recordSchema.safeParse(parseJson(line)).data ?? {}
}

/** One conversation's chat, in memory and on disk. */
export class Transcript {
  project: string | undefined
  session: AgentSession | undefined
  /** A turn has begun, and its end is not on record. */
  isUnfinished = false
  #title: string | undefined
  #agentId: string | undefined
  readonly #folder: string
  readonly #file: string
  readonly #nameFile: string
  readonly #entries = new Map<string, TranscriptEntry>()

  private constructor(folder: string, conversationId: string) {
    if (!z.uuid().safeParse(conversationId).success)
      throw new ToolError('INVALID_ARGUMENT', 'There is no such transcript.')
    this.#folder = folder
    this.#file = join(folder, `${conversationId}.jsonl`)
    this.#nameFile = join(folder, `${conversationId}.name.json`)
  }

  /** An empty one if there is no file yet. With `isTitleEnough` it is read only as far as its first message. */
  static async open(folder: string, conversationId: string, isTitleEnough: boolean = false): Promise<Transcript> {
    const transcript = new Transcript(folder, conversationId)
    const name = await readFile(transcript.#nameFile, 'utf8').catch(() => '')
    transcript.#title = nameSchema.safeParse(parseJson(name)).data?.name
    const handle = await open(transcript.#file).catch((error: unknown) =>
      systemCode(error) === 'ENOENT' ? undefined : Promise.reject(error),
    )
    try {
      for await (const line of handle?.readLines() ?? []) {
        const record = parseRecord(line)
        transcript.#apply(record)
        if (isTitleEnough && record.entry?.body.kind === 'user') break
      }
    } finally {
      await handle?.close()
    }
    return transcript
  }

  /** The newest `most` in which the name or the messages have each word of `query`. */
  static async list(
    folder: string,
    query: string = '',
    most: number = LIMITS.listedChats,
  ): Promise<TranscriptSummary[]> {
    const names = (await readdir(folder).catch(() => [])).filter((name) => name.endsWith('.jsonl'))
    const dated = names.map(async (name) => ({
      conversationId: basename(name, '.jsonl'),
      updatedAt: (await stat(join(folder, name)).catch(() => undefined))?.mtimeMs ?? 0,
    }))
    const summaries: TranscriptSummary[] = []
    for (const file of (await Promise.all(dated)).sort((one, other) => other.updatedAt - one.updatedAt)) {
      if (summaries.length >= most) break
      const transcript = await Transcript.open(folder, file.conversationId, !query.trim()).catch(() => undefined)
      if (transcript?.entries.length && hasWords(transcript.#searchedText, query))
        summaries.push({ ...file, title: transcript.title })
    }
    return summaries
  }

  /** The agents that saved chats would go on with. */
  static async agentIds(folder: string): Promise<string[]> {
    const ids: string[] = []
    for (const { conversationId } of await Transcript.list(folder, '', Number.POSITIVE_INFINITY)) {
      const { agentId } = await Transcript.open(folder, conversationId)
      if (agentId) ids.push(agentId)
    }
    return ids
  }

  get entries(): TranscriptEntry[] {
    return [...this.#entries.values()]
  }

  get title(): string {
    const [first] = this.messages
    return this.#title ?? (first ? titleFrom(first.text) : 'Conversation')
  }

  /** What the user has sent. */
  get messages(): Extract<TranscriptEntry['body'], { kind: 'user' }>[] {
    return this.entries.flatMap(({ body }) => (body.kind === 'user' ? body : []))
  }

  /** The agent of the last turn. The first release recorded only its name. */
  get agentId(): string | undefined {
    return this.#agentId ?? this.messages.at(-1)?.agentId
  }

  get(id: string): TranscriptEntry | undefined {
    return this.#entries.get(id)
  }

  /** Synchronous, so that what the user has seen is on disk, in order. */
  write(record: TranscriptRecord): void {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 })
    appendFileSync(this.#file, `\n${JSON.stringify({ version: 1, ...record })}`, { mode: 0o600 })
    this.#apply(record)
  }

  /** A chat without messages is not stored, so its name waits for the first. */
  rename(title: string): void {
    if (this.#entries.size === 0 || isUnnamed(title) || title === this.title) return
    writeFileSync(this.#nameFile, JSON.stringify({ version: 1, name: title }), { mode: 0o600 })
    this.#title = title
  }

  async delete(): Promise<void> {
    this.#entries.clear()
    for (const file of [this.#file, this.#nameFile]) await rm(file, { force: true })
  }

  get #searchedText(): string {
    const said = this.entries.map(({ body }) => (body.kind === 'user' || body.kind === 'answer' ? body.text : ''))
    return [this.title, ...said].join('\n')
  }

  #apply({ entry, more, project, agentId, session }: TranscriptRecord): void {
    if (entry) this.#entries.set(entry.id, entry)
    if (entry?.body.kind === 'notice' && entry.body.end) this.isUnfinished = false
    const streamed = more && this.#entries.get(more.id)
    if (streamed && 'text' in streamed.body) {
      this.#entries.set(streamed.id, { ...streamed, body: { ...streamed.body, text: streamed.body.text + more.text } })
    }
    if (agentId !== undefined) {
      if (agentId !== this.#agentId) this.session = undefined
      this.#agentId = agentId
      this.isUnfinished = true
    }
    if (project !== undefined) this.project = project || undefined
    this.session = session ?? this.session
  }
}
