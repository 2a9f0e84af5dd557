import { foldSpace } from '../text.ts'

/** Literal pieces, with a wildcard between each two. An input's value is a literal, so it can never be a wildcard. */
export type Pattern = string[]

/** Scripts that put spaces between words. In others a wildcard may end anywhere. */
const WORD_CHARACTER = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{N}]/u

/** Whether `at` lies between two characters of one word or number. */
export function isInsideWord(text: string, at: number): boolean {
  return WORD_CHARACTER.test(text[at - 1] ?? '') && WORD_CHARACTER.test(text[at] ?? '')
}

/** Whether the whole text fits. A wildcard stands for whole words or for nothing, so `12` is never found in `123`. */
export function fits(pattern: Pattern, whole: string): boolean {
  const text = foldSpace(whole)
  const last = pattern.length - 1
  if (last === 0) return text === foldSpace(pattern[0] ?? '')
  let from = 0
  return pattern.every((given, index) => {
    const piece = foldSpace(given)
    const isWhole = (at: number): boolean => !isInsideWord(text, at) && !isInsideWord(text, at + piece.length)
    let at = index === last ? text.length - piece.length : index === 0 ? 0 : text.indexOf(piece, from)
    if (index > 0 && index < last) while (at >= 0 && piece && !isWhole(at)) at = text.indexOf(piece, at + 1)
    if (at < from || !text.startsWith(piece, at) || (piece && !isWhole(at))) return false
    from = at + piece.length
    return true
  })
}

const DOUBT = /\b(not|no|never|cannot|fail\w*|errors?|unable|invalid|denied|refused|rejected|all)\b|n['’]t\b/gi

/** For a message or a question: it fits, and no wildcard hides a word that turns its meaning around. */
export function saysSame(pattern: Pattern, text: string): boolean {
  return fits(pattern, text) && (text.match(DOUBT)?.length ?? 0) <= (pattern.join(' ').match(DOUBT)?.length ?? 0)
}

/** The piece by which a text that fits is quickest to find. */
export function longestPiece(pattern: Pattern): string {
  return pattern.map(foldSpace).reduce((one, other) => (other.length > one.length ? other : one), '')
}

export function patternText(pattern: Pattern): string {
  return pattern.join('…')
}

/** What a flow knows an address by: its path and any route in its fragment, after its host if that is not `nearby`'s. */
export function placeOf(address: string, nearby: string = address): string {
  if (!URL.canParse(address) || !/^https?:/.test(address)) return 'about:blank'
  const { hostname, pathname, hash } = new URL(address)
  const isNearby = URL.canParse(nearby) && new URL(nearby).hostname === hostname
  const place = (isNearby ? '' : hostname) + pathname + (hash.includes('/') ? hash.replace(/\?.*/, '') : '')
  try {
    return decodeURIComponent(place)
  } catch {
    return place
  }
}

/** Statistics, and what a page stores by itself. Nobody's chore depends on these. */
const SIDE_WRITE =
  /(^|\/)(collect|analytics|track|beacon|telemetry|metrics|log|rum|heartbeat|ping|autosaves?|envelope|workspaces\/(default|auto-\w+))\/?$/i

export function isSideWrite(address: string): boolean {
  // Some apps have their routes in the query.
  const route = /[?&][\w-]+=(?:\/|%2F)([^&#]*)/i.exec(address)?.[1]?.replace(/%2F/gi, '/') ?? ''
  return [placeOf(address), route].some((path) => SIDE_WRITE.test(path))
}
