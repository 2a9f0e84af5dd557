import { appendFileSync, mkdirSync } from 'node:fs'
import { open, readdir, readFile, rm, stat } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { z } from 'zod'
import { entrySchema, type TranscriptEntry, type TranscriptSummary } from '../../../protocol/chat.ts'
import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import { clip, foldSpace } from '../../../protocol/text.ts'
import { parseJson } from '../../shared/json.ts'
import { systemCode } from '../../shared/system-error.ts'

// One JSON record a line, only ever appended. Each write starts with a line break, so that a line torn by a kill costs
// that record alone. Every record carries the version, so no line depends on another.

const recordSchema = z.object({
  version: z.literal(1),
  entry: entrySchema.optional(),
  /** More text for an entry that was being streamed. */
  more: z.object({ id: z.string(), text: z.string() }).optional(),
  project: z.string().optional(),
})
type TranscriptRecord = Omit<z.infer<typeof recordSchema>, 'version'>

const TITLE_CHARS = 60

function parseRecord(line: string): TranscriptRecord {
  return recordSchema.safeParse(parseJson(line)).data ?? {}
}

/** One conversation's chat, in memory and on disk. */
export class Transcript {
  project: string | undefined
  readonly #folder: string
  readonly #file: string
  readonly #entries = new Map<string, TranscriptEntry>()

  private constructor(folder: string, conversationId: string) {
    if (!z.uuid().safeParse(conversationId).success)
      throw new ToolError('INVALID_ARGUMENT', 'There is no such transcript.')
    this.#folder = folder
    this.#file = join(folder, `${conversationId}.jsonl`)
  }

  /** An empty one if there is no file yet. */
  static async open(folder: string, conversationId: string): Promise<Transcript> {
    const transcript = new Transcript(folder, conversationId)
    const text = await readFile(transcript.#file, 'utf8').catch((error: unknown) =>
      systemCode(error) === 'ENOENT' ? '' : Promise.reject(error),
    )
    for (const line of text.split('\n')) transcript.#apply(parseRecord(line))
    return transcript
  }

  static async list(folder: string): Promise<TranscriptSummary[]> {
    const names = (await readdir(folder).catch(() => [])).filter((name) => name.endsWith('.jsonl'))
    const dated = names.map(async (name) => ({
      conversationId: basename(name, '.jsonl'),
      updatedAt: (await stat(join(folder, name))).mtimeMs,
    }))
    const newest = (await Promise.all(dated))
      .sort((one, other) => other.updatedAt - one.updatedAt)
      .slice(0, LIMITS.listedChats)
    const summaries: TranscriptSummary[] = []
    for (const file of newest) {
      const start = await Transcript.#openStart(folder, file.conversationId).catch(() => undefined)
      if (start?.entries.length) summaries.push({ ...file, title: start.title })
    }
    return summaries
  }

  /** As far as the first message, which gives the title. */
  static async #openStart(folder: string, conversationId: string): Promise<Transcript> {
    const start = new Transcript(folder, conversationId)
    const handle = await open(start.#file)
    try {
      for await (const line of handle.readLines()) {
        const record = parseRecord(line)
        start.#apply(record)
        if (record.entry?.body.kind === 'user') break
      }
    } finally {
      await handle.close()
    }
    return start
  }

  get entries(): TranscriptEntry[] {
    return [...this.#entries.values()]
  }

  get title(): string {
    const first = this.entries.find(({ body }) => body.kind === 'user')?.body
    return first?.kind === 'user' ? clip(foldSpace(first.text), TITLE_CHARS) : 'Conversation'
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

  async delete(): Promise<void> {
    this.#entries.clear()
    await rm(this.#file, { force: true })
  }

  #apply({ entry, more, project }: TranscriptRecord): void {
    if (entry) this.#entries.set(entry.id, entry)
    const streamed = more && this.#entries.get(more.id)
    if (streamed && 'text' in streamed.body) {
      this.#entries.set(streamed.id, { ...streamed, body: { ...streamed.body, text: streamed.body.text + more.text } })
    }
    this.project = project ?? this.project
  }
}
