import { endianness } from 'node:os'
import type { Readable, Writable } from 'node:stream'
import { cut } from '../protocol/text.ts'
import { parseJson } from './shared/json.ts'

/** Chrome closes the port on a larger message to the extension. */
export const OUTGOING_BYTES: number = 1_048_576
/** Chrome never sends a larger one. */
export const INCOMING_BYTES: number = 67_108_864

const HEADER_BYTES = 4
/** JSON text is already escaped, so quoting it again makes a unit at most three bytes. */
const PIECE_UNITS = 340_000
const LITTLE_ENDIAN = endianness() === 'LE'

function frame(json: string): Buffer {
  const length = Buffer.byteLength(json)
  const bytes = Buffer.allocUnsafe(HEADER_BYTES + length)
  if (LITTLE_ENDIAN) bytes.writeUInt32LE(length)
  else bytes.writeUInt32BE(length)
  bytes.write(json, HEADER_BYTES)
  return bytes
}

/** The frames that carry one message: itself, or the pieces of its JSON if it is too large. */
export function encodeMessage(message: unknown): Buffer[] {
  let rest = JSON.stringify(message)
  if (Buffer.byteLength(rest) <= OUTGOING_BYTES) return [frame(rest)]
  const frames: Buffer[] = []
  while (rest) {
    const piece = cut(rest, PIECE_UNITS)
    rest = rest.slice(piece.length)
    frames.push(frame(JSON.stringify({ piece, last: rest === '' })))
  }
  return frames
}

/** Finds messages in a stream of bytes. One that is too large or not JSON is dropped, and the next is still read. */
export class FrameReader {
  readonly #mostBytes: number
  #chunks: Buffer[] = []
  #part: 'header' | 'body' | 'skipped' = 'header'
  #missing = HEADER_BYTES

  constructor(mostBytes: number = INCOMING_BYTES) {
    this.#mostBytes = mostBytes
  }

  *read(chunk: Buffer): Generator<unknown> {
    let rest = chunk
    while (rest.length > 0) {
      const taken = rest.subarray(0, this.#missing)
      rest = rest.subarray(taken.length)
      this.#missing -= taken.length
      if (this.#part !== 'skipped') this.#chunks.push(taken)
      const message = this.#missing === 0 ? this.#finishPart() : undefined
      if (message !== undefined) yield message
    }
  }

  #finishPart(): unknown {
    const bytes = Buffer.concat(this.#chunks)
    this.#chunks = []
    if (this.#part === 'header') {
      this.#missing = LITTLE_ENDIAN ? bytes.readUInt32LE() : bytes.readUInt32BE()
      this.#part = this.#missing > this.#mostBytes ? 'skipped' : 'body'
      return undefined
    }
    this.#part = 'header'
    this.#missing = HEADER_BYTES
    return parseJson(bytes.toString())
  }
}

/** Speaks Chrome's native messaging on a pair of streams. Returns the function that sends. */
export function openNativeBridge(
  input: Readable,
  output: Writable,
  listener: { onMessage(message: unknown): void; onClose(): void },
): (message: unknown) => void {
  const reader = new FrameReader()
  input.on('data', (chunk: Buffer) => {
    for (const message of reader.read(chunk)) listener.onMessage(message)
  })
  input.on('end', listener.onClose).on('error', listener.onClose)
  output.on('error', listener.onClose)
  return (message) => {
    for (const bytes of encodeMessage(message)) output.write(bytes)
  }
}
