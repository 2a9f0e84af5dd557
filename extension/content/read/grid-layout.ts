import {
  attribute,
  boxOf,
  CELLS,
  closest,
  contains,
  descendants,
  displayOf,
  drawnChildren,
  drawnParent,
  hasMoreElementsThan,
  isWithin,
  matches,
  ROWS,
  rawText,
  styleOf,
  tagOf,
} from '../dom/dom.ts'
import { memo } from '../dom/memo.ts'
import { isDrawn } from '../dom/visibility.ts'
import { layOutSpans, type Slot, spanOf } from './spans.ts'

// A grid draws its pinned columns in containers of their own, reuses cells in any order, and leaves out those that are
// off screen. This puts each row together again, with every cell under its header.

/** `parts` are the elements over which the row is spread, in the document's order. */
export type GridRow = { parts: Element[]; slots: Slot[] }
type Row = { parts: Element[]; cells: Element[]; others: Node[] }

export const GRIDS: string = '[role=grid], [role=treegrid], [role=table], table'
const MOST_ELEMENTS = 10_000
const PROBE_PX = 20
/** A pinned column may lie exactly over one that has scrolled under it. */
const MOST_OVERLAID = 2

export function gridOf(row: Element): Element | undefined {
  // A grid may draw each part of itself as a table.
  const nearest = closest(row, (at) => matches(at, GRIDS))
  if (!nearest || !matches(nearest, 'table:not([role=grid], [role=treegrid], [role=table])')) return nearest
  const outer = closest(nearest, (at) => at !== nearest && matches(at, `${GRIDS}, ${CELLS}`))
  return outer && !matches(outer, CELLS) ? outer : nearest
}

function collect(holder: Element, row: Pick<Row, 'cells' | 'others'>): void {
  for (const node of drawnChildren(holder)) {
    if (node instanceof Text && node.data.trim()) row.others.push(node)
    if (!(node instanceof Element) || displayOf(node) === 'none') continue
    if (matches(node, CELLS)) row.cells.push(node)
    else if (tagOf(node) === 'slot' || contains(node, CELLS)) collect(node, row)
    else row.others.push(node)
  }
}

function isMoved(cell: Element): boolean {
  return styleOf(cell).position === 'absolute' || styleOf(cell).order !== '0'
}

export function columnOf(cell: Element): number {
  return Number(attribute(cell, 'aria-colindex')) || 0
}

/** The middle part of a row is scrolled under the pinned ones, so its pane says where it is. */
function paneLeft(part: Element): number {
  const pane = closest(part, (at) => at !== part && styleOf(at).overflowX !== 'visible')
  return Math.max(boxOf(part).left, pane ? boxOf(pane).left : Number.NEGATIVE_INFINITY)
}

/** Some grids pin a column or a header by laying a copy over it. The copy comes later, and takes the clicks. */
function withoutCovered(cells: Element[], parts: Element[]): Element[] {
  const partOf = (cell: Element): number => parts.findIndex((part) => isWithin(cell, part))
  const alike = Map.groupBy(
    cells,
    (cell) => `${columnOf(cell) || Math.round(boxOf(cell).left)} ${rawText(cell).trim()}`,
  )
  const isTopmost = (cell: Element, copies: Element[]): boolean => copies.every((copy) => partOf(copy) <= partOf(cell))
  const kept = new Set([...alike.values()].flatMap((copies) => copies.filter((cell) => isTopmost(cell, copies))))
  return cells.filter((cell) => kept.has(cell))
}

function rowOf(parts: Element[], forwards: number): Row {
  const row: Row = { parts, cells: [], others: [] }
  for (const part of forwards < 0 ? parts : parts.toSorted((one, other) => paneLeft(one) - paneLeft(other))) {
    const cells: Element[] = []
    collect(part, { cells, others: row.others })
    if (cells.some(isMoved)) cells.sort((one, other) => (boxOf(one).left - boxOf(other).left) * forwards)
    row.cells.push(...cells)
  }
  if (parts.length === 1) return row
  const cells = withoutCovered(row.cells, parts)
  if (cells.length < row.cells.length)
    cells.sort((one, other) => columnOf(one) - columnOf(other) || (boxOf(one).left - boxOf(other).left) * forwards)
  return { ...row, cells }
}

/** Rows that stand side by side in different containers are parts of one. */
function joinParts(elements: Element[]): Element[][] {
  const numbered = Map.groupBy(elements, (row) => attribute(row, 'aria-rowindex'))
  const level = (row: Element): string => {
    const [index, { top, height }] = [attribute(row, 'aria-rowindex'), boxOf(row)]
    // The containers may be a few pixels out of step.
    const first = index ? numbered.get(index)?.find((part) => Math.abs(boxOf(part).top - top) < height / 2) : row
    return `${index} ${Math.round(boxOf(first ?? row).top)}`
  }
  return [...Map.groupBy(elements, level).values()].flatMap((parts) => {
    const differ = (key: (part: Element) => unknown): boolean => new Set(parts.map(key)).size === parts.length
    const isOneRow =
      parts.length > 1 &&
      differ(drawnParent) &&
      parts.every((part) => boxOf(part).height > 0) &&
      (parts.every((part) => attribute(part, 'aria-rowindex')) || differ((part) => boxOf(part).left))
    return isOneRow ? [parts] : parts.map((part) => [part])
  })
}

