import { MASK } from '../../../protocol/text.ts'
import { isSecretName, withoutCredentials } from '../../../protocol/urls.ts'

// Credentials that nobody has told us of, known by their names and their looks.

const WEB_TOKEN = /(?<![\w-])eyJ[\w-]{5,}\.[\w-]{5,}(?:\.[\w-]*)?|(?<=\bBearer )[\w.~+/=-]{12,}/g
/** `"name": "value"` in JSON, also inside a JSON string, and `name: "value"` in a logged object. */
const JSON_FIELD = /(?<![\w.-])([\w.-]{1,60})(\\?"?\s?:\s?(\\?"))((?:(?!\3)(?:\\.|[^\\]))*)/g
/** A number, or a list or an object with none inside it. */
const JSON_GROUP = /(?<![\w.-])([\w.-]{1,60})("?\s?:\s?)(\d{4,}|[[{][^[\]{}]{0,4000}[\]}])/g
const GROUP_ITEM = /"((?:[^"\\]|\\.)*)"(\s?:)?/g
const FORM_FIELD = /(?<=^|[&?])([^=&\s?]{1,60})=([^&\s]+)/g
const PART = /(; name="([^"]{1,60})"\r\n\r\n)([^\r]*)/g
const SHORTEST_TOKEN = 12

export function looksLikeToken(value: string): boolean {
  return value.length >= SHORTEST_TOKEN && !/\s/.test(value)
}

/** A JSON string may hold JSON again, down to `depth`. */
function maskNamed(text: string, isSecret: (value: string) => boolean, depth: number = 2): string {
  const hides = (name: string, value: string): boolean =>
    value !== '' && (/cookie$/i.test(name) ? value.includes('=') : isSecretName(name) && isSecret(value))
  const maskGroup = (name: string, group: string): string =>
    /^\d/.test(group)
      ? hides(name, group) && !/tokens|expir/i.test(name)
        ? MASK
        : group
      : group.replace(GROUP_ITEM, (all, value, colon) => (!colon && hides(name, value) ? `"${MASK}"` : all))
  return text
    .replace(JSON_GROUP, (_all, name, between, group) => name + between + maskGroup(name, group))
    .replace(
      JSON_FIELD,
      (_all, name, between, _quote, value) =>
        name + between + (hides(name, value) ? MASK : depth > 0 ? maskNamed(value, isSecret, depth - 1) : value),
    )
    .replace(FORM_FIELD, (all, name, value) => (hides(name, value) ? `${name}=${MASK}` : all))
    .replace(PART, (all, head, name, value) => (hides(name, value) ? head + MASK : all))
    .replace(WEB_TOKEN, MASK)
}

/** For what a page sends: whatever stands under a name such as "password". */
export function maskSent(text: string): string {
  return maskNamed(text, () => true)
}

/** For answers and stored data, where `"password": "is too short"` is just what a developer needs to see. */
export function maskTokens(text: string): string {
  return maskNamed(text, looksLikeToken)
}

/** The tokens that `maskTokens` finds by their names or looks. */
export function tokensIn(text: string): string[] {
  const found: string[] = [...(text.match(WEB_TOKEN) ?? [])]
  maskNamed(text, (value) => looksLikeToken(value) && found.push(value) > 0)
  return found
}

function cookiePattern(name: string): RegExp | undefined {
  if (name === 'cookie') return /(?<=(?:^|;)[^=;]*=)[^;]+|(?<=^|; )[^=;]+(?=;|$)/g
  return name === 'set-cookie' ? /(?<=^[^=;\n]*=)[^;\n]+|^[^=;\n]+(?=;|$)/gm : undefined
}

/** A header's value as it may be shown, and the credentials that were taken out. A cookie keeps its name. */
export function maskHeader(name: string, value: string): { shown: string; hidden: string[] } {
  const cookies = cookiePattern(name)
  if (cookies) return { shown: value.replace(cookies, MASK), hidden: value.match(cookies) ?? [] }
  const isAboutOthers = /^(access-control-|www-authenticate$)/.test(name)
  if (isAboutOthers || !(isSecretName(name) || /^x-.*(auth|session)/.test(name)))
    return { shown: value.replace(/(?:https?:\/)?\/\S+/g, withoutCredentials).replace(WEB_TOKEN, MASK), hidden: [] }
  const scheme = /^(Bearer|Basic|Digest|Token|Negotiate) /i.exec(value)?.[0] ?? ''
  const credential = value.slice(scheme.length)
  // These are a bug, and no secret.
  if (/^(undefined|null|)$/.test(credential)) return { shown: value, hidden: [] }
  return { shown: scheme + MASK, hidden: [credential] }
}
