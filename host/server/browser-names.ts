import { createHash } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import { writeFile } from 'atomically'
import { z } from 'zod'
import { foldBrowserName, isBrowserName } from '../../protocol/browser-name.ts'
import type { HostRecord } from '../../protocol/client-link.ts'
import { ToolError } from '../../protocol/errors.ts'
import type { Home } from '../shared/home.ts'
import { parseJson } from '../shared/json.ts'
import { runningHosts } from '../transport/running-hosts.ts'

export type ProfileIdentity = Required<Pick<HostRecord, 'profileId' | 'browser'>> & Pick<HostRecord, 'launcherPid'>

const LAUNCH_NAME = 'launch'

/** The names that the user chose, by profile. They are kept here, where one host can see those of the others. */
const namesSchema = z.object({ version: z.literal(1), names: z.record(z.string(), z.string()) })

async function readNames(home: Home): Promise<Record<string, string>> {
  const text = await readFile(home.browserNames, 'utf8').catch(() => '')
  return namesSchema.safeParse(parseJson(text)).data?.names ?? {}
}

function storageKeyOf({ profileId, launcherPid }: Pick<HostRecord, 'profileId' | 'launcherPid'>): string {
  return launcherPid === undefined ? profileId : LAUNCH_NAME
}

function defaultName({ browser, profileId, launcherPid }: ProfileIdentity): string {
  if (launcherPid !== undefined) return LAUNCH_NAME
  return `${browser}-${createHash('sha256').update(profileId).digest('hex').slice(0, 4)}`
}

/** What `--browser` calls this profile. */
export async function nameOf(home: Home, profile: ProfileIdentity): Promise<string> {
  return (await readNames(home))[storageKeyOf(profile)] ?? defaultName(profile)
}

async function checkName(home: Home, profile: ProfileIdentity, name: string): Promise<void> {
  if (!isBrowserName(name)) {
    const rule =
      'A name has up to 40 letters, digits, dots, hyphens and underscores, and starts with a letter or digit.'
    throw new ToolError('INVALID_ARGUMENT', rule)
  }
  const taken = (await runningHosts(home)).filter(({ pid }) => pid !== process.pid).map((host) => host.name)
  if (name !== defaultName(profile) && [LAUNCH_NAME, 'isolated', ...taken].includes(name)) {
    throw new ToolError('INVALID_ARGUMENT', `Another browser is called "${name}". Choose a different name.`)
  }
}

/** Gives the name as stored. An empty one brings the default back. A profile that is not connected gives its name up. */
export async function rename(home: Home, profile: ProfileIdentity, typed: string): Promise<string> {
  const name = foldBrowserName(typed) || defaultName(profile)
  await checkName(home, profile, name)
  const others = Object.entries(await readNames(home)).filter(([, other]) => other !== name)
  const names = { ...Object.fromEntries(others), [storageKeyOf(profile)]: name }
  await writeFile(home.browserNames, `${JSON.stringify({ version: 1, names }, null, 2)}\n`)
  return name
}
