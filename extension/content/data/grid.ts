import type { Column } from '../../../protocol/page-methods/data.ts'
import {
  attribute,
  boxOf,
  closest,
  contains,
  descendants,
  drawnParent,
  parentElement,
  placedChildren,
  styleOf,
  tagOf,
} from '../dom/dom.ts'
import { hidesItself, isDrawn } from '../dom/visibility.ts'
import type { ReadContext } from '../read/context.ts'
import { alignRows, columnOf, isHugeGrid } from '../read/grid-layout.ts'
import { layOutSpans, type Slot, spanOf } from '../read/spans.ts'
import { contentOf } from './cell-text.ts'
import type { Cell, Columns } from './columns.ts'
import { headersFor, headersOver, headerTableOf, nameOfStack } from './grid-headers.ts'
import { cellIn, headerSlots, isLaidOut, namesOf, ownCells, rowElements, sortRows, wordsIn } from './grid-rows.ts'
import type { Drawing, List } from './list.ts'

/** A row, with what is in each of its columns. */
type Laid = { parts: Element[]; slots(): Slot[] }

/** The first rows say what columns there are. */
const SAMPLED_ROWS = 60

function laySimply(rows: Element[], isWanted: (cell: Element) => boolean, hasRowSpans: boolean): Laid[] {
  const cellsOf = (row: Element): Element[] => ownCells(row).filter(isWanted)
  const all = hasRowSpans ? layOutSpans(rows.map(cellsOf)) : undefined
  const alone = (cells: Element[]): Slot[] | undefined =>
    cells.some((cell) => cell.hasAttributes()) ? layOutSpans([cells])[0] : cells
  return rows.map((row, at) => ({ parts: [row], slots: () => (all ? all[at] : alone(cellsOf(row))) ?? [] }))
}

function layBody(grid: Element, rows: Element[]): Laid[] {
  if (!isHugeGrid(grid) && tagOf(grid) !== 'table')
    return alignRows(grid, rows.filter(isDrawn)).map(({ parts, cells, others, slots }) => {
      // Cells may lack their role, and the name of a group may stand in its row without one.
      const bare = others.length > 1 && others.every((node) => node instanceof Element) ? others : parts
      return { parts, slots: () => (cells.length > 0 ? slots : bare) }
    })
  const shown = rows.filter(isHugeGrid(grid) ? isLaidOut : isDrawn)
  // A span ends with its section.
  const sections = Map.groupBy(shown, parentElement).values()
  const hasRowSpans = contains(grid, '[rowspan]') || contains(grid, '[aria-rowspan]')
  return [...sections].flatMap((section) => laySimply(section, isLaidOut, hasRowSpans))
}

/** A cell that is placed by hand is known by where it is, since those before it may not be drawn. */
function placeOf(cell: Element | undefined, slot: number): string {
  const holder = cell && styleOf(cell).position === 'absolute' ? drawnParent(cell) : null
  return cell && holder ? `x ${Math.round(boxOf(cell).left - boxOf(holder).left + holder.scrollLeft)}` : `slot ${slot}`
}

function columnsFor(names: string[], samples: (Element | undefined)[], columns: Columns): Column[] {
  let previous: Column | undefined
  return names.map((name, slot) => {
    const [sample, isUnique] = [samples[slot], name !== '' && names.indexOf(name) === names.lastIndexOf(name)]
    const key =
      sample && columnOf(sample) ? `column ${columnOf(sample)}` : isUnique ? `named ${name}` : placeOf(sample, slot)
    previous = columns.ensure({ key, name, isOptional: name === '' }, previous)
    return previous
  })
}

function drawRows(
  page: ReadContext,
  body: Laid[],
  columns: Columns,
  namesFor: (samples: (Element | undefined)[]) => string[],
): Drawing['rows'] {
  const sampled = body.slice(0, SAMPLED_ROWS).map(({ slots }) => slots())
  const samples = Array.from({ length: Math.max(0, ...sampled.map(({ length }) => length)) }, (_, at) =>
    sampled
      .map((slots) => (slots.length > 1 || sampled.every(({ length }) => length === 1) ? slots[at] : undefined))
      .find((slot): slot is Element => slot instanceof Element && spanOf(slot, 'colspan') === 1),
  )
  const bySlot = columnsFor(namesFor(samples), samples, columns)
  const cellsOf = ({ slots }: Laid): Cell[] => {
    const cells: Cell[] = []
    for (const [at, cell] of slots().map(cellIn).entries()) {
      if (!cell) continue
      bySlot[at] ??= columns.ensure({ key: `slot ${at}`, name: '', isOptional: true }, bySlot.at(-1))
      const { value, links } = contentOf(page, cell, `${at}`)
      cells.push(...columns.cellsFor(bySlot[at], value, links))
    }
    return cells
  }
  // "No records" stands alone across the table.
  const [first, ...others] = body.length === 1 ? (sampled[0] ?? []) : []
  const isMessage =
    first instanceof Element &&
    bySlot.length > 1 &&
    !others.some(cellIn) &&
    (spanOf(first, 'colspan') > 1 || tagOf(first) !== 'td')
  return isMessage ? [] : body.map((row) => ({ parts: row.parts, cells: () => cellsOf(row) }))
}