/** `columns` are in order, and hold every cell's. */
function alignTo<Column>(rows: Row[], columns: Column[], columnFor: (cell: Element) => Column | undefined): Slot[][] {
  return rows.map(({ cells }) => {
    const byColumn = Map.groupBy(cells, columnFor)
    const last = columns.findLastIndex((column) => byColumn.has(column))
    const slots: Slot[] = []
    let spanning = { spanned: undefined as Element | undefined, left: 0 }
    for (const [index, column] of columns.entries()) {
      const own = byColumn.get(column)
      if (own?.[0]) spanning = { spanned: cells.length > 1 ? own[0] : undefined, left: spanOf(own[0], 'colspan') }
      if (own) slots.push(...own)
      else if (spanning.left > 0 || index < last) slots.push(spanning.left > 0 ? { spanned: spanning.spanned } : {})
      spanning.left--
    }
    return slots
  })
}

function alignByPlace(rows: Row[], forwards: number): Slot[][] {
  const columns: DOMRect[] = []
  const placed = new Map<Element, DOMRect>()
  for (const { cells } of rows.toSorted((one, other) => other.cells.length - one.cells.length)) {
    for (const cell of cells) {
      const box = boxOf(cell)
      const x = (forwards > 0 ? box.left : box.right) + Math.min(box.width / 2, PROBE_PX) * forwards
      const column = columns.find(({ left, right }) => left <= x && x <= right) ?? box
      if (column === box) columns.push(box)
      placed.set(cell, column)
    }
  }
  columns.sort((one, other) => (one.left - other.left) * forwards)
  // Cells that overlap share a column, and must have the same order in every row.
  const byPlace = (one: Element, other: Element): number => (boxOf(one).left - boxOf(other).left) * forwards
  return alignTo(
    rows.map((row) => ({ ...row, cells: row.cells.toSorted(byPlace) })),
    columns,
    (cell) => placed.get(cell),
  )
}

function align(rows: Row[], forwards: number): Slot[][] {
  const cells = rows.flatMap((row) => row.cells)
  if (cells.every(columnOf)) {
    const columns = [...new Set(cells.map(columnOf))].sort((one, other) => one - other)
    // A header may number the columns that it draws, while the rows number all.
    const places = new Set(cells.map((cell) => `${Math.round(boxOf(cell).left)} ${Math.round(boxOf(cell).width)}`))
    const isMisnumbered = places.size > 1 && columns.length > places.size + MOST_OVERLAID
    return isMisnumbered ? alignByPlace(rows, forwards) : alignTo(rows, columns, columnOf)
  }
  const hasSpans = cells.some((cell) => spanOf(cell, 'colspan') > 1 || spanOf(cell, 'rowspan') > 1)
  const widths = new Set(rows.map((row) => row.cells.length).filter((width) => width > 1))
  const isWindowed = widths.size > 1 || (cells.every(isMoved) && rows.every(({ parts }) => parts.length === 1))
  return !hasSpans && isWindowed ? alignByPlace(rows, forwards) : layOutSpans(rows.map((row) => row.cells))
}

export function isHugeGrid(grid: Element): boolean {
  return hasMoreElementsThan(grid, MOST_ELEMENTS)
}

/** Row elements of one grid, put together, with each cell in its column. */
export function alignRows(grid: Element, elements: Element[]): (Row & { slots: Slot[] })[] {
  const forwards = styleOf(grid).direction === 'rtl' ? -1 : 1
  const rows = joinParts(elements).map((parts) => rowOf(parts, forwards))
  const slots = align(rows, forwards)
  return rows.map((row, index) => ({ ...row, slots: slots[index] ?? [] }))
}

/** The rows that cannot be read as they stand in the document, by each of their parts. Undefined for a huge grid. */
export const layOutGrid = memo((grid: Element): Map<Element, GridRow> | undefined => {
  if (isHugeGrid(grid)) return undefined
  const elements = descendants(grid, ROWS).filter((row) => gridOf(row) === grid && isDrawn(row))
  const layout = new Map<Element, GridRow>()
  for (const { parts, others, slots } of alignRows(grid, elements)) {
    const written: Element[] = []
    if (parts[0]) collect(parts[0], { cells: written, others: [] })
    const isAsWritten =
      parts.length === 1 && slots.length === written.length && slots.every((slot, at) => slot === written[at])
    if (!isAsWritten) for (const part of parts) layout.set(part, { parts, slots: [...slots, ...others] })
  }
  return layout
})
