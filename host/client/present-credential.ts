import { credentialRefused, issuerOf } from '../shared/credential.ts'
import type { Home } from '../shared/home.ts'
import { readHostRecords } from '../shared/host-records.ts'
import { HostConnection } from '../transport/host-connection.ts'

/** Enters the conversation that a credential was issued for, or none. */
export async function presentCredential(home: Home, credential: string): Promise<HostConnection> {
  const record = (await readHostRecords(home)).find(({ pid }) => pid === issuerOf(credential))
  const connection = record && (await HostConnection.open(record).catch(() => undefined))
  if (!connection) throw credentialRefused()
  try {
    await connection.peer.request('present', { credential })
    return connection
  } catch (error) {
    connection.close()
    throw error
  }
}
