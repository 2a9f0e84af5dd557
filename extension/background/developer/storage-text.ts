import { LIMITS } from '../../../protocol/limits.ts'
import type { PageAnswer } from '../../../protocol/page-api.ts'
import { Redactor } from '../../../protocol/redact.ts'
import type { Cookie, StoredItems } from '../../../protocol/saved-sign-in.ts'
import { estimateTokens, MASK } from '../../../protocol/text.ts'
import { isSecretName } from '../../../protocol/urls.ts'
import { looksLikeToken, maskTokens, tokensIn } from '../logs/masking.ts'

export type SiteData = PageAnswer<'readStorage'> & { cookies: Cookie[] }

const VALUE_CHARS = { listed: 200, alone: 4_000 }

function isCredential({ name, value }: StoredItems[number]): boolean {
  return (isSecretName(name) || /session|auth|\bsid\b/i.test(name)) && value.length >= 6 && !/^[[{]|\s/.test(value)
}

/** What would let someone else sign in. */
export function credentialsOf({ cookies, local, session }: Pick<SiteData, 'cookies' | 'local' | 'session'>): string[] {
  const items = [
    ...cookies.filter((cookie) => cookie.httpOnly || isCredential(cookie)),
    ...[...local, ...session].filter(isCredential),
  ]
  const inside = [...cookies, ...local, ...session].flatMap(({ value }) => tokensIn(value))
  return [...items.map(({ value }) => value).filter(looksLikeToken), ...inside]
}

function cookieLine({ name, path, httpOnly, secure, sameSite, expires }: Cookie): string {
  const until = expires > 0 ? `until ${new Date(expires * 1000).toISOString().slice(0, 16)}Z` : ''
  const marks = [
    path !== '/' && `path ${path}`,
    httpOnly && 'HttpOnly',
    secure && 'Secure',
    sameSite && `SameSite=${sameSite}`,
    until,
  ]
  return `cookie ${name} ${marks.filter(Boolean).join(', ')}`.trim()
}

/** A line for each thing that a site has stored, or only for those named `only`. */
export function storageText(data: SiteData, redactor: Redactor, only?: string): { text: string; partial?: string } {
  const cookieValues = new Redactor(data.cookies.map(({ value }) => value).filter(looksLikeToken))
  const named = <Item extends { name: string }>(items: Item[]): Item[] =>
    items.filter(({ name }) => only === undefined || name === only)
  let isCut = false
  const itemLine = (store: string, item: StoredItems[number]): string => {
    const most = only === undefined ? VALUE_CHARS.listed : VALUE_CHARS.alone
    const value = isCredential(item) ? MASK : cookieValues.redact(maskTokens(redactor.cut(item.value, 2 * most)))
    isCut ||= value.length > most
    return `${store} ${redactor.clip(item.name, LIMITS.nameChars)} = ${redactor.clip(value, most).replaceAll('\n', '\\n')}`
  }
  const lines = [
    ...named(data.cookies).map((cookie) => redactor.clip(cookieLine(cookie), LIMITS.messageChars)),
    ...(only === undefined ? data.databases.map((name) => `IndexedDB ${redactor.clip(name, LIMITS.nameChars)}`) : []),
    ...(only === undefined ? data.caches.map((name) => `cache ${redactor.clip(name, LIMITS.nameChars)}`) : []),
    ...named(data.local).map((item) => itemLine('localStorage', item)),
    ...named(data.session).map((item) => itemLine('sessionStorage', item)),
  ]
  let spent = 0
  const shown = lines.filter((line, index) => {
    spent += estimateTokens(line)
    return index === 0 || spent <= LIMITS.viewTokens
  })
  const omissions = [
    shown.length < lines.length && `${lines.length - shown.length} more items did not fit.`,
    isCut &&
      (only === undefined
        ? 'Long values are cut. Pass name to see more of one.'
        : 'The value is cut at 4,000 characters.'),
  ]
  const none = only === undefined ? 'nothing stored' : 'nothing stored under that name'
  return { text: shown.join('\n') || none, partial: omissions.filter(Boolean).join(' ') || undefined }
}
