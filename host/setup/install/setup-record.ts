import { writeFile } from 'node:fs/promises'
import { resolve } from 'node:path'
import type { Home } from '../../shared/home.ts'
import { ownPath, readSetupRecord, type SetupRecord, searchPath } from '../../shared/setup-record.ts'
import { type BrowserLocation, locationFor, locationsOn, type Machine, thisMachine } from './browsers.ts'

function write(home: Home, record: SetupRecord): Promise<void> {
  return writeFile(home.setupRecord, `${JSON.stringify(record, null, 2)}\n`)
}

/** Adds to the lists. */
export async function recordSetup(home: Home, more: Omit<SetupRecord, 'version' | 'path'>): Promise<void> {
  const record = await readSetupRecord(home)
  const all = (list: keyof typeof more): string[] => [...new Set([...(record[list] ?? []), ...(more[list] ?? [])])]
  const browsers = [...new Set(all('browsers').map((folder) => resolve(folder)))]
  await write(home, {
    version: 1,
    browsers,
    clients: all('clients'),
    extensionIds: all('extensionIds'),
    path: ownPath(),
  })
}

export async function forgetBrowser(home: Home, dataFolder: string): Promise<void> {
  const record = await readSetupRecord(home)
  await write(home, { ...record, browsers: record.browsers?.filter((folder) => folder !== dataFolder) })
}

export async function registeredBrowsers(home: Home, machine: Machine = thisMachine()): Promise<BrowserLocation[]> {
  const { browsers = [] } = await readSetupRecord(home)
  const known = locationsOn(machine)
  return browsers.map((dataFolder) => ({
    ...(known.find((place) => resolve(place.dataFolder) === dataFolder) ?? locationFor(dataFolder, machine)),
    dataFolder,
  }))
}

/** Only adds folders, since `launch` may itself have been started with a bare PATH. */
export async function recordLaunch(home: Home): Promise<void> {
  await write(home, { ...(await readSetupRecord(home)), path: await searchPath(home) })
}
