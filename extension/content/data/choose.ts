import { ToolError } from '../../../protocol/errors.ts'
import { refIn } from '../../../protocol/selectors.ts'
import {
  closest,
  contains,
  descendants,
  drawnNodes,
  drawnParent,
  isWithin,
  matches,
  pageRoot,
  ROWS,
  tagOf,
} from '../dom/dom.ts'
import { isOpaque } from '../dom/text.ts'
import { blockerOf, hidesItself, isDrawn } from '../dom/visibility.ts'
import { findAll, findOne } from '../locate/locate.ts'
import type { ReadContext } from '../read/context.ts'
import { GRIDS, gridOf } from '../read/grid-layout.ts'
import { sheetRowStarts } from '../read/row-slots.ts'
import { undrawnAround } from '../semantics/undrawn.ts'
import { fieldsOf } from './card-fields.ts'
import { cardList, resemblance, runIn, SAMPLED_CARDS } from './cards.ts'
import { Columns } from './columns.ts'
import { gridList, sheetList } from './grid.ts'
import type { List } from './list.ts'

/** `weight` says how likely it is that this is the list which the page is about. `sample` is its start. */
export type Candidate = { list: List; weight: number; count: number; sample: string }

const SEARCHED_ELEMENTS = 30_000
const COUNTED_CHARS = 150
const FURNITURE =
  'nav, header, footer, aside, [role=navigation], [role=banner], [role=contentinfo], [role=complementary], [role=menu], [role=menubar], [role=tablist], [role=toolbar]'
/** With this many rows a list is one beyond doubt, and the lists in its rows are not looked at. */
const PLAINLY_MANY = 30

function isLayout(table: Element): boolean {
  if (tagOf(table) !== 'table' || matches(table, '[role=grid], [role=treegrid], :has(> thead)')) return false
  return (
    matches(table, '[role=presentation], [role=none]') ||
    descendants(table, 'table tr').length > (table as HTMLTableElement).rows.length * 3
  )
}

function weigh(page: ReadContext, list: List): Candidate {
  const columns = new Columns()
  const { rows } = list.draw(columns)
  const sampled = rows.slice(0, SAMPLED_CARDS)
  const values = sampled.map(({ cells }) => cells().flatMap(({ column, value }) => (column.linksOf ? [] : value || [])))
  const mean = (numbers: number[]): number => numbers.reduce((sum, one) => sum + one, 0) / Math.max(1, numbers.length)
  const [width, chars] = [
    mean(values.map(({ length }) => length)),
    mean(values.map((row) => Math.min(row.join('').length, COUNTED_CHARS))),
  ]
  const cards = list.kind === 'list' ? sampled.flatMap(({ parts }) => parts.map((card) => fieldsOf(page, card))) : []
  const regularity =
    list.kind === 'list' ? mean(cards.slice(1).map((card, at) => resemblance(card, cards[at] ?? []))) : 1
  const total = undrawnAround(page, sampled[0]?.parts ?? []).find(
    (one) => one.unit === 'rows' && (isWithin(one.list, list.root) || !one.isEstimate),
  )?.total
  const count = Math.max(rows.length, total ?? 0)
  const isItem = sampled[0]?.parts.some((part) =>
    matches(part, 'li, article, [role=listitem], [role=article], [role=option], [role=treeitem]'),
  )
  const factors = [
    Math.min(count, rows.length * 5, 200) * (chars + 10 * Math.min(width, 6)),
    list.kind === 'table' ? 2 : isItem ? 1 : 0.7,
    regularity > 0.5 ? regularity ** 2 : 0,
    width >= 1.5 ? 1 : sampled[0]?.parts.some((part) => tagOf(part) === 'p') ? 0.01 : 0.3,
    list.kind === 'list' && rows.length < 3 ? 0.2 : 1,
    closest(list.root, (at) => matches(at, FURNITURE)) ? 0.05 : 1,
    blockerOf(list.root) ? 0.001 : 1,
  ]
  const names = columns.all.flatMap(({ name, isOptional }) => (isOptional ? [] : name))
  // A table with no rows is the answer, if the page is about it.
  const weight =
    factors.reduce((product, factor) => product * factor) +
    (list.kind === 'table' ? names.length * 40 * (factors[5] ?? 1) * (factors[6] ?? 1) : 0)
  return { list, weight, count, sample: (names.length > 0 ? names : (values[0] ?? [])).join(', ') }
}

