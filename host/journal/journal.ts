import { Emitter } from '../../protocol/emitter.ts'
import type { HistoryQuery, JournalRecord, RecordSummary } from '../../protocol/journal.ts'
import { LIMITS } from '../../protocol/limits.ts'
import { systemCode } from '../shared/system-error.ts'
import { type JournalFiles, oldestKept } from './files.ts'
import { isAskedFor } from './views.ts'

/** `days` is undefined while the user's wish is not known. Then nothing is written, and nothing deleted. */
export type Storage = { files: JournalFiles; days(): number | undefined }

const UNSAVED_CONVERSATIONS = 50

/** The record of every call. What cannot or may not go to disk stays in memory, as does a call that is running. */
export class Journal {
  /** Emits a record when it begins, ends or gains something. */
  readonly changed = new Emitter<JournalRecord>()
  readonly problemChanged = new Emitter()
  /** Why the last record could not be saved. */
  problem: string | undefined
  readonly #storage: Storage | undefined
  readonly #unsaved = new Map<string, Map<number, JournalRecord>>()

  /** Without `storage`, it is all in memory. */
  constructor(storage?: Storage) {
    this.#storage = storage
  }

  /** `ifCutOff` goes to disk in the running call's place. It stands if the host dies before the call has ended. */
  begin(running: JournalRecord, ifCutOff: JournalRecord): void {
    this.#save(ifCutOff)
    this.#hold(running)
    this.changed.emit(running)
  }

  /** Adds a record, or replaces the one with its ID. It never throws. */
  put(record: JournalRecord): void {
    const { id } = record.conversation
    const unsaved = this.#unsaved.get(id)
    if (record.ok === undefined || !this.#save(record)) this.#hold(record)
    else if (unsaved?.delete(record.id) && unsaved.size === 0) this.#unsaved.delete(id)
    this.changed.emit(record)
  }

  /** Oldest first. */
  async read(conversationId: string, onlyId?: number): Promise<JournalRecord[]> {
    // A call may end while the files are read, and so be in neither place afterwards.
    const latest = new Map(this.#unsaved.get(conversationId))
    const stopListening = this.changed.listen((record) => {
      if (record.conversation.id === conversationId) latest.set(record.id, record)
    })
    const saved = await this.#storage?.files.read(conversationId, onlyId)
    stopListening()
    const days = this.#storage?.days()
    return [...new Map([...(saved ?? []), ...latest]).values()]
      .filter(({ id, at }) => id === (onlyId ?? id) && (!days || at >= oldestKept(days)))
      .sort((one, other) => one.id - other.id)
  }

  unsaved(query: HistoryQuery): JournalRecord[] {
    const all = [...this.#unsaved.values()].flatMap((records) => [...records.values()])
    return all.filter(({ conversation }) => isAskedFor(conversation, query))
  }

  /** Newest first. */
  async conversations(): Promise<RecordSummary[]> {
    const saved = (await this.#storage?.files.conversations()) ?? []
    const lasts = [...this.#unsaved.values()].flatMap((records) => [...records.values()].slice(-1))
    const all = [...saved, ...lasts.map(({ conversation, at }) => ({ ...conversation, updatedAt: at }))]
    const distinct = new Map(all.map((summary) => [summary.id, summary]))
    return [...distinct.values()].sort((one, other) => other.updatedAt - one.updatedAt)
  }

  /** A conversation has ended. A journal that is only ever in memory forgets it. */
  close(conversationId: string): void {
    if (this.#storage) this.#storage.files.close(conversationId)
    else this.#unsaved.delete(conversationId)
  }

  async delete(conversationId: string): Promise<void> {
    this.#unsaved.delete(conversationId)
    await this.#storage?.files.delete(conversationId)
  }

  /** Drops what is past the limits of age and size. What cannot be deleted now is tried again the next time. */
  async sweep(): Promise<void> {
    const days = this.#storage?.days()
    if (days !== undefined) await this.#storage?.files.sweep(days).catch(() => {})
  }

  #save(record: JournalRecord): boolean {
    if (!this.#storage?.days()) return false
    const { files } = this.#storage
    try {
      if (files.append(record)) void this.sweep()
      this.#setProblem(undefined)
      return true
    } catch (error) {
      const code = systemCode(error)
      const cause =
        code === 'ENOSPC' || code === 'EDQUOT' ? 'the disk is full' : `${files.folder} cannot be written (${code})`
      this.#setProblem(`Steps are not being saved, because ${cause}. Calls go on as usual.`)
      return false
    }
  }

  #setProblem(problem: string | undefined): void {
    if (problem === this.problem) return
    this.problem = problem
    this.problemChanged.emit()
  }

  #hold(record: JournalRecord): void {
    const { id } = record.conversation
    const records = this.#unsaved.get(id) ?? new Map()
    // A slice of a long string would keep the whole of it alive.
    records.set(record.id, record.ok === undefined ? record : structuredClone(record))
    this.#unsaved.delete(id)
    this.#unsaved.set(id, records)
    dropOldest(records, LIMITS.unsavedRecords)
    dropOldest(this.#unsaved, UNSAVED_CONVERSATIONS)
  }
}

function dropOldest(entries: Map<unknown, unknown>, most: number): void {
  if (entries.size > most) entries.delete(entries.keys().next().value)
}
