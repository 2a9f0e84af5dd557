import type { Outcome } from '../../protocol/journal.ts'
import type { Result } from '../../protocol/result.ts'
import { withoutCredentials } from '../../protocol/urls.ts'

// A page's alert and status regions are known by their roles, in any language. Other text counts as a message only if
// it is worded like one, since what a page shows of a record differs from one run to the next.

export const STATUS_WORD: RegExp =
  /\b(saved|added|created|deleted|removed|updated|changed|sent|placed|submitted|published|archived|moved|renamed|uploaded|imported|approved|rejected|confirmed|cancell?ed|refunded|paid|booked|ordered|shipped|subscribed|registered|invited|assigned|applied|closed|copied|restored|signed (in|out|up)|logged (in|out)|success(ful(ly)?)?|succeeded|done|complete[d]?|finished|thanks?|welcome)\b/i
/** A whole page has many such words, so there it must be a sentence that says so. */
const ANNOUNCING =
  /successfully|\bthank(s| you)\b|\b(ha(s|ve) been|was|were) \w+(ed|nt)\b|^(#+ )?(\S+ ){0,5}\w+(ed|nt)\b[^.]{0,40}[.!]$|^(#+ )?(\S+ ){0,3}(saved|created|deleted|updated|sent|placed|submitted)$/i
/** A control, a table's row, a mark of ours, or the age of a record. */
const NO_MESSAGE = /\[(e\d+|frame|end of)|\||~~|^\(|\bago\b|\((title|dialog)/
const MOST_COLUMNS = 6
const MESSAGE_CHARS = 120
/** More new lines than this are content. */
const MOST_NEW_LINES = 12

function messageLines({ changes, page }: Result): string[] {
  const added = changes?.match(/(?<=^[+~] ).*/gm)
  const isFew = added !== undefined && added !== null && added.length <= MOST_NEW_LINES
  const lines = added ?? page?.text.split('\n', 200) ?? []
  return lines
    .filter((line) => line.length <= MESSAGE_CHARS && !NO_MESSAGE.test(line) && !line.startsWith('address: '))
    .filter((line) => STATUS_WORD.test(line) && (isFew || ANNOUNCING.test(line)))
    .map((line) => line.replace(/^\s*(#+|-|\d+\.) /, '').trim())
    .slice(0, 3)
}

/** What the journal keeps of an action's result for a flow. */
export function outcomeOf(result: Result, hasWritten: boolean): Outcome {
  const { tabId, url, status, events = [], settled, table, changes } = result
  const openedTabs = events.flatMap((event) => (event.kind === 'popup' && event.tabId !== tabId && event.tabId) || [])
  const lines = changes !== undefined || hasWritten ? messageLines(result) : []
  return {
    tabId,
    url: url && withoutCredentials(url),
    status,
    lines: lines.length > 0 ? lines : undefined,
    openedTabs: openedTabs.length > 0 ? openedTabs : undefined,
    wasBusy: settled === false || undefined,
    wasComplete: table?.complete,
    columns: table?.columns
      .filter((name) => !table.columns.some((other) => name === `${other} link`))
      .slice(0, MOST_COLUMNS),
  }
}