function drawGrid(page: ReadContext, grid: Element, columns: Columns, only?: Set<Element>): Drawing {
  const all = rowElements(grid)
  const { header = [], body: bodyRows = [], footer = [] } = sortRows(grid, all)
  const body = layBody(grid, bodyRows)
  const namesFor = (samples: (Element | undefined)[]): string[] => {
    // A header may be repeated further down.
    const leading = header.slice(0, bodyRows[0] ? Math.max(1, all.indexOf(bodyRows[0])) : undefined)
    const bySlot = namesOf(page, headerSlots(leading, body[0]?.parts[0]), samples.length)
    if (bySlot.some(Boolean) && (tagOf(grid) === 'table' || body.length === 0)) return bySlot
    // Such a table need not line up with this one. It may have one more cell, above the scroll bar.
    const table = tagOf(grid) === 'table' ? headerTableOf(grid) : undefined
    const apart = table ? namesOf(page, headerSlots(descendants(table, 'tr'), undefined), 0) : []
    if (apart.some(Boolean) && apart.length >= samples.length && !apart.slice(samples.length).some(Boolean))
      return apart
    const inBody = new Set(bodyRows)
    const headers = headersFor(grid, (cell) => closest(cell, (at) => inBody.has(at)) !== undefined)
    if (body.length === 0) return headers.map((cell) => nameOfStack(page, [cell]))
    const boxes = headers.map((cell) => ({ header: cell, box: boxOf(cell) }))
    return samples.map((cell) =>
      cell
        ? nameOfStack(page, headersOver(cell, boxes)) || page.redactor.redact(attribute(cell, 'data-label') ?? '')
        : '',
    )
  }
  const rows = drawRows(page, body, columns, namesFor).filter(
    ({ parts }) => !only || parts.some((part) => only.has(part)),
  )
  const headers = new Set(header.map((row) => attribute(row, 'aria-rowindex') ?? row)).size
  // Many tables repeat their header at the foot.
  const repeats = footer.filter((row) => isDrawn(row) && header.some((one) => wordsIn(one) === wordsIn(row))).length
  return { rows, headers: headers + repeats, footers: footer.filter(isDrawn).length - repeats }
}

/** `only` gives the rows that were asked for, if that is not all. */
export function gridList(page: ReadContext, grid: Element, only?: () => Element[]): List {
  const firstHeader = descendants(grid, 'thead th, tr:first-child > th, [role=columnheader]').slice(0, 3)
  const trait = `${tagOf(grid)} ${nameOfStack(page, firstHeader) || attribute(grid, 'class')}`
  return { root: grid, kind: 'table', trait, draw: (columns) => drawGrid(page, grid, columns, only && new Set(only())) }
}

/** A sheet has no rows: each cell is placed by hand. */
export function sheetList(page: ReadContext, sheet: Element): List {
  const draw = (columns: Columns): Drawing => {
    const cells = (placedChildren(sheet) ?? []).filter((cell) => !hidesItself(cell) && boxOf(cell).width > 1)
    const lefts = [...new Set(cells.map((cell) => Math.round(boxOf(cell).left)))].sort((one, other) => one - other)
    const body = [...Map.groupBy(cells, (cell) => Math.round(boxOf(cell).top)).values()].map((parts) => ({
      parts,
      slots: () => lefts.map((left) => parts.find((cell) => Math.round(boxOf(cell).left) === left) ?? {}),
    }))
    return { rows: drawRows(page, body, columns, (samples) => samples.map(() => '')), headers: 0, footers: 0 }
  }
  return { root: sheet, kind: 'table', trait: `sheet ${attribute(sheet, 'class')}`, draw }
}
