import {
  attribute,
  closest,
  contains,
  descendants,
  drawnNodes,
  drawnParent,
  firstElement,
  hasMoreElementsThan,
  isWithin,
  lastElement,
  lineage,
  matches,
  nextElement,
  previousElement,
  ROWS,
  shadowOf,
  tagOf,
  treesBelow,
} from '../dom/dom.ts'
import { isDrawn } from '../dom/visibility.ts'
import { mayBeWindowed, measureUndrawn, type Unit } from './blank-room.ts'
import { drawsAllLines, isCodeEditor, MODEL_HOLDERS, modelText } from './code-editors.ts'
import type { SemanticsContext } from './context.ts'

// Lists, grids and editors that have more than they have put in the document.

/** `list` holds the drawn part, and `scroller` moves it. Without `total`, the page does not know how many there are. */
export type Undrawn = { list: Element; scroller: Element; unit: Unit; drawn: number; total?: number; isEstimate?: true }

const COUNTED = '[aria-rowcount], [aria-colcount], [aria-setsize]'
const SETS = 'ul, ol, [role=list], [role=listbox], [role=tree], [role=treegrid], [role=grid], [role=feed], [role=menu]'
const MOST_HINTS = 5_000
const QUICK_SEARCH_ELEMENTS = 5_000

function numberIn(element: Element, name: string): number {
  return Number(attribute(element, name)) || 0
}

function shortfall(list: Element, unit: Unit, drawn: number, total: number): Undrawn[] {
  if (drawn === 0 || (total >= 0 && drawn >= total)) return []
  return [{ list, scroller: list, unit, drawn, total: total < 0 ? undefined : total }]
}

/** Its rows, in a shadow root if it has none in the document. */
export function rowsOf(grid: Element): Element[] {
  const rows = descendants(grid, ROWS)
  if (rows.length > 0) return rows
  const isRow = (node: Node): node is Element => node instanceof Element && matches(node, ROWS)
  return [...drawnNodes(grid, (inner) => !isRow(inner))].filter(isRow)
}

function drawnColumns(rows: Element[]): number {
  const cellsOf = (row: Element): Element[] =>
    descendants(row, 'td, th[scope=row], td ~ th, th:has(~ td), [role=gridcell], [role=cell], [role=rowheader]')
  const width = (cell: Element): number => numberIn(cell, 'aria-colspan') || numberIn(cell, 'colspan') || 1
  // The parts of a row with pinned columns have one index.
  const lines = Map.groupBy(rows.slice(0, 200), (row) => attribute(row, 'aria-rowindex') ?? row)
  return Math.max(
    0,
    ...[...lines.values()].map((parts) => parts.flatMap(cellsOf).reduce((sum, cell) => sum + width(cell), 0)),
  )
}

function declaredInGrid(grid: Element): Undrawn[] {
  const rows = rowsOf(grid)
  const total = numberIn(grid, 'aria-rowcount')
  const indexes = new Set(rows.map((row) => numberIn(row, 'aria-rowindex') || row))
  // The count includes a header that is in a table of its own.
  const hasHeaderApart =
    indexes.has(2) && indexes.has(total) && !contains(grid, 'th, [role=columnheader]') && indexes.size === total - 1
  return [
    ...(hasHeaderApart ? [] : shortfall(grid, 'rows', indexes.size, total)),
    ...(attribute(grid, 'aria-colcount')
      ? shortfall(grid, 'columns', drawnColumns(rows), numberIn(grid, 'aria-colcount'))
      : []),
  ]
}

/** A set may be split into groups, and only some of its items may state its size. */
function declaredInSet(list: Element, item: Element): Undrawn[] {
  const role = attribute(item, 'role')
  const kind = role ? `[role="${CSS.escape(role)}"]` : CSS.escape(tagOf(item))
  const parent = drawnParent(item)
  const isPeer = (node: Node): boolean =>
    node instanceof Element &&
    matches(node, kind) &&
    (role !== null || drawnParent(node) === parent || matches(node, '[aria-setsize]'))
  const level = attribute(item, 'aria-level')
  const peers = [...drawnNodes(list, (inner) => !isPeer(inner))].filter((node) => isPeer(node))
  const drawn = peers.filter((peer) => peer instanceof Element && attribute(peer, 'aria-level') === level).length
  const missing = shortfall(list, 'rows', drawn, numberIn(item, 'aria-setsize'))
  // The size of one level of a tree says that rows are missing, but not how many the tree has.
  return drawn < peers.length && missing.length > 0 ? shortfall(list, 'rows', peers.length, -1) : missing
}

function setAround(item: Element): Element | undefined {
  const around = [...lineage(item)].slice(1)
  const holdsSeveral = (at: Element): boolean => descendants(at, '[aria-setsize]').length > 1
  return around.slice(0, 8).find((at) => matches(at, SETS)) ?? around.slice(0, 3).find(holdsSeveral) ?? around[0]
}

