import { readFile, stat } from 'node:fs/promises'
import { parse } from 'csv-parse/sync'
import { z } from 'zod'
import { messageOf, ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import { clip } from '../../../protocol/text.ts'
import { refusingOnFailure } from '../../workspace/files/project.ts'
import { bareName } from '../inputs.ts'

/** `number` is as a spreadsheet shows it, so the first below the header is 2. */
export type Row = { number: number; values: ReadonlyMap<string, string> }

const DELIMITERS = [',', ';', '\t', '|']
const recordsSchema = z.array(z.array(z.string()))

function invalid(file: string, cause: string): ToolError {
  return new ToolError('INVALID_ARGUMENT', `${clip(file, 200)}: ${cause}. No row was run.`)
}

function isBlank(cells: string[]): boolean {
  return cells.every((cell) => !cell.trim())
}

/** Excel may put a line such as `sep=;` first. */
function isHeader(cells: string[]): boolean {
  return !isBlank(cells) && !/^sep=.?$/i.test(cells.join(''))
}

function recordsOf(bytes: Buffer, delimiter: string, to?: number): string[][] {
  const forgiving = { relax_column_count: true, relax_quotes: true, trim: delimiter !== '\t' }
  const lineEnds = { record_delimiter: ['\r\n', '\n', '\r'] }
  return recordsSchema.parse(parse(bytes, { bom: true, delimiter, to, ...forgiving, ...lineEnds }))
}

/** The one that gives the header the most of the wanted columns, and then the most columns. */
function delimiterOf(bytes: Buffer, wanted: string[]): string {
  const score = (delimiter: string): number => {
    try {
      let header: string[] = []
      for (let to = 1; to <= 5 && !isHeader(header); to++) header = recordsOf(bytes, delimiter, to).at(-1) ?? []
      return 1_000 * header.filter((name) => wanted.includes(bareName(name))).length + header.length
    } catch {
      return 0
    }
  }
  return DELIMITERS.toSorted((one, other) => score(other) - score(one))[0] ?? ','
}

/** The values of `inputs` in each row. Other columns are passed over, and a column may be missing only if it is `optional`. */
export function parseRows(file: string, bytes: Buffer, inputs: string[], optional: string[]): Row[] {
  let records: string[][]
  try {
    records = recordsOf(bytes, delimiterOf(bytes, inputs.map(bareName)))
  } catch (error) {
    throw invalid(file, `it is not valid CSV (${clip(messageOf(error), 200)})`)
  }
  const broken = records.findIndex((cells) => cells.some((cell) => /[\ufffd\0]/.test(cell)))
  if (broken >= 0) throw invalid(file, `row ${broken + 1} is not UTF-8 text. Save the file as "CSV UTF-8"`)
  const start = records.findIndex(isHeader)
  const header = records[start] ?? []
  const columns = inputs.flatMap((name) => {
    const [index, twin] = header.flatMap((title, at) => (bareName(title) === bareName(name) ? at : []))
    if (twin !== undefined) throw invalid(file, `two columns are called ${name}`)
    if (index === undefined && !optional.includes(name))
      throw invalid(
        file,
        `it has no column ${name}, only: ${clip(header.join(', '), 200)}. Add one, or pass --inputs ${name}=VALUE`,
      )
    return index === undefined ? [] : { name, index }
  })
  if (columns.length === 0)
    throw invalid(
      file,
      `none of its columns is an input of the flow${inputs.length > 0 ? ` (${inputs.join(', ')})` : ', which has none'}`,
    )
  const skipped = Number(/^sep=/i.test(records[0]?.join('') ?? ''))
  return records.slice(start + 1).flatMap((cells, at) => {
    const number = start + at + 2 - skipped
    if (!isBlank(cells.slice(header.length)) || (!isBlank(cells) && columns.some(({ index }) => index >= cells.length)))
      throw invalid(
        file,
        `row ${number} has ${cells.length} cells, and the header ${header.length}. Put quotes around a value with the separator in it`,
      )
    return isBlank(cells)
      ? []
      : {
          number,
          values: new Map(
            columns.map(({ name, index }) => [name, (cells[index] ?? '').trim().replace(/\r\n?/g, '\n')]),
          ),
        }
  })
}

export async function readRows(file: string, inputs: string[], optional: string[]): Promise<Row[]> {
  const { size } = await refusingOnFailure(file, () => stat(file))
  if (size > LIMITS.csvBytes) throw new ToolError('TOO_LARGE', `${clip(file, 200)} is larger than 50 MB. Split it up.`)
  return parseRows(file, await refusingOnFailure(file, () => readFile(file)), inputs, optional)
}
