import type { Grant } from '../../protocol/panel-link.ts'
import { CLOSED_SETTINGS, type Policy, policyOf } from '../../protocol/settings.ts'
import { Pulse } from './pulse.ts'

let current: Policy = policyOf(CLOSED_SETTINGS)

export const policyChanged = new Pulse()

/** The user's settings as the host last sent them. Until it has, nothing is allowed. */
export function policy(): Policy {
  return current
}

export function setPolicy(latest: Policy): void {
  current = latest
  policyChanged.beat()
}

/** By the settings, or by a grant to this conversation. */
export function allows({ record }: { record: { grants: Grant[] } }, what: 'popups' | 'downloads'): boolean {
  return current[what] === 'allow' || record.grants.some(({ kind }) => kind === what)
}
