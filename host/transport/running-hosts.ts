import type { HostRecord } from '../../protocol/client-link.ts'
import type { Home } from '../shared/home.ts'
import { readHostRecords } from '../shared/host-records.ts'
import { HostConnection } from './host-connection.ts'

/** Connects to each host that runs. The caller closes the connections. */
export async function connectToHosts(
  home: Home,
  isWanted: (record: HostRecord) => boolean = () => true,
): Promise<{ hosts: HostConnection[]; failures: unknown[] }> {
  const attempts = await Promise.allSettled((await readHostRecords(home)).filter(isWanted).map(HostConnection.open))
  return {
    hosts: attempts.flatMap((attempt) => (attempt.status === 'fulfilled' ? [attempt.value] : [])),
    failures: attempts.flatMap((attempt) => (attempt.status === 'rejected' ? [attempt.reason] : [])),
  }
}

/** The records of the hosts that take a connection. */
export async function runningHosts(home: Home): Promise<HostRecord[]> {
  const { hosts } = await connectToHosts(home)
  for (const host of hosts) host.close()
  return hosts.map(({ record }) => record)
}
