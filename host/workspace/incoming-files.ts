import { extname } from 'node:path'
import { createInterface } from 'node:readline'
import { Readable } from 'node:stream'
import mime from 'mime'
import { ToolError } from '../../protocol/errors.ts'
import { LIMITS } from '../../protocol/limits.ts'
import type { IncomingFile, PdfText, RunFiles } from '../../protocol/run-files.ts'
import type { SavedFile } from '../../protocol/tools/fields.ts'
import type { ConversationFiles } from './conversation-files.ts'
import type { Disk } from './files/disk.ts'
import { isProgram, nameOfIncoming, SAVEABLE_KINDS } from './files/file-kinds.ts'
import { refusingOnFailure } from './files/project.ts'
import { Spool } from './files/spool.ts'
import { checkWhole, fitsName } from './files/wholeness.ts'

/** Where a call's file goes: to `path`, or under its own name into `folder`. Both are from the project's root. */
export type Destination = { path: string } | { folder: string }

type Deps = { files: ConversationFiles; disk: Disk; destination?: Destination; signal: AbortSignal }

function requireWithinLimit(bytes: number = 0): void {
  if (bytes > LIMITS.downloadBytes)
    throw new ToolError('TOO_LARGE', 'The file is larger than 500 MB, so it was not saved. Leave it to the user.')
}

/** Where `saveAs` leads, if a file may be saved there. */
export async function destinationOf(files: ConversationFiles, disk: Disk, saveAs: string): Promise<Destination> {
  const { stats } = await disk.find(saveAs)
  if (/[/\\]$/.test(saveAs) || stats?.kind === 'folder') return { folder: saveAs }
  await files.saved.check(disk, saveAs)
  return { path: saveAs }
}

async function* batchesIn(spool: Spool): AsyncGenerator<string[][]> {
  for await (const line of createInterface({ input: Readable.from(spool.pieces()) })) yield JSON.parse(line)
}

/** Takes the bytes or the rows that the extension sends during one call. */
export class IncomingFiles implements RunFiles {
  readonly #deps: Deps
  #spool: Promise<Spool> | undefined
  #name: string | undefined
  #expected: IncomingFile | undefined
  #rowCount = 0

  constructor(deps: Deps) {
    this.#deps = deps
  }

  async expectFile({ file }: { file: IncomingFile }): Promise<null> {
    requireWithinLimit(file.size)
    this.#name = nameOfIncoming(file)
    this.#expected = file
    await this.#path()
    return null
  }

  addBytes({ base64 }: { base64: string }): Promise<null> {
    return this.#add(Buffer.from(base64, 'base64'))
  }

  async saveFile(): Promise<SavedFile & { isUnchecked?: boolean }> {
    const { files, disk, signal } = this.#deps
    const spool = await this.#opened()
    if (isProgram(await spool.read(0, 16)))
      throw new ToolError('PATH_REFUSED', `The file is a program, whatever its name says. ${SAVEABLE_KINDS}`)
    const given = await this.#path()
    if (!(await fitsName(spool, given)))
      throw new ToolError(
        'NAVIGATION_FAILED',
        `The download is not a ${extname(given)} file, so nothing was saved. It may be a sign-in page or an error. Look at the page.`,
      )
    const isWhole = this.#expected ? await checkWhole(spool, this.#expected.size) : true
    if (isWhole === false)
      throw new ToolError(
        'NAVIGATION_FAILED',
        `The download broke off after ${spool.size} bytes, so nothing was saved. Try again.`,
      )
    const path = await files.saved.save(disk, given, spool.pieces(), signal)
    const mimeType = mime.getType(this.#name ?? path) ?? 'application/octet-stream'
    return { path, bytes: spool.size, mimeType, isUnchecked: isWhole ? undefined : true }
  }

  async readPdf(): Promise<PdfText> {
    const [{ readPdf }, spool] = await Promise.all([import('./pdf/read-pdf.ts'), this.#opened()])
    // The same call may go on to read the PDF of another frame.
    const bytes = await spool.read(0, spool.size).finally(() => this.close())
    return readPdf(bytes, this.#deps.signal)
  }

  addRows({ rows }: { rows: string[][] }): Promise<null> {
    this.#rowCount += rows.length
    return this.#add(Buffer.from(`${JSON.stringify(rows)}\n`))
  }

  /** A later page may bring a further column, so the file is written whole each time. */
  async saveRows({ columns, goesOn, mayGoOn }: Parameters<RunFiles['saveRows']>[0]): ReturnType<RunFiles['saveRows']> {
    const { files, disk, signal } = this.#deps
    const [{ formatRows }, given] = await Promise.all([import('./files/row-formats.ts'), this.#path()])
    const [path, own] = [await files.saved.check(disk, given), await this.#opened()]
    const earlier = files.unfinishedRows.get(path)
    const kept = goesOn && earlier ? earlier : { spool: own, count: 0 }
    if (kept === earlier) for await (const piece of own.pieces()) await earlier.spool.add(piece)
    else {
      earlier?.spool.close()
      this.#spool = undefined
    }
    kept.count += this.#rowCount
    files.unfinishedRows.set(path, kept)
    const format = extname(given).toLowerCase() === '.csv' ? 'csv' : 'json'
    await files.saved.save(disk, given, formatRows(format, columns, batchesIn(kept.spool)), signal)
    if (!mayGoOn && files.unfinishedRows.delete(path)) kept.spool.close()
    return { path, count: kept.count }
  }

  close(): void {
    this.#spool?.then((spool) => spool.close()).catch(() => {})
    this.#spool = undefined
  }

  #opened(): Promise<Spool> {
    this.#deps.signal.throwIfAborted()
    this.#spool ??= Spool.in(this.#deps.files.spoolFolder)
    return this.#spool
  }

  #add(bytes: Buffer): Promise<null> {
    return refusingOnFailure(this.#deps.files.spoolFolder, async () => {
      const spool = await this.#opened()
      requireWithinLimit(spool.size + bytes.length)
      await spool.add(bytes)
      return null
    })
  }

  async #path(): Promise<string> {
    const { destination, files, disk } = this.#deps
    if (!destination) throw new ToolError('INTERNAL', 'The extension sent a file for a call that saves none.')
    if ('path' in destination) return destination.path
    if (this.#name) return files.saved.freePath(disk, destination.folder, this.#name)
    throw new ToolError('PATH_REFUSED', 'The type of this file is unknown. Name it with saveAs, such as report.pdf.')
  }
}
