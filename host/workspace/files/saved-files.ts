import { posix } from 'node:path'
import type { Content, Disk } from './disk.ts'
import { isSaveable, SAVEABLE_KINDS } from './file-kinds.ts'
import { pathRefused } from './project.ts'

/** The files that one conversation has saved. It may replace these, until someone else changes them, and no others. */
export class SavedFiles {
  readonly #fingerprints = new Map<string, string | undefined>()

  /** The real path, if the conversation may write there. */
  async check(disk: Disk, given: string): Promise<string> {
    const { path, stats } = await disk.find(given)
    if (![given, path].every(isSaveable))
      throw pathRefused(given, `has a file extension that is not allowed. ${SAVEABLE_KINDS} Choose another name`)
    if (stats && stats.fingerprint !== this.#fingerprints.get(path))
      throw pathRefused(
        given,
        'exists, and someone else wrote or changed it, so it is not replaced. Choose another name',
      )
    return path
  }

  /** A path for `name` in that folder at which there is no file yet. */
  async freePath(disk: Disk, folder: string, name: string): Promise<string> {
    const [, stem, ending] = /^(.*?)((?:\.tar)?\.\w+)$/s.exec(name) ?? []
    for (let number = 1; ; number++) {
      const given = posix.join(folder, number === 1 ? name : `${stem} (${number})${ending}`)
      if (!(await disk.find(given)).stats) return given
    }
  }

  /** The file appears whole or not at all. Returns its real path. */
  async save(disk: Disk, given: string, content: Content, signal: AbortSignal): Promise<string> {
    const replaces = this.#fingerprints.get(await this.check(disk, given))
    const { path, stats } = await disk.write(given, content, { replaces, signal })
    this.#fingerprints.set(path, stats?.fingerprint)
    return path
  }
}

/** The path without the number that `freePath` may have put in its name. */
export function withoutNumber(path: string): string {
  return path.replace(/ \(\d+\)((?:\.tar)?\.\w+)$/, '$1')
}
