import { LIMITS } from '../../../protocol/limits.ts'
import type { PageAnswer, PageParams } from '../../../protocol/page-api.ts'
import type { Cursor, ListPlace, RowBatch } from '../../../protocol/page-methods/data.ts'
import { nextFrame } from '../settle/next-frame.ts'
import { anchorAfterTurn, anchorIn, cursorAt, keepsOrder } from './anchor.ts'
import { Columns } from './columns.ts'
import { listFor } from './held-list.ts'
import type { DataContext, HeldList } from './list.ts'
import { isLoadingNear } from './pager.ts'
import { type Row, type Snapshot, snapshotOf, wholeSnapshot } from './snapshot.ts'
import { FAR } from './viewport.ts'

type Found = { snapshot: Snapshot; anchor: number | undefined }

/** The page is not kept from its own work for longer than this. */
const READING_MS = 400
/** A list draws its new rows a frame or two after it has scrolled. */
const DRAWING_FRAMES = 3
/** The last row stays this far in view, clear of a header that may lie over it. */
const OVERLAP_PX = 120

/** Scrolls the cursor's row to the top. If the list then no longer draws it, the step was too long. */
async function scrollOn(page: DataContext, held: HeldList, columns: Columns, cursor: Cursor): Promise<Found> {
  const look = async (): Promise<Found> => {
    const snapshot = await wholeSnapshot(page, held, columns)
    return { snapshot, anchor: anchorIn(snapshot.rows, cursor, held.isWindowed) }
  }
  const hasNews = ({ snapshot, anchor }: Found): boolean => anchor !== undefined && anchor + 1 < snapshot.rows.length
  const { viewport } = snapshotOf(page, held, columns)
  const { scroller, window } = viewport
  const top = cursor.y - Math.min(OVERLAP_PX, (window.bottom - window.top) / 3)
  viewport.reveal()
  const hasMoved =
    (await viewport.scroll(scroller, { top })) || (await viewport.turnWheel(held.list.root.clientHeight / 2))
  let found = await look()
  if (!hasNews(found) && !held.isWindowed && (await viewport.scroll(scroller, { top: FAR }))) found = await look()
  for (let frame = 1; hasMoved && held.isWindowed && !hasNews(found) && frame < DRAWING_FRAMES; frame++) {
    await nextFrame()
    found = await look()
  }
  for (const share of [0.5, 0.2, 0]) {
    if (found.anchor !== undefined) break
    await viewport.scroll(scroller, { top: cursor.scrollTop + (top - cursor.scrollTop) * share })
    await nextFrame()
    found = await look()
  }
  return found
}

/** A list may keep the row with the focus, far from the others that it draws. */
function isBeyondGap({ viewport }: Snapshot, before: Row | undefined, row: Row): boolean {
  if (!before || (row.index !== undefined && row.index - 1 === before.index)) return false
  const gap = row.edges.top - before.edges.bottom
  return gap > (row.edges.bottom - row.edges.top) * 0.75 && row.edges.top > viewport.yOf(viewport.window.bottom)
}

function valuesIn(page: DataContext, row: Row): string[] {
  const values: string[] = []
  for (const { column, value } of row.cells) {
    while (values.length < column.index) values.push('')
    values[column.index] = value.length > LIMITS.cellChars ? page.redactor.clip(value, LIMITS.cellChars) : value
  }
  return values
}

/** How many rows a list with a window draws may differ from one time to the next. */
function openingOf({ isWindowed }: HeldList, rows: Row[]): string {
  return JSON.stringify(rows.slice(0, isWindowed ? 5 : 50).map(({ values }) => values))
}

export async function takeRows(page: DataContext, params: PageParams<'takeRows'>): Promise<RowBatch> {
  const { cursor, most, mostChars, scrolls, skipsBlank } = params
  const [held, columns] = [listFor(page, params), new Columns(params.columns)]
  const batch: RowBatch = { columns: columns.all, rows: [], cursor, passed: 0, stop: 'lost', isCut: false }
  if (!held) return batch
  const found = scrolls && cursor ? await scrollOn(page, held, columns, cursor) : undefined
  const snapshot = found?.snapshot ?? (await wholeSnapshot(page, held, columns))
  const { rows } = snapshot
  const anchor = cursor ? (found ? found.anchor : anchorIn(rows, cursor, held.isWindowed)) : -1
  if (anchor === undefined)
    return rows.some((row, at) => at < 50 && row.isLoading) ? { ...batch, stop: 'loading' } : batch
  if (cursor && params.checksOrder && !keepsOrder(rows, anchor, cursor)) return batch

  const until = performance.now() + READING_MS
  let chars = 0
  const stopAt = (row: Row | undefined, before: Row | undefined): RowBatch['stop'] | undefined => {
    if (!row) return isLoadingNear(held, snapshot) ? 'loading' : 'drawn'
    if (held.isWindowed && isBeyondGap(snapshot, before, row)) return 'drawn'
    if (row.isLoading) return 'loading'
    if (row.isBlank && held.isWindowed && !skipsBlank) return 'blank'
    const isFull = batch.rows.length >= most || chars >= mostChars || (batch.passed > 0 && performance.now() > until)
    return isFull && row.values.length > 0 ? 'full' : undefined
  }
  for (let at = anchor + 1; ; at++) {
    const row = rows[at]
    const stop = stopAt(row, rows[at - 1])
    if (stop || !row) {
      const opening = cursor ? undefined : openingOf(held, rows)
      held.lastTaken = rows[at - 1]?.drawn.parts[0]
      return { ...batch, stop: stop ?? 'drawn', opening, cursor: at > 0 ? cursorAt(snapshot, at - 1) : undefined }
    }
    batch.passed++
    const values = valuesIn(page, row)
    if (!values.some(Boolean)) continue
    batch.rows.push(values)
    batch.isCut ||= row.cells.some(({ value }) => value.length > LIMITS.cellChars)
    chars += values.reduce((sum, { length }) => sum + length + 1, 0)
  }
}

export async function rewindList(page: DataContext, params: ListPlace): Promise<boolean> {
  const held = listFor(page, params)
  if (!held) return false
  const { viewport, rows } = snapshotOf(page, held, new Columns(params.columns))
  const { scroller } = viewport
  const [before, top] = [held.top, JSON.stringify([rows[0]?.values[0], scroller.scrollHeight])]
  held.top = top
  if (await viewport.scroll(scroller, { top: -FAR })) return true
  if (before === undefined) return (rows[0]?.index ?? 0) > 2 && viewport.turnWheel(-FAR)
  if (before === top) return false
  // Earlier rows may have come, and the list asks for more of them only when it is scrolled again.
  await viewport.scroll(scroller, { top: scroller.scrollTop + OVERLAP_PX })
  return viewport.scroll(scroller, { top: -FAR })
}

export async function compareList(page: DataContext, params: ListPlace): Promise<PageAnswer<'compareList'>> {
  const held = listFor(page, params)
  if (!held) return { state: 'gone' }
  const snapshot = await wholeSnapshot(page, held, new Columns(params.columns))
  const { rows } = snapshot
  if (isLoadingNear(held, snapshot) || rows[0]?.isLoading || (held.isWindowed && rows[0]?.isBlank))
    return { state: 'loading' }
  if (rows.length === 0) return { state: 'empty' }
  const anchor = params.cursor && anchorAfterTurn(rows, params.cursor, held)
  if (anchor !== undefined)
    return { state: anchor + 1 < rows.length ? 'grown' : 'same', cursor: cursorAt(snapshot, anchor) }
  held.top = undefined
  return { state: 'new' }
}
