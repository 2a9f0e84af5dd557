import { escapePattern } from './text.ts'

// The forms in which a page, the browser or a field may repeat a secret, as regular expressions.

const ENTITIES: Record<string, string> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": 'apos' }
const DIGIT_SEPARATOR = '(?:[ \\u00a0.+-]|%20)?'
/** Fields group a card number as they like. A shorter code is only ever split in the middle. */
const CARD_DIGITS = 12

function hex(number: number, digits: number): string {
  return number
    .toString(16)
    .padStart(digits, '0')
    .replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`)
}

/** An address inside another address is encoded twice. */
function percentEncoded(bytes: Iterable<number>): string {
  return [...bytes].map((byte) => `%(?:25)?${hex(byte, 2)}`).join('')
}

function inUrl(text: string): string {
  return percentEncoded(new TextEncoder().encode(text))
}

function symbolForms(symbol: string): string[] {
  const code = symbol.codePointAt(0) ?? 0
  const units = symbol.split('').map((unit) => `\\\\u${hex(unit.charCodeAt(0), 4)}`)
  return [
    // JSON and Markdown put backslashes before some symbols.
    `\\\\{0,3}${escapePattern(symbol)}`,
    inUrl(symbol),
    units.join(''),
    `&#(?:0*${code}|x${hex(code, 1)});`,
    ...(ENTITIES[symbol] ? [`&${ENTITIES[symbol]};`] : []),
    // A form on a page that is not in UTF-8 sends one byte, or else a numbered entity.
    ...(code < 0x80 ? [] : [code < 0x100 ? percentEncoded([code]) : `%26%23${code}%3B`]),
  ]
}

/** Runs are matched whole, so that no text can make the expression try many ways to split one. */
function formsOf(piece: string): string[] {
  if (/^[a-z\d]$/i.test(piece)) return [piece]
  if (piece.startsWith('\\')) return ['\\\\+(?!\\\\)', inUrl(piece)]
  if (!/^\s/.test(piece)) return symbolForms(piece)
  const encoded = [...piece].map((space) => `(?:${inUrl(space)}|${space === ' ' ? '\\+' : '\\\\[nrt]'})`)
  return ['\\s+', encoded.join('')]
}

function groupedDigits(digits: string): string[] {
  const mayFollowSeparator = (index: number): boolean =>
    index > 0 && (digits.length >= CARD_DIGITS || index === Math.floor(digits.length / 2))
  return [...digits].map((digit, index) => (mayFollowSeparator(index) ? DIGIT_SEPARATOR + digit : digit))
}

/** Each spelling is a list of patterns, one for each piece of the secret, so that its start can be matched too. */
export function spellingsOf(secret: string): string[][] {
  const encoded = (secret.match(/\\+|\s+|./gsu) ?? []).map((piece) => formsOf(piece).join('|'))
  if (/^\d+$/.test(secret)) return [groupedDigits(secret)]
  return /^\d[\d\s-]{10,}\d$/.test(secret) ? [encoded, groupedDigits(secret.replace(/\D/g, ''))] : [encoded]
}
