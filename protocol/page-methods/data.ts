import { z } from 'zod'
import { messageText } from '../text-kinds.ts'
import { method, none } from './method.ts'

// A list may go on in another document, so the worker keeps what is known of it, and tells the page with each call.

/** What tells one field of a card from the others. */
const traitsSchema = z.object({
  label: z.string(),
  tags: z.string(),
  classes: z.array(z.string()),
  place: z.string(),
  shape: z.string(),
})
export type FieldTraits = z.infer<typeof traitsSchema>

/** `index` is its place in a row, and never changes. One that `isOptional` is left out if no row fills it. */
const columnSchema = z.object({
  key: z.string(),
  name: z.string(),
  index: z.number(),
  isOptional: z.boolean(),
  linksOf: z.string().optional(),
  traits: traitsSchema.optional(),
})
export type Column = z.infer<typeof columnSchema>

/** The last row that was taken. `ordinal` counts drawn rows, `index` is the page's own number, `y` its lower edge. */
const cursorSchema = z.object({
  ordinal: z.number(),
  index: z.number().optional(),
  y: z.number(),
  scrollTop: z.number(),
  /** The values of the first drawn row, and of the last few that were taken. */
  first: z.array(z.string()),
  recent: z.array(z.array(z.string())),
  /** The last rows that had an ID, each with its values. */
  keyed: z.array(z.string()),
})
export type Cursor = z.infer<typeof cursorSchema>

/** `trait` finds the same list again, on another page too. */
export type WantedList = { selector?: string; trait: string }
export type ListPlace = WantedList & { columns: Column[]; cursor?: Cursor }

const batchSchema = z.object({
  columns: z.array(columnSchema),
  rows: z.array(z.array(z.string())),
  cursor: cursorSchema.optional(),
  /** The rows that the cursor has passed, blank ones too. */
  passed: z.number(),
  /** Why there are no more now. `full`: a further row is ready. `lost`: the cursor's row is not there. */
  stop: z.enum(['full', 'drawn', 'loading', 'blank', 'lost']),
  /** Stands for the list's first rows, if the batch begins with them. */
  opening: z.string().optional(),
  isCut: z.boolean(),
})
export type RowBatch = z.infer<typeof batchSchema>

const extentSchema = z.object({
  /** How many rows the markup says that there are, which may be for this page alone. */
  declared: z.number().optional(),
  /** What the text beside the list says: how many there are on all pages, and how far this one goes. */
  stated: z.object({ upTo: z.number(), total: z.number() }).optional(),
  /** The controls beside the list that lead to further rows, and to earlier ones. */
  next: messageText().optional(),
  previous: messageText().optional(),
  /** It keeps room for rows that scrolling did not bring. */
  hasBlankRoom: z.boolean(),
  isWindowed: z.boolean().optional(),
  /** It draws only some columns, and nothing tells them apart as they go by. */
  lacksColumns: z.boolean().optional(),
  pinned: z.number().optional(),
})
export type Extent = z.infer<typeof extentSchema>

export const DATA_METHODS = {
  findList: method<{ selector?: string }>()(z.object({ trait: z.string(), notes: z.array(messageText()) })),
  /** Scrolls to the top. False if it was there, and no earlier rows have come. */
  rewindList: method<ListPlace>()(z.boolean()),
  /** With `checksOrder`, the cursor is lost too if the rows before it are no longer the same. */
  takeRows: method<
    ListPlace & { most: number; mostChars: number; scrolls: boolean; skipsBlank: boolean; checksOrder?: true }
  >()(batchSchema),
  /** What a click on `next` has made of the list. If it has `grown`, it goes on after `cursor`. */
  compareList: method<ListPlace>()(
    z.object({ state: z.enum(['same', 'grown', 'new', 'empty', 'loading', 'gone']), cursor: cursorSchema.optional() }),
  ),
  /** `name` is what the control was called when it was first found. */
  findNext: method<WantedList & { next: string; name?: string }>()(
    z.object({
      state: z.enum(['ready', 'disabled', 'absent']),
      ref: z.string().optional(),
      name: z.string().optional(),
    }),
  ),
  judgeEnd: method<ListPlace>()(extentSchema),
  /** Scrolls back to where the list was found. */
  leaveList: method<null>()(none),
}
