import type { ListPlace } from '../../../protocol/page-methods/data.ts'
import type { Arguments } from '../../../protocol/tools/index.ts'
import type { PageDocument } from '../page/page-document.ts'

/** How far `extract` has come in a list. A tab keeps it while the list is unfinished, for a further call. */
export type Collection = {
  asked: Arguments<'extract'>
  document: PageDocument
  /** The tab's address when the last call ended. */
  url?: string
  place: ListPlace
  /** The indexes of the columns in which some row has a value. */
  filled: Set<number>
  /** The rows that have been given, and those that have been passed, which include blank ones. */
  given: number
  passed: number
  turns: number
  /** `next` has been clicked, and its rows have not been seen yet. */
  isTurning: boolean
  /** A turn has replaced the rows, and did not add to them. */
  hasLeftPage?: boolean
  /** How a request failed during the last turn, if that brought no rows. */
  failure?: string
  nextName?: string
  /** Stands for the first page's first rows. */
  opening?: string
  /** What led to earlier rows, when the first page was read. */
  previous?: string
  /** Rows that stay blank are waited for only once, unless rows have come late. `blanks` counts those left out. */
  skipsBlank: boolean
  blanks: number
  /** Rows have come late before, so the end may not be the end. */
  hasGrown: boolean
}
