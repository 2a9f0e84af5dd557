import type { Column } from '../../../protocol/page-methods/data.ts'
import type { FileColumns } from '../../../protocol/run-files.ts'
import type { Arguments, Output } from '../../../protocol/tools/index.ts'
import type { Operation } from '../base/operation.ts'
import type { Collection } from '../tabs/collection.ts'
import type { Shortfall } from './verdict.ts'

/** What a result may spend on rows: by default, and when the agent has asked for a number of them. */
const SHOWN_CHARS = { byDefault: 20_000, asked: 100_000 }
const BATCH_CHARS = 400_000
const SAMPLE = { rows: 3, cellChars: 60 }

export function nameOf({ name }: Column, at: number): string {
  return name || `column ${at + 1}`
}

/** Links come last, so that the other columns are where they are on the page. Each name is unique. */
function columnsOf({ place: { columns }, filled }: Collection): FileColumns {
  const kept = columns.filter(({ isOptional, index }) => !isOptional || filled.has(index))
  const [values, links] = [kept.filter(({ linksOf }) => !linksOf), kept.filter(({ linksOf }) => linksOf)]
  const names = new Map<string, string>()
  const add = ({ key, index }: Column, wanted: string): FileColumns[number] => {
    let name = wanted
    for (let number = 2; [...names.values()].includes(name); number++) name = `${wanted} ${number}`
    names.set(key, name)
    return { name, index }
  }
  return [
    ...values.map((column, at) => add(column, nameOf(column, at))),
    ...links.map((column) => add(column, `${names.get(column.linksOf ?? '') ?? ''} link`.trim())),
  ]
}

/** Takes one call's rows: into its result, or through the host into a file. */
export class Sink {
  readonly #op: Operation
  readonly #isFile: boolean
  readonly #rows: string[][] = []
  /** The host takes one batch while the page reads the next. A failure shows when this is awaited. */
  #sending: Promise<unknown> | undefined
  #count = 0
  #rowsLeft: number
  #charsLeft: number

  constructor(op: Operation, { maxRows, saveAs }: Arguments<'extract'>) {
    this.#op = op
    this.#isFile = saveAs !== undefined
    this.#rowsLeft = maxRows ?? Number.MAX_SAFE_INTEGER
    this.#charsLeft = this.#isFile ? Number.POSITIVE_INFINITY : SHOWN_CHARS[maxRows ? 'asked' : 'byDefault']
  }

  get room(): { most: number; mostChars: number } {
    return { most: this.#rowsLeft, mostChars: Math.min(this.#charsLeft, BATCH_CHARS) }
  }

  /** Why it takes no more, if it does not. */
  get whyFull(): string | undefined {
    if (this.#rowsLeft <= 0) return 'It stopped at maxRows.'
    return this.#charsLeft <= 0 ? 'No more rows fit in one result; saveAs takes any number.' : undefined
  }

  async add(given: string[][]): Promise<void> {
    const op = this.#op
    // The page knows only the secrets of its own site.
    const rows = op.redactor.isEmpty ? given : given.map((cells) => cells.map((cell) => op.redactor.redact(cell)))
    if (this.#isFile && rows.length > 0) {
      await this.#sending
      this.#sending = op.do(() => op.host.files.addRows({ rows }))
      this.#sending.catch(() => {})
    }
    this.#rows.push(...(this.#isFile ? rows.slice(0, SAMPLE.rows - this.#rows.length) : rows))
    this.#count += rows.length
    this.#rowsLeft -= rows.length
    if (!this.#isFile) this.#charsLeft -= rows.flat().reduce((sum, { length }) => sum + length + 1, 0)
  }

  async finish(
    collection: Collection,
    shortfall: Shortfall | undefined,
    goesOn: boolean,
  ): Promise<Output<'extract'>['table']> {
    const op = this.#op
    const columns = columnsOf(collection).map(({ name, index }) => ({ name: op.redactor.redact(name), index }))
    const show = (cell: string = ''): string => (this.#isFile ? op.redactor.clip(cell, SAMPLE.cellChars) : cell)
    const rows = this.#rows.map((cells) => columns.map(({ index }) => show(cells[index])))
    await this.#sending
    const saved = this.#isFile
      ? await op.do(() => op.host.files.saveRows({ columns, goesOn, mayGoOn: shortfall?.goesOn === true }))
      : undefined
    if (saved && saved.count < collection.given) op.note('The rows of earlier calls are not in this file.')
    return { columns: columns.map(({ name }) => name), rows, count: this.#count, complete: !shortfall, ...saved }
  }
}
