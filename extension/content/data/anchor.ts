import type { Cursor } from '../../../protocol/page-methods/data.ts'
import type { HeldList } from './list.ts'
import type { Row, Snapshot } from './snapshot.ts'

// Rows may be alike, so they are never told apart by their text alone. We find the last row that was taken, and go on
// from the one after it.

const RECENT_ROWS = 3
const KEYED_ROWS = 25
const SEARCHED_ROWS = 300

function areEqual(one: string[] | undefined, other: string[] | undefined): boolean {
  return one !== undefined && one.length === other?.length && one.every((value, at) => value === other[at])
}

/** A row stays the same row while a time or a price in it ticks. */
function areClose(one: string[] | undefined, other: string[] | undefined): boolean {
  if (!one || !other) return false
  const lead = (values: string[]): string | undefined => values.find((value) => !/^(true|false)$/.test(value))
  return lead(one) === lead(other) && one.filter((value) => other.includes(value)).length * 2 >= one.length
}

function nearest(rows: Row[], y: number, fits: (at: number) => boolean): number | undefined {
  const distances = rows.map((row, at) => ({ at, distance: Math.abs(row.edges.bottom - y) }))
  return distances
    .sort((one, other) => one.distance - other.distance)
    .slice(0, SEARCHED_ROWS)
    .find(({ at }) => fits(at))?.at
}

/** Whether the rows up to this one are those that were taken last, as far as they are drawn. */
function endsRun(rows: Row[], at: number, recent: string[][]): boolean {
  return recent.toReversed().every((values, back) => at - back < 0 || areEqual(rows[at - back]?.values, values))
}

/** Where the cursor's row is now. */
export function anchorIn(
  rows: Row[],
  { ordinal, index, y, first, recent }: Cursor,
  isWindowed: boolean,
): number | undefined {
  const last = recent.at(-1)
  const isAt = (at: number, compare: typeof areEqual): number | undefined =>
    compare(rows[at]?.values, last) ? at : undefined
  const numbered = index === undefined ? -1 : rows.findIndex((row) => row.index === index)
  const kept = !isWindowed && areClose(rows[0]?.values, first) ? ordinal : -1
  const exact = isAt(numbered, areEqual) ?? isAt(kept, areEqual)
  if (exact !== undefined) return exact
  const placed = rows.findIndex(({ edges }) => Math.abs(edges.bottom - y) < 2)
  return (
    isAt(placed, areEqual) ??
    nearest(rows, y, (at) => endsRun(rows, at, recent)) ??
    nearest(rows, y, (at) => areEqual(rows[at]?.values, last)) ??
    isAt(numbered, areClose) ??
    isAt(kept, areClose) ??
    isAt(placed, areClose)
  )
}

/** Whether the rows before the anchor are still those that were taken. The list may have been sorted between calls. */
export function keepsOrder(rows: Row[], anchor: number, { recent }: Cursor): boolean {
  const isKept = (values: string[], back: number): boolean =>
    anchor - back < 0 || areEqual(rows[anchor - back]?.values, values) || areClose(rows[anchor - back]?.values, values)
  return recent.toReversed().every(isKept) && (recent.length === RECENT_ROWS || anchor < RECENT_ROWS)
}

/** Where the cursor's row is after a click on `next`. That may have put other rows in the same place, so this asks for more evidence. */
export function anchorAfterTurn(
  rows: Row[],
  { ordinal, y, first, recent, keyed }: Cursor,
  { isWindowed, lastTaken }: HeldList,
): number | undefined {
  const compare = rows.length > ordinal + 1 && !isWindowed ? areClose : areEqual
  if (compare(rows[0]?.values, first) && compare(rows[ordinal]?.values, recent.at(-1))) return ordinal
  const isTelling = new Set(recent.map(String)).size === RECENT_ROWS
  const mayBeOld = (at: number): boolean =>
    at >= RECENT_ROWS - 1 && (isWindowed || rows[at]?.drawn.parts[0] === lastTaken)
  const run = isTelling ? nearest(rows, y, (at) => mayBeOld(at) && endsRun(rows, at, recent)) : undefined
  if (run !== undefined) return run
  // A record that was added meanwhile pushes the last rows of one page onto the next.
  const repeated = keyed.length - keyed.indexOf(rows[0]?.keyed ?? '')
  return repeated <= keyed.length && rows[repeated - 1]?.keyed === keyed.at(-1) ? repeated - 1 : undefined
}

export function cursorAt({ rows, viewport }: Snapshot, ordinal: number): Cursor {
  const upTo = (count: number): Row[] => rows.slice(Math.max(0, ordinal + 1 - count), ordinal + 1)
  return {
    ordinal,
    index: rows[ordinal]?.index,
    y: rows[ordinal]?.edges.bottom ?? 0,
    scrollTop: viewport.scroller.scrollTop,
    first: rows[0]?.values ?? [],
    recent: upTo(RECENT_ROWS).map(({ values }) => values),
    keyed: upTo(KEYED_ROWS).flatMap(({ keyed }) => keyed ?? []),
  }
}
