import { CLOSED_POLICY, type Policy } from '../../protocol/settings.ts'

let current: Policy = CLOSED_POLICY

/** The user's settings as the host last sent them. Until it has, nothing is allowed. */
export function policy(): Policy {
  return current
}

export function setPolicy(latest: Policy): void {
  current = latest
}
