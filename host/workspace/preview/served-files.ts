import { createHash } from 'node:crypto'
import { ToolError } from '../../../protocol/errors.ts'
import type { FileStats } from '../../../protocol/project-link.ts'
import { type Disk, findExisting } from '../files/disk.ts'
import { pathRefused } from '../files/project.ts'

const PAGE_NAME = /\.(html?|xhtml|svg|pdf)$/i

/** The version of a missing file. A page that asked for the file becomes outdated when the file appears. */
export const NO_FILE: string = '"none"'

export type ServedFile = { given: string; stats: FileStats }

/** The project is on the machine of a client that has gone. */
function isOutOfReach(error: unknown): boolean {
  return error instanceof ToolError && (error.code === 'CANCELLED' || error.code === 'CONNECTION_LOST')
}

/** What the path of a URL names, or undefined if there is nothing that may be served. Throws if there is no telling. */
export async function findServed(disk: Disk, pathname: string): Promise<ServedFile | undefined> {
  try {
    const given = `.${decodeURIComponent(pathname)}${pathname.endsWith('/') ? 'index.html' : ''}`
    return { given, stats: (await findExisting(disk, given)).stats }
  } catch (error) {
    if (isOutOfReach(error)) throw error
    return undefined
  }
}

/** Differs after any write or replacement. It is sent as the ETag, which the extension notes for each tab. */
export function versionOf(stats: FileStats | undefined): string {
  if (stats?.kind !== 'file') return NO_FILE
  return `"${createHash('sha256').update(stats.fingerprint).digest('base64url').slice(0, 12)}"`
}

/** The path of the URL at which the page that a caller named is served. */
export async function pathnameOfPage(disk: Disk, given: string): Promise<string> {
  const { way, stats } = await findExisting(disk, given)
  if (stats.kind !== 'file' || !PAGE_NAME.test(way.at(-1) ?? '')) {
    throw pathRefused(given, 'is not an HTML, SVG or PDF file. Name one, such as index.html')
  }
  return `/${way.map(encodeURIComponent).join('/')}`
}
