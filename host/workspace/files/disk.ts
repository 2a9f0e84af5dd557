import { randomUUID } from 'node:crypto'
import { constants, type Stats } from 'node:fs'
import { mkdir, open, rename, rm, stat, writeFile } from 'node:fs/promises'
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'
import { fileURLToPath } from 'node:url'
import { type Entry, type FileStats, PIECE_BYTES } from '../../../protocol/project-link.ts'
import { systemCode } from '../../shared/system-error.ts'
import { pathRefused, refusingOnFailure, resolveInProject } from './project.ts'

type Piece = { fingerprint: string; offset: number; length: number }
export type Content = AsyncIterable<Buffer | string> | Iterable<Buffer | string>

/** A project's files, on this machine or on the client's. Paths are as a caller gave them, and pass its guards first. */
export type Disk = {
  find(given: string): Promise<Entry>
  /** Only from the very file that `find` saw, as it was then. */
  read(given: string, piece: Piece): Promise<Buffer>
  /** The file appears whole or not at all. Only one with the fingerprint `replaces` may be in its place. */
  write(given: string, content: Content, options: { replaces?: string; signal?: AbortSignal }): Promise<Entry>
}

function statsOf(stats: Stats): FileStats {
  const { dev, ino, size, mtimeMs, ctimeMs } = stats
  const kind = stats.isFile() ? 'file' : stats.isDirectory() ? 'folder' : 'other'
  return { kind, size, modifiedAt: Math.floor(mtimeMs), fingerprint: [dev, ino, size, mtimeMs, ctimeMs].join() }
}

/** `folder` is a real path. Without guards it is for files that the user has handed over, whatever their names. */
export function localDisk(folder: string | undefined, { isGuarded = true }: { isGuarded?: boolean } = {}): Disk {
  const find = (typed: string): Promise<Entry> =>
    refusingOnFailure(typed, async () => {
      const given = /^file:\/\//i.test(typed) ? fileURLToPath(typed) : typed
      const root = folder ?? ''
      const path = isGuarded ? await resolveInProject(folder, given) : join(root, given)
      const stats = await stat(path).then(statsOf, (error: unknown) =>
        systemCode(error) === 'ENOENT' ? undefined : Promise.reject(error),
      )
      const asTyped = relative(root, resolve(root, given))
      const way = asTyped.startsWith('..') || isAbsolute(asTyped) ? relative(root, path) : asTyped
      return { path, way: way.split(sep), stats }
    })

  const read: Disk['read'] = (given, { fingerprint, offset, length }) =>
    refusingOnFailure(given, async () => {
      // A link or a named pipe may have taken the file's place since it was checked.
      const flags = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK
      const handle = await open((await find(given)).path, flags)
      try {
        const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(length), 0, length, offset)
        if (statsOf(await handle.stat()).fingerprint === fingerprint) return buffer.subarray(0, bytesRead)
        throw pathRefused(given, 'changed while it was being read. Retry once it is fully written')
      } finally {
        await handle.close()
      }
    })

  const write: Disk['write'] = (given, content, { replaces, signal }) =>
    refusingOnFailure(given, async () => {
      const { path } = await find(given)
      const unfinished = join(dirname(path), `.${randomUUID()}.part`)
      try {
        await mkdir(dirname(path), { recursive: true })
        await writeFile(unfinished, content, { flag: 'wx', signal })
        const now = await find(given)
        if (now.path !== path || (now.stats && now.stats.fingerprint !== replaces))
          throw pathRefused(given, 'was written by someone else meanwhile, so it is not replaced. Choose another name')
        signal?.throwIfAborted()
        await rename(unfinished, path)
      } finally {
        await rm(unfinished, { force: true })
      }
      return find(given)
    })

  return { find, read, write }
}

/** Like `find`, for what must be there. */
export async function findExisting(disk: Disk, given: string): Promise<Required<Entry>> {
  const { stats, ...entry } = await disk.find(given)
  if (stats) return { ...entry, stats }
  throw pathRefused(given, 'does not exist. Paths start at the project root')
}

/** A file's bytes from `start` up to `end`. */
export async function* piecesOf(
  disk: Disk,
  given: string,
  { fingerprint, size }: FileStats,
  start: number = 0,
  end: number = size,
): AsyncGenerator<Buffer> {
  for (let offset = start; offset < end; offset += PIECE_BYTES)
    yield await disk.read(given, { fingerprint, offset, length: Math.min(PIECE_BYTES, end - offset) })
}
