import { stringify } from 'csv-stringify/sync'
import type { FileColumns } from '../../../protocol/run-files.ts'

/** An amount with a sign, which a spreadsheet must go on taking for a number. */
const SIGNED_AMOUNT = /^[+-]\p{Sc}?\d[\d.,]*(e[+-]?\d+| ?%| ?\p{Sc})?$|^-$/iu
const FORMULA_START = /^\s*[=+\-@＝＋－＠]|^[\t\r]/
/** Where lists are separated by semicolons, a spreadsheet starts a new cell at one, whatever the quotes say. */
const INNER_FORMULA = /(?<=[;\t\r\n])(?=[ "]*(=|[+\-@][^;\n]{0,200}[(|]))/g

/** The cell with an apostrophe before all that a spreadsheet would run. */
function asInertText(cell: string): string {
  const inert = cell.replace(INNER_FORMULA, "'")
  return FORMULA_START.test(cell) && !SIGNED_AMOUNT.test(cell) ? `'${inert}` : inert
}

function csvLines(rows: string[][]): string {
  return stringify(
    rows.map((cells) => cells.map(asInertText)),
    { record_delimiter: 'windows', quoted_match: /[;\t\r\n]/, quoted_empty: rows[0]?.length === 1 || undefined },
  )
}

/** A file's text in pieces, from its rows in batches. */
export async function* formatRows(
  format: 'csv' | 'json',
  columns: FileColumns,
  batches: AsyncIterable<string[][]>,
): AsyncGenerator<string> {
  // Without the byte order mark, Excel reads UTF-8 as the system's own encoding.
  yield format === 'csv' ? `\ufeff${csvLines([columns.map(({ name }) => name)])}` : '['
  let separator = '\n'
  for await (const rows of batches) {
    if (format === 'csv') yield csvLines(rows.map((cells) => columns.map(({ index }) => cells[index] ?? '')))
    else if (rows.length > 0) {
      const objects = rows.map((cells) =>
        Object.fromEntries(columns.map(({ name, index }) => [name, cells[index] ?? ''])),
      )
      yield separator + objects.map((object) => JSON.stringify(object)).join(',\n')
      separator = ',\n'
    }
  }
  if (format === 'json') yield '\n]\n'
}
