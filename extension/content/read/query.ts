import { foldSpace } from '../../../protocol/text.ts'
import {
  attribute,
  closest,
  descendants,
  drawnNodes,
  hasMoreElementsThan,
  isWithin,
  printable,
  rawText,
} from '../dom/dom.ts'
import { unmarked } from '../dom/text-marks.ts'
import { isDrawn, isVisible } from '../dom/visibility.ts'
import type { Call } from '../link/handlers.ts'
import { regionsMentioning, SEARCHED_CHARS } from '../locate/search.ts'
import { maskedData, shortText } from '../secrets/masked-text.ts'
import { modelText } from '../semantics/code-editors.ts'
import { factsOf, safeValue } from '../semantics/controls.ts'
import { isSemanticRow, rowOf } from '../semantics/rows.ts'
import type { ReadContext } from './context.ts'
import { addExcerptsAround, wantsExcerpt } from './excerpts.ts'
import type { Line } from './lines.ts'
import { controlsIn } from './lines.ts'
import { editorsIn } from './omissions.ts'
import { outline } from './outline.ts'

const ROW_LINES = 15
const CONTEXT_CHARS = 150
const SCANNED_ACTIONS = 2_000

function wordsOf(page: ReadContext, line: Line): string {
  const words = line.parts.map((part) => {
    if (typeof part === 'string') return part === ' | ' ? ' ' : part
    if ('frame' in part) return ''
    const { name, value = '' } = factsOf(page, part.control)
    const choice = part.control instanceof HTMLSelectElement ? part.control.selectedOptions[0]?.label : ''
    return `${name}${value && ` ${value}`}${choice ? ` ${page.redactor.redact(choice)}` : ''}`
  })
  return page.redactor.redactMixed(foldSpace(words.join('')))
}

function says(text: string, needle: string): boolean {
  const words = text.toLowerCase()
  return words.includes(needle) || (/~~|[\^_]/.test(words) && unmarked(words).includes(needle))
}

function excerpt(page: ReadContext, text: string, needle: string): string | undefined {
  const at = text.toLowerCase().indexOf(needle)
  if (at < 0) return undefined
  const around = printable(text.slice(Math.max(0, at - CONTEXT_CHARS), at + CONTEXT_CHARS * 4))
  return `…${page.redactor.clip(around, CONTEXT_CHARS * 2 + needle.length)}`
}

/** A control shows only the start of a long value, so a match further in follows it. */
function matchInCutValue(page: ReadContext, line: Line, needle: string): Line | undefined {
  for (const { control } of controlsIn(line)) {
    if (!factsOf(page, control).value?.endsWith('…')) continue
    const found = excerpt(page, foldSpace(safeValue(page, control, SEARCHED_CHARS) ?? ''), needle)
    if (found) return { ...line, parts: [...line.parts, ` further in: ${found}`] }
  }
  return undefined
}

/** A line shows only the start of a long text, so a match further in gets a line of its own. */
function matchInCutText(page: ReadContext, line: Line, needle: string): Line | undefined {
  if (!line.parts.some((part) => typeof part === 'string' && part.endsWith('use read)'))) return undefined
  for (const node of drawnNodes(line.block, (element) => element.contains(line.start))) {
    const found = node instanceof Text ? excerpt(page, foldSpace(maskedData(page, node)), needle) : undefined
    if (found) return { ...line, parts: [found] }
  }
  return undefined
}

/** What a line was made from, before any cut. A block that is in `seen` already is not given again. */
function uncutTexts(page: ReadContext, line: Line, seen: Set<Element>): string[] {
  const block = seen.has(line.block) ? '' : shortText(page, line.block, SEARCHED_CHARS)
  seen.add(line.block)
  const ofControls = controlsIn(line).flatMap(({ control }) => [
    safeValue(page, control, SEARCHED_CHARS) ?? '',
    ...['aria-label', 'title', 'placeholder'].map((name) => attribute(control, name) ?? ''),
  ])
  return [wordsOf(page, line), block, ...ofControls]
}

/** The row, list item or repeated card that a line belongs to. */
function groupOf(lines: Line[], index: number): Element | undefined {
  const line = lines[index]
  if (!line) return undefined
  if (line.row && !hasMoreElementsThan(line.row, 300)) return line.row
  const near = lines.slice(Math.max(0, index - 4), index + 5).flatMap(controlsIn)
  const cards = new Set(near.flatMap(({ control }) => rowOf(control) ?? []))
  return closest(line.start, (element) => cards.has(element))
}

/** The text that an editor has not drawn is in no node, so the search of a large page misses it. */
function* regionsFor(page: ReadContext, root: Element, needle: string): Generator<Element, void> {
  const given = new Set<Element>()
  for (const region of regionsMentioning(page, root, needle)) {
    given.add(region)
    yield region
  }
  for (const editor of given.has(root) ? [] : editorsIn(root))
    if (!closest(editor, (at) => given.has(at)) && modelText(page, editor) !== undefined) yield editor
}

/** Whether a visible row hides a link or button with these words, as rows do until they are hovered. */
export function isNamedByRowAction(root: Element, query: string): boolean {
  const needle = foldSpace(query).toLowerCase()
  return descendants(root, 'a, button, [role=button]')
    .slice(0, SCANNED_ACTIONS)
    .filter((action) => foldSpace(rawText(action)).toLowerCase() === needle && !isVisible(action))
    .some((action) => {
      const row = closest(action, isSemanticRow)
      return row !== undefined && isVisible(row)
    })
}

/** The lines of `root` that contain `query` in any letter case, each with the rest of its row. */
export function* matchingLines(page: ReadContext, root: Element, query: string, call: Call): Generator<Line, void> {
  const needle = foldSpace(query.replaceAll(' | ', ' ')).toLowerCase()
  const excerpted = new Set<Element>()
  for (const region of regionsFor(page, root, needle)) {
    if (!isDrawn(region)) continue
    const lines = [...outline(page, region)]
    let next = 0
    for (const [index, line] of lines.entries()) {
      if (index < next) continue
      const match = says(wordsOf(page, line), needle)
        ? line
        : (matchInCutText(page, line, needle) ?? matchInCutValue(page, line, needle))
      if (!match) continue
      if (wantsExcerpt(call))
        for (const text of uncutTexts(page, line, excerpted)) addExcerptsAround(call, text, needle)
      const group = groupOf(lines, index)
      const belongs = (at: number): boolean => {
        const other = lines[at]
        return Boolean(
          group && other && Math.abs(at - index) < ROW_LINES && (other === line || isWithin(other.start, group)),
        )
      }
      let start = index
      while (start > next && belongs(start - 1)) start--
      next = index + 1
      while (belongs(next)) next++
      yield* lines.slice(start, next).map((each) => (each === line ? match : each))
    }
  }
}
