import { readFile, writeFile } from 'node:fs/promises'
import { delimiter, isAbsolute, resolve } from 'node:path'
import { z } from 'zod'
import type { Home } from '../../shared/home.ts'
import { parseJson } from '../../shared/json.ts'
import { type Machine, type Place, placeFor, placesOn, thisMachine } from './browsers.ts'

const recordSchema = z.object({
  version: z.literal(1),
  /** The user data folders of the browsers that `setup` registered with. Absent until it has run. */
  browsers: z.array(z.string()).optional(),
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

export async function recordSetup(home: Home, dataFolders: string[]): Promise<void> {
  const { browsers = [] } = await readSetupRecord(home)
  const all = [...browsers, ...dataFolders].map((folder) => resolve(folder))
  await write(home, { version: 1, browsers: [...new Set(all)], path: ownPath() })
}

export async function forgetBrowser(home: Home, dataFolder: string): Promise<void> {
  const record = await readSetupRecord(home)
  await write(home, { ...record, browsers: record.browsers?.filter((folder) => folder !== dataFolder) })
}

export async function registeredBrowsers(home: Home, machine: Machine = thisMachine()): Promise<Place[]> {
  const { browsers = [] } = await readSetupRecord(home)
  const known = placesOn(machine)
  return browsers.map((dataFolder) => ({
    ...(known.find((place) => resolve(place.dataFolder) === dataFolder) ?? placeFor(dataFolder, machine)),
    dataFolder,
  }))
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
