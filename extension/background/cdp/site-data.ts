import type { Cookie } from '../../../protocol/saved-sign-in.ts'
import type { DebuggerSession } from './session.ts'

// Cookies and stored data. These commands leave no setting behind.

/** The cookies that go to an origin, under any path. */
export async function cookiesOf(session: DebuggerSession, origin: string): Promise<Cookie[]> {
  const { hostname } = new URL(origin)
  const { cookies } = await session.send('Network.getAllCookies')
  return cookies.filter(({ domain }) =>
    domain.startsWith('.') ? `.${hostname}`.endsWith(domain) : domain === hostname,
  )
}

export function deleteCookies(session: DebuggerSession, cookies: Cookie[]): Promise<unknown> {
  return Promise.all(
    cookies.map(({ name, domain, path, partitionKey }) =>
      session.send('Network.deleteCookies', { name, domain, path, partitionKey }),
    ),
  )
}

export function setCookies(session: DebuggerSession, cookies: Cookie[]): Promise<unknown> {
  return session.send('Network.setCookies', {
    cookies: cookies.map(({ expires, ...cookie }) => (expires > 0 ? { ...cookie, expires } : cookie)),
  })
}

/** All but cookies, which Chrome would clear for the whole site. */
export function clearStoredData(session: DebuggerSession, origin: string): Promise<unknown> {
  const storageTypes = 'indexeddb,cache_storage,service_workers,file_systems'
  return session.send('Storage.clearDataForOrigin', { origin, storageTypes })
}
