import type { Result } from '../../../protocol/result.ts'
import type { Held, List, Undrawn } from '../sightings.ts'
import { type Failure, squeeze, untold } from './failure.ts'

const MASK = '••••'

function leavesOut(what: string, undrawn: Undrawn[]): Failure[] {
  const found = undrawn.find(({ isCertain }) => isCertain)
  return found
    ? [{ kind: 'incomplete', why: `${what} is given as whole, but ${found.evidence}.`, html: found.html }]
    : []
}

/** A view that names nothing as left out must have no list on screen that draws only some of its rows. */
export function judgeView({ page, partial }: Result, undrawn: Undrawn[]): Failure[] {
  if (!page || partial || page.nextOffset !== undefined) return []
  return leavesOut(
    'The view',
    undrawn.filter(({ isOnScreen }) => isOnScreen),
  )
}

/** `observe` on a field must give all of its value, or say that it does not. */
export function judgeValue({ observed, partial }: Result, held: Held, undrawn: Undrawn[]): Failure[] {
  if (observed?.value === undefined || partial || observed.value.includes(MASK)) return []
  const isTyped = held.value !== undefined && !/^(select|checkbox|radio|file)$/.test(held.field ?? '')
  if (isTyped && squeeze(observed.value).length < squeeze(held.value ?? '').length)
    return [
      {
        kind: 'incomplete',
        why: `${observed.value.length} of ${held.value?.length} characters are given as the value.`,
      },
    ]
  return leavesOut(
    'The value',
    undrawn.filter(({ isHeld }) => isHeld),
  )
}

/** `read` on a list must give every text that the list shows, or say that it does not. */
export function judgeList({ text, nextOffset, partial }: Result, list: List, undrawn: Undrawn[]): Failure[] {
  if (text === undefined || nextOffset !== undefined || partial) return []
  const missing = untold(list.texts, text)
  if (missing.length > 0)
    return [{ kind: 'incomplete', why: `read leaves out: ${missing.slice(0, 5).join(' | ')}`, html: list.html }]
  return leavesOut(
    'The list',
    undrawn.filter(({ isHeld }) => isHeld),
  )
}

/** A query for a text that is on the page must find it. */
export function judgeQuery({ page }: Result, query: string, list: List): Failure[] {
  if (!page || page.nextOffset !== undefined || untold([query], page.text).length === 0) return []
  return [{ kind: 'incomplete', why: `A query does not find "${query}", which is shown.`, html: list.html }]
}
