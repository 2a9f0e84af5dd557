import { descendants, hasMoreElementsThan, lineage, tagOf } from '../dom/dom.ts'
import { declaredName } from './names.ts'
import { cellsOf, keyOf, leadingField, neighboursOf, ROW_DEPTH, rowOf } from './rows.ts'

// Frameworks reuse nodes, so the same "Delete" button may come to belong to another record. A meaning is what a node
// stood for when it was shown; it must still hold when the node is used.

type FieldMeaning = { input: WeakRef<HTMLInputElement>; value: string; edits: number }
type RowMeaning = { key: string; cells: string[]; field?: FieldMeaning }
export type Meaning = { name: string; row?: RowMeaning }

const TIME =
  /\d{1,2}:\d\d(:\d\d([.,]\d+)?)?(\s?[ap]m)?|\d+(\.\d+)?\s?(ms|s|secs?|seconds?|mins?|minutes?|hours?)\b|\d+[mhd] ago|just now/gi

const editCounts = new WeakMap<EventTarget, number>()

function countEdit({ currentTarget }: Event): void {
  if (currentTarget) editCounts.set(currentTarget, (editCounts.get(currentTarget) ?? 0) + 1)
}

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

/** A field speaks for its row only where the row's words do not. */
function fieldMeaningOf(row: Element, control: Element): FieldMeaning | undefined {
  const input = leadingField(row, control)
  if (!input?.value) return undefined
  const wording = (block: Element): string => withoutNumbers(cellsOf(block).join())
  if (!peersOf(row).some((peer) => wording(peer) === wording(row))) return undefined
  input.addEventListener('input', countEdit)
  return { input: new WeakRef(input), value: input.value, edits: editCounts.get(input) ?? 0 }
}

/** A value that somebody typed is the same record, edited. One that a script put there is another record. */
function fieldHolds({ input: held, value, edits }: FieldMeaning): boolean {
  const input = held.deref()
  return !input || input.value === value || (editCounts.get(input) ?? 0) > edits
}

function isSubsequence(part: string[], whole: string[]): boolean {
  let found = 0
  for (const cell of whole) if (cell === part[found]) found++
  return found >= part.length
}

export function meaningOf(element: Element): Meaning {
  const row = rowOf(element)
  return {
    name: declaredName(element),
    row: row && { key: keyOf(row), cells: cellsOf(row), field: fieldMeaningOf(row, element) },
  }
}

export function rowHolds(element: Element, { row: before }: Meaning): boolean {
  if (!before) return true
  if (before.field && !fieldHolds(before.field)) return false
  const isSame = (row: Element): boolean =>
    keyOf(row) === before.key && (isSubsequence(before.cells, cellsOf(row)) || onlyCountersChanged(row, before.cells))
  const row = rowOf(element)
  if (row && isSame(row)) return true
  // A block stops looking like a row when its last neighbour goes.
  const near = [...lineage(element)].slice(1, ROW_DEPTH)
  return !row && near.some((block) => keyOf(block) === before.key && cellsOf(block).join() === before.cells.join())
}

function nameHolds(element: Element, { name: before }: Meaning): boolean {
  const now = declaredName(element)
  if (before === now) return true
  const stem = (name: string): string => withoutNumbers(name).replace(/[\s(]*0\)?|s\b/g, '')
  if (stem(before) !== stem(now)) return false
  // "Clicked 3 times" is still the same button; "Item 3" among other items is not.
  const peers = [
    ...neighboursOf(element),
    ...[...lineage(element)].slice(1, 3).flatMap((parent) => [...neighboursOf(parent)]),
  ]
  return !peers.some(
    (peer) =>
      !hasMoreElementsThan(peer, 30) &&
      [peer, ...descendants(peer, CSS.escape(tagOf(element)))].some(
        (other) => tagOf(other) === tagOf(element) && stem(declaredName(other)) === stem(now),
      ),
  )
}

export function meaningHolds(element: Element, meaning: Meaning): boolean {
  return nameHolds(element, meaning) && rowHolds(element, meaning)
}
