import fc from 'fast-check'

/** After these a person would still do the job without a second thought. */
export const HARMLESS = [
  'new classes',
  'new IDs',
  'wrappers',
  'moved rows',
  'added rows',
  'a row with a longer name',
  'moved columns',
  'moved buttons',
  'moved sections',
  'cards for the table',
  'a banner',
  'capitals',
  'icons',
  'no test IDs',
  'labels as attributes',
  'a slow list',
  'a slow save',
] as const

/** After these a replay must fail, and change nothing but what it was meant to. */
export const HARMFUL = [
  'a twin',
  'a missing record',
  'a missing record beside a longer name',
  'swapped labels',
  'a failing save',
  'a save that is refused in words',
  'a button that does nothing',
] as const

export type Change = (typeof HARMLESS)[number] | (typeof HARMFUL)[number]

/** The seed also decides the new names and orders. */
export type Redesign = { seed: number; changes: Change[] }

/** One change, and up to three harmless ones with it. */
export function redesignWith(change: Change, seed: number): Redesign {
  const [others = []] = fc.sample(fc.subarray([...HARMLESS], { maxLength: 3 }), { seed, numRuns: 1 })
  return { seed, changes: [...new Set([change, ...others])] }
}

export function shuffled<Item>(items: Item[], seed: number): Item[] {
  return fc.sample(fc.shuffledSubarray(items, { minLength: items.length }), { seed, numRuns: 1 })[0] ?? items
}
