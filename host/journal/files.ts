import { appendFileSync, existsSync, mkdirSync } from 'node:fs'
import { open, readdir, readFile, rm, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { type JournalRecord, journalRecordSchema, type RecordSummary } from '../../protocol/journal.ts'
import { LIMITS } from '../../protocol/limits.ts'
import { parseJson } from '../shared/json.ts'

// A conversation's records lie in files named ID.START.jsonl, one record a line. A later line replaces an earlier one
// with its ID. Each write starts with a line break, so that a line torn by a kill costs that record alone. A file takes
// records for a short time only, so old records go by deleting whole files.

type Segment = { path: string; conversationId: string; startedAt: number; updatedAt: number; bytes: number }
type OpenSegment = { path: string; label: string; startedAt: number; bytes: number }

const SEGMENT = { ms: 3_600_000, bytes: 1_048_576 }
const SEGMENT_NAME = /^([\w-]+)\.(\d+)\.jsonl$/
const DAY_MS = 86_400_000

function parseRecord(line: string): JournalRecord | undefined {
  return line ? journalRecordSchema.safeParse(parseJson(line)).data : undefined
}

async function firstRecordIn(path: string): Promise<JournalRecord | undefined> {
  const handle = await open(path)
  try {
    for await (const line of handle.readLines()) {
      const record = parseRecord(line)
      if (record) return record
    }
    return undefined
  } finally {
    await handle.close()
  }
}

/** The time before which nothing is kept. */
export function oldestKept(days: number): number {
  return Date.now() - days * DAY_MS
}

/** The journal on disk. All profiles' hosts share the folder, and each writes only its own conversations. */
export class JournalFiles {
  readonly folder: string
  readonly #open = new Map<string, OpenSegment>()

  constructor(folder: string) {
    this.folder = folder
  }

  /** Synchronous, so that a call is on record before it runs. True if this began a new file. */
  append(record: JournalRecord): boolean {
    const { id, label } = record.conversation
    const line = `\n${JSON.stringify(record)}`
    const last = this.#open.get(id)
    // A file's first record gives the conversation's label, so a new label begins a new file.
    const hasRoom = last && last.bytes < SEGMENT.bytes && Date.now() - last.startedAt < SEGMENT.ms
    const goesOn = hasRoom && last.label === label && existsSync(last.path)
    const startedAt = Math.max(Date.now(), (last?.startedAt ?? 0) + 1)
    const segment = goesOn ? last : { path: join(this.folder, `${id}.${startedAt}.jsonl`), label, startedAt, bytes: 0 }
    this.#open.delete(id)
    if (!goesOn) mkdirSync(this.folder, { recursive: true, mode: 0o700 })
    appendFileSync(segment.path, line, { mode: 0o600 })
    segment.bytes += Buffer.byteLength(line)
    this.#open.set(id, segment)
    return !goesOn
  }

  close(conversationId: string): void {
    this.#open.delete(conversationId)
  }

  /** By ID, each as it was last written. With `onlyId`, the others are not even parsed. */
  async read(conversationId: string, onlyId?: number): Promise<Map<number, JournalRecord>> {
    const records = new Map<number, JournalRecord>()
    for (const { path } of (await this.#segments(conversationId)).reverse()) {
      const lines = (await readFile(path, 'utf8').catch(() => '')).split('\n')
      for (const line of onlyId === undefined ? lines : lines.filter((one) => one.includes(`"id":${onlyId},`))) {
        const record = parseRecord(line)
        if (record) records.set(record.id, record)
      }
    }
    return records
  }

  /** Newest first. */
  async conversations(): Promise<RecordSummary[]> {
    const summaries = new Map<string, RecordSummary>()
    for (const { path, conversationId, updatedAt } of await this.#segments()) {
      const record = summaries.has(conversationId) ? undefined : await firstRecordIn(path).catch(() => undefined)
      if (record) summaries.set(conversationId, { ...record.conversation, updatedAt })
    }
    return [...summaries.values()].sort((one, other) => other.updatedAt - one.updatedAt)
  }

  async delete(conversationId: string): Promise<void> {
    this.close(conversationId)
    for (const { path } of await this.#segments(conversationId)) await rm(path, { force: true })
  }

  /** Deletes what is older than `days`, and then the oldest of what is over a limit of size. */
  async sweep(days: number): Promise<void> {
    const shares = new Map<string, number>()
    let total = 0
    for (const { path, conversationId, updatedAt, bytes } of await this.#segments()) {
      const share = (shares.get(conversationId) ?? 0) + bytes
      shares.set(conversationId, share)
      const isOver = share > LIMITS.conversationJournalBytes || total + bytes > LIMITS.journalBytes
      if (isOver || days === 0 || updatedAt < oldestKept(days)) await rm(path, { force: true })
      else total += bytes
    }
  }

  /** Newest first. */
  async #segments(onlyOf?: string): Promise<Segment[]> {
    const found = (await readdir(this.folder).catch(() => [])).map(async (name) => {
      const [, conversationId, start] = SEGMENT_NAME.exec(name) ?? []
      if (!conversationId || conversationId !== (onlyOf ?? conversationId)) return []
      const path = join(this.folder, name)
      const stats = await stat(path).catch(() => undefined)
      return stats
        ? [{ path, conversationId, startedAt: Number(start), updatedAt: stats.mtimeMs, bytes: stats.size }]
        : []
    })
    return (await Promise.all(found)).flat().sort((one, other) => other.startedAt - one.startedAt)
  }
}
