/** Scripts that put no space between words, or join endings to them. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{Extended_Pictographic}]/u
const NO_WORD = /[^\p{L}\p{M}\p{N}\p{Extended_Pictographic}]+/gu

/** Lower-case words between single spaces. `deleteRow` and `delete_row` are two words each. */
export function wordsOf(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/(?<=\p{sc=Latin}\p{M}*)\p{M}|\p{Cf}|\p{Variation_Selector}/gu, '')
    .normalize('NFC')
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .replace(NO_WORD, ' ')
    .trim()
}

function patternOf(phrase: string): string {
  const parts = phrase.split(/\s+/).map((word) => {
    if (word === '…') return '(?: \\S+){0,2}'
    return ` ${wordsOf(word)}${word.endsWith('*') ? '\\S*' : ''}`
  })
  const pattern = parts.join('').slice(1)
  return UNSPACED.test(phrase) ? pattern : `(?<!\\S)${pattern}(?!\\S)`
}

/** A list from risk-words.ts, made ready for matching when it is first used. Its methods take what `wordsOf` gives. */
export class Phrases {
  readonly #list: string
  #made: { anywhere: RegExp; start: RegExp; whole: RegExp } | undefined

  constructor(list: string) {
    this.#list = list
  }

  isIn(words: string): boolean {
    return this.#expressions.anywhere.test(words)
  }

  starts(words: string): boolean {
    return this.#expressions.start.test(words)
  }

  isAllOf(words: string): boolean {
    return this.#expressions.whole.test(words)
  }

  /** The words that are left when every phrase is taken out. */
  without(words: string): string[] {
    return words.split(this.#expressions.anywhere).flatMap((rest) => rest.split(' ').filter(Boolean))
  }

  get #expressions(): { anywhere: RegExp; start: RegExp; whole: RegExp } {
    if (this.#made) return this.#made
    const any = `(?:${this.#list.split(/,\s*/).map(patternOf).join('|')})`
    this.#made = { anywhere: new RegExp(any), start: new RegExp(`^${any}`), whole: new RegExp(`^${any}$`) }
    return this.#made
  }
}
