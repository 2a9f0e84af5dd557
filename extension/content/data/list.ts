import type { ReadContext } from '../read/context.ts'
import type { Cell, Columns } from './columns.ts'

/** `parts` are the elements over which the row is spread. Reading its cells is what takes time, so that is put off. */
export type DrawnRow = { parts: Element[]; cells(): Cell[] }

/** `headers` and `footers` count the rows that hold no record. */
export type Drawing = { rows: DrawnRow[]; headers: number; footers: number }

/** A table, a grid or a run of cards. */
export type List = {
  readonly root: Element
  readonly kind: 'table' | 'list'
  /** What it has in common with its other pages, and with no other list. */
  readonly trait: string
  draw(columns: Columns): Drawing
}

/** The list that is being collected, and what scrolling it has shown. */
export type HeldList = {
  readonly list: List
  /** Where each element that we have scrolled was before. */
  readonly origins: Map<Element, ScrollToOptions>
  /** It draws only the rows in view. */
  isWindowed: boolean
  /** The same for its columns. Undefined until that has been tried. */
  windowsColumns?: boolean
  /** Its first row, when it was last scrolled to the top. */
  top?: string
  /** The element of the last row that was taken. */
  lastTaken?: Element
}

/** The part of the session that it takes to collect rows. */
export type DataContext = ReadContext & { heldList: HeldList | undefined }
