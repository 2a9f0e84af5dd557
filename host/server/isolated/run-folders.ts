import { randomBytes } from 'node:crypto'
import { mkdir, readdir, rm, rmdir } from 'node:fs/promises'
import { join } from 'node:path'
import { isProcessAlive } from '../../shared/process.ts'

// A host may start while the one before it is still closing its browser, so each keeps its files in a folder of its own.

export async function makeRunFolder(root: string): Promise<string> {
  const folder = join(root, `run-${process.pid}-${randomBytes(3).toString('hex')}`)
  await mkdir(folder, { recursive: true, mode: 0o700 })
  return folder
}

function isAnotherHosts(name: string): boolean {
  const pid = Number(/^run-(\d+)-/.exec(name)?.[1])
  return pid > 0 && pid !== process.pid && isProcessAlive(pid)
}

/** Removes this host's files, and those that a killed one left. What all hosts share goes with the last of them. */
export async function removeRunFolders(root: string): Promise<void> {
  const names = await readdir(root).catch(() => [])
  const inUse = names.filter(isAnotherHosts)
  const unused = names.filter((name) => !inUse.includes(name) && (inUse.length === 0 || name.startsWith('run-')))
  for (const name of unused) await rm(join(root, name), { recursive: true, force: true, maxRetries: 5 })
  // This fails if it is not empty.
  await rmdir(root).catch(() => {})
}
