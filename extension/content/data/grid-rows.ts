import {
  attribute,
  CELLS,
  contains,
  descendants,
  displayOf,
  firstElement,
  nextElement,
  parentElement,
  rawText,
  tagOf,
} from '../dom/dom.ts'
import type { ReadContext } from '../read/context.ts'
import { columnOf, GRIDS, gridOf } from '../read/grid-layout.ts'
import { layOutSpans, type Slot } from '../read/spans.ts'
import { rowsOf } from '../semantics/undrawn.ts'
import { isHeaderRow, nameOfStack } from './grid-headers.ts'

// Finds a grid's rows and cells, and tells its header and footer from its records.

export function cellIn(slot: Slot | undefined): Element | undefined {
  if (slot instanceof Element) return slot
  return slot instanceof Node ? undefined : slot?.spanned
}

/** Chrome's own check is many times faster than ours, and takes an element with no box for a hidden one. */
export function isLaidOut(element: Element): boolean {
  return Element.prototype.checkVisibility.call(element) || displayOf(element) === 'contents'
}

function hasTableRows(grid: Element): grid is HTMLTableElement {
  return grid instanceof HTMLTableElement && grid.rows.length > 0
}

/** Some grids give a role to their cells alone. */
function rowsWithoutRole(grid: Element): Element[] {
  const holders = [...Map.groupBy(descendants(grid, CELLS), parentElement)]
  const areRows = holders.length > 1 && holders.some(([, cells]) => cells.length > 1 && cells.every(columnOf))
  return areRows ? holders.flatMap(([holder]) => holder ?? []) : []
}

/** A table that draws only the rows in view keeps room for the others in an empty row. */
function isSpacer(row: Element | undefined): boolean {
  const [cell, second] = row ? ownCells(row) : []
  if (!row || second || rawText(row).trim() || (cell && firstElement(cell))) return false
  return [row, cell].some((part) => part && /height|padding/.test(attribute(part, 'style') ?? ''))
}

function withoutSpacers(rows: Element[]): Element[] {
  const body = rows.filter((row) => tagOf(parentElement(row) ?? row) === 'tbody')
  const spacers = [body[0], body.at(-1)].filter(isSpacer)
  return rows.filter((row) => !spacers.includes(row))
}

export function rowElements(grid: Element): Element[] {
  if (hasTableRows(grid)) return withoutSpacers([...grid.rows])
  const rows = rowsOf(grid)
  if (rows.length === 0) return rowsWithoutRole(grid)
  return contains(grid, GRIDS) ? rows.filter((row) => gridOf(row) === grid) : rows
}

export function wordsIn(element: Element): string {
  return rawText(element).replace(/\s/g, '')
}

export function ownCells(row: Element): Element[] {
  if (tagOf(row) !== 'tr') return descendants(row, CELLS)
  // The list of children is an object of its own, which is slow to make for thousands of rows.
  const cells: Element[] = []
  for (let cell = firstElement(row); cell; cell = nextElement(cell)) cells.push(cell)
  return cells
}

export function sortRows(grid: Element, rows: Element[]): Partial<Record<'header' | 'body' | 'footer', Element[]>> {
  // Two searches spare us a look into each row of a long table.
  const withHeaders = new Set<Element | null>(
    ['th', '[role=columnheader]'].flatMap((css) => descendants(grid, css).map(parentElement)),
  )
  const isPlainTable = hasTableRows(grid)
  let [headerWords, hasRecords] = ['', false]
  // Among a table's records, a row of header cells is a total or the like, unless it repeats the header.
  const saysNews = (row: Element): boolean =>
    isPlainTable &&
    hasRecords &&
    headerWords !== '' &&
    ownCells(row).some((cell) => !headerWords.includes(wordsIn(cell)))
  return Object.groupBy(rows, (row) => {
    const section = tagOf(parentElement(row) ?? row)
    if (section === 'tfoot') return 'footer'
    const isHeader =
      section === 'thead' || ((!isPlainTable || withHeaders.has(row)) && isHeaderRow(row) && !saysNews(row))
    if (isHeader) headerWords += wordsIn(row)
    else hasRecords = true
    return isHeader ? 'header' : 'body'
  })
}

/** Each header row's cells, by the columns that are shown. */
export function headerSlots(headers: Element[], firstRow: Element | undefined): Slot[][] {
  if (headers.some(isLaidOut))
    return layOutSpans(headers.filter(isLaidOut).map((row) => ownCells(row).filter(isLaidOut)))
  const hidden = layOutSpans(headers.map(ownCells))
  if (!firstRow) return hidden
  // A hidden header may be left over from another layout. It counts only if it has a cell for each one of the row.
  const [cells = []] = layOutSpans([ownCells(firstRow)])
  if (hidden.at(-1)?.length !== cells.length) return []
  return hidden.map((slots) => slots.filter((_, at) => isLaidOut(cellIn(cells[at]) ?? firstRow)))
}

export function namesOf(page: ReadContext, stacked: Slot[][], leastWidth: number): string[] {
  const width = Math.max(leastWidth, ...stacked.map(({ length }) => length))
  const stackAt = (at: number): Element[] => stacked.flatMap((slots) => cellIn(slots[at]) ?? [])
  return Array.from({ length: width }, (_, at) => nameOfStack(page, stackAt(at)))
}
