import { ToolError } from '../../protocol/errors.ts'
import { LINK_VERSION } from '../../protocol/identity.ts'
import { clip } from '../../protocol/text.ts'
import type { Home } from '../home.ts'
import { readSetupRecord } from '../install/setup-record.ts'
import { readAdverts } from '../socket/adverts.ts'
import { systemCode } from '../system-error.ts'
import { Connection } from './connection.ts'

export type Wanted = {
  /** A profile's name, or its start up to a hyphen. */
  browser?: string
  conversation?: string
  isolated?: boolean
  /** The profile that this client used before. */
  profileId?: string
}

async function notConnected(home: Home, failures: unknown[]): Promise<ToolError> {
  const refusal = failures.map(systemCode).find((code) => code === 'EPERM' || code === 'EACCES')
  if (refusal) {
    return new ToolError(
      'NOT_CONNECTED',
      `This process may not connect to the host's socket (${refusal}). Allow it ${home.run}, or run it outside its sandbox.`,
    )
  }
  const fix = (await readSetupRecord(home)).registrations
    ? `Setup has been run. Start the browser, and check at chrome://extensions that the extension in ${home.extension} is loaded and on.`
    : `Setup has not been run for ${home.root}. Run \`tabreins setup\` and load the extension as it says.`
  return new ToolError(
    'NOT_CONNECTED',
    `No browser is connected. ${fix} Or run \`tabreins launch\` for a separate browser, or pass --isolated.`,
  )
}

function namesOf(hosts: Connection[]): string {
  return hosts.map(({ advert }) => advert.name).join(', ')
}

async function holdersOf(name: string, hosts: Connection[]): Promise<Connection[]> {
  const answers = await Promise.all(hosts.map(({ peer }) => peer.request('has', { name }).catch(() => false)))
  return hosts.filter((_, index) => answers[index])
}

async function choose(hosts: Connection[], { browser, conversation, profileId }: Wanted): Promise<Connection> {
  const word = browser?.trim().toLowerCase()
  let fitting = hosts.filter(({ advert }) => !word || `${advert.name}-`.startsWith(`${word}-`))
  const holders = conversation !== undefined && hosts.length > 1 ? await holdersOf(conversation, hosts) : []
  if (fitting.length > 0 && holders.length > 0) {
    fitting = fitting.filter((host) => holders.includes(host))
    if (fitting.length === 0) {
      const message = `The conversation "${conversation}" is in ${namesOf(holders)}. Leave out --browser, or use another name.`
      throw new ToolError('INVALID_ARGUMENT', message)
    }
  }
  const familiar = fitting.filter(({ advert }) => advert.profileId === profileId)
  const [chosen, another] = familiar.length > 0 ? familiar : fitting
  if (!chosen) {
    throw new ToolError(
      'NOT_CONNECTED',
      `No browser "${clip(word ?? '', 60)}" is connected. Connected: ${namesOf(hosts)}.`,
    )
  }
  if (another) {
    throw new ToolError(
      'AMBIGUOUS_BROWSER',
      `Several browsers are connected: ${namesOf(fitting)}. Pick one with --browser.`,
    )
  }
  if (chosen.advert.linkVersion !== LINK_VERSION) {
    const fix =
      chosen.advert.linkVersion < LINK_VERSION
        ? 'Run `tabreins setup` and reload the extension'
        : 'Update this tabreins'
    throw new ToolError('NOT_CONNECTED', `The browser's host is of another version than this client. ${fix}.`)
  }
  return chosen
}

function oldestIsolated(hosts: Connection[]): Connection | undefined {
  const since = ({ advert }: Connection): number => advert.isolatedSince ?? 0
  return hosts.filter(since).sort((one, other) => since(one) - since(other) || one.advert.pid - other.advert.pid)[0]
}

/** The isolated host if the client asks for it, or resumes a conversation that lives there. */
async function chooseIsolated(
  hosts: Connection[],
  { isolated, browser, conversation }: Wanted,
): Promise<Connection | undefined> {
  const host = oldestIsolated(hosts)
  const [holder] = conversation !== undefined && (host || isolated) ? await holdersOf(conversation, hosts) : []
  const isThere = holder?.advert.isolatedSince !== undefined
  if (holder && !isThere && isolated) {
    const message = `The conversation "${conversation}" is in ${holder.advert.name}, and not isolated. Leave out --isolated, or use another name.`
    throw new ToolError('INVALID_ARGUMENT', message)
  }
  if (browser && (isolated || isThere)) {
    throw new ToolError('INVALID_ARGUMENT', 'An isolated conversation has a browser of its own. Leave out --browser.')
  }
  return isThere ? holder : isolated ? host : undefined
}

/**
 * Connects to the one running host that fits. With `onlyFamiliar`, no profile but the one used before will do.
 * Undefined means that the isolated host is wanted and does not run.
 */
export async function findHost(home: Home, wanted: Wanted, onlyFamiliar: boolean): Promise<Connection | undefined> {
  const adverts = (await readAdverts(home)).filter(({ profileId }) => !onlyFamiliar || profileId === wanted.profileId)
  const attempts = await Promise.allSettled(adverts.map(Connection.open))
  const hosts = attempts.flatMap((attempt) => (attempt.status === 'fulfilled' ? [attempt.value] : []))
  const profiles = hosts.filter(({ advert }) => advert.isolatedSince === undefined)
  const failures = attempts.map((attempt) => attempt.status === 'rejected' && attempt.reason)
  let chosen: Connection | undefined
  try {
    chosen = await chooseIsolated(hosts, wanted)
    if (chosen || wanted.isolated) return chosen
    if (profiles.length === 0) throw await notConnected(home, failures)
    chosen = await choose(profiles, wanted)
    return chosen
  } finally {
    for (const host of hosts) if (host !== chosen) host.close()
  }
}
