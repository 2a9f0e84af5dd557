import { descendants, hasMoreElementsThan, lineage, styleOf, tagOf } from '../dom/dom.ts'
import type { SemanticsContext } from './context.ts'
import { declaredName } from './names.ts'
import { ariaRole } from './roles.ts'
import { cellsOf, isSemanticRow, leadingField, neighboursOf, ROW_DEPTH, rowKeyOf, rowOf } from './rows.ts'

// Frameworks reuse nodes, so the same "Delete" button may come to belong to another record. A fingerprint is what
// a node stood for when it was shown; it must still hold when the node is used.

type FieldPrint = { input: WeakRef<HTMLInputElement>; value: string; edits: number }
type RowPrint = { key: string; cells: string[]; field?: FieldPrint }
export type Fingerprint = { name: string; row?: RowPrint }

const LEAST_PEERS = 3
const MONTH = '(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*'
const DATE = new RegExp(`\\b${MONTH} \\d|\\d ${MONTH}\\b|\\b\\d{4}-\\d\\d-\\d\\d\\b`)
const TIME =
  /\d{1,2}:\d\d(:\d\d([.,]\d+)?)?(\s?[ap]m)?|\d+(\.\d+)?\s?(ms|s|secs?|seconds?|mins?|minutes?|hours?)\b|\d+[mhd] ago|just now/gi

function withoutTimes(text: string): string {
  return text.replace(TIME, '◷')
}

