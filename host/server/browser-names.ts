import { createHash } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import { writeFile } from 'atomically'
import { z } from 'zod'
import { foldBrowserName, isBrowserName } from '../../protocol/browser-name.ts'
import type { Advert } from '../../protocol/client-link.ts'
import { ToolError } from '../../protocol/errors.ts'
import { connectToHosts } from '../client/find-host.ts'
import type { Home } from '../shared/home.ts'
import { parseJson } from '../shared/json.ts'

export type Profile = Required<Pick<Advert, 'profileId' | 'browser'>> & Pick<Advert, 'launcherPid'>

const LAUNCH_NAME = 'launch'

/** The names that the user chose, by profile. They are kept here, where one host can see those of the others. */
const namesSchema = z.object({ version: z.literal(1), names: z.record(z.string(), z.string()) })

async function readNames(home: Home): Promise<Record<string, string>> {
  const text = await readFile(home.browserNames, 'utf8').catch(() => '')
  return namesSchema.safeParse(parseJson(text)).data?.names ?? {}
}

function keyOf({ profileId, launcherPid }: Pick<Advert, 'profileId' | 'launcherPid'>): string {
  return launcherPid === undefined ? profileId : LAUNCH_NAME
}

function defaultName({ browser, profileId, launcherPid }: Profile): string {
  if (launcherPid !== undefined) return LAUNCH_NAME
  return `${browser}-${createHash('sha256').update(profileId).digest('hex').slice(0, 4)}`
}

/** What `--browser` calls this profile. */
export async function nameOf(home: Home, profile: Profile): Promise<string> {
  return (await readNames(home))[keyOf(profile)] ?? defaultName(profile)
}

async function checkName(home: Home, profile: Profile, name: string): Promise<void> {
  if (!isBrowserName(name)) {
    const rule =
      'A name has up to 40 letters, digits, dots, hyphens and underscores, and starts with a letter or digit.'
    throw new ToolError('INVALID_ARGUMENT', rule)
  }
  const { hosts } = await connectToHosts(home)
  for (const host of hosts) host.close()
  const taken = hosts.filter(({ advert }) => advert.pid !== process.pid).map(({ advert }) => advert.name)
  if (name !== defaultName(profile) && [LAUNCH_NAME, 'isolated', ...taken].includes(name)) {
    throw new ToolError('INVALID_ARGUMENT', `Another browser is called "${name}". Choose a different name.`)
  }
}

/** Gives the name as stored. An empty one brings the default back. A profile that is not connected gives its name up. */
export async function rename(home: Home, profile: Profile, typed: string): Promise<string> {
  const name = foldBrowserName(typed) || defaultName(profile)
  await checkName(home, profile, name)
  const others = Object.entries(await readNames(home)).filter(([, other]) => other !== name)
  const names = { ...Object.fromEntries(others), [keyOf(profile)]: name }
  await writeFile(home.browserNames, `${JSON.stringify({ version: 1, names }, null, 2)}\n`)
  return name
}
