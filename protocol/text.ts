/** At most `most` UTF-16 units of `text`, never ending inside a character. */
export function cut(text: string, most: number): string {
  if (text.length <= most) return text
  const endsInsidePair = (text.codePointAt(most - 1) ?? 0) > 0xffff
  return text.slice(0, endsInsidePair ? most - 1 : most)
}

/** Well-formed text of at most `most` units, with an ellipsis where it was cut. */
export function clip(text: string, most: number): string {
  return (text.length <= most ? text : `${cut(text, most - 1)}…`).toWellFormed()
}

export function foldSpace(text: string): string {
  return text.replace(/\s+/g, ' ').trim()
}

/** Whether `text` has each word of a search, in any case and with or without accents. */
export function hasWords(text: string, query: string): boolean {
  const plain = (words: string): string => words.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase()
  const words = plain(query).match(/\S+/g)
  const searched = words && plain(text)
  return words?.every((word) => searched?.includes(word)) ?? true
}

export function escapePattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')
}

export function byteLength(text: string): number {
  return new TextEncoder().encode(text).length
}

const TOKEN_LIKE = / ?[A-Z]?[a-z]{1,6}| ?[A-Z]{1,2}|\d{1,3}| ?[!-/:-@[-`{-~]{1,2}|[\u0400-\u04ff]{1,2}|[^ ]| (?=\d)/g

/** Tokenizers spell out rare scripts, and all beyond the basic plane, byte by byte. */
const SPELLED_OUT = /[\u0e80-\u0fff\u1100-\u1cff\u2800-\u2fff\u3400-\u4dff\ua000-\uabff\ud800-\udbff\uf900-\ufdff]/g

/** A slightly high guess at what a model's tokenizer would count. Characters alone mislead on tables and CJK. */
export function estimateTokens(text: string): number {
  return (text.match(TOKEN_LIKE)?.length ?? 0) + 2 * (text.match(SPELLED_OUT)?.length ?? 0)
}

/** What stands in for a password, card number or one-time code, whatever its length. */
export const MASK: string = '••••'

/**
 * Marks a page's own words inside a message. Text results turn the marks into the untrusted fence, so the words
 * themselves may not contain them.
 */
export function quote(pageText: string, most: number = 100): string {
  return `«${clip(foldSpace(pageText.slice(0, most * 8)), most).replace(/[«»]/g, '"')}»`
}
