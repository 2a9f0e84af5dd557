import { attribute, contains, matches, styleOf } from '../dom/dom.ts'
import { rowKeyOf } from '../semantics/rows.ts'
import { nextFrame } from '../settle/next-frame.ts'
import type { Cell, Columns } from './columns.ts'
import type { DataContext, DrawnRow, HeldList } from './list.ts'
import { edgesOf, FAR, Viewport } from './viewport.ts'

const INDEXES = ['aria-rowindex', 'aria-posinset', 'data-index', 'data-item-index', 'data-row-index']
export const BUSY: string = '[aria-busy=true], [class*=skeleton i], [class*=shimmer i]'
export const WAITING_WORDS: RegExp =
  /^(loading|fetching|scrolling|please wait)( (more|data|rows?|items?|results|page))*( \d+)?[\s.…]*$|^(\.{3}|…)$/i

/** One row as it is drawn now. It is read and measured only when asked. */
export class Row {
  readonly drawn: DrawnRow
  /** It was drawn for only some of its columns. */
  isPartial = false
  readonly #viewport: Viewport
  #cells: Cell[] | undefined
  #values: string[] | undefined
  #edges: { top: number; bottom: number } | undefined
  #index: { value: number | undefined } | undefined

  constructor(drawn: DrawnRow, viewport: Viewport) {
    this.drawn = drawn
    this.#viewport = viewport
  }

  get cells(): Cell[] {
    this.#cells ??= this.drawn.cells()
    return this.#cells
  }

  get values(): string[] {
    this.#values ??= this.cells.map(({ value }) => value.slice(0, 200)).filter(Boolean)
    return this.#values
  }

  get edges(): { top: number; bottom: number } {
    if (!this.#edges) {
      const { top, bottom } = edgesOf(this.drawn)
      this.#edges = { top: this.#viewport.yOf(top), bottom: this.#viewport.yOf(bottom) }
    }
    return this.#edges
  }

  /** The page's own number for it. */
  get index(): number | undefined {
    const [part] = this.drawn.parts
    const stated = (): string | undefined =>
      INDEXES.map((name) => part && attribute(part, name)).find((text) => /^\d+$/.test(text ?? '')) ?? undefined
    this.#index ??= { value: stated() === undefined ? undefined : Number(stated()) }
    return this.#index.value
  }

  /** Its ID with its values, if the page gives it one. */
  get keyed(): string | undefined {
    const [part] = this.drawn.parts
    const key = part && (rowKeyOf(part) || attribute(part, 'id'))
    return key ? JSON.stringify([key, this.values]) : undefined
  }

  get isBlank(): boolean {
    return this.cells.every(({ value }) => !value || value === 'false')
  }

  get isLoading(): boolean {
    const isMarked = (part: Element): boolean => matches(part, BUSY) || contains(part, BUSY)
    if (!this.isBlank && this.cells.every(({ value }) => !value || WAITING_WORDS.test(value))) return true
    return this.cells.some(({ value }) => !value) || this.isBlank ? this.drawn.parts.some(isMarked) : false
  }

  /** Keeps what it shows now, since the page will use its elements for something else. */
  freeze(): void {
    void [this.cells, this.edges, this.index]
  }

  absorb(other: Row): void {
    const filled = new Set(this.cells.filter(({ value }) => value).map(({ column }) => column))
    const news = other.cells.filter(({ column }) => !filled.has(column))
    this.#values = undefined
    this.#cells = [...this.cells.filter(({ column }) => !news.some((cell) => cell.column === column)), ...news]
  }
}

/** `pinned` counts the rows that do not scroll, which are left out. */
export type Snapshot = { rows: Row[]; viewport: Viewport; pinned: number; besides: number }

export function snapshotOf(page: DataContext, held: HeldList, columns: Columns): Snapshot {
  const { rows: drawn, headers, footers } = held.list.draw(columns)
  const viewport = new Viewport(page, held, drawn)
  const moving = held.isWindowed ? drawn.filter((row) => !viewport.isPinned(row)) : drawn
  const rows = (moving.length > drawn.length / 2 ? moving : drawn).map((row) => new Row(row, viewport))
  // Such a list uses its elements again in any order.
  if (held.isWindowed) rows.sort((one, other) => Math.round(one.edges.top - other.edges.top))
  const pinned = drawn.length - rows.length
  return { rows, viewport, pinned, besides: headers + footers + pinned }
}

function drawnColumns({ rows }: Snapshot): string {
  return rows[rows.length >> 1]?.cells.map(({ column }) => column.key).join() ?? ''
}

/** Like `snapshotOf`. A grid that draws only the columns in view is scrolled across, and its rows are put together. */
export async function wholeSnapshot(page: DataContext, held: HeldList, columns: Columns): Promise<Snapshot> {
  const look = (): Snapshot => snapshotOf(page, held, columns)
  let whole = look()
  const { viewport } = whole
  const sideways =
    held.windowsColumns !== false && whole.rows.length > 0 && held.list.kind === 'table' && viewport.sideways
  if (!sideways || whole.rows.length > 500) return whole
  const forwards = styleOf(sideways).direction === 'rtl' ? -1 : 1
  const lookAt = async (left: number): Promise<Snapshot | undefined> => {
    if (!(await viewport.scroll(sideways, { left: left * forwards }))) return undefined
    await nextFrame()
    return look()
  }
  whole = (await lookAt(0)) ?? whole
  for (const row of whole.rows) row.freeze()
  const atStart = drawnColumns(whole)
  let hasOthers = false
  for (let left = 0; left < FAR; ) {
    left += Math.max(sideways.clientWidth * 0.8, 100)
    const further = await lookAt(left)
    if (!further) break
    hasOthers ||= drawnColumns(further) !== atStart
    for (const row of whole.rows) {
      const isSame = (other: Row): boolean =>
        row.index === undefined ? Math.abs(other.edges.top - row.edges.top) < 2 : other.index === row.index
      const part = further.rows.find(isSame)
      if (part) row.absorb(part)
      else row.isPartial = true
    }
  }
  held.windowsColumns ??= hasOthers
  return { ...whole, rows: whole.rows.filter(({ isPartial }) => !isPartial) }
}
