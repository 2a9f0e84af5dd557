import { messageOf, ToolError } from '../../../protocol/errors.ts'
import type { PageAnswer, PageParams } from '../../../protocol/page-api.ts'
import type { StoredItems } from '../../../protocol/saved-sign-in.ts'
import type { DeveloperContext } from './context.ts'

function storages(): { local: Storage; session: Storage } {
  if (!/^https?:/.test(origin))
    throw new ToolError(
      'URL_REFUSED',
      'This page belongs to no site, so it has no storage. Open a page of the app first.',
    )
  return { local: localStorage, session: sessionStorage }
}

/** By index, since a key may be named like a method. */
function itemsOf(storage: Storage): StoredItems {
  const names = Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? '').sort()
  return names.map((name) => ({ name, value: storage.getItem(name) ?? '' }))
}

export async function readStorage(): Promise<PageAnswer<'readStorage'>> {
  const { local, session } = storages()
  const databases = (await indexedDB.databases()).map(({ name = '' }) => name)
  return {
    origin,
    local: itemsOf(local),
    session: itemsOf(session),
    databases,
    caches: isSecureContext ? await caches.keys() : [],
  }
}

export function writeStorage(page: DeveloperContext, { remove, ...items }: PageParams<'writeStorage'>): void {
  for (const kind of ['local', 'session'] as const) {
    const storage = storages()[kind]
    if (remove === true) storage.clear()
    else if (remove !== undefined) storage.removeItem(remove)
    try {
      for (const { name, value } of items[kind] ?? []) storage.setItem(name, value)
    } catch (error) {
      throw new ToolError(
        'TOO_LARGE',
        `The site's storage is full: ${page.redactor.quote(messageOf(error))}. Clear it first.`,
      )
    }
  }
}
