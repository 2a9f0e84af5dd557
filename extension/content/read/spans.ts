import { attribute } from '../dom/dom.ts'

/** A place in a row with no cell of its own. `spanned` is the cell that reaches into it. */
export type Filler = { spanned?: Element }
export type Slot = Node | Filler

const MOST_COLUMNS = 40

export function spanOf(cell: Element, name: 'colspan' | 'rowspan'): number {
  const span = Number.parseInt(attribute(cell, name) ?? attribute(cell, `aria-${name}`) ?? '', 10)
  if (name === 'rowspan') return span === 0 ? Number.POSITIVE_INFINITY : Math.max(1, span || 1)
  return Math.min(MOST_COLUMNS, Math.max(1, span || 1))
}

/** Gives each cell its column, as a browser does for a table. */
export function layOutSpans(rows: Element[][]): Slot[][] {
  const hanging: ({ spanned: Element; until: number } | undefined)[] = []
  return rows.map((cells, index) => {
    const slots: Slot[] = []
    const above = (column: number): Element | undefined =>
      (hanging[column]?.until ?? 0) > index ? hanging[column]?.spanned : undefined
    for (const cell of cells) {
      while (above(slots.length)) slots.push({ spanned: above(slots.length) })
      const until = index + spanOf(cell, 'rowspan')
      for (let part = 0; part < spanOf(cell, 'colspan'); part++) {
        hanging[slots.length] = { spanned: cell, until }
        // A cell that is alone in its row is about the whole row, and is said once.
        slots.push(part === 0 ? cell : cells.length > 1 ? { spanned: cell } : {})
      }
    }
    const lastCovered = hanging.findLastIndex((_, column) => above(column))
    while (slots.length <= lastCovered) slots.push({ spanned: above(slots.length) })
    return slots
  })
}
