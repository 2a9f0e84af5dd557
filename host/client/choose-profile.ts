import { foldBrowserName } from '../../protocol/browser-name.ts'
import type { HostRecord } from '../../protocol/client-link.ts'
import { ToolError } from '../../protocol/errors.ts'
import { clip } from '../../protocol/text.ts'

export type ProfileWish = {
  /** A profile's name, or a word of its browser's: `edge`. */
  browser?: string
  /** The profile of `tabreins launch`, whatever it is called. */
  launch?: boolean
  /** The profile that this client used before. */
  profileId?: string
}

type Host = { record: Pick<HostRecord, 'name' | 'profileId' | 'browser' | 'launcherPid'> }

function namesOf(hosts: Host[]): string[] {
  return hosts.map(({ record }) => record.name).sort()
}

function fittingHosts<Found extends Host>(hosts: Found[], { browser = '', launch, profileId }: ProfileWish): Found[] {
  if (launch) return hosts.filter(({ record }) => record.launcherPid !== undefined)
  const familiar = hosts.filter(({ record }) => record.profileId === profileId)
  if (familiar.length > 0) return familiar
  const word = foldBrowserName(browser)
  const named = hosts.filter(({ record }) => record.name === word)
  // Once its profile has gone, a client must not slip into another, which has other sign-ins.
  if (named.length > 0 || profileId !== undefined) return named
  return hosts.filter(({ record }) => !word || `-${record.browser}-`.includes(`-${word}-`))
}

function noneFits(hosts: Host[], { browser = '', profileId }: ProfileWish): ToolError {
  const names = namesOf(hosts).join(', ')
  return new ToolError(
    'NOT_CONNECTED',
    profileId === undefined
      ? `No browser "${clip(browser, 60)}" is connected. Start it, or give --browser one of these: ${names}. If it runs, \`tabreins doctor\` says why.`
      : `The browser that this conversation used is no longer connected. Start it again, or restart this client to use ${names}.`,
  )
}

/**
 * The one connected profile that is meant. `holders` are those that have the conversation already.
 * Undefined means that the profile of `tabreins launch` is wanted and does not run.
 */
export function chooseProfile<Found extends Host>(
  hosts: Found[],
  holders: Found[],
  wish: ProfileWish,
): Found | undefined {
  const fitting = fittingHosts(hosts, wish)
  const candidates = holders.length > 0 ? fitting.filter((host) => holders.includes(host)) : fitting
  const [chosen, another] = candidates
  if (another) {
    const names = namesOf(candidates).join(', ')
    throw new ToolError(
      'AMBIGUOUS_BROWSER',
      `Several browsers are connected: ${names}. Pick one with --browser NAME. The side panel's Settings show each one's name.`,
    )
  }
  if (chosen) return chosen
  if (holders.length > 0 && (fitting.length > 0 || wish.launch)) {
    throw new ToolError(
      'INVALID_ARGUMENT',
      `This conversation is in ${namesOf(holders).join(', ')}. Leave out ${wish.launch ? '--launch' : '--browser'}, ` +
        'start another with --conversation NAME, or end it with `tabreins end`.',
    )
  }
  if (wish.launch) return undefined
  throw noneFits(hosts, wish)
}
