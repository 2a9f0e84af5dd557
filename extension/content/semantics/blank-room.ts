import {
  attribute,
  boxOf,
  childElements,
  displayOf,
  drawnChildren,
  drawnNodes,
  drawnParent,
  firstElement,
  lastElement,
  lineage,
  matches,
  nextElement,
  previousElement,
  ROWS,
  rawText,
  styleOf,
  tagOf,
} from '../dom/dom.ts'
import { memo } from '../dom/memo.ts'
import type { SemanticsContext } from './context.ts'
import { isEditor } from './roles.ts'

// A list that draws only the rows in view keeps blank room for the others, so that its scroll bar is right. Padding is
// blank too. What tells them apart is that a script manages the rows, and that it leaves no blank in plain sight.

export type Unit = 'rows' | 'columns'
export type Measured = { scroller: Element; drawn: number; total: number }
type Span = { start: number; end: number }
type Item = Span & { element: Element }
/** The rows that follow each other without a hole. `step` is from one to the next. */
type Run = Span & { items: Item[]; lines: number; step: number; isUniform: boolean }
/** `kept` is all the room that is kept for the list, and `free` how far it is from other content. */
type Room = { scroller: Element; window: Span; kept: Span; free: Span; bars: number; isManaged: boolean }

const AXES = {
  rows: { start: 'top', end: 'bottom', overflow: 'overflowY', length: 'scrollHeight', offset: 'scrollTop' },
  columns: { start: 'left', end: 'right', overflow: 'overflowX', length: 'scrollWidth', offset: 'scrollLeft' },
} as const
const SIZED = { rows: /(?<!line-|max-)height: ?[\d.e+]+px|padding|margin/, columns: /(?<!max-)width: ?[\d.e+]+px/ }
const SHIFTED = { rows: /translate|(^|[ ;])top:/, columns: /translate|(^|[ ;])left:/ }
const HINT = /height|width|padding|margin|top|left|translate/
const INDEXED = '[data-index], [data-item-index], [data-row-index], [aria-rowindex], [aria-posinset]'
const DRAWINGS = /^(img|svg|canvas|video|iframe|input|select|textarea|button|br|hr)$/
const MOST_CHILDREN = 1_500
const LEAST_COLUMNS = 4
const LEVELS = 8
const SCROLL_BAR_PX = 20

/** An empty part of a table takes its size from its only cell. */
function inlineStyle(element: Element | null): string {
  if (!element) return ''
  const only = /^(tbody|tfoot|tr)$/.test(tagOf(element)) && firstElement(element) === lastElement(element)
  return attribute(element, 'style') ?? (only && !rawText(element).trim() ? inlineStyle(firstElement(element)) : '')
}

function spanOf(element: Element, unit: Unit): Span {
  const box = boxOf(element)
  return { start: box[AXES[unit].start], end: box[AXES[unit].end] }
}

function sizeOf({ start, end }: Span): number {
  return end - start
}

function elementsIn(parent: Element): Element[] {
  return [...drawnChildren(parent)].filter((node) => node instanceof Element).filter((one) => displayOf(one) !== 'none')
}

const hasContent = memo((element: Element): boolean => {
  if (DRAWINGS.test(tagOf(element))) return true
  for (const node of drawnNodes(element, (inner) => displayOf(inner) !== 'none')) {
    if (node instanceof Text ? node.data.trim() : node instanceof Element && DRAWINGS.test(tagOf(node))) return true
  }
  return false
})

/** A script sizes or moves something here. This reads no style or layout, and is all that an ordinary list costs. */
export function mayBeWindowed(parent: Element): boolean {
  if (!(parent instanceof HTMLElement) || childElements(parent).item(MOST_CHILDREN)) return false
  if (!childElements(parent).item(2) && !/-|^slot$/.test(tagOf(parent))) return false
  const slotted = parent instanceof HTMLSlotElement ? parent.assignedElements()[0] : undefined
  const near = [slotted ?? firstElement(parent), childElements(parent).item(1), lastElement(parent)]
  for (let at: Element | null = parent, level = 0; at && level < 3; at = drawnParent(at), level++)
    near.push(at, previousElement(at), nextElement(at))
  return near.some((element) => HINT.test(inlineStyle(element)))
}

