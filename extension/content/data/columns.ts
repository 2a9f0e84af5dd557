import type { Column } from '../../../protocol/page-methods/data.ts'

export type Cell = { column: Column; value: string }

/** The columns that a list has shown so far, in their order. */
export class Columns {
  readonly all: Column[]
  readonly #byKey: Map<string, Column>

  constructor(known: Column[] = []) {
    this.all = [...known]
    this.#byKey = new Map(known.map((column) => [column.key, column]))
  }

  /** The column with this key. A new one is put right after `previous`. */
  ensure(wanted: Omit<Column, 'index'>, previous: Column | undefined): Column {
    const known = this.#byKey.get(wanted.key)
    // The upper part of a stacked header may have been out of sight.
    if (known && wanted.name.length > known.name.length && wanted.name.endsWith(known.name))
      Object.assign(known, { name: wanted.name, isOptional: wanted.isOptional })
    if (known) return known
    const column = { ...wanted, index: this.all.length }
    this.all.splice(previous ? this.all.indexOf(previous) + 1 : 0, 0, column)
    this.#byKey.set(column.key, column)
    return column
  }

  /** A value, and its links in a column of their own. */
  cellsFor(column: Column, value: string, links: string): Cell[] {
    if (!links) return [{ column, value }]
    const wanted = { key: `links of ${column.key}`, name: '', isOptional: true, linksOf: column.key }
    return [
      { column, value },
      { column: this.ensure(wanted, column), value: links },
    ]
  }
}
