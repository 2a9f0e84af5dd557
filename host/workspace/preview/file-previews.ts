import type { ConversationInfo } from '../../../protocol/browser-link.ts'
import { ToolError } from '../../../protocol/errors.ts'
import type { LoadedFiles, Reply } from '../../../protocol/result.ts'
import { type Disk, localDisk } from '../files/disk.ts'
import { findServed, pathnameOfPage, versionOf } from './served-files.ts'
import { PreviewServer } from './server.ts'

/** The host's side of one conversation's file previews: their server, and whether they still match the disk. */
export class FilePreviews {
  readonly #info: ConversationInfo
  readonly #disk: () => Disk
  #starting: Promise<PreviewServer> | undefined
  #server: PreviewServer | undefined
  #isRevoked = false

  constructor(info: ConversationInfo, disk: () => Disk = () => localDisk(info.project)) {
    this.#info = info
    this.#disk = disk
  }

  get origins(): string[] {
    return this.#server && !this.#isRevoked ? [this.#server.origin] : []
  }

  /** Serves again what an earlier host served, so that its tabs go on working. */
  async resume(): Promise<void> {
    if (this.#info.previewOrigin) await this.#serve()
  }

  async urlOf(path: string): Promise<string> {
    const pathname = await pathnameOfPage(this.#disk(), path)
    return (await this.#serve()).origin + pathname
  }

  /** Compares what the tabs in a reply have loaded with the disk, and marks those that are behind. */
  async markOutdated({ loadedFiles, ...reply }: Reply): Promise<Reply> {
    if (!loadedFiles) return reply
    const outdated = new Set<string | undefined>(await this.outdatedAmong(loadedFiles))
    const result = { ...reply.result }
    if (outdated.has(result.tabId)) result.outdated = true
    result.tabs &&= result.tabs.map((tab) =>
      outdated.has(tab.tabId) ? { ...tab, outdated: true, verified: false } : tab,
    )
    return { ...reply, result }
  }

  async outdatedAmong(loadedFiles: Record<string, LoadedFiles>): Promise<string[]> {
    const outdated: string[] = []
    for (const [tabId, files] of Object.entries(loadedFiles)) if (await this.#haveChanged(files)) outdated.push(tabId)
    return outdated
  }

  revoke(): void {
    this.#isRevoked = true
    this.#starting?.then((server) => server.close()).catch(() => {})
  }

  async #haveChanged(files: LoadedFiles): Promise<boolean> {
    const changes = Object.entries(files).map(async ([pathname, loaded]) => {
      const file = await findServed(this.#disk(), pathname).catch(() => null)
      return file !== null && versionOf(file?.stats) !== loaded
    })
    return (await Promise.all(changes)).includes(true)
  }

  async #serve(): Promise<PreviewServer> {
    if (this.#isRevoked) throw new ToolError('CANCELLED', 'The conversation has ended.')
    this.#starting ??= PreviewServer.start(this.#disk, this.#info.previewOrigin)
    try {
      this.#server = await this.#starting
      return this.#server
    } catch (error) {
      this.#starting = undefined
      throw error
    }
  }
}
