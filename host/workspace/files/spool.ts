import { randomUUID } from 'node:crypto'
import { type FileHandle, mkdir, open, unlink } from 'node:fs/promises'
import { join } from 'node:path'

const PIECE_BYTES = 1_048_576

/** Bytes that wait on disk in a file with no name, so that nothing is left of them however the host ends. */
export class Spool {
  size = 0
  readonly #handle: FileHandle

  private constructor(handle: FileHandle) {
    this.#handle = handle
  }

  static async in(folder: string): Promise<Spool> {
    const path = join(folder, `spool-${randomUUID()}`)
    await mkdir(folder, { recursive: true, mode: 0o700 })
    const handle = await open(path, 'wx+', 0o600)
    await unlink(path)
    return new Spool(handle)
  }

  async add(bytes: Buffer): Promise<void> {
    await this.#handle.appendFile(bytes)
    this.size += bytes.length
  }

  async read(offset: number, length: number): Promise<Buffer> {
    const { buffer, bytesRead } = await this.#handle.read(Buffer.allocUnsafeSlow(length), 0, length, offset)
    return buffer.subarray(0, bytesRead)
  }

  async *pieces(): AsyncGenerator<Buffer> {
    for (let offset = 0; offset < this.size; offset += PIECE_BYTES) yield await this.read(offset, PIECE_BYTES)
  }

  close(): void {
    this.#handle.close().catch(() => {})
  }
}
