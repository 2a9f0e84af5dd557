import {
  attribute,
  boxOf,
  CELLS,
  childElements,
  closest,
  contains,
  displayOf,
  drawnChildren,
  drawnParent,
  firstElement,
  hasMoreElementsThan,
  isWithin,
  matches,
  parentElement,
  placedChildren,
  rawText,
  tagOf,
} from '../dom/dom.ts'
import { memo } from '../dom/memo.ts'
import { hasArea } from '../dom/visibility.ts'
import { shortText } from '../secrets/masked-text.ts'
import type { ReadContext } from './context.ts'
import { editorHolding, widgetsOf } from './editor-widgets.ts'
import { type GridRow, gridOf, layOutGrid } from './grid-layout.ts'
import { type Filler, layOutSpans, type Slot, spanOf } from './spans.ts'

// The cells of a row in the order of their columns, for both the view and Markdown.

const SEARCHED_ELEMENTS = 3_000
const REPEATED_CHARS = 40
const SHEET_ROW_PX = 72

function cellsOf(row: Element): Element[] {
  return [...childElements(row)].filter((cell) => matches(cell, 'td, th') && displayOf(cell) !== 'none')
}

const layOutSection = memo((section: Element): Map<Element, Slot[] | undefined> => {
  const rows = [...childElements(section)].filter((row) => displayOf(row) === 'table-row')
  const slots = layOutSpans(rows.map(cellsOf))
  return new Map(rows.map((row, index) => [row, slots[index]]))
})

const hasRowSpans = memo((section: Element): boolean => contains(section, '[rowspan]:not([rowspan="1"])'))

/** The width that a full row of a long section has. It is endless for a short one, which is cheap to search. */
const fullWidth = memo((section: Element): number => {
  if (!hasMoreElementsThan(section, SEARCHED_ELEMENTS)) return Number.POSITIVE_INFINITY
  const firstRows = [firstElement(section), section.closest('table')?.rows.item(0)]
  return Math.max(
    ...firstRows.map((row) => (row ? cellsOf(row).reduce((sum, cell) => sum + spanOf(cell, 'colspan'), 0) : 0)),
  )
})

function tableSlots(row: Element): Slot[] | undefined {
  const section = parentElement(row)
  if (!section || displayOf(row) !== 'table-row') return undefined
  const isWide = contains(row, ':scope > [colspan]')
  const mayBeSpanned = isWide || childElements(row).length < fullWidth(section)
  const slots =
    mayBeSpanned && hasRowSpans(section)
      ? layOutSection(section).get(row)
      : isWide
        ? layOutSpans([cellsOf(row)])[0]
        : undefined
  return slots?.some((slot) => !(slot instanceof Node)) ? slots : undefined
}

const gridAround = memo((section: Element): Element | undefined => {
  const grid = gridOf(section)
  return grid && (tagOf(grid) !== 'table' || attribute(grid, 'aria-colcount')) ? grid : undefined
})

const arrangementOf = memo((row: Element): GridRow | undefined => {
  const parent = drawnParent(row)
  const grid = parent && gridAround(parent)
  const layout = grid && layOutGrid(grid)
  if (layout) return layout.get(row)
  const slots = tagOf(row) === 'tr' ? tableSlots(row) : undefined
  return slots && { parts: [row], slots }
})

export function isRow(element: Element): boolean {
  return tagOf(element) === 'tr' || attribute(element, 'role') === 'row'
}

/** A row in several parts is read whole at the first of them that is in `root`. */
function leadOf(row: Element, root: Element): Element {
  const parts = arrangementOf(row)?.parts ?? []
  return (parts.length > 1 && parts.find((part) => isWithin(part, root))) || row
}

export function isReadElsewhere(element: Element, root: Element): boolean {
  return isRow(element) && leadOf(element, root) !== element
}

/** Undefined unless the element is a row whose children do not line up with the columns, or an editor with widgets. */
export function slotsOf(element: Element): Slot[] | undefined {
  return isRow(element) ? arrangementOf(element)?.slots : widgetsOf(element)
}

export function childrenToRead(element: Element, from?: Node): Iterator<Slot, void> {
  const slots = slotsOf(element)
  return slots ? slots.slice(from ? Math.max(0, slots.indexOf(from)) : 0).values() : drawnChildren(element, from)
}

/** The elements whose `childrenToRead` lead from `root` down to the node. Empty if it is not below `root`. */
export function pathTo(node: Node, root: Element): Element[] {
  const path: Element[] = []
  for (let at: Node | null = node; at !== root; ) {
    const row: Element | undefined = at instanceof Element && matches(at, CELLS) ? closest(at, isRow) : undefined
    const parent: Element | null =
      row && slotsOf(row)?.includes(at) ? leadOf(row, root) : (editorHolding(at) ?? drawnParent(at))
    if (!parent) return []
    path.push(parent)
    at = parent
  }
  return path.reverse()
}

/** What a place says that a cell of another row or column reaches into. */
export function fillerText(page: ReadContext, { spanned }: Filler): string {
  if (!spanned || contains(spanned, 'button, input, select, textarea')) return ''
  const text = shortText(page, spanned, REPEATED_CHARS)
  const isLeftOut = text.length > REPEATED_CHARS && spanOf(spanned, 'rowspan') === 1
  return isLeftOut ? '' : page.redactor.clip(text, REPEATED_CHARS)
}

/** A sheet has no rows: each cell is placed by hand. Gives the cells that begin a row, if the element is one. */
export function sheetRowStarts(element: Element): Set<Element> | undefined {
  const cells = placedChildren(element)
  // The panes of an app are placed by hand too.
  if (
    !cells ||
    cells.length < 6 ||
    cells.some((cell) => hasArea(cell) && boxOf(cell).height > SHEET_ROW_PX && rawText(cell).trim())
  )
    return undefined
  const rows = [...Map.groupBy(cells, (cell) => Math.round(boxOf(cell).top)).values()]
  return rows.length > 1 && rows.length * 2 <= cells.length
    ? new Set(rows.flatMap((row) => row.slice(0, 1)))
    : undefined
}