/** The lists in `scope`, the likeliest first. */
export function listsIn(page: ReadContext, scope: Element, leastCards: number): Candidate[] {
  const found: Candidate[] = []
  let searched = 0
  const look = (element: Element): boolean => {
    if (++searched > SEARCHED_ELEMENTS || hidesItself(element) || isOpaque(element) || tagOf(element) === 'svg')
      return false
    const isGrid = matches(element, GRIDS) && !isLayout(element)
    const grid = isGrid ? weigh(page, gridList(page, element)) : undefined
    // An element may call itself a grid, and have no rows in it but cards.
    if (grid && (grid.count > 0 || contains(element, ROWS))) return found.push(grid) < 0
    const list = sheetRowStarts(element) ? sheetList(page, element) : runIn(page, element, leastCards)
    const candidate = list && weigh(page, list)
    if (candidate && candidate.weight > 0) found.push(candidate)
    return !candidate || candidate.weight === 0 || candidate.count < PLAINLY_MANY
  }
  if (look(scope)) for (const _ of drawnNodes(scope, look));
  const tables = found.filter(({ list, count }) => list.kind === 'table' && count > 1)
  // The boxes that hold a page's tables are no list of their own.
  const isFrameOfTables = ({ list, count }: Candidate): boolean =>
    list.kind === 'list' && tables.some((table) => isWithin(table.list.root, list.root) && table.count >= count)
  return found.filter((one) => !isFrameOfTables(one)).sort((one, other) => other.weight - one.weight)
}

function commonHolder([first, ...others]: Element[]): Element {
  const parent = first && drawnParent(first)
  return (parent && closest(parent, (at) => others.slice(-1).every((other) => isWithin(other, at)))) ?? pageRoot()
}

/** A selector may name the list, something around it or in it, or all of its rows. */
export function listsAt(page: ReadContext, selector: string, leastCards: number): Candidate[] {
  const matching = (): Element[] => findAll(page, selector, 'read').filter(isDrawn)
  const all = matching()
  const [first] = all
  const grid = first && matches(first, ROWS) && !refIn(selector) ? gridOf(first) : undefined
  if (grid && all.every((row) => gridOf(row) === grid)) return [weigh(page, gridList(page, grid, matching))]
  if (all.length > 1 && !all.some((element) => matches(element, `${GRIDS}, ${ROWS}, tbody, ul, ol`)))
    return [weigh(page, cardList(page, commonHolder(all), matching, selector))]
  const named = all.length === 1 && first ? first : findOne(page, selector)
  if (matches(named, GRIDS) && contains(named, ROWS)) return [weigh(page, gridList(page, named))]
  const around =
    matches(named, `${ROWS}, thead, tbody, [role=rowgroup]`) ||
    closest(named, (at) => matches(at, 'th, [role=columnheader], caption'))
      ? gridOf(named)
      : undefined
  if (around)
    return [weigh(page, gridList(page, around, tagOf(named) === 'tbody' ? () => descendants(named, ROWS) : undefined))]
  const own = matches(named, 'ul, ol, [role=list], [role=feed], [role=listbox]') ? runIn(page, named, 1) : undefined
  if (own) return [weigh(page, own)]
  const inside = listsIn(page, named, leastCards)
  if (inside.length > 0) return inside
  const outer = gridOf(named)
  if (outer) return [weigh(page, gridList(page, outer))]
  const card = closest(named, (at) => at !== named && runIn(page, at, 2) !== undefined)
  const run = card && runIn(page, card, 2)
  if (run && refIn(selector)) return [weigh(page, run)]
  if (fieldsOf(page, named).length > 0 && !refIn(selector))
    return [weigh(page, cardList(page, commonHolder([named]), matching, selector))]
  throw new ToolError(
    'NOT_FOUND',
    'That element has no table or list in it. Name one that has, or give a selector for the rows.',
  )
}