function withoutNumbers(text: string): string {
  return withoutTimes(text).replace(/(?<![#\d])\d[\d.,]*/g, '0')
}

function peersOf(row: Element): Element[] {
  return [...neighboursOf(row)].filter((sibling) => tagOf(sibling) === tagOf(row))
}

/** Changed numbers are a count or a clock if the rest still singles the row out. Otherwise they may be its ID. */
function onlyCountersChanged(row: Element, before: string[]): boolean {
  const now = cellsOf(row)
  const peers = peersOf(row)
  return [withoutTimes, withoutNumbers].some((blur) => {
    const fits = (cells: string[]): boolean =>
      before.every((cell, index) =>
        cell === now[index] ? cells[index] === cell : blur(cells[index] ?? '') === blur(cell),
      )
    if (!fits(now)) return false
    if (peers.length === 0) return withoutTimes(before[0] ?? '') === withoutTimes(now[0] ?? '')
    return !peers.some((peer) => fits(cellsOf(peer)))
  })
}

/** How often the field has been edited since this was first asked. */
function countEdits({ editCounts, scope }: SemanticsContext, input: HTMLInputElement): number {
  const count = (): number => editCounts.get(input) ?? 0
  if (!editCounts.has(input)) {
    editCounts.set(input, 0)
    input.addEventListener('input', () => editCounts.set(input, count() + 1), { signal: scope.signal })
  }
  return count()
}

/** A field's value identifies a row only if the row's words are the same as a neighbour's. */
function fieldPrintOf(page: SemanticsContext, row: Element, control: Element): FieldPrint | undefined {
  const input = leadingField(row, control)
  if (!input?.value) return undefined
  const wording = (block: Element): string => withoutNumbers(cellsOf(block).join())
  if (!peersOf(row).some((peer) => wording(peer) === wording(row))) return undefined
  return { input: new WeakRef(input), value: input.value, edits: countEdits(page, input) }
}

/** A value that somebody typed is the same record, edited. One that a script put there is another record. */
function fieldHolds(page: SemanticsContext, { input: held, value, edits }: FieldPrint): boolean {
  const input = held.deref()
  return !input || input.value === value || countEdits(page, input) > edits
}

function isSubsequence(part: string[], whole: string[]): boolean {
  let found = 0
  for (const cell of whole) if (cell === part[found]) found++
  return found >= part.length
}

export function fingerprintOf(page: SemanticsContext, element: Element): Fingerprint {
  const row = rowOf(element)
  return {
    name: declaredName(page, element),
    row: row && { key: rowKeyOf(row), cells: cellsOf(row), field: fieldPrintOf(page, row, element) },
  }
}

export function rowHolds(page: SemanticsContext, element: Element, { row: before }: Fingerprint): boolean {
  if (!before) return true
  if (before.field && !fieldHolds(page, before.field)) return false
  const isSame = (row: Element): boolean =>
    rowKeyOf(row) === before.key &&
    (isSubsequence(before.cells, cellsOf(row)) || onlyCountersChanged(row, before.cells))
  const row = rowOf(element)
  if (row && isSame(row)) return true
  // A block stops looking like a row when its last neighbour goes.
  const near = [...lineage(element)].slice(1, ROW_DEPTH)
  return !row && near.some((block) => rowKeyOf(block) === before.key && cellsOf(block).join() === before.cells.join())
}

/** Looser than `rowHolds`: the element's own words and the row's state may differ, if the row's first words remain. */
export function isSameRowToRead(page: SemanticsContext, element: Element, fingerprint: Fingerprint): boolean {
  if (rowHolds(page, element, fingerprint)) return true
  const [row, before] = [rowOf(element), fingerprint.row]
  if (!row || !before || rowKeyOf(row) !== before.key || (before.field && !fieldHolds(page, before.field))) return false
  const others = before.cells.filter((cell) => !fingerprint.name.includes(cell))
  if (before.key || isSubsequence(others, cellsOf(row))) return true
  const hasFirstWords = (block: Element): boolean => cellsOf(block).includes(others[0] ?? '')
  // A row's number stays where it is when the records move up.
  return /\p{L}/u.test(others[0] ?? '') && hasFirstWords(row) && !peersOf(row).some(hasFirstWords)
}

/** A row that is itself the control stands for what it says. A list that draws only some rows reuses it for others. */
export function itemHolds(page: SemanticsContext, element: Element, { name: before }: Fingerprint): boolean {
  const now = declaredName(page, element)
  if (before === now) return true
  if (!(isSemanticRow(element) || ariaRole(element) === 'option' || isOneOfMany(element))) {
    // A calendar reuses the button of "Friday, January 15" for "Friday, February 19".
    return !(DATE.test(before) && DATE.test(now) && hasNamesake(page, element))
  }
  return withoutTimes(before) === withoutTimes(now) || (stemOf(before) === stemOf(now) && !hasNamesake(page, element))
}

/** Such a list places its rows itself, whatever they are made of. */
function isOneOfMany(element: Element): boolean {
  return styleOf(element).position === 'absolute' && peersOf(element).length >= LEAST_PEERS
}

function stemOf(name: string): string {
  return withoutNumbers(name).replace(/[\s(]*0\)?|s\b/g, '')
}

/** "Clicked 3 times" is still the same button; "Item 3" among other items is not. */
function hasNamesake(page: SemanticsContext, element: Element): boolean {
  const stem = stemOf(declaredName(page, element))
  const peers = [
    ...neighboursOf(element),
    ...[...lineage(element)].slice(1, 3).flatMap((parent) => [...neighboursOf(parent)]),
  ]
  return peers.some(
    (peer) =>
      !hasMoreElementsThan(peer, 30) &&
      [peer, ...descendants(peer, CSS.escape(tagOf(element)))].some(
        (other) => tagOf(other) === tagOf(element) && stemOf(declaredName(page, other)) === stem,
      ),
  )
}

/** How often a name has changed since it was shown: during the agent's actions, and by itself. */
export type NameChanges = { caused: number; spontaneous: number }

function numbersIn(name: string): number[] {
  return (name.match(/\d+/g) ?? []).map(Number)
}

/** A countdown or a counter. A price that moves by itself is news, however often it does. */
function ticks(before: string, now: string, { spontaneous }: NameChanges): boolean {
  if (withoutTimes(before) === withoutTimes(now)) return true
  if (/\p{Sc}|\d[.,]\d\d\b/u.test(now)) return false
  const earlier = numbersIn(before)
  return spontaneous > 1 || numbersIn(now).every((number, index) => Math.abs(number - (earlier[index] ?? 0)) <= 1)
}

export function nameHolds(
  page: SemanticsContext,
  element: Element,
  { name: before }: Fingerprint,
  changes: NameChanges,
): boolean {
  const now = declaredName(page, element)
  if (before === now) return true
  if (stemOf(before) !== stemOf(now)) return false
  const isOurDoing = changes.caused > 0 && changes.spontaneous === 0
  return (isOurDoing || ticks(before, now, changes)) && !hasNamesake(page, element)
}
