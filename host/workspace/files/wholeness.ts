import type { Spool } from './spool.ts'

// Chrome's debugger ends a body that broke off just as it ends a whole one.

/** Formats that open and close with a mark. Office files are zip archives, which may end in a long comment. */
const FORMATS = [
  { names: /\.pdf$/i, start: '%PDF-', end: '%%EOF', tailBytes: 1_024 },
  { names: /\.(zip|docx|xlsx|pptx|od[tsp]|epub)$/i, start: 'PK\x03\x04', end: 'PK\x05\x06', tailBytes: 66_000 },
  { names: /\.png$/i, start: '\x89PNG', end: 'IEND', tailBytes: 1_024 },
]
const HEAD_BYTES = 1_024
const WEB_PAGE = /^\W*(<!doctype html|<html)/i
/** Many apps export a web page under these names, and Office opens it. Any text may quote one. */
const MAY_BE_HTML = /\.(xls|doc|txt|md|log|xml)$/i
/** So little arrives in one piece, or not at all. */
const ONE_PACKET_BYTES = 500

async function headOf(spool: Spool): Promise<string> {
  return (await spool.read(0, HEAD_BYTES)).toString('latin1')
}

/** False if the bytes are plainly something else than the name says, such as a page that asks to sign in. */
export async function fitsName(spool: Spool, name: string): Promise<boolean> {
  const head = await headOf(spool)
  const format = FORMATS.find(({ names }) => names.test(name))
  // A picture under another picture's name opens all the same, and an encrypted Office file is no zip archive.
  if (format) return head.includes(format.start) || head.includes('\0')
  return MAY_BE_HTML.test(name) || !WEB_PAGE.test(head)
}

/** Whether all of a file has come. Undefined if neither its stated size nor its format tells. */
export async function checkWhole(spool: Spool, statedSize: number | undefined): Promise<boolean | undefined> {
  if (statedSize !== undefined) return spool.size >= statedSize
  const head = await headOf(spool)
  const format = FORMATS.find(({ start }) => head.startsWith(start))
  if (!format) return undefined
  const from = Math.max(0, spool.size - format.tailBytes)
  return (
    (await spool.read(from, spool.size - from)).includes(format.end, 0, 'latin1') ||
    (spool.size < ONE_PACKET_BYTES ? undefined : false)
  )
}
