import { lstat, realpath, stat } from 'node:fs/promises'
import { homedir } from 'node:os'
import { basename, dirname, isAbsolute, join, parse, relative, resolve, sep } from 'node:path'
import { ToolError } from '../../../protocol/errors.ts'
import { clip } from '../../../protocol/text.ts'
import { expandHome } from '../../shared/home.ts'
import { systemCode } from '../../shared/system-error.ts'

const KEY_NAME = /^id_(rsa|dsa|ecdsa|ed25519)(_[^.]*)?$|\.(pem|key|p8|p12|pfx|pkcs12|jks|keystore|ppk|kdbx|env)$/i
/** What editors add to a copy, and what Windows ignores at the end of a name. */
const COPY_SUFFIX = /(\.(bak|backup|old|orig)|[~. ]|::\$DATA)$/i

function isKeyName(name: string): boolean {
  let bare = name
  while (COPY_SUFFIX.test(bare)) bare = bare.replace(COPY_SUFFIX, '')
  return KEY_NAME.test(bare)
}

async function realFolder(path: string): Promise<string | undefined> {
  const real = await realpath(path).catch(() => undefined)
  return real && (await stat(real)).isDirectory() ? real : undefined
}

/** Whether a project there would expose the user's whole home or disk. */
async function isTooWide(folder: string): Promise<boolean> {
  return folder === dirname(folder) || partsWithin(folder, (await realFolder(homedir())) ?? homedir()) !== undefined
}

/** The folder that the user has typed into the panel: perhaps in quotes, or from their home. */
export async function projectTyped(typed: string): Promise<string> {
  const path = expandHome(typed.trim().replace(/^(["'])(.*)\1$/, '$2'))
  if (!isAbsolute(path))
    throw pathRefused(typed, "is not an absolute path. Give the project's folder, such as ~/code/shop")
  const folder = await realFolder(path)
  if (!folder) throw pathRefused(typed, 'is not a folder. Check its spelling')
  if (await isTooWide(folder))
    throw pathRefused(typed, "would open all your files to the agent. Give the project's own folder")
  return folder
}

/** The chosen folder, else the working directory, unless that would expose the user's whole home or disk. */
export async function findProject(chosen: string | undefined, workingDirectory = '.'): Promise<string | undefined> {
  const folder = await realFolder(
    chosen && isAbsolute(workingDirectory) ? resolve(workingDirectory, chosen) : (chosen ?? workingDirectory),
  )
  if (chosen !== undefined) {
    if (folder) return folder
    throw new ToolError('INVALID_ARGUMENT', `The project "${clip(chosen, 200)}" is not a folder. Check --project.`)
  }
  return folder === undefined || folder === dirname(folder) || folder === (await realFolder(homedir()))
    ? undefined
    : folder
}

export function pathRefused(path: string, why: string): ToolError {
  return new ToolError('PATH_REFUSED', `"${clip(path, 200)}" ${why}.`)
}

/** The browser starts the host, which therefore has none of the terminal's privacy grants on macOS. */
export function causeOf(code: string, platform: NodeJS.Platform = process.platform): string {
  if (code === 'ENOENT') return 'does not exist. Paths start at the project root'
  const advice =
    'Let "node" use that folder in System Settings, Privacy & Security, or move the project out of Documents, Desktop and Downloads'
  return `cannot be used (${code})${code === 'EPERM' && platform === 'darwin' ? `. ${advice}` : ''}`
}

/** Runs file operations on a path that a caller gave, and words what the system refuses. */
export async function refusingOnFailure<Value>(path: string, work: () => Promise<Value>): Promise<Value> {
  try {
    return await work()
  } catch (error) {
    const code = systemCode(error)
    if (!code) throw error
    throw pathRefused(path, causeOf(code))
  }
}

/** Resolves the links in as much of `path` as exists. A link that leads nowhere fails. */
async function resolveLinks(path: string): Promise<string> {
  if (path === dirname(path) || (await lstat(path).catch(() => undefined))) return realpath(path)
  return join(await resolveLinks(dirname(path)), basename(path))
}

function partsWithin(root: string, path: string): string[] | undefined {
  const way = relative(root, path)
  const parts = way.split(sep)
  return parts[0] === '..' || isAbsolute(way) ? undefined : parts
}

/** Windows signs in to a server as soon as a path on it is looked at. A drive letter names no new server. */
export function mayLookAt(project: string, path: string, paths: { parse: typeof parse } = { parse }): boolean {
  const root = paths.parse(path).root.toLowerCase()
  return /^[a-z]:\\$/.test(root) || root === paths.parse(project).root.toLowerCase()
}

export class OutsideProject extends ToolError {
  constructor(message: string) {
    super('PATH_REFUSED', message)
  }
}

/** The real path that `given` names, which need not exist. It must be in the project, and no dotfile or key file. */
export async function resolveInProject(project: string | undefined, given: string): Promise<string> {
  if (project === undefined)
    throw new ToolError(
      'PATH_REFUSED',
      'This conversation has no project, so it can use no files. Start it with --project DIR.',
    )
  if (given.includes('\0')) throw pathRefused(given, 'is not a path')
  const typed = resolve(project, given)
  const real = mayLookAt(project, typed) ? await refusingOnFailure(given, () => resolveLinks(typed)) : typed
  const parts = partsWithin(project, real)
  if (!parts)
    throw new OutsideProject(pathRefused(given, `leads outside the project. Use a path inside ${project}`).message)
  if ([...parts, ...(partsWithin(project, typed) ?? [])].some((part) => part.startsWith('.'))) {
    throw pathRefused(given, 'is a dotfile or lies in a dot folder, where secrets are kept. Use another path')
  }
  if ([typed, real].some((path) => isKeyName(basename(path))) && !(await realFolder(real))) {
    throw pathRefused(given, 'is named like a key file, which is never served or uploaded. Use another path')
  }
  return real
}
