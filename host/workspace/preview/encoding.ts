import { isAscii } from 'node:buffer'
import type { FileHandle } from 'node:fs/promises'

const SNIFFED_BYTES = 1_048_576
const COMMENTS = /<!--[\s\S]*?(-->|$)/g
const DECLARATION = /<meta\s[^<>]{0,200}charset\s*=|^<\?xml[^>]*encoding/i

/** Chrome recognizes UTF-8 in a file that it opens from disk, but never in one from a server. */
export async function isUndeclaredUtf8(file: FileHandle, type: string, size: number): Promise<boolean> {
  if (type !== 'text/html' && type !== 'text/plain') return false
  const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(Math.min(size, SNIFFED_BYTES)), position: 0 })
  const start = buffer.subarray(0, bytesRead)
  if (isAscii(start)) return false
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(start, { stream: bytesRead < size })
    return type === 'text/plain' || !DECLARATION.test(text.replace(COMMENTS, ''))
  } catch {
    return false
  }
}
