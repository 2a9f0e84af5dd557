import type { Envelope, ErrorCode } from '../envelope.ts'
import type { Declaration } from './declaration.ts'

// "Could not click Pay" must never be said of a click that went through. Nor may "Clicked" be said of one that the page
// never got. So a failure is worded by how far its input came.

/** What cut a call short, or went wrong afterwards, once its input had gone out. */
const AFTERWARDS: Partial<Record<ErrorCode, string>> = {
  CANCELLED: 'then stopped',
  TIMEOUT: 'then ran out of time',
  TAB_CLOSED: 'then the tab closed',
  TAB_CRASHED: 'then the tab crashed',
  BLOCKED_BY_POLICY: 'then was blocked',
  APPROVAL_PENDING: 'then waited for your answer',
}

/** Why a call was refused, where that was not the page's doing. */
const REASONS: Partial<Record<ErrorCode, string>> = {
  CANCELLED: 'it was stopped first',
  PAUSED: 'the conversation was paused',
  ENDED: 'the conversation had ended',
  BUSY: 'too many calls were waiting',
  TAB_CLOSED: 'the tab was closed',
  UNKNOWN_TAB: 'that tab is not its own',
  PATH_REFUSED: 'that file is out of bounds',
  BLOCKED_BY_POLICY: 'it was not allowed',
  APPROVAL_PENDING: 'you had not answered',
  NO_USER: 'nobody could be asked',
  INVALID_CONFIG: 'a setting or a stored secret did not work',
  INVALID_ARGUMENT: 'the call was not valid',
  UNKNOWN_KEY: 'there is no such key',
  TOO_LARGE: 'the call was too large',
}

/** How a call ended, in one sentence. `object` is what follows the verb. */
export function endedSentence(
  [plain, running, done]: Declaration['verbs'],
  object: string,
  result: Envelope,
  wasDelivered: boolean = false,
): string {
  const { ok, error, dispatched, completed, requested } = result
  if (ok) return `${done} ${object}`
  const code = error?.code ?? 'INTERNAL'
  if (!dispatched) return [`Could not ${plain} ${object}`.trim(), REASONS[code]].filter(Boolean).join(': ')
  if (code === 'CONNECTION_LOST') return `Was ${running.toLowerCase()} ${object} when the connection broke`
  const count = requested === undefined ? '' : ` (${completed ?? 0} of ${requested})`
  if (AFTERWARDS[code] && (wasDelivered || completed)) return `${done} ${object}${count}, ${AFTERWARDS[code]}`
  if (AFTERWARDS[code]) return `Was ${running.toLowerCase()} ${object}, ${AFTERWARDS[code]}; it may have had an effect`
  if (code === 'NAVIGATION_FAILED') return `${done} ${object}${count}, and no page loaded`
  return `Tried to ${plain} ${object}${count}, which may have had an effect`
}