function declaredBy(elements: Element[]): Undrawn[] {
  const counted = elements.filter((element) => matches(element, COUNTED) && isDrawn(element))
  const grids = counted.filter((element) => matches(element, '[aria-rowcount], [aria-colcount]'))
  const items = counted.filter((element) => numberIn(element, 'aria-setsize') !== 0)
  const sets = [...Map.groupBy(items, setAround)].flatMap(([list, members]) => {
    const bySize = new Map(
      members.map((item) => [`${attribute(item, 'aria-level')} ${attribute(item, 'aria-setsize')}`, item]),
    )
    return list ? [...bySize.values()].flatMap((item) => declaredInSet(list, item)).slice(0, 1) : []
  })
  return [...grids.flatMap(declaredInGrid), ...sets]
}

/** What the elements leave undrawn, each list once. A count that the page states goes before one that we measure. */
function undrawnBy(page: SemanticsContext, elements: Element[]): Undrawn[] {
  const found: Undrawn[] = []
  const isKnown = (list: Element, unit: Unit, scroller: Element = list): boolean =>
    found.some((known) => known.unit === unit && (known.scroller === scroller || isWithin(list, known.list)))
  const declared = declaredBy(elements)
  for (const one of declared) if (one.total !== undefined && !isKnown(one.list, one.unit)) found.push(one)
  for (const list of elements.filter(mayBeWindowed)) {
    const editor = closest(list, (at) => matches(at, MODEL_HOLDERS))
    if ((editor && (isCodeEditor(editor) || modelText(page, editor) !== undefined)) || !isDrawn(list)) continue
    for (const unit of ['rows', 'columns'] as const) {
      const measured = isKnown(list, unit) ? undefined : measureUndrawn(page, list, unit)
      if (measured && !isKnown(list, unit, measured.scroller)) found.push({ list, unit, ...measured, isEstimate: true })
    }
  }
  for (const one of declared)
    if (!found.some(({ list, unit }) => unit === one.unit && (isWithin(list, one.list) || isWithin(one.list, list))))
      found.push(one)
  return found
}

/** For the lists that these nodes are a part of. */
export function undrawnAround(page: SemanticsContext, nodes: Node[]): Undrawn[] {
  const around = new Set<Element>()
  for (const node of nodes) {
    for (const element of lineage(node)) {
      if (around.has(element)) break
      around.add(element)
    }
  }
  return undrawnBy(page, [...around])
}

/** The elements whose children may be the rows that this one sizes, moves or is one of. */
function holdersNear(hint: Element): (Element | null)[] {
  const inwards = (element: Element | null, depth: number): (Element | null)[] =>
    element && depth > 0
      ? [element, ...inwards(firstElement(element), depth - 1), ...inwards(lastElement(element), depth - 1)]
      : []
  return [drawnParent(hint), ...[hint, previousElement(hint), nextElement(hint)].flatMap((near) => inwards(near, 3))]
}

/** For the lists in `root`. On a large page, only a `thorough` search goes into shadow roots. */
export function undrawnWithin(page: SemanticsContext, root: Element, thorough: boolean = false): Undrawn[] {
  const hosts = thorough || !hasMoreElementsThan(root, QUICK_SEARCH_ELEMENTS) ? [root, ...descendants(root, '*')] : []
  const trees = hosts.flatMap((host) => shadowOf(host) ?? []).flatMap((shadow) => [...treesBelow(shadow)])
  // Chrome finds one attribute several times faster than it matches a list of selectors.
  const having = (name: string): Element[] => [root, ...trees].flatMap((tree) => descendants(tree, `[${name}]`))
  const near = [root, ...having('style').slice(0, MOST_HINTS)].flatMap(holdersNear)
  const inside = [...new Set(near)].flatMap((element) => (element && isWithin(element, root) ? element : []))
  const grid = contains(root, ROWS) ? closest(root, (at) => matches(at, COUNTED)) : undefined
  const counted = ['aria-rowcount', 'aria-colcount', 'aria-setsize'].flatMap(having)
  return undrawnBy(page, [...new Set([...(grid ? [grid] : []), ...counted, ...inside])])
}

/** Whether an editor's value, as far as we can get it, may be less than its text. */
export function holdsMoreThanItGives(page: SemanticsContext, editor: Element): boolean {
  if (modelText(page, editor) !== undefined) return false
  if (isCodeEditor(editor)) return !drawsAllLines(editor)
  if (!(editor instanceof HTMLElement) || editor.isContentEditable !== true) return false
  // A long line has a gap in it, and a folded block a placeholder.
  if (matches(editor, MODEL_HOLDERS) && contains(editor, '.cm-gap, .cm-foldPlaceholder')) return true
  return undrawnWithin(page, editor).some(({ unit }) => unit === 'rows')
}