function runOf(children: Item[], unit: Unit): Run | undefined {
  const filled = children.filter((item) => sizeOf(item) > 0 && hasContent(item.element))
  const pitch = filled.map(sizeOf).sort((one, other) => one - other)[filled.length >> 1] ?? 0
  const [first, last] = [Math.min(...filled.map(({ start }) => start)), Math.max(...filled.map(({ end }) => end))]
  const isEmptyLine = (item: Item): boolean =>
    sizeOf(item) > 0 && sizeOf(item) <= pitch * 1.5 && item.start >= first && item.end <= last
  const rows = children
    .filter((item) => filled.includes(item) || isEmptyLine(item))
    .sort((one, other) => one.start - other.start)
  const runs: Item[][] = []
  let reached = Number.NEGATIVE_INFINITY
  for (const row of rows) {
    if (row.start - reached > Math.max(pitch * 0.6, 16)) runs.push([])
    runs.at(-1)?.push(row)
    reached = Math.max(reached, row.end)
  }
  const items = runs.sort((one, other) => other.length - one.length)[0] ?? []
  const starts = [...new Set(items.map(({ start }) => Math.round(start)))]
  // A list may keep its first row or the one with the focus, wherever it is scrolled to.
  if (starts.length < 2 || items.length < rows.length * 0.6) return undefined
  const start = items[0]?.start ?? 0
  const end = Math.max(...items.map((item) => item.end))
  const isUniform = items.every((item) => Math.abs(sizeOf(item) - pitch) < 1)
  const step = isUniform ? ((items.at(-1)?.start ?? 0) - start) / (starts.length - 1) : (end - start) / starts.length
  const isInLine = unit === 'rows' || starts.length === items.length
  return isInLine ? { start, end, items, lines: starts.length, step, isUniform } : undefined
}

/** Where the element's content is, which may be far less than its box. */
function contentSpan(element: Element, unit: Unit): Span {
  const edge = (find: 'find' | 'findLast'): Span => {
    let at = element
    for (let next: Element | undefined = at; next; next = elementsIn(at)[find](hasContent)) at = next
    return spanOf(at, unit)
  }
  return { start: edge('find').start, end: edge('findLast').end }
}

function scrolledSpan(scroller: Element, unit: Unit): Span {
  const start = spanOf(scroller, unit).start - scroller[AXES[unit].offset]
  return { start, end: start + scroller[AXES[unit].length] }
}

function keep(room: Room, { start, end }: Span): void {
  room.kept = { start: Math.min(room.kept.start, start), end: Math.max(room.kept.end, end) }
}

/** What stands beside the rows either keeps room for more, or shows that the room is not theirs. */
function noteNeighbour(room: Room, run: Run, neighbour: Element, unit: Unit): void {
  const span = spanOf(neighbour, unit)
  if (sizeOf(span) <= 0) return
  const style = styleOf(neighbour)
  if (!hasContent(neighbour)) {
    const isScrollBar =
      /auto|scroll/.test(style[AXES[unit].overflow]) && neighbour[AXES[unit].length] > sizeOf(span) + run.step
    if (isScrollBar) Object.assign(room, { scroller: neighbour, window: span, isManaged: true })
    if (isScrollBar || room.isManaged || SIZED[unit].test(inlineStyle(neighbour)))
      keep(room, isScrollBar ? scrolledSpan(neighbour, unit) : span)
  } else if (/sticky|fixed/.test(style.position)) {
    if (sizeOf(span) < run.step * 4) room.bars += sizeOf(span)
  } else {
    const { start, end } = contentSpan(neighbour, unit)
    if (start < run.start - run.step) room.free.start = Math.max(room.free.start, Math.min(end, run.start))
    if (end > run.end + run.step) room.free.end = Math.min(room.free.end, Math.max(start, run.end))
  }
}

function isManagedRun(parent: Element, children: Item[], run: Run, unit: Unit): boolean {
  const row = run.items[1]?.element ?? parent
  if (styleOf(row).position === 'absolute' || /translate/.test(inlineStyle(row))) return true
  const blanks = children.filter(({ element }) => !hasContent(element) && SIZED[unit].test(inlineStyle(element)))
  const hasSpacerAtEachEnd = [children[0], children.at(-1)].every((end) => end && blanks.includes(end))
  const placeholders = blanks.filter((blank) => blank.start >= run.end - 1 || blank.end <= run.start + 1)
  return hasSpacerAtEachEnd || placeholders.length >= 5 || (blanks.length > 0 && isEditor(parent))
}

