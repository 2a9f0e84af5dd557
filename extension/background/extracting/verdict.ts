import type { Extent } from '../../../protocol/page-methods/data.ts'
import type { Collection } from '../tabs/collection.ts'

/** Why the rows are not all. With `goesOn`, a further call may get more. */
export type Shortfall = { why: string; goesOn: boolean }

/** How the last page was known to be the last. `unasked`: the call has no `next`. */
export type Ending = 'unasked' | 'disabled' | 'absent' | 'unchanged' | 'wrapped'

/** Undefined if all speaks for the list being whole. */
export function shortfallOf(
  {
    passed,
    turns,
    previous,
    blanks,
    failure,
  }: Pick<Collection, 'passed' | 'turns' | 'previous' | 'blanks' | 'failure'>,
  extent: Extent,
  ending: Ending,
): Shortfall | undefined {
  const { declared = 0, stated, next, hasBlankRoom } = extent
  const final = (why: string): Shortfall => ({ why, goesOn: false })
  const total = Math.max(declared, stated?.total ?? 0)
  if (extent.lacksColumns) return final('The list draws only the columns in view. Scroll it sideways for the others.')
  if (blanks > 0) return final(`${blanks} rows stayed blank, and are left out. They may have failed to load.`)
  if (stated && stated.upTo >= stated.total && passed >= total && !hasBlankRoom) return undefined
  if (failure)
    return { why: `After the last click on next, a request failed ${failure} and no rows came.`, goesOn: true }
  const count = passed < total ? `The page says that there are ${total} rows, but it gave ${passed}. ` : ''
  if (ending === 'unchanged')
    return { why: `${count}A click on next brought no further rows. This may be the last page.`, goesOn: true }
  if (next && (ending === 'unasked' || ending === 'absent'))
    return final(`${count}Beside the list is ${next}. If that leads to more of it, call again with it as next.`)
  if (ending === 'absent' && turns === 0) return final(`${count}Nothing matches next, so only this page was read.`)
  if (previous && ending !== 'wrapped')
    return final(`${count}The list had ${previous}, so it may not have been read from its first page.`)
  if (hasBlankRoom && (declared === 0 || count))
    return final(`${count}The list has space for more rows, but scrolling did not load them.`)
  if (count) return final(count.trim())
  // A record may take several rows.
  const isShort = stated && stated.upTo < stated.total && turns === 0 && !extent.isWindowed
  return isShort ? final(`The page says that it shows records up to ${stated.upTo} of ${stated.total}.`) : undefined
}
