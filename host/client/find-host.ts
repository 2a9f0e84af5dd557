import type { Advert } from '../../protocol/client-link.ts'
import { ToolError } from '../../protocol/errors.ts'
import { mismatch } from '../../protocol/versions.ts'
import type { Home } from '../shared/home.ts'
import { readAdverts } from '../shared/host-records.ts'
import { VERSIONS } from '../shared/version.ts'
import { chooseProfile, type ProfileWish } from './choose-profile.ts'
import { Connection } from './connection.ts'

export type Wanted = ProfileWish & {
  conversation?: string
  isolated?: boolean
  /** The conversation is not to be started, so among several profiles none has to be picked for it. */
  mustExist?: boolean
}

async function notConnected(home: Home, failures: unknown[]): Promise<ToolError> {
  const { cause, fix } = await import('../setup/doctor/absence.ts').then(
    ({ explainAbsence }) => explainAbsence(home, failures),
    () => ({ cause: "This client's own files have been removed.", fix: 'Restart it, or run `tabreins doctor`.' }),
  )
  const otherWays = 'Or pass --launch for a separate browser, or --isolated for a throwaway one.'
  return new ToolError('NOT_CONNECTED', `No browser is connected. ${cause} ${fix} ${otherWays}`)
}

function requireSameLink(host: Connection | undefined): Connection | undefined {
  if (!host) return undefined
  const { linkVersion, release, isolatedSince } = host.advert
  const skew = mismatch({ part: 'host', linkVersion, version: release }, { part: 'client', ...VERSIONS })
  if (!skew) return host
  const more = isolatedSince === undefined ? '' : ' This host runs until its isolated conversations have ended.'
  throw new ToolError('NOT_CONNECTED', skew + more)
}

async function holdersOf(name: string, hosts: Connection[]): Promise<Connection[]> {
  const answers = await Promise.all(hosts.map(({ peer }) => peer.request('has', { name }).catch(() => false)))
  return hosts.filter((_, index) => answers[index])
}

async function choose(hosts: Connection[], wanted: Wanted): Promise<Connection | undefined> {
  const { conversation, launch } = wanted
  const holders = conversation !== undefined && (hosts.length > 1 || launch) ? await holdersOf(conversation, hosts) : []
  if (wanted.mustExist && hosts.length > 1 && holders.length === 0) return undefined
  return chooseProfile(hosts, holders, wanted)
}

function oldestIsolated(hosts: Connection[]): Connection | undefined {
  const since = ({ advert }: Connection): number => advert.isolatedSince ?? 0
  return hosts.filter(since).sort((one, other) => since(one) - since(other) || one.advert.pid - other.advert.pid)[0]
}

/** The isolated host if the client asks for it, or resumes a conversation that lives there. */
async function chooseIsolated(
  hosts: Connection[],
  { isolated, browser, launch, conversation }: Wanted,
): Promise<Connection | undefined> {
  const host = oldestIsolated(hosts)
  const [holder] = conversation !== undefined && (host || isolated) ? await holdersOf(conversation, hosts) : []
  const isThere = holder?.advert.isolatedSince !== undefined
  if (holder && !isThere && isolated) {
    const message = `The conversation "${conversation}" is in ${holder.advert.name}, and not isolated. Leave out --isolated, or use another name.`
    throw new ToolError('INVALID_ARGUMENT', message)
  }
  if ((browser || launch) && (isolated || isThere)) {
    const flag = launch ? '--launch' : '--browser'
    throw new ToolError('INVALID_ARGUMENT', `An isolated conversation has a browser of its own. Leave out ${flag}.`)
  }
  return isThere ? holder : isolated ? host : undefined
}

/** Connects to each host that runs. The caller closes the connections. */
export async function connectToHosts(
  home: Home,
  isWanted: (advert: Advert) => boolean = () => true,
): Promise<{ hosts: Connection[]; failures: unknown[] }> {
  const attempts = await Promise.allSettled((await readAdverts(home)).filter(isWanted).map(Connection.open))
  return {
    hosts: attempts.flatMap((attempt) => (attempt.status === 'fulfilled' ? [attempt.value] : [])),
    failures: attempts.flatMap((attempt) => (attempt.status === 'rejected' ? [attempt.reason] : [])),
  }
}

/**
 * Connects to the one running host that fits. With `onlyFamiliar`, no profile but the one used before will do.
 * Undefined means that the isolated host, or the browser of `tabreins launch`, is wanted and does not run.
 */
export async function findHost(home: Home, wanted: Wanted, onlyFamiliar: boolean): Promise<Connection | undefined> {
  if (wanted.launch && wanted.browser) {
    throw new ToolError('INVALID_ARGUMENT', '--launch picks the browser already. Leave out --browser or --launch.')
  }
  const { hosts, failures } = await connectToHosts(
    home,
    ({ profileId }) => !onlyFamiliar || profileId === wanted.profileId,
  )
  const profiles = hosts.filter(({ advert }) => advert.isolatedSince === undefined)
  let chosen: Connection | undefined
  try {
    chosen = requireSameLink(await chooseIsolated(hosts, wanted))
    if (chosen || wanted.isolated) return chosen
    // This is asked many times a second while a host restarts, and nobody reads the answer.
    if (profiles.length === 0 && onlyFamiliar) throw new ToolError('NOT_CONNECTED', 'The host is not back yet.')
    if (profiles.length === 0 && !wanted.launch) throw await notConnected(home, failures)
    chosen = requireSameLink(await choose(profiles, wanted))
    return chosen
  } finally {
    for (const host of hosts) if (host !== chosen) host.close()
  }
}
