import { credentialRefused, issuerOf } from '../server/conversations/credentials.ts'
import type { Home } from '../shared/home.ts'
import { readAdverts } from '../shared/host-records.ts'
import { Connection } from './connection.ts'

/** Enters the conversation that a credential was issued for, or none. */
export async function presentCredential(home: Home, credential: string): Promise<Connection> {
  const advert = (await readAdverts(home)).find(({ pid }) => pid === issuerOf(credential))
  const connection = advert && (await Connection.open(advert).catch(() => undefined))
  if (!connection) throw credentialRefused()
  try {
    await connection.peer.request('present', { credential })
    return connection
  } catch (error) {
    connection.close()
    throw error
  }
}
