import { readdir, readFile, readlink, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { EXTENSION_ID } from '../../../protocol/identity.ts'
import { parseJson } from '../../shared/json.ts'
import { systemCode } from '../../shared/system-error.ts'

/** The browser saves its preferences up to ten seconds after a change. `unknown` means that none could be read, and `hidden` that the system keeps us out of its folder. */
export type ExtensionState = 'on' | 'off' | 'absent' | 'unknown' | 'hidden'

/** Windows and macOS keep extensions in the second. */
const PREFERENCE_FILES = ['Preferences', 'Secure Preferences']

const preferencesSchema = z.object({
  extensions: z.object({ settings: z.record(z.string(), z.unknown()).optional() }).optional(),
})
const entrySchema = z.object({
  path: z.string(),
  // Once a bit mask, now a list.
  disable_reasons: z.union([z.number(), z.array(z.number()).transform(({ length }) => length)]).default(0),
})

async function stateIn(file: string, id: string): Promise<ExtensionState> {
  const preferences = preferencesSchema.safeParse(parseJson(await readFile(file, 'utf8').catch(() => ''))).data
  if (!preferences) return 'unknown'
  const entry = entrySchema.safeParse(preferences.extensions?.settings?.[id]).data
  if (!entry) return 'absent'
  return entry.disable_reasons === 0 ? 'on' : 'off'
}

/** The best state that our extension has in any profile of a user data folder. */
export async function extensionState(dataFolder: string, otherIds: string[] = []): Promise<ExtensionState> {
  const profiles = await readdir(dataFolder).catch((error: unknown) => (systemCode(error) === 'EPERM' ? undefined : []))
  if (!profiles) return 'hidden'
  const files = profiles.flatMap((profile) => PREFERENCE_FILES.map((name) => join(dataFolder, profile, name)))
  const states = await Promise.all(files.flatMap((file) => [EXTENSION_ID, ...otherIds].map((id) => stateIn(file, id))))
  return (['on', 'off', 'absent'] as const).find((state) => states.includes(state)) ?? 'unknown'
}

/** By the lock that a browser holds on its user data folder: a link to `HOSTNAME-PID`, or on Windows a file. */
export async function isRunning(dataFolder: string): Promise<boolean> {
  try {
    if (process.platform === 'win32') return (await stat(join(dataFolder, 'lockfile'))).isFile()
    const pid = /-([1-9]\d*)$/.exec(await readlink(join(dataFolder, 'SingletonLock')))?.[1]
    return pid !== undefined && process.kill(Number(pid), 0)
  } catch (error) {
    // Another user's process, or a folder that macOS hides. With the state `hidden`, nothing is made of this.
    return systemCode(error) === 'EPERM'
  }
}