function roomOf(parent: Element, children: Item[], run: Run, unit: Unit): Room {
  const room: Room = {
    scroller: document.documentElement,
    window: { start: 0, end: unit === 'rows' ? innerHeight : innerWidth },
    kept: { start: run.start, end: run.end },
    free: { start: Number.NEGATIVE_INFINITY, end: Number.POSITIVE_INFINITY },
    bars: 0,
    isManaged: isManagedRun(parent, children, run, unit),
  }
  for (const { element } of children) if (!hasContent(element)) noteNeighbour(room, run, element, unit)
  let holdsPlaced = styleOf(run.items[1]?.element ?? parent).position === 'absolute'
  for (const at of [...lineage(parent)].slice(0, LEVELS)) {
    if (at === document.documentElement || room.scroller !== document.documentElement) break
    const [span, style] = [spanOf(at, unit), styleOf(at)]
    const overflows = Math.max(at[AXES[unit].length], sizeOf(room.kept)) > sizeOf(span) + run.step / 2
    if (at !== document.body && style[AXES[unit].overflow] !== 'visible' && overflows) {
      if (holdsPlaced) keep(room, scrolledSpan(at, unit))
      return { ...room, scroller: at, window: span }
    }
    if (holdsPlaced || SIZED[unit].test(inlineStyle(at))) keep(room, span)
    if (unit === 'rows' && /margin/.test(inlineStyle(at)))
      keep(room, {
        start: span.start - Number.parseFloat(style.marginTop),
        end: span.end + Number.parseFloat(style.marginBottom),
      })
    const outer = drawnParent(at)
    // A menu is shifted into place too, but is narrow beside what holds it.
    const isShifted = outer && SHIFTED[unit].test(inlineStyle(at)) && boxOf(at).width >= boxOf(outer).width * 0.6
    holdsPlaced = Boolean(isShifted && outer !== document.body) || (holdsPlaced && sizeOf(span) === 0)
    room.isManaged ||= holdsPlaced
    if (!outer || at === document.body || childElements(outer).item(MOST_CHILDREN)) break
    for (const neighbour of elementsIn(outer)) if (neighbour !== at) noteNeighbour(room, run, neighbour, unit)
  }
  return room
}

/** How many rows or columns `parent` has room for, if that is more than it draws. */
export function measureUndrawn(page: SemanticsContext, parent: Element, unit: Unit): Measured | undefined {
  const children = elementsIn(parent).map((element) => ({ element, ...spanOf(element, unit) }))
  const run = runOf(children, unit)
  if (!run) return undefined
  // A few things side by side on a wide canvas are no columns.
  if (unit === 'columns' && !matches(parent, ROWS) && !(run.isUniform && run.lines >= LEAST_COLUMNS)) return undefined
  const { scroller, window, kept, free, bars, isManaged } = roomOf(parent, children, run, unit)
  const isOutOfSight = run.start >= window.end || run.end <= window.start
  const isWholeRows = (blank: number): boolean =>
    run.isUniform && Math.abs(blank - Math.round(blank / run.step) * run.step) < 1
  const isVast = (blank: number): boolean => run.lines >= 5 && blank > sizeOf(window) * 2
  const counted = (blank: number, reachesEdge: boolean): number => {
    if (blank < run.step * (isWholeRows(blank) ? 0.9 : 1.5)) return 0
    const fillsWindow = reachesEdge && (sizeOf(run) >= (sizeOf(window) - bars) * 0.7 || isVast(blank))
    if (isManaged) return fillsWindow || (isVast(blank) && (run.isUniform || isOutOfSight)) ? blank : 0
    // Many a scroller has up to a window of room after its end.
    return fillsWindow && (blank > sizeOf(window) || isWholeRows(blank)) ? blank : 0
  }
  const blank =
    counted(run.start - Math.max(kept.start, free.start), run.start <= window.start + bars + 1) +
    counted(Math.min(kept.end, free.end) - run.end, run.end >= window.end - bars - SCROLL_BAR_PX)
  if (blank === 0) return undefined
  const isIndexed = run.items.some(({ element }) => matches(element, INDEXED))
  if (!isManaged && !isIndexed && page.probe.askAbout(scroller, 'scrolling') === undefined) return undefined
  return { scroller, drawn: run.lines, total: run.lines + Math.round(blank / run.step) }
}
