import { ToolError } from '../../protocol/errors.ts'
import { mismatch } from '../../protocol/versions.ts'
import type { Home } from '../shared/home.ts'
import { VERSIONS } from '../shared/version.ts'
import type { HostConnection } from '../transport/host-connection.ts'
import { connectToHosts } from '../transport/running-hosts.ts'
import { chooseProfile, type ProfileWish } from './choose-profile.ts'

export type Wanted = ProfileWish & {
  conversation?: string
  isolated?: boolean
  /** The conversation is not to be started, so among several profiles none has to be picked for it. */
  mustExist?: boolean
}

async function notConnected(home: Home, failures: unknown[]): Promise<ToolError> {
  const { cause, fix } = await import('../setup/diagnosis/absence.ts').then(
    ({ explainAbsence }) => explainAbsence(home, failures),
    () => ({ cause: "This client's own files have been removed.", fix: 'Restart it, or run `tabreins doctor`.' }),
  )
  const otherWays = 'Or pass --launch for a separate browser, or --isolated for a throwaway one.'
  return new ToolError('NOT_CONNECTED', `No browser is connected. ${cause} ${fix} ${otherWays}`)
}

function requireSameLink(host: HostConnection | undefined): HostConnection | undefined {
  if (!host) return undefined
  const { linkVersion, release, isolatedSince } = host.record
  const skew = mismatch({ part: 'host', linkVersion, version: release }, { part: 'client', ...VERSIONS })
  if (!skew) return host
  const more = isolatedSince === undefined ? '' : ' This host runs until its isolated conversations have ended.'
  throw new ToolError('NOT_CONNECTED', skew + more)
}

async function holdersOf(name: string, hosts: HostConnection[]): Promise<HostConnection[]> {
  const answers = await Promise.all(hosts.map(({ peer }) => peer.request('has', { name }).catch(() => false)))
  return hosts.filter((_, index) => answers[index])
}

async function choose(hosts: HostConnection[], wanted: Wanted): Promise<HostConnection | undefined> {
  const { conversation, launch } = wanted
  const holders = conversation !== undefined && (hosts.length > 1 || launch) ? await holdersOf(conversation, hosts) : []
  if (wanted.mustExist && hosts.length > 1 && holders.length === 0) return undefined
  return chooseProfile(hosts, holders, wanted)
}

function oldestIsolated(hosts: HostConnection[]): HostConnection | undefined {
  const since = ({ record }: HostConnection): number => record.isolatedSince ?? 0
  return hosts.filter(since).sort((one, other) => since(one) - since(other) || one.record.pid - other.record.pid)[0]
}

/** The isolated host if the client asks for it, or resumes a conversation that lives there. */
async function chooseIsolated(
  hosts: HostConnection[],
  { isolated, browser, launch, conversation }: Wanted,
): Promise<HostConnection | undefined> {
  const host = oldestIsolated(hosts)
  const [holder] = conversation !== undefined && (host || isolated) ? await holdersOf(conversation, hosts) : []
  const isThere = holder?.record.isolatedSince !== undefined
  if (holder && !isThere && isolated) {
    const message = `The conversation "${conversation}" is in ${holder.record.name}, and not isolated. Leave out --isolated, or use another name.`
    throw new ToolError('INVALID_ARGUMENT', message)
  }
  if ((browser || launch) && (isolated || isThere)) {
    const flag = launch ? '--launch' : '--browser'
    throw new ToolError('INVALID_ARGUMENT', `An isolated conversation has a browser of its own. Leave out ${flag}.`)
  }
  return isThere ? holder : isolated ? host : undefined
}

/**
 * Connects to the one running host that fits. With `isQuiet`, no profile but the one used before will do, if any.
 * Undefined means that the isolated host, or the browser of `tabreins launch`, is wanted and does not run.
 */
export async function findHost(home: Home, wanted: Wanted, isQuiet: boolean): Promise<HostConnection | undefined> {
  if (wanted.launch && wanted.browser) {
    throw new ToolError('INVALID_ARGUMENT', '--launch picks the browser already. Leave out --browser or --launch.')
  }
  const { hosts, failures } = await connectToHosts(
    home,
    ({ profileId }) => !isQuiet || profileId === (wanted.profileId ?? profileId),
  )
  const profiles = hosts.filter(({ record }) => record.isolatedSince === undefined)
  let chosen: HostConnection | undefined
  try {
    chosen = requireSameLink(await chooseIsolated(hosts, wanted))
    if (chosen || wanted.isolated) return chosen
    // This is asked many times a second while a host restarts, and nobody reads the answer.
    if (profiles.length === 0 && isQuiet) throw new ToolError('NOT_CONNECTED', 'The host is not back yet.')
    if (profiles.length === 0 && !wanted.launch) throw await notConnected(home, failures)
    chosen = requireSameLink(await choose(profiles, wanted))
    return chosen
  } finally {
    for (const host of hosts) if (host !== chosen) host.close()
  }
}
