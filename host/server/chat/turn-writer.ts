import { randomUUID } from 'node:crypto'
import type { EntryBody, TranscriptEntry } from '../../../protocol/chat.ts'
import { maskStreamed } from './mask.ts'
import type { Transcript } from './transcript.ts'

/** Streamed text is stored and shown this often, and not for every token. */
const FLUSH_MS = 50

/** Puts what happens in a chat into its transcript, and in front of the user. */
export class TurnWriter {
  secrets: ReadonlySet<string> = new Set()
  readonly #transcript: Transcript
  readonly #onEntry: (entry: TranscriptEntry) => void
  #stream: { id: string; kind: 'answer' | 'thought'; at: number; unwritten: string } | undefined
  #timer: NodeJS.Timeout | undefined

  constructor(transcript: Transcript, onEntry: (entry: TranscriptEntry) => void) {
    this.#transcript = transcript
    this.#onEntry = onEntry
  }

  /** A new entry ends the text that was being streamed. One that only replaces another does not. */
  put(body: EntryBody, id: string = randomUUID(), at: number = Date.now()): string {
    const earlier = this.#transcript.get(id)
    if (!earlier) this.endStream()
    const entry = { id, at: earlier?.at ?? at, body }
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
    const { safe, held } = maskStreamed(unwritten, this.secrets)
    const text = isLast ? safe + held : safe
    const isBegun = this.#transcript.get(id) !== undefined
    if (!isBegun && !text.trim()) return
    this.#transcript.write(isBegun ? { more: { id, text } } : { entry: { id, at, body: { kind, text } } })
    this.#stream.unwritten = held
    const entry = this.#transcript.get(id)
    if (entry) this.#onEntry(entry)
  }
}
