import type { Column, FieldTraits } from '../../../protocol/page-methods/data.ts'
import type { Field } from './card-fields.ts'
import type { Cell, Columns } from './columns.ts'

// A card may lack a field, so its fields are lined up with the columns as two sequences are in a diff.

const LEAST_SHARED_CLASSES = 1 / 3

function sharedPart(one: string[], other: string[]): number {
  const shared = one.filter((name) => other.includes(name)).length
  return shared / (one.length + other.length - shared)
}

/** How sure it is that two fields say the same kind of thing. Zero if they cannot. */
export function likeness(one: FieldTraits, other: FieldTraits): number {
  if (one.label || other.label) return one.label === other.label ? 10 : 0
  const areBare = one.classes.length + other.classes.length === 0
  const shared = areBare ? 0 : sharedPart(one.classes, other.classes)
  // A title is a link in one card, and plain in the next.
  const isSamePath = one.tags.replace(/ a$/, '') === other.tags.replace(/ a$/, '')
  const [isSameShape, isSamePlace] = [one.shape === other.shape, one.place === other.place]
  const isPossible = areBare ? isSamePath : shared >= LEAST_SHARED_CLASSES || (isSamePath && shared > 0 && isSamePlace)
  return isPossible ? shared * 4 + Number(isSamePath) * 2 + Number(isSameShape) + Number(isSamePlace) / 2 : 0
}

/** For each field its column, keeping the order of both. */
function lineUp(fields: Field[], columns: Column[]): (Column | undefined)[] {
  const width = columns.length + 1
  const best = new Float32Array((fields.length + 1) * width)
  const bestFrom = (field: number, column: number): number => best[field * width + column] ?? 0
  const gain = (field: number, column: number): number => {
    const [one, other] = [fields[field]?.traits, columns[column]?.traits]
    const score = one && other ? likeness(one, other) : 0
    return score > 0 ? Math.fround(score + bestFrom(field + 1, column + 1)) : -1
  }
  for (let field = fields.length - 1; field >= 0; field--) {
    for (let column = columns.length - 1; column >= 0; column--)
      best[field * width + column] = Math.max(
        gain(field, column),
        bestFrom(field + 1, column),
        bestFrom(field, column + 1),
      )
  }
  let column = 0
  return fields.map((_, field) => {
    for (; column < columns.length; column++) {
      if (gain(field, column) === bestFrom(field, column)) return columns[column++]
      if (bestFrom(field + 1, column) === bestFrom(field, column)) break
    }
    return undefined
  })
}

/** A field that fits no column gets a new one. */
export function cellsOfCard(fields: Field[], columns: Columns): Cell[] {
  const known = columns.all.filter(({ traits }) => traits)
  const matched = lineUp(fields, known)
  let previous: Column | undefined
  return fields.flatMap(({ value, links, traits, name }, at) => {
    // Cards may give their labelled fields in any order.
    const moved = traits.label
      ? known.find((column) => column.traits?.label === traits.label && !matched.includes(column))
      : undefined
    const wanted = { key: `field ${columns.all.length}`, name: traits.label || name, isOptional: true, traits }
    previous = matched[at] ?? moved ?? columns.ensure(wanted, previous)
    matched[at] = previous
    return columns.cellsFor(previous, value, links)
  })
}
