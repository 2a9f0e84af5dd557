import type { Result } from '../../../protocol/result.ts'
import type { Effect, Effects } from './causes.ts'
import { type Failure, untold } from './failure.ts'

const NAMED_EFFECTS = 4
const LONG_TIMER = /setTimeout of \d{4,} ms/
/** A line of the product's own, which says that `changes` leaves something out. */
const ADMITS_MORE = /^\(.*(inspect|not read|not all).*\)$/m

function describe(effects: Effect[]): string {
  const named = effects.slice(0, NAMED_EFFECTS).map(({ sign, text }) => `${sign} ${text.slice(0, 60)}`)
  const [{ afterMs = 0, cause = '', place = '' } = {}] = effects
  return `${named.join(' | ')} (${effects.length} in all; at ${afterMs} ms, in ${place}, by ${cause || 'an unknown cause'})`
}

/** Judges what an action's result says of the page's reaction. `text` is the result as a model reads it. */
export function judgeSettling(result: Result, text: string, { during, late }: Effects): Failure[] {
  if (!result.ok || result.settled === false) return []
  // What was in the DOM and in the result while it faded in has been told.
  const isTold = ({ sign, afterMs, text: shown }: Effect): boolean =>
    sign === '+' && afterMs < 0 && untold([shown], text).length === 0
  const missed = late.filter((effect) => !isTold(effect))
  const hasExpired = ({ sign, kind, text: gone, cause }: Effect): boolean =>
    sign === '-' &&
    LONG_TIMER.test(cause) &&
    during.some((effect) => effect.sign === '+' && effect.text === gone) &&
    (kind === 'control' || untold([gone], text).length === 0)
  if (missed.length > 0)
    return [
      { kind: missed.every(hasExpired) ? 'expired' : 'unsettled', why: `After a settled result: ${describe(missed)}` },
    ]
  if (result.changes === undefined || result.partial || ADMITS_MORE.test(result.changes)) return []
  if (result.changes === '' && during.length > 0)
    return [{ kind: 'unsettled', why: `"No change", but: ${describe(during)}` }]
  const reworded = during.filter(({ kind }) => kind === 'text')
  if (result.changes.startsWith('(same text') && reworded.length > 0)
    return [{ kind: 'unsettled', why: `"Same text", but: ${describe(reworded)}` }]
  // The name of a control may be cut, and says so.
  const isOwed = ({ sign, kind, isNew }: Effect): boolean =>
    sign === '+' && isNew && (kind === 'text' || (kind === 'label' && !text.includes('…')))
  const owed = during.filter(isOwed)
  const lacking = new Set(
    untold(
      owed.map((effect) => effect.text),
      text,
    ),
  )
  const left = owed.filter((effect) => lacking.has(effect.text))
  return left.length > 0 ? [{ kind: 'incomplete', why: `The changes leave out: ${describe(left)}` }] : []
}
