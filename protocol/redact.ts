import { spellingsOf } from './spellings.ts'
import { clip, cut, MASK, quote } from './text.ts'

export type Secret = {
  text: string
  /** A plain word that its page also uses as a word, such as "password". It is masked only where it stands as a value. */
  isCommon?: boolean
}

/** Anything shorter turns up in ordinary text by chance. */
export const SHORTEST_SECRET: number = 6
/** A longer secret is matched in its other spellings only this far. */
const SPELLED_CHARS = 500
/** This much of a secret beside an ellipsis counts too: Chrome shortens logged strings, and a cut may predate a secret. */
const CUT_PIECES = 4
/** After `name=` in an address, a colon, or the `= "` of a control's value. */
const AS_A_VALUE = '(?<=[?&#][^=\\s&]{0,60}=|: ?\\\\?"?|= ")'
/** The end of a piece of a stream, which may fall inside an encoded character. */
const STREAM_END = '(?:[%\\\\&+ -][\\w%#\\\\]{0,24})?$'
const LAST_TWO_WORDS = /\S{0,100}\s?\S{0,100}$/
/** Where a tab is must stay readable, also if a page puts its own name in a password field. */
const ORIGIN = /^https?:\/\/[^\s/@]+\//
const QUOTED = /«[^«»]*»/g

export function isPlainWord(text: string): boolean {
  return /^\p{L}\p{Ll}*$/u.test(text)
}

/** Finds one secret. The expressions are made when first used, since most secrets meet few kinds of text. */
class Matcher {
  readonly secret: Secret
  readonly #expressions = new Map<string, RegExp>()

  constructor(secret: Secret) {
    this.secret = secret
  }

  get whole(): RegExp {
    return this.#expression('whole', (pieces) => pieces.map((piece) => `(?:${piece})`).join(''))
  }

  get wholeOrCut(): RegExp {
    return this.#expression('cut', (pieces) => `${allowingEnd(pieces, CUT_PIECES, '(?=…)')}|${afterEllipsis(pieces)}`)
  }

  get begun(): RegExp {
    return this.#expression('begun', (pieces) => `${allowingEnd(pieces, 0, STREAM_END)}$`)
  }

  get asValue(): RegExp {
    return this.#expression('value', () => `${AS_A_VALUE}(?:${this.whole.source})(?![A-Za-z\\d])`)
  }

  #expression(name: string, sourceOf: (pieces: string[]) => string): RegExp {
    const made =
      this.#expressions.get(name) ??
      new RegExp(spellingsOf(cut(this.secret.text, SPELLED_CHARS)).map(sourceOf).join('|'), 'g')
    this.#expressions.set(name, made)
    return made
  }
}

function allowingEnd(pieces: string[], required: number, end: string): string {
  return pieces.map((piece, index) => (index < required ? `(?:${piece})` : `(?:${piece}|${end})`)).join('')
}

function afterEllipsis(pieces: string[]): string {
  const optional = pieces.length - CUT_PIECES
  return `(?<=…)${pieces.map((piece, index) => (index < optional ? `(?:(?<=…)|${piece})` : `(?:${piece})`)).join('')}`
}

/**
 * Masks secrets in text, in every spelling that we know. Cut page text with its `clip`, `cut` and `quote`, which mask
 * first: half a secret can no longer be recognized.
 */
export class Redactor {
  /** Longest first, so that a secret which contains another is masked whole. */
  #matchers: Matcher[] = []

  readonly #shortest: number

  constructor(secrets: Iterable<Secret | string> = [], shortest: number = SHORTEST_SECRET) {
    this.#shortest = shortest
    this.reset(secrets)
  }

  get isEmpty(): boolean {
    return this.#matchers.length === 0
  }

  /** From now on it masks exactly these. */
  reset(secrets: Iterable<Secret | string>): void {
    const known = new Map(this.#matchers.map((matcher) => [matcher.secret.text, matcher]))
    const wanted = new Map<string, Secret>()
    for (const given of secrets) {
      const secret = typeof given === 'string' ? { text: given } : given
      const text = secret.text.trim().toWellFormed()
      if (text.length >= this.#shortest && !wanted.has(text)) wanted.set(text, { text, isCommon: secret.isCommon })
    }
    this.#matchers = [...wanted.values()]
      .sort((one, other) => other.text.length - one.text.length)
      .map((secret) => {
        const matcher = known.get(secret.text)
        return matcher && matcher.secret.isCommon === secret.isCommon ? matcher : new Matcher(secret)
      })
  }

  /** The secrets that stand whole in the text. */
  foundIn(text: string): Secret[] {
    return this.#matchers.filter(({ whole }) => text.search(whole) >= 0).map(({ secret }) => secret)
  }

  /** Where `redact` would mask, from left to right. The spans of two secrets may overlap. */
  spansIn(text: string): { start: number; end: number }[] {
    const spans = this.#matchers.flatMap((matcher) => {
      const { isCommon, text: secret } = matcher.secret
      return [...text.matchAll(isCommon ? matcher.asValue : matcher.wholeOrCut)].map(({ index, 0: found }) => ({
        start: index,
        end: index + (text.startsWith(secret, index) ? Math.max(secret.length, found.length) : found.length),
      }))
    })
    return spans.sort((one, other) => one.start - other.start)
  }

  /** For text that came from outside. */
  redact(text: string): string {
    return this.#mask(text, ({ isCommon }) => isCommon === true)
  }

  /** For our own words with a page's among them. A secret that is a plain word must not garble ours. */
  redactMixed(text: string): string {
    if (this.isEmpty) return text
    const unquoted = text.replace(QUOTED, (quoted) => this.redact(quoted))
    return this.#mask(unquoted, (secret) => isPlainWord(secret.text))
  }

  /** For a piece of a stream. Its end is `held` back if the next piece could make a secret of it. */
  redactStreamed(text: string): { safe: string; held: string } {
    const masked = this.redact(text)
    const starts = this.#matchers.map(({ secret, begun }) => masked.search(secret.isCommon ? LAST_TWO_WORDS : begun))
    const end = Math.min(masked.length, ...starts.filter((start) => start >= 0))
    return { safe: masked.slice(0, end), held: masked.slice(end) }
  }

  clip(text: string, most: number): string {
    return clip(this.redact(text), most)
  }

  cut(text: string, most: number): string {
    return cut(this.redact(text), most)
  }

  quote(text: string, most?: number): string {
    return quote(this.redact(text), most)
  }

  #mask(text: string, isOnlyAsValue: (secret: Secret) => boolean): string {
    if (this.isEmpty) return text
    const originLength = ORIGIN.exec(text)?.[0].length ?? 0
    const mask = (match: string, at: number): string => (at + match.length <= originLength ? match : MASK)
    let masked = text
    for (const matcher of this.#matchers) {
      const { secret } = matcher
      if (secret.text.length > SPELLED_CHARS) masked = masked.replaceAll(secret.text, MASK)
      masked = masked.replace(isOnlyAsValue(secret) ? matcher.asValue : matcher.wholeOrCut, mask)
    }
    return masked
  }
}
