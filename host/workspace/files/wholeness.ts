import type { Spool } from './spool.ts'

// Chrome's debugger ends a body that broke off just as it ends a whole one.

/** Formats that close with a mark. Office files are zip archives. */
const ENDINGS = [
  { start: '%PDF-', end: '%%EOF' },
  { start: 'PK\x03\x04', end: 'PK\x05\x06' },
  { start: '\x89PNG', end: 'IEND' },
]
/** A zip archive may have a comment of this length after its mark. */
const TAIL_BYTES = 66_000
/** So little arrives in one piece, or not at all. */
const ONE_PACKET_BYTES = 500

/** Whether all of a file has come. Undefined if neither its stated size nor its format tells. */
export async function checkWhole(spool: Spool, statedSize: number | undefined): Promise<boolean | undefined> {
  if (statedSize !== undefined) return spool.size >= statedSize
  const head = (await spool.read(0, 8)).toString('latin1')
  const format = ENDINGS.find(({ start }) => head.startsWith(start))
  if (!format) return undefined
  const from = Math.max(0, spool.size - TAIL_BYTES)
  return (
    (await spool.read(from, spool.size - from)).includes(format.end, 0, 'latin1') ||
    (spool.size < ONE_PACKET_BYTES ? undefined : false)
  )
}
