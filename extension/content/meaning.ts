import { foldSpace } from '../../protocol/text.ts'
import {
  attribute,
  descendants,
  drawnNodes,
  hasMoreElementsThan,
  lineage,
  nextElement,
  previousElement,
  rawText,
  tagOf,
} from './dom.ts'
import { memo } from './memo.ts'
import { declaredName } from './names.ts'
import { ariaRole, declaredRole } from './roles.ts'

// Frameworks reuse nodes, so the same "Delete" button may come to belong to another record. A meaning is what a node
// stood for when it was shown; it must still hold when the node is used.

type RowMeaning = { key: string; cells: string[] }
export type Meaning = { name: string; row?: RowMeaning }

const ROW_DEPTH = 8
const ROW_CELLS = 24
const NEIGHBOURS = 30
const KEY_ATTRIBUTES = ['data-id', 'data-key', 'data-row-id', 'data-row-key', 'row-id']
const TIME =
  /\d{1,2}:\d\d(:\d\d([.,]\d+)?)?(\s?[ap]m)?|\d+(\.\d+)?\s?(ms|s|secs?|seconds?|mins?|minutes?|hours?)\b|\d+[mhd] ago|just now/gi

export function isSemanticRow(element: Element): boolean {
  return /^(tr|li|article)$/.test(tagOf(element)) || /^(row|listitem|article|treeitem)$/.test(ariaRole(element))
}

function looks(element: Element): string {
  const labels = ['aria-label', 'title', 'type', 'placeholder'].map((name) => attribute(element, name))
  return `${labels.join()}${rawText(element).slice(0, 100).trim()}`
}

/** Any repeated block is a row, if its neighbour has the same control. */
function repeatsControl(block: Element, control: Element): boolean {
  return [previousElement(block), nextElement(block)].some(
    (sibling) =>
      sibling &&
      tagOf(sibling) === tagOf(block) &&
      !hasMoreElementsThan(sibling, 200) &&
      descendants(sibling, CSS.escape(tagOf(control))).some((other) => looks(other) === looks(control)),
  )
}

export const rowOf = memo((element: Element): Element | undefined => {
  let depth = 0
  for (const block of lineage(element)) {
    if (++depth > ROW_DEPTH || block === document.body) return undefined
    if (block === element) continue
    const isRow = isSemanticRow(block) || keyOf(block) !== '' || repeatsControl(block, element)
    if (isRow && cellsOf(block).length > 0) return hasMoreElementsThan(block, 300) ? undefined : block
  }
  return undefined
})

function keyOf(row: Element): string {
  return KEY_ATTRIBUTES.map((name) => attribute(row, name) ?? '').join('')
}

/** The row's own words. Buttons and fields are left out: their labels and values change without the record changing. */
const cellsOf = memo((row: Element): string[] => {
  const cells: string[] = []
  const isOwn = (element: Element): boolean =>
    (declaredRole(element) ?? 'link') === 'link' && !/^(script|style)$/.test(tagOf(element))
  for (const node of drawnNodes(row, isOwn)) {
    const text = node instanceof Text ? foldSpace(node.data.slice(0, 200)) : ''
    if (text && cells.push(text.replace(TIME, '◷')) >= ROW_CELLS) break
  }
  return cells
})

function withoutNumbers(text: string): string {
  return text.replace(/(?<![#\d])\d[\d.,]*/g, '0')
}

function* neighboursOf(row: Element): Generator<Element, void> {
  for (const step of [previousElement, nextElement]) {
    let sibling = step(row)
    for (let count = 0; sibling && count < NEIGHBOURS; count++, sibling = step(sibling)) yield sibling
  }
}

/** Changed numbers are a count or a clock if the rest still singles the row out. Otherwise they may be its ID. */
function onlyCountersChanged(row: Element, before: string[], now: string[]): boolean {
  const fits = (cells: string[]): boolean =>
    before.every((cell, index) =>
      cell === now[index] ? cells[index] === cell : withoutNumbers(cells[index] ?? '') === withoutNumbers(cell),
    )
  if (!fits(now)) return false
  const neighbours = [...neighboursOf(row)].filter((sibling) => tagOf(sibling) === tagOf(row))
  return neighbours.length > 0 ? !neighbours.some((sibling) => fits(cellsOf(sibling))) : before[0] === now[0]
}

function isSubsequence(part: string[], whole: string[]): boolean {
  let found = 0
  for (const cell of whole) if (cell === part[found]) found++
  return found >= part.length
}

export function meaningOf(element: Element): Meaning {
  const row = rowOf(element)
  return { name: declaredName(element), row: row && { key: keyOf(row), cells: cellsOf(row) } }
}

export function rowHolds(element: Element, { row: before }: Meaning): boolean {
  if (!before) return true
  const isSame = (row: Element): boolean =>
    keyOf(row) === before.key &&
    (isSubsequence(before.cells, cellsOf(row)) || onlyCountersChanged(row, before.cells, cellsOf(row)))
  const row = rowOf(element)
  if (row && isSame(row)) return true
  // A block stops looking like a row when its last neighbour goes.
  const near = [...lineage(element)].slice(1, ROW_DEPTH)
  return !row && near.some((block) => keyOf(block) === before.key && cellsOf(block).join() === before.cells.join())
}

function nameHolds(element: Element, { name: before }: Meaning): boolean {
  const [old, now] = [before, declaredName(element)].map((name) => name.replace(TIME, '◷'))
  if (old === now || old === undefined || now === undefined) return true
  const stem = (name: string): string => withoutNumbers(name).replace(/[\s(]*0\)?|s\b/g, '')
  if (stem(old) !== stem(now)) return false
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
