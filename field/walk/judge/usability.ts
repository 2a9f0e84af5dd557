import type { Result } from '../../../protocol/result.ts'
import type { Move } from '../moves.ts'
import type { Watch } from '../observer/watch.ts'
import type { Held } from '../sightings.ts'
import { type Failure, squeeze } from './failure.ts'

function holds({ value, field, text, surroundings }: Held, wanted: string, before: Held): boolean {
  if (field === 'editor') return squeeze(text) === squeeze(wanted)
  const isShownBeside = surroundings.includes(wanted) && !before.surroundings.includes(wanted)
  return value === wanted || (field !== 'select' && isShownBeside)
}

/** Whether the observer saw what a refusal gives as its reason. */
function isUpheld(code: string, move: Move, before: Held, seen: Watch): boolean {
  const { held: after } = seen
  const isGone = after === undefined || after.reach === 'gone'
  const hasLeft = isGone || (before.reach === 'hit' && after.reach === 'away' && seen.atResult.changes.length > 0)
  switch (code) {
    case 'COVERED':
      return isGone || after.reach === 'covered'
    case 'NOT_FOUND':
    case 'NOT_VISIBLE':
    case 'STALE_FRAME':
      return hasLeft
    case 'STALE_REF':
    case 'TARGET_CHANGED':
      return hasLeft || after?.text !== before.text
    case 'DISABLED':
      return after?.isDisabled === true
    case 'NOT_EDITABLE':
      return after?.isReadOnly === true
    case 'VALUE_REJECTED':
      return isGone || !holds(after, String(move.args.value), before)
    case 'NO_SUCH_OPTION':
      return move.asksForOptions === true
    case 'UNSAVED_CHANGES':
      return seen.happenings.some(({ kind }) => kind === 'dialog')
    case 'NAVIGATION_FAILED':
      return seen.exchanges.some(({ type, hasFailed }) => type === 'Document' && hasFailed)
    default:
      return false
  }
}

/** Judges an action on a control that a view has just listed. `before` is that control as it was then. */
export function judgeUse(result: Result, move: Move, before: Held, seen: Watch): Failure[] {
  const { error } = result
  const { held: after } = seen
  if (error) {
    if (error.code === 'TIMEOUT' || isUpheld(error.code, move, before, seen)) return []
    const why = `${error.code}, with the control ${before.reach} before and ${after?.reach} after: ${error.message}`
    return [{ kind: 'unusable', why }]
  }
  if (!after || after.reach === 'gone') return []
  if (move.tool === 'click' && after.gotPress === false)
    return [{ kind: 'unusable', why: 'The click is reported as done, and another element got the press.' }]
  // An editor's textarea and a picker's input do not hold what they were given.
  const isPlainField = move.tool === 'fill' ? after.field !== 'textarea' : after.field === 'select'
  if (
    result.matches &&
    isPlainField &&
    after.value !== undefined &&
    squeeze(after.value) !== squeeze(`${move.args.value}`)
  )
    return [{ kind: 'incomplete', why: `The value is said to match, and the field holds "${after.value}".` }]
  return []
}
