import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import type { Home } from '../../shared/home.ts'
import { readSetupRecord } from '../../shared/setup-record.ts'
import { quoteArgument } from '../../shared/shell.ts'
import {
  type BrowserLocation,
  CONFINED_CAUSE,
  CONFINED_FIX,
  confinedBrowsers,
  installedBrowsers,
  locationFor,
  type Machine,
} from '../install/browsers.ts'
import { launcherPath } from '../install/launcher.ts'
import { follow, registrationsOf } from '../install/registration.ts'
import { registeredBrowsers } from '../install/setup-record.ts'
import { type ExtensionState, extensionState, isRunning } from './browser-state.ts'
import type { Fault } from './finding.ts'

/** What one browser's files say. */
export type Surveyed = {
  name: string
  /** `setup` registered with it, `launch` starts it, or it is only installed here. */
  origin: 'setup' | 'launch' | 'found'
  isRunning: boolean
  extension: ExtensionState
  /** Why it cannot start this home's launcher. */
  fault?: Fault
}

async function registrationFault(home: Home, place: BrowserLocation, command: string): Promise<Fault | undefined> {
  const fix = `Run \`${command}\`.`
  for (const registration of registrationsOf(place)) {
    const found = await follow(registration)
    if (found === 'missing') return { cause: `The host is not registered with ${place.browser}.`, fix }
    if (found === 'damaged') return { cause: `The host's manifest for ${place.browser} is damaged.`, fix }
    if (found.launcher === launcherPath(home)) continue
    if (!existsSync(found.launcher)) {
      return { cause: `The host's manifest for ${place.browser} names ${found.launcher}, which is gone.`, fix }
    }
    const other = dirname(dirname(found.launcher))
    return {
      cause: `The host that is registered with ${place.browser} has another home folder than ${home.root}.`,
      fix: `Set TABREINS_HOME to ${other} for this program, or run \`${command}\` to move the browser here.`,
    }
  }
  return undefined
}

async function stateOf(home: Home, dataFolder: string): Promise<Pick<Surveyed, 'isRunning' | 'extension'>> {
  return {
    isRunning: await isRunning(dataFolder),
    extension: await extensionState(dataFolder, (await readSetupRecord(home)).extensionIds),
  }
}

/** The higher, the more likely it is the browser that the user means. */
function likelihood({ origin, isRunning, extension }: Surveyed): number {
  const hasExtension = origin !== 'launch' && (extension === 'on' || extension === 'off')
  const signs = [
    hasExtension && isRunning,
    origin === 'launch' && isRunning,
    hasExtension,
    isRunning,
    origin === 'setup',
    origin === 'launch',
  ]
  return signs.reduce((score, holds) => score * 2 + Number(holds), 0)
}

/** Every browser that has been used here or set up, the likeliest first. It only reads files. */
export async function surveyBrowsers(home: Home, machine: Machine): Promise<Surveyed[]> {
  const survey = async (place: BrowserLocation, origin: Surveyed['origin'], command: string): Promise<Surveyed> => ({
    name: place.browser,
    origin,
    ...(await stateOf(home, place.dataFolder)),
    fault: await registrationFault(home, place, command),
  })
  const registered = (await registeredBrowsers(home, machine)).filter(({ dataFolder }) => existsSync(dataFolder))
  const others = installedBrowsers(machine).filter(
    (place) => !registered.some(({ browser }) => browser === place.browser),
  )
  const launched = { ...locationFor(home.launchProfile, machine), browser: 'the browser of `tabreins launch`' }
  const all = await Promise.all([
    ...registered.map((place) => {
      const flag = place.browser === place.dataFolder ? ` --user-data-dir ${quoteArgument(place.dataFolder)}` : ''
      const browser = flag ? `the browser on ${place.dataFolder}` : place.browser
      return survey({ ...place, browser }, 'setup', `tabreins setup${flag}`)
    }),
    ...others.map((place) => survey(place, 'found', 'tabreins setup')),
    ...(existsSync(home.launchProfile) ? [survey(launched, 'launch', 'tabreins launch')] : []),
    ...confinedBrowsers(machine).map(
      async ({ browser, dataFolder }): Promise<Surveyed> => ({
        name: browser,
        origin: 'found',
        ...(await stateOf(home, dataFolder)),
        fault: { cause: `${browser} cannot be used. ${CONFINED_CAUSE}`, fix: CONFINED_FIX },
      }),
    ),
  ])
  return all.sort((one, other) => likelihood(other) - likelihood(one))
}
