import { randomUUID } from 'node:crypto'
import { type EntryBody, entrySchema, type TranscriptEntry } from '../../../protocol/chat.ts'
import type { Redactor } from '../../../protocol/redact.ts'
import { redactBySchema } from '../../../protocol/text-kinds.ts'
import type { Transcript } from './transcript.ts'

/** Streamed text is stored and shown this often, and not for every token. */
const FLUSH_MS = 50

/** With `offset`, the entry holds only the streamed text from there on. */
type OnEntry = (entry: TranscriptEntry, offset?: number) => void

/** Puts what happens in a chat into its transcript, and in front of the user. Every entry is masked here. */
export class TurnWriter {
  readonly #redactor: Redactor
  readonly #transcript: Transcript
  readonly #onEntry: OnEntry
  #stream: { id: string; kind: 'answer' | 'thought'; at: number; unwritten: string } | undefined
  #timer: NodeJS.Timeout | undefined

  constructor(transcript: Transcript, redactor: Redactor, onEntry: OnEntry) {
    this.#transcript = transcript
    this.#redactor = redactor
    this.#onEntry = onEntry
  }

  /** A new entry ends the text that was being streamed. One that only replaces another does not. */
  put(body: EntryBody, id: string = randomUUID(), at: number = Date.now()): string {
    const earlier = this.#transcript.get(id)
    if (!earlier) this.endStream()
    const entry = redactBySchema(entrySchema, { id, at: earlier?.at ?? at, body }, { all: this.#redactor })
    this.#transcript.write({ entry })
    this.#onEntry(entry)
    return id
  }

  stream(kind: 'answer' | 'thought', text: string): void {
    if (this.#stream?.kind !== kind) this.endStream()
    this.#stream ??= { id: randomUUID(), kind, at: Date.now(), unwritten: '' }
    this.#stream.unwritten += text
    this.#timer ??= setTimeout(() => this.#flushLater(), FLUSH_MS)
  }

  endStream(): void {
    this.#flush(true)
    this.#stream = undefined
  }

  #flushLater(): void {
    try {
      this.#flush(false)
    } catch {
      // The text stays unwritten, and the end of the turn reports why.
    }
  }

  #flush(isLast: boolean): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
    if (!this.#stream?.unwritten) return
    const { id, kind, at, unwritten } = this.#stream
    const { safe, held } = this.#redactor.redactStreamed(unwritten)
    const text = isLast ? safe + held : safe
    const earlier = this.#transcript.get(id)?.body
    const offset = earlier && 'text' in earlier ? earlier.text.length : undefined
    if (offset === undefined ? !text.trim() : !text) return
    const entry = { id, at, body: { kind, text } }
    this.#transcript.write(offset === undefined ? { entry } : { more: { id, text } })
    this.#stream.unwritten = held
    this.#onEntry(entry, offset)
  }
}
