import { existsSync } from 'node:fs'
import { readdir, readFile, rm } from 'node:fs/promises'
import { join, relative } from 'node:path'
import { writeFile } from 'atomically'

/** Every file under a folder, by its relative path, in order. */
export async function filesIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true })
  const files = entries.filter((entry) => entry.isFile())
  return files.map(({ parentPath, name }) => relative(folder, join(parentPath, name))).sort()
}

/** Replaces a file in one step, unless it is as wanted. Returns whether it did. */
export async function putFile(file: string, content: Buffer | string, mode: number = 0o644): Promise<boolean> {
  const present = await readFile(file).catch(() => undefined)
  if (present?.equals(Buffer.from(content))) return false
  await writeFile(file, content, { mode, fsync: false })
  return true
}

/**
 * Copies over a folder that programs are running from. New files come first and `last` last, so that nothing ever
 * names a file that is missing. The folder itself stays, since Windows will not rename one that is in use.
 * Returns whether anything changed.
 */
export async function copyOver(source: string, target: string, last: string): Promise<boolean> {
  const rank = (name: string): number => (name === last ? 2 : existsSync(join(target, name)) ? 1 : 0)
  let hasChanged = false
  for (const name of (await filesIn(source)).sort((one, other) => rank(one) - rank(other))) {
    if (await putFile(join(target, name), await readFile(join(source, name)))) hasChanged = true
  }
  return hasChanged
}

export async function removeAllBut(folder: string, kept: string[]): Promise<void> {
  for (const name of await filesIn(folder)) if (!kept.includes(name)) await rm(join(folder, name), { force: true })
}
