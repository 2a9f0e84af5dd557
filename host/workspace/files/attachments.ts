import { existsSync } from 'node:fs'
import { mkdir, readdir, realpath, rm, stat, writeFile } from 'node:fs/promises'
import { join, parse } from 'node:path'
import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import { clip } from '../../../protocol/text.ts'
import { refusingOnFailure, resolveInProject } from './project.ts'

const PREFIX = 'attachments/'

type Piece = { name: string; size: number; offset: number; base64: string }

/** The path by which an agent names an attached file. */
export function attachmentPath(name: string): string {
  return PREFIX + name
}

/** Without what would lead out of the folder, or what Windows allows in no name. */
function safeName(name: string): string {
  return name.replace(/[\p{Cc}/\\:*?"<>|]/gu, '_')
}

/** Copies of the files that the user has attached to one chat, for its agent to upload. */
export class Attachments {
  readonly #folder: string

  constructor(root: string, conversationId: string) {
    this.#folder = join(root, safeName(conversationId).replaceAll('.', '_'))
  }

  /** Where the file is, if `given` names an attached one. */
  find(given: string): string | undefined {
    const path = given.replace(/^\.\//, '')
    const file = join(this.#folder, safeName(path.slice(PREFIX.length)))
    return path.startsWith(PREFIX) && existsSync(file) ? file : undefined
  }

  /** Gives the name under which the file is kept. The first piece never replaces another file. */
  async add({ name: typed, size, offset, base64 }: Piece): Promise<string> {
    const bytes = Buffer.from(base64, 'base64')
    if (Math.max(size, offset + bytes.length) > LIMITS.uploadBytes)
      throw new ToolError('TOO_LARGE', `"${clip(typed, 200)}" is larger than 100 MB. Attach a smaller file.`)
    const name = offset === 0 ? await this.#begin(safeName(typed)) : safeName(typed)
    const path = await resolveInProject(await realpath(this.#folder), name)
    await refusingOnFailure(name, () => writeFile(path, bytes, { flag: offset === 0 ? 'wx' : 'a', mode: 0o600 }))
    return name
  }

  async remove(name: string): Promise<void> {
    const file = this.find(attachmentPath(name))
    if (file) await rm(file, { force: true })
  }

  async removeAll(): Promise<void> {
    await rm(this.#folder, { recursive: true, force: true })
  }

  async #begin(wanted: string): Promise<string> {
    await mkdir(this.#folder, { recursive: true, mode: 0o700 })
    const { name: stem, ext } = parse(wanted)
    let name = wanted
    for (let number = 2; existsSync(join(this.#folder, name)); number++) name = `${stem} (${number})${ext}`
    return name
  }

  /** Deletes those of chats that never ended, such as when the browser was closed. */
  static async sweep(root: string): Promise<void> {
    for (const name of await readdir(root)) {
      const { mtimeMs } = await stat(join(root, name))
      if (Date.now() - mtimeMs > LIMITS.attachmentMs) await rm(join(root, name), { recursive: true, force: true })
    }
  }
}
