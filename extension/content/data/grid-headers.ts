import { foldSpace } from '../../../protocol/text.ts'
import {
  attribute,
  boxOf,
  childElements,
  contains,
  descendants,
  drawnNodes,
  isWithin,
  lineage,
  matches,
  parentElement,
  rawText,
  styleOf,
  tagOf,
} from '../dom/dom.ts'
import { memoWith } from '../dom/memo.ts'
import { hasArea, hidesItself, isDrawn } from '../dom/visibility.ts'
import type { ReadContext } from '../read/context.ts'
import { columnOf } from '../read/grid-layout.ts'
import { maskedContent } from '../secrets/masked-text.ts'
import { descriptionOf, textOf, VALUES } from './cell-text.ts'

const HEADERS = 'th:not([scope=row], [role=rowheader], [role=gridcell]), [role=columnheader]'
const EDGE_PX = 3
/** How far up a table's wrappers are searched for a header that is a table of its own. */
const WRAPPERS = 6

export function isHeaderRow(row: Element): boolean {
  if (tagOf(parentElement(row) ?? row) === 'thead') return true
  if (tagOf(row) !== 'tr') return contains(row, '[role=columnheader]') && !contains(row, '[role=grid], [role=table]')
  if (!matches(row.lastElementChild ?? row, HEADERS) && !matches(row.children[1] ?? row, HEADERS)) return false
  const cells = [...childElements(row)]
  // A single header across the table names a group of rows.
  if (cells.length === 1) return (row as HTMLTableRowElement).rowIndex === 0 && !attribute(cells[0] ?? row, 'colspan')
  return cells.every((cell) => matches(cell, HEADERS) || !(rawText(cell).trim() || contains(cell, VALUES)))
}

/** An icon font draws a word such as `arrow_upward` as a picture. In a header, that comes and goes with the pointer. */
function isIconWord({ parentElement: holder }: Text): boolean {
  return holder !== null && /^[^,]*(icons|symbols)/i.test(styleOf(holder).fontFamily)
}

/** A header's own words. Those of a group of columns may have the columns' headers inside. */
const wordsOf = memoWith((page: ReadContext, header: Element): string => {
  const [inner] = descendants(header, HEADERS)
  const own = inner ? [...childElements(header)].filter((child) => !isWithin(inner, child)) : [header]
  const text = foldSpace(own.map((part) => textOf(page, part, isIconWord)).join(' ')).replace(/ ?[▲▼△▽↑↓⇅↕]+$/u, '')
  if (text || inner) return text
  // On a narrow screen a table hides its header, and words may be there for screen readers alone.
  if (!contains(header, 'select, svg title, style') && rawText(header).trim())
    return foldSpace(maskedContent(page, header))
  const parts = [header, ...drawnNodes(header, (part) => !hidesItself(part))].filter((node) => node instanceof Element)
  return (
    parts
      .filter((part) => !matches(part, 'input:not([type=checkbox]), select'))
      .map((part) => descriptionOf(page, part))
      .find(Boolean) ?? ''
  )
})

/** One name for headers that are stacked, from the top down. */
export function nameOfStack(page: ReadContext, headers: Element[]): string {
  return [...new Set(headers.map((header) => wordsOf(page, header)))].filter(Boolean).join(' ')
}

/** A table just before this one that has nothing but headers. */
export function headerTableOf(grid: Element): Element | undefined {
  for (const wrapper of [...lineage(grid)].slice(1, WRAPPERS + 1)) {
    const tables = descendants(wrapper, 'table')
    const before = tables[tables.indexOf(grid) - 1]
    if (before) return contains(before, 'tbody td') ? undefined : before
  }
  return undefined
}

/** The grid's own header cells, or else those of its header table. */
export function headersFor(grid: Element, isBody: (header: Element) => boolean): Element[] {
  const isShown = (header: Element): boolean => hasArea(header) && boxOf(header).height > EDGE_PX && isDrawn(header)
  const own = descendants(grid, HEADERS).filter((header) => !isBody(header) && isShown(header))
  const table = own.length > 0 ? undefined : headerTableOf(grid)
  return table ? descendants(table, HEADERS).filter(isShown) : own
}

/** The headers that stand above a cell. A pinned column may lie over another, so of each level the best fit counts. */
export function headersOver(cell: Element, headers: { header: Element; box: DOMRect }[]): Element[] {
  const { left, right, top } = boxOf(cell)
  const middle = (left + right) / 2
  const misfit = ({ header, box }: (typeof headers)[number]): number =>
    Math.abs(box.left - left) + Math.abs(box.right - right) + (columnOf(header) === columnOf(cell) ? 0 : 1)
  const above = headers.filter(({ box }) => box.left <= middle && middle <= box.right && box.top !== top)
  const covering = above.filter(({ box }) => box.left <= left + EDGE_PX && box.right >= right - EDGE_PX)
  const chosen: typeof headers = []
  for (const one of (covering.length > 0 ? covering : above).toSorted((a, b) => misfit(a) - misfit(b))) {
    const isBeside = ({ header, box }: typeof one): boolean =>
      !isWithin(header, one.header) && Math.min(box.bottom, one.box.bottom) - Math.max(box.top, one.box.top) > EDGE_PX
    if (!chosen.some(isBeside)) chosen.push(one)
  }
  return chosen.sort((a, b) => a.box.top - b.box.top).map(({ header }) => header)
}
