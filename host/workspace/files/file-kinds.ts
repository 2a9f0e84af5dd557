import { extname, parse } from 'node:path'
import mime from 'mime'
import { ToolError } from '../../../protocol/errors.ts'
import type { IncomingFile } from '../../../protocol/run-files.ts'
import { cut, quote } from '../../../protocol/text.ts'

/** Documents, data, images and archives: nothing that runs when it is opened, and no format that is made for macros. */
const SAVEABLE = new Set(
  `pdf txt md rtf doc docx odt xls xlsx ods ppt pptx odp epub eml ics vcf log tex bib pages numbers
  csv tsv json jsonl ndjson geojson xml yaml yml ipynb parquet sqlite sql har ofx qfx qif gpx kml srt vtt diff patch
  png jpg jpeg gif webp avif svg bmp tif tiff heic ico
  zip tar gz tgz bz2 xz zst 7z rar`.split(/\s+/),
)
/** How programs start: for Windows, Linux and macOS, in hex. A text may start with MZ too, but has no zero soon after. */
const PROGRAM_START = /^(4d5a(..){0,6}00|7f454c46|feedfac[ef]|c[ef]faedfe|cafebabe|23212f)/
const STEM_CHARS = 60

export const SAVEABLE_KINDS: string = 'Only documents, data, images and archives are saved.'

export function isSaveable(name: string): boolean {
  return SAVEABLE.has(extname(name).slice(1).toLowerCase())
}

export function isProgram(start: Buffer): boolean {
  return PROGRAM_START.test(start.toString('hex', 0, 16))
}

/** A name that every system takes, that leads into no other folder and hides nothing of itself. */
export function cleanName(name: string): string {
  const last = name.toWellFormed().split(/[/\\]/).at(-1) ?? ''
  const plain = last.replace(/[\p{Cc}\p{Cf}]/gu, '').replace(/[:*?"<>|«»]/g, '_')
  const { name: stem, ext } = parse(plain.replace(/^[\s.~-]+|[\s.]+$/g, ''))
  return (cut(stem, STEM_CHARS) || 'download').replace(/^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)/i, '_$1') + cut(ext, 20)
}

/** The clean name of a file that may be saved. Undefined if nothing says what kind it is. */
export function nameOfIncoming({ name: given, isNameGuessed, mimeType }: IncomingFile): string | undefined {
  const name = cleanName(given)
  const byType = mime.getExtension(mimeType.replace('x-zip-compressed', 'zip').replace('application/csv', 'text/csv'))
  if (isSaveable(name)) return name
  // An address such as export.php or report.action says nothing of the file. Source code comes as plain text.
  const isServersName = /\.(php|aspx?|ashx|jspa?|do|cgi|cfm|action)$/i.test(name)
  const isTyped = byType !== null && SAVEABLE.has(byType)
  const statesKind =
    /^\.[a-z]\w*$/i.test(extname(name)) && !(isNameGuessed && (isServersName || (isTyped && byType !== 'txt')))
  if (!statesKind && isTyped) return `${isServersName ? parse(name).name : name}.${byType}`
  if (!statesKind && (!byType || byType === 'bin')) return undefined
  throw new ToolError('PATH_REFUSED', `The file ${quote(name)} was not saved. ${SAVEABLE_KINDS} Leave it to the user.`)
}
