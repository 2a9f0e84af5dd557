import type { Scope } from '../dom/scope.ts'
import type { ProbeLink } from '../link/probe-link.ts'
import type { SecretsContext } from '../secrets/secrets.ts'

/** The part of the session that it takes to say what an element is. */
export type SemanticsContext = SecretsContext & {
  readonly scope: Scope
  readonly probe: ProbeLink
  /** How often each field that identifies a row has been edited. */
  readonly editCounts: WeakMap<Element, number>
}
