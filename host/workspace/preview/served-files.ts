import { createHash } from 'node:crypto'
import type { Stats } from 'node:fs'
import { stat } from 'node:fs/promises'
import { basename, isAbsolute, relative, resolve, sep } from 'node:path'
import { fileURLToPath } from 'node:url'
import { fingerprintOf, pathRefused, refusingOnFailure, resolveInProject } from '../files/project.ts'

const PAGE_NAME = /\.(html?|xhtml|svg|pdf)$/i

/** The version of a missing file. A page that asked for the file becomes outdated when the file appears. */
export const NO_FILE: string = '"none"'

export type ServedFile = { path: string; name: string; stats: Stats }

async function findServable(project: string | undefined, given: string): Promise<ServedFile> {
  const path = await resolveInProject(project, given)
  const name = basename(given)
  const stats = await refusingOnFailure(given, () => stat(path))
  return { path, name, stats }
}

/** What the path of a URL names, or undefined if there is nothing that may be served. */
export async function findServed(project: string | undefined, pathname: string): Promise<ServedFile | undefined> {
  try {
    const index = pathname.endsWith('/') ? 'index.html' : ''
    return await findServable(project, `.${decodeURIComponent(pathname)}${index}`)
  } catch {
    return undefined
  }
}

/** Differs after any write or replacement. It is sent as the ETag, which the extension notes for each tab. */
export function versionOf(stats: Stats | undefined): string {
  if (!stats?.isFile()) return NO_FILE
  return `"${createHash('sha256').update(fingerprintOf(stats)).digest('base64url').slice(0, 12)}"`
}

/** The path of the URL at which the page that a caller named is served. */
export async function pathnameOfPage(project: string | undefined, typed: string): Promise<string> {
  const given = /^file:\/\//i.test(typed) ? await refusingOnFailure(typed, async () => fileURLToPath(typed)) : typed
  const { path, name, stats } = await findServable(project, given)
  if (!stats.isFile() || !PAGE_NAME.test(name)) {
    throw pathRefused(given, 'is not an HTML, SVG or PDF file. Name one, such as index.html')
  }
  // A link keeps its own place, from which the page's relative addresses start, unless it lies outside the project.
  const root = project ?? ''
  const asTyped = relative(root, resolve(root, given))
  const way = asTyped.startsWith('..') || isAbsolute(asTyped) ? relative(root, path) : asTyped
  return `/${way.split(sep).map(encodeURIComponent).join('/')}`
}
