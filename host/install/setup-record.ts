import { readFile, writeFile } from 'node:fs/promises'
import { delimiter, isAbsolute } from 'node:path'
import { z } from 'zod'
import type { Home } from '../home.ts'
import { parseJson } from '../json.ts'

const recordSchema = z.object({
  version: z.literal(1),
  /** The files and registry keys that `setup` wrote. Absent until it has run. */
  registrations: z.array(z.string()).optional(),
  /** The folders of the user's PATH. The browser gives the host a bare one, on which no agent is found. */
  path: z.array(z.string()).optional(),
})
export type SetupRecord = z.infer<typeof recordSchema>

export async function readSetupRecord(home: Home): Promise<SetupRecord> {
  const text = await readFile(home.setupRecord, 'utf8').catch(() => '')
  return recordSchema.safeParse(parseJson(text)).data ?? { version: 1 }
}

function write(home: Home, record: SetupRecord): Promise<void> {
  return writeFile(home.setupRecord, `${JSON.stringify(record, null, 2)}\n`)
}

/** Without relative folders, which would let a project supply the program. */
function ownPath(): string[] {
  return (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder))
}

export async function recordSetup(home: Home, written: string[]): Promise<void> {
  const { registrations = [] } = await readSetupRecord(home)
  await write(home, { version: 1, registrations: [...new Set([...registrations, ...written])], path: ownPath() })
}

/** Where to look for an agent's program: the recorded PATH, then this process's own. */
export async function searchPath(home: Home): Promise<string[]> {
  const { path = [] } = await readSetupRecord(home)
  return [...new Set([...path, ...ownPath()])]
}

/** Only adds folders, since `launch` may itself have been started with a bare PATH. */
export async function recordLaunch(home: Home): Promise<void> {
  await write(home, { ...(await readSetupRecord(home)), path: await searchPath(home) })
}
