import { setTimeout as delay } from 'node:timers/promises'
import { messageOf } from '../../protocol/errors.ts'
import { HOW_TO_UPDATE, mismatch } from '../../protocol/versions.ts'
import { browserFault, extensionFault, socketFault } from '../setup/diagnosis/absence.ts'
import { broken, type Finding, ok, skipped, warning } from '../setup/diagnosis/finding.ts'
import { asFault } from '../setup/diagnosis/installed-parts.ts'
import type { Surveyed } from '../setup/diagnosis/survey.ts'
import { readInstalled } from '../setup/install/installed.ts'
import type { Home } from '../shared/home.ts'
import { poll } from '../shared/poll.ts'
import { compareVersions, VERSION, VERSIONS } from '../shared/version.ts'
import type { HostConnection } from '../transport/host-connection.ts'
import { connectToHosts } from '../transport/running-hosts.ts'

const ANSWER_MS = 3_000
/** A little longer than the extension waits between two tries. */
const RETURN_MS = 6_000
const POLL_MS = 100

function inTime<Answer>(answer: Promise<Answer>): Promise<Answer> {
  const late = delay(ANSWER_MS, undefined, { ref: false }).then(() =>
    Promise.reject(new Error(`nothing came within ${ANSWER_MS / 1000} seconds`)),
  )
  return Promise.race([answer, late])
}

function olderParts(releases: Record<keyof typeof HOW_TO_UPDATE, string>): Finding[] {
  const newest = Object.values(releases).sort(compareVersions).at(-1)
  return (['extension', 'host', 'client'] as const)
    .filter((part) => releases[part] !== newest)
    .map((part) =>
      warning(part === 'extension' ? part : 'socket', {
        cause: `The ${part} is ${releases[part]}, and lacks what is new in ${newest}.`,
        fix: HOW_TO_UPDATE[part],
      }),
    )
}

async function checkHost({ record, peer }: HostConnection, installed: string | undefined): Promise<Finding[]> {
  const { name, linkVersion, release } = record
  const skew = mismatch({ part: 'host', linkVersion, version: release }, { part: 'client', ...VERSIONS })
  if (skew) return [broken('socket', asFault(skew))]
  const socket = ok('socket', `The host of "${name}" listens on ${record.socket}.`)
  try {
    const { host, extension = host } = await inTime(peer.request('ping', null))
    const older =
      installed === undefined || installed === host.version
        ? olderParts({ extension: extension.version, host: host.version, client: VERSION })
        : [
            warning('socket', {
              cause: `The host is still ${host.version}, and ${installed} is installed.`,
              fix: 'It updates itself as soon as no agent is at work.',
            }),
          ]
    return [ok('extension', `Version ${extension.version} answers in "${name}".`), socket, ...older]
  } catch (error) {
    const cause = `The extension in "${name}" does not answer (${messageOf(error)}).`
    return [broken('extension', { cause, fix: 'Reload it at chrome://extensions.' }), socket]
  }
}

/** Other browsers that are open, and that an agent cannot use. */
function leftOut(home: Home, browsers: Surveyed[], connected: number): Finding[] {
  const running = browsers.filter(({ isRunning }) => isRunning)
  if (running.length <= connected) return []
  return running.flatMap((browser) => {
    const fault = !browser.fault && browserFault(home, browser)
    return fault ? warning('extension', fault) : []
  })
}

/** Goes through each host's socket to its extension and back. `canStart` is whether the links before these hold. */
export async function checkRunningHosts(home: Home, browsers: Surveyed[], canStart: boolean): Promise<Finding[]> {
  const installed = (await readInstalled(home))?.release
  const look = async (isLast: boolean): Promise<Finding[] | undefined> => {
    const { hosts, failures } = await connectToHosts(home, ({ isolatedSince }) => isolatedSince === undefined)
    const findings = (await Promise.all(hosts.map((host) => checkHost(host, installed)))).flat()
    const hasAnyClosed = hosts.some(({ isOpen }) => !isOpen)
    for (const host of hosts) host.close()
    // A host leaves just after an upgrade, so look again for the next one.
    if (hasAnyClosed && !isLast) return undefined
    const refused = socketFault(home, failures)
    if (refused) return [...findings, broken('socket', refused)]
    if (hosts.length > 0) return [...findings, ...leftOut(home, browsers, hosts.length)]
    const noSocket = skipped('socket', 'No host runs.')
    if (!canStart) return [skipped('extension', 'It cannot start a host.'), noSocket]
    const fault = extensionFault(home, browsers)
    return fault.mayPass && !isLast ? undefined : [broken('extension', fault), noSocket]
  }
  return (await poll(look, { everyMs: POLL_MS, forMs: RETURN_MS })) ?? []
}
