import { readFile } from 'node:fs/promises'
import { delimiter, isAbsolute } from 'node:path'
import { z } from 'zod'
import type { Home } from './home.ts'
import { parseJson } from './json.ts'

const recordSchema = z.object({
  version: z.literal(1),
  /** The user data folders of the browsers that `setup` registered with. Absent until it has run. */
  browsers: z.array(z.string()).optional(),
  /** The MCP clients that it registered with. */
  clients: z.array(z.string()).optional(),
  /** Further copies of the extension that may start the host, such as a store's. */
  extensionIds: z.array(z.string()).optional(),
  /** The folders of the user's PATH. The browser gives the host a bare one, on which no agent is found. */
  path: z.array(z.string()).optional(),
})
export type SetupRecord = z.infer<typeof recordSchema>

export async function readSetupRecord(home: Home): Promise<SetupRecord> {
  const text = await readFile(home.setupRecord, 'utf8').catch(() => '')
  return recordSchema.safeParse(parseJson(text)).data ?? { version: 1 }
}

/** Without relative folders, which would let a project supply the program. */
export function ownPath(): string[] {
  return (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder))
}

/** Where to look for an agent's program: the recorded PATH, then this process's own. */
export async function searchPath(home: Home): Promise<string[]> {
  const { path = [] } = await readSetupRecord(home)
  return [...new Set([...path, ...ownPath()])]
}
