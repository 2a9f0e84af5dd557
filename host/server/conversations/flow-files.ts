import { basename, dirname } from 'node:path'
import { ToolError } from '../../../protocol/errors.ts'
import { type Fields, marksOf } from '../../../protocol/tools/argument.ts'
import { type Call, declarationOf } from '../../../protocol/tools/index.ts'
import type { PlannedStep } from '../../flows/plan.ts'
import type { Attachments } from '../../workspace/files/attachments.ts'
import { type Disk, findExisting } from '../../workspace/files/disk.ts'
import { type SavedFiles, withoutNumber } from '../../workspace/files/saved-files.ts'

/** The files of one run. */
export type FlowFileState = {
  /** Where each path of the flow's is saved to this time. */
  savePaths: Map<string, string>
  /** The real path of each file that a step has saved. */
  saved: Set<string>
}

export type FlowFileDeps = { disk: Disk; files: SavedFiles; attachments?: Attachments }

/** A run never replaces an earlier run's file, and its later steps read the files that it saved itself. */
export class FlowFiles {
  readonly #state: FlowFileState
  readonly #disk: Disk
  readonly #files: SavedFiles
  readonly #attachments: Attachments | undefined

  constructor(state: FlowFileState, { disk, files, attachments }: FlowFileDeps) {
    this.#state = state
    this.#disk = disk
    this.#files = files
    this.#attachments = attachments
  }

  /** Checks the paths before the first step, so that a wrong one does not leave a job half done. */
  async require(steps: PlannedStep[]): Promise<void> {
    let mayBeSaved = this.#state.saved.size > 0
    for (const { tool, args } of steps.flatMap(({ call }) => call ?? [])) {
      const { shape, savedPath } = declarationOf(tool)
      for (const [name, value] of Object.entries(args)) {
        const { isSavePath, isReadPath } = marksOf(shape[name])
        for (const path of isSavePath || isReadPath ? [value].flat().map(String) : []) {
          const mustExist = isReadPath && !mayBeSaved && !this.#attachments?.find(path)
          await (mustExist ? findExisting(this.#disk, path) : this.#disk.find(path))
        }
      }
      mayBeSaved ||= savedPath !== undefined
    }
  }

  /** The call's arguments, with the paths of this run. */
  async argumentsOf({ tool, args }: Call, hasInputs: boolean): Promise<Fields> {
    const { shape } = declarationOf(tool)
    const own: Fields = { ...args }
    for (const [name, value] of Object.entries(own)) {
      const { isSavePath, isReadPath } = marksOf(shape[name])
      if (isSavePath && typeof value === 'string') own[name] = await this.#toSave(value)
      if (isReadPath) own[name] = await Promise.all([value].flat().map((path) => this.#toRead(String(path), hasInputs)))
    }
    return own
  }

  async #toSave(given: string): Promise<string> {
    const { savePaths } = this.#state
    const { stats } = await this.#disk.find(given)
    const path =
      savePaths.get(given) ??
      (stats?.kind === 'file' ? await this.#files.freePath(this.#disk, dirname(given), basename(given)) : given)
    savePaths.set(given, path)
    return path
  }

  async #toRead(given: string, hasInputs: boolean): Promise<string> {
    const { savePaths, saved } = this.#state
    const named = savePaths.get(given)
    if (named) return named
    // A number in a recorded name came from us. In a name that the user gives, it is meant.
    if (hasInputs && withoutNumber(given) !== given) return given
    const { path } = await this.#disk.find(given)
    const [own = given, second] = [...saved].filter((one) => withoutNumber(one) === withoutNumber(path))
    if (second === undefined) return own
    if (saved.has(path)) return given
    throw new ToolError(
      'INVALID_FLOW',
      'This run has saved several files with that name. Give each of those steps a saveAs of its own.',
    )
  }
}
