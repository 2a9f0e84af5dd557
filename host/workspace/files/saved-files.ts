import { randomUUID } from 'node:crypto'
import { lstat, mkdir, rename, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { isSaveable, SAVEABLE_KINDS } from './file-kinds.ts'
import { fingerprintOf, pathRefused, refusingOnFailure, resolveInProject } from './project.ts'

/** The files that one conversation has saved. It may replace these, until someone else changes them, and no others. */
export class SavedFiles {
  readonly #fingerprints = new Map<string, string>()

  /** The real path, if the conversation may write there. */
  async check(project: string | undefined, given: string): Promise<string> {
    const path = await resolveInProject(project, given)
    if (![given, path].every(isSaveable))
      throw pathRefused(given, `is refused for its ending. ${SAVEABLE_KINDS} Choose another`)
    const stats = await lstat(path).catch(() => undefined)
    if (stats && fingerprintOf(stats) !== this.#fingerprints.get(path))
      throw pathRefused(
        given,
        'exists, and is not as this conversation saved it, so it is not replaced. Choose another name',
      )
    return path
  }

  /** A path for `name` in that folder at which there is no file yet. */
  async freePath(project: string | undefined, folder: string, name: string): Promise<string> {
    const [, stem, ending] = /^(.*?)((?:\.tar)?\.\w+)$/s.exec(name) ?? []
    for (let number = 1; ; number++) {
      const given = join(folder, number === 1 ? name : `${stem} (${number})${ending}`)
      if (!(await lstat(await resolveInProject(project, given)).catch(() => undefined))) return given
    }
  }

  /** The file appears whole or not at all. Returns its real path. */
  async save(
    project: string | undefined,
    given: string,
    content: AsyncIterable<Buffer | string>,
    signal: AbortSignal,
  ): Promise<string> {
    const path = await this.check(project, given)
    const unfinished = join(dirname(path), `.${randomUUID()}.part`)
    await refusingOnFailure(given, async () => {
      try {
        await mkdir(dirname(path), { recursive: true })
        await writeFile(unfinished, content, { flag: 'wx', signal })
        await this.check(project, given)
        signal.throwIfAborted()
        await rename(unfinished, path)
      } finally {
        await rm(unfinished, { force: true })
      }
    })
    this.#fingerprints.set(path, fingerprintOf(await lstat(path)))
    return path
  }
}
