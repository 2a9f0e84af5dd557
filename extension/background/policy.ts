import { CLOSED_SETTINGS, type Policy, policyOf } from '../../protocol/settings.ts'

let current: Policy = policyOf(CLOSED_SETTINGS)

/** The user's settings as the host last sent them. Until it has, nothing is allowed. */
export function policy(): Policy {
  return current
}

export function setPolicy(latest: Policy): void {
  current = latest
}
