import { isAscii } from 'node:buffer'
import { buffer } from 'node:stream/consumers'
import { type Disk, piecesOf } from '../files/disk.ts'
import type { ServedFile } from './served-files.ts'

const SNIFFED_BYTES = 1_048_576
const COMMENTS = /<!--[\s\S]*?(-->|$)/g
const DECLARATION = /<meta\s[^<>]{0,200}charset\s*=|^<\?xml[^>]*encoding/i

/** Chrome recognizes UTF-8 in a file that it opens from disk, but never in one from a server. */
export async function isUndeclaredUtf8(disk: Disk, { given, stats }: ServedFile, type: string): Promise<boolean> {
  if (type !== 'text/html' && type !== 'text/plain') return false
  const start = await buffer(piecesOf(disk, given, stats, 0, Math.min(stats.size, SNIFFED_BYTES)))
  if (isAscii(start)) return false
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(start, { stream: start.length < stats.size })
    return type === 'text/plain' || !DECLARATION.test(text.replace(COMMENTS, ''))
  } catch {
    return false
  }
}
