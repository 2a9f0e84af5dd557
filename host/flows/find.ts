import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { FLOW_FILE } from './format.ts'

const MOST_FOLDERS = 20_000

/** The flows in a project, or in one folder of it, in order. Packages, dot folders and links are not entered. */
export async function findFlows(project: string, start: string = ''): Promise<string[]> {
  const [folders, found]: [string[], string[]] = [[start], []]
  for (const folder of folders) {
    for (const entry of await readdir(join(project, folder), { withFileTypes: true }).catch(() => [])) {
      if (entry.name.startsWith('.') || entry.name === 'node_modules') continue
      if (entry.isDirectory() && folders.length < MOST_FOLDERS) folders.push(join(folder, entry.name))
      else if (entry.isFile() && FLOW_FILE.test(entry.name)) found.push(join(folder, entry.name))
    }
  }
  return found.sort()
}
