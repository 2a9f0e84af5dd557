import { ToolError } from '../../../protocol/errors.ts'
import type { Redactor } from '../../../protocol/redact.ts'
import { escapePattern } from '../../../protocol/text.ts'

export type Span = { start: number; end: number }

const CANDIDATES = 5
const CONTEXT_CHARS = 40
const NEAREST_WORDS = 30

/** What a model writes for typeset quotes and dashes, and for any run of white space. */
function loosely(phrase: string): RegExp {
  const pattern = escapePattern(phrase.trim())
    .replace(/\s+/g, '\\s+')
    .replace(/['‘’]/g, "['‘’]")
    .replace(/["“”]/g, '["“”]')
  return new RegExp(`(?=(${pattern}))`, 'g')
}

/** Matches may overlap, as `aa` does twice in `aaa`. */
function spansOf(text: string, lookahead: RegExp): Span[] {
  return [...text.matchAll(lookahead)].map(({ index, 1: found = '' }) => ({ start: index, end: index + found.length }))
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length
}

/** The span with the words around it. A secret that reaches into those is taken in whole, so that it is masked. */
export function excerptOf(text: string, { start, end }: Span, redactor: Redactor): string {
  let [from, to] = [Math.max(0, start - CONTEXT_CHARS), end + CONTEXT_CHARS]
  for (const secret of redactor.spansIn(text))
    if (secret.start < to && secret.end > from) [from, to] = [Math.min(from, secret.start), Math.max(to, secret.end)]
  return redactor.redact(text.slice(from, to)).toWellFormed()
}

/** The places that have most of the phrase's words. */
function nearest(masked: string, phrase: string): { line: number; text: string }[] {
  const words = [...new Set(phrase.toLowerCase().match(/[\p{L}\p{N}]+/gu))].slice(0, NEAREST_WORDS)
  const scored = masked.split('\n').map((line, index) => {
    const found = words
      .filter((word) => line.toLowerCase().includes(word))
      .sort((one, other) => other.length - one.length)
    const from = Math.max(0, line.toLowerCase().indexOf(found[0] ?? '') - CONTEXT_CHARS)
    return { line: index + 1, text: line.slice(from), score: found.join('').length }
  })
  const best = scored.filter(({ score }) => score > 0).sort((one, other) => other.score - one.score)
  return best.slice(0, 3)
}

/** The one place of the phrase in the text. A secret's letters match nothing, or guesses could spell it out. */
export function findPhrase(text: string, phrase: string, redactor: Redactor): Span {
  const secrets = redactor.spansIn(text)
  const search = (pattern: RegExp): Span[] =>
    spansOf(text, pattern).filter(
      ({ start, end }) => !secrets.some((secret) => secret.start < end && secret.end > start),
    )
  const exact = search(new RegExp(`(?=(${escapePattern(phrase)}))`, 'g'))
  const found = exact.length > 0 || !phrase.trim() ? exact : search(loosely(phrase))
  if (found[0] && found.length === 1) return found[0]
  const places =
    found.length > 0
      ? found
          .slice(0, CANDIDATES)
          .map((span) => ({ line: lineAt(text, span.start), text: excerptOf(text, span, redactor) }))
      : nearest(redactor.redact(text), phrase)
  const listed = places.map(({ line, text }) => `line ${line} ${redactor.quote(text, 160)}`).join(', ')
  if (found.length > 0)
    throw new ToolError(
      'AMBIGUOUS_SELECTOR',
      `find occurs ${found.length} times, so nothing was changed. Add words around it: ${listed}.`,
    )
  const advice = listed ? `Nearest: ${listed}.` : 'Use read to see the text.'
  throw new ToolError(
    'NOT_FOUND',
    `find does not occur, so nothing was changed. It is plain text, without Markdown. ${advice}`,
  )
}

/** The part of a replacement that really differs, in whole words. The rest keeps its own formatting. */
export function narrow(text: string, { start, end }: Span, replacement: string): Span & { value: string } {
  const pieces = (words: string): string[] => words.match(/[\p{L}\p{M}\p{N}]+|./gsu) ?? []
  const [old, wanted] = [pieces(text.slice(start, end)), pieces(replacement)]
  let [head, tail] = [0, 0]
  while (head < Math.min(old.length, wanted.length) && old[head] === wanted[head]) head++
  while (tail < Math.min(old.length, wanted.length) - head && old.at(-1 - tail) === wanted.at(-1 - tail)) tail++
  const [before, after] = [old.slice(0, head).join('').length, old.slice(old.length - tail).join('').length]
  return { start: start + before, end: end - after, value: replacement.slice(before, replacement.length - after) }
}

/** Where two texts begin to differ. */
export function firstDifference(one: string, other: string): number {
  let at = 0
  while (at < one.length && one[at] === other[at]) at++
  return at
}
