import { diffArrays } from 'diff'
import { ToolError } from '../../../protocol/errors.ts'
import type { Redactor } from '../../../protocol/redact.ts'
import { escapePattern } from '../../../protocol/text.ts'

export type Span = { start: number; end: number }
export type Change = Span & { value: string }

const CANDIDATES = 5
const CONTEXT_CHARS = 40
const NEAREST_WORDS = 30
/** Past this, the phrase is rewritten and not changed, so it is replaced whole. */
const MOST_CHANGED_PIECES = 200

/** What a model writes for typeset quotes, and for any run of white space. A match has the same pieces as the phrase. */
function loosely(phrase: string): RegExp {
  const pattern = escapePattern(phrase)
    .replace(/\s+/g, (run, at: number, whole: string) => {
      // At either end it must not reach into a line that the phrase does not.
      const space = (at === 0 || at + run.length === whole.length) && !run.includes('\n') ? '[^\\S\\n]' : '\\s'
      return `(?<!${space})${space}+`
    })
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

function piecesOf(text: string): string[] {
  return text.match(/[\p{L}\p{M}\p{N}]+|\s+|./gsu) ?? []
}

/** The words in which `replacement` differs from `phrase`, first to last. All between them stays as the text has it. */
export function changesFor(text: string, found: Span, phrase: string, replacement: string): Change[] {
  const standing = piecesOf(text.slice(found.start, found.end))
  const parts = diffArrays(piecesOf(phrase), piecesOf(replacement), { maxEditLength: MOST_CHANGED_PIECES })
  if (!parts) return [{ ...found, value: replacement }]
  const changes: Change[] = []
  let at = found.start
  for (const { added, removed, value } of parts) {
    const end = added ? at : at + standing.splice(0, value.length).join('').length
    const last = changes.at(-1)
    const words = added ? value.join('') : ''
    if ((added || removed) && last?.end === at) Object.assign(last, { end, value: last.value + words })
    else if (added || removed) changes.push({ start: at, end, value: words })
    at = end
  }
  return changes
}

export function applied(text: string, changes: Change[]): string {
  return changes.reduceRight((now, { start, end, value }) => now.slice(0, start) + value + now.slice(end), text)
}

/** One change that does the work of all. */
export function asOne(text: string, changes: Change[]): Change[] {
  const [first, last] = [changes[0], changes.at(-1)]
  if (!first || !last) return []
  return [{ start: first.start, end: last.end, value: applied(text.slice(0, last.end), changes).slice(first.start) }]
}

/** Where two texts begin to differ. */
export function firstDifference(one: string, other: string): number {
  let at = 0
  while (at < one.length && one[at] === other[at]) at++
  return at
}
