import { isInsideWord } from '../../protocol/flows/pattern.ts'
import { escapePattern, foldSpace, MASK } from '../../protocol/text.ts'
import { STATUS_WORD } from './outcome.ts'
import { isTelling, type Part, placeInAddress, templateOf, type Values } from './template.ts'

const DAYS = 'Mon(day)?|Tue(sday)?|Wed(nesday)?|Thu(rsday)?|Fri(day)?|Sat(urday)?|Sun(day)?'
const MONTHS =
  'Jan(uary)?|Feb(ruary)?|Mar(ch)?|Apr(il)?|May|June?|July?|Aug(ust)?|Sep(t|tember)?|Oct(ober)?|Nov(ember)?|Dec(ember)?'
const UNITS = 'second|sec|minute|min|hour|day|week|month|year'
const AGE = new RegExp(
  `\\b(\\d+|an?|last) ?(${UNITS}|[smhd])s?\\.? ago\\b|\\b(just now|seconds ago|yesterday|last (${UNITS}))\\b|^now$`,
  'g',
)
const TIME = new RegExp(
  [
    `((${DAYS}),? )?((${MONTHS})\\.? \\d{1,2}(st|nd|rd|th)?\\b|\\b\\d{1,2}\\.? (${MONTHS})\\b)(,? \\d{4})?`,
    '\\b\\d{1,4}[-/.]\\d{1,2}[-/.]\\d{2,4}(T[\\d:.]+Z?)?',
    `((${DAYS}|[Tt]oday|[Yy]esterday) )?\\b\\d{1,2}:\\d\\d(:\\d\\d(\\.\\d+)?)?(\\s?[AaPp][Mm]\\b)?`,
    AGE.source,
  ].join('|'),
  'g',
)
/** With a digit in it, or an address. A count takes its noun along, since that changes with it. */
const NUMBERED = /\b\d{1,3} [a-z]+\b|[\w.+-]+@[\w.-]*\w|[#$€£]?(?<![\w.,:/-])(?=[\w.,:/-]{0,80}\d)[\w.,:/-]*\w/g
const AMOUNT = /^[$€£]?\d[\d,.]*[.,]\d\d$|^[$€£]\d/
const COUNTER = /\(\d+\)$|(?<=\b(\p{L}{3,}s|Inbox|Cart|Basket):? )\d{1,3}$/gu
/** What a mask or a cut has left. Nothing as short as "Save as…" has been cut. */
const GAPS = new RegExp(`${MASK}|\\S*…$`, 'g')
const SHORTEST_CUT = 50
const WORD = /[\p{L}\p{N}]+/gu
/** A shorter value turns up in other texts by chance. */
export const SHORT_CHARS: number = 2

export function isTimeOnly(text: string): boolean {
  return text !== text.replace(TIME, '') && !/\p{L}{3,}.*\p{L}{3,}/u.test(text.replace(TIME, ''))
}

export function hasAge(text: string): boolean {
  return text.search(AGE) >= 0
}

function gapsIn(text: string): RegExp {
  return text.length < SHORTEST_CUT ? new RegExp(MASK, 'g') : GAPS
}

export function wordsIn(text: string): string[] {
  return text.match(WORD) ?? []
}

function withWildcards(parts: Part[], changing: RegExp, isKept: (found: string) => boolean = () => false): Part[] {
  return parts.flatMap((part): Part[] => {
    if (!('literal' in part)) return [part]
    const pieces = part.literal.replace(changing, (found) => (isKept(found) ? found : '\0')).split('\0')
    return pieces.flatMap((literal, index) => (index > 0 ? [{ isWildcard: true }, { literal }] : { literal }))
  })
}

/** Turns what a conversation used and saw into templates: inputs for their values, and wildcards for what changes. */
export class Wording {
  /** The inputs that have turned up. */
  readonly used = new Set<string>()
  readonly #inputs: [name: string, value: string][]

  constructor(inputs: Values) {
    this.#inputs = [...inputs].sort(([, one], [, other]) => other.length - one.length)
  }

  get hasInputs(): boolean {
    return this.#inputs.length > 0
  }

  get values(): string[] {
    return this.#inputs.map(([, value]) => value)
  }

  /** Whether an input stands in a text of the page's. A short one counts only where it `isWhole`. */
  hasInput(text: string, isWhole: boolean = false): boolean {
    const used = [...this.used]
    const has = this.#onPage(text, isWhole).some((part) => 'input' in part)
    for (const name of this.used) if (!used.includes(name)) this.used.delete(name)
    return has
  }

  /** For what was entered or chosen. */
  argument(text: string): Part[] {
    return this.#split(text, (value) => (value.length > SHORT_CHARS || value === text ? [value] : []))
  }

  address(url: string): Part[] {
    const spellings = (value: string): string[] => {
      const safe = value.toWellFormed()
      return [value, encodeURI(safe), encodeURIComponent(safe), new URLSearchParams({ a: safe }).toString().slice(2)]
    }
    return this.#split(url, spellings, (value, at, end) => {
      const isPiece = /[/=#]/.test(url[at - 1] ?? '/') && /[/&#?]/.test(url[end] ?? '/')
      return placeInAddress(url.slice(0, at)) === 'origin'
        ? isPiece || /^\d{4,5}$/.test(value)
        : isPiece || value.length > SHORT_CHARS
    })
  }

  /** For a name or a title. Beside an input, only the `shared` words stay: the rest belong to that record. */
  label(text: string, shared?: string[], isWhole: boolean = true): string {
    // A date or a number may be all that tells it from its neighbours.
    const rest = wordsIn(text.replace(TIME, '').replace(COUNTER, ''))
    const changing = rest.some((word) => !shared?.includes(word)) ? [TIME, COUNTER] : [AGE]
    return this.#label(text, changing, shared, isWhole)
  }

  /** For a text that says which record a row is. */
  cell(text: string, shared: string[] = []): string {
    return this.#label(text, [AGE], shared, true)
  }

  /** For what the page said. `ofRecord` are words that another run will not have. Undefined if nothing lasting is left. */
  message(
    text: string,
    ofRecord: string[] = [],
    kind: 'caused' | 'observed' | 'question' = 'caused',
  ): string | undefined {
    const isKept = (found: string): boolean =>
      /^0( |$)/.test(found) ||
      (kind === 'question' && /^\d{1,3} [a-z]+s?$/.test(found)) ||
      (kind === 'observed' && !this.hasInputs && (AMOUNT.test(found) || /^\d{1,3}$/.test(text)))
    const undated = withWildcards(withWildcards(this.#onPage(text, false), TIME), gapsIn(text))
    const counted = withWildcards(
      undated,
      /\b\d{1,3}(?= [a-z]+\b)/g,
      (found) => found === '0' || !new RegExp(`${found} ${STATUS_WORD.source}|${found} \\w+ed\\b`).test(text),
    )
    const parts = withWildcards(
      withWildcards(counted, NUMBERED, isKept),
      WORD,
      (word) => !ofRecord.includes(word) || STATUS_WORD.test(word),
    )
    const template = templateOf(parts)
    return isTelling(template) ? template : undefined
  }

  /** For words that the agent itself asked for. Only times and IDs are taken out. */
  asked(text: string): string {
    const parts = withWildcards(
      this.#split(foldSpace(text), (value) => (value.length > SHORT_CHARS || value === text ? [value] : [])),
      TIME,
    )
    return templateOf(withWildcards(parts, /#\d+|(?<=\p{L}[ :-]{1,2})[A-Z]*-?\d{4,}\b/gu))
  }

  /** For a path. A part with a number in it is an ID, and one with a word `ofRecord` is that record's name. */
  path(place: string, ofRecord: string[] = []): string {
    const known = ofRecord.filter(({ length }) => length > SHORT_CHARS).map((word) => word.toLowerCase())
    const segments = place.split('/').map((segment, index): string => {
      const parts = this.#split(segment, (value) => (value.length > SHORT_CHARS || value === segment ? [value] : []))
      const isId = /\d/.test(segment) && !/^v\d$/.test(segment) && !(index === 0 && segment)
      if (parts.some((part) => 'input' in part)) return templateOf(withWildcards(parts, /\d+/g))
      const isName = index > 0 && wordsIn(segment.toLowerCase()).some((word) => known.includes(word))
      return templateOf([isId || isName || segment.includes(MASK) ? { isWildcard: true } : { literal: segment }])
    })
    return segments.join('/')
  }

  #label(text: string, changing: RegExp[], shared: string[] | undefined, isWhole: boolean): string {
    const parts = [...changing, gapsIn(text)].reduce(
      (left, one) => withWildcards(left, one),
      this.#onPage(text, isWhole),
    )
    const isOfRecord = shared && parts.some((part) => 'input' in part)
    return templateOf(isOfRecord ? withWildcards(parts, WORD, (word) => shared.includes(word)) : parts)
  }

  #onPage(text: string, isWhole: boolean): Part[] {
    return this.#split(text, (value) =>
      value.length > SHORT_CHARS || (isWhole && value === text) ? [foldSpace(value)] : [],
    )
  }

  #split(
    text: string,
    spellings: (value: string) => string[],
    isThere: (value: string, at: number, end: number) => boolean = () => true,
  ): Part[] {
    const found: { name: string; at: number; end: number }[] = []
    for (const [name, value] of this.#inputs) {
      for (const spelling of new Set(spellings(value).filter(Boolean))) {
        for (const { index: at } of text.matchAll(new RegExp(escapePattern(spelling), 'g'))) {
          const end = at + spelling.length
          // The 12 of 12.50 is another number.
          const isInNumber =
            (/\d[.,]$/.test(text.slice(Math.max(at - 2, 0), at)) && /^\d/.test(value)) ||
            (/\d$/.test(value) && /^[.,]\d/.test(text.slice(end, end + 2)))
          const isFree = found.every((other) => end <= other.at || at >= other.end) && !isInNumber
          if (
            isFree &&
            (!isInsideWord(text, at) || /%\w\w$/.test(text.slice(0, at))) &&
            !isInsideWord(text, end) &&
            isThere(value, at, end)
          )
            found.push({ name, at, end })
        }
      }
    }
    let from = 0
    const parts = found
      .sort((one, other) => one.at - other.at)
      .flatMap(({ name, at, end }): Part[] => {
        const literal = text.slice(from, at)
        from = end
        this.used.add(name)
        return [{ literal }, { input: name }]
      })
    return [...parts, { literal: text.slice(from) }]
  }
}
