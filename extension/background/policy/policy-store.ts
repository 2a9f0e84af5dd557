import { Emitter } from '../../../protocol/emitter.ts'
import { CLOSED_SETTINGS, type Policy, policyOf } from '../../../protocol/settings.ts'
import { siteVerdict } from '../../../protocol/site-list.ts'

const REMEMBERED_ORIGINS = 1_000

/** The user's settings as the host last sent them. Until it has, nothing is allowed. */
export class PolicyStore {
  readonly changed = new Emitter()
  readonly #verdicts = new Map<string, ReturnType<typeof siteVerdict>>()
  #current: Policy = policyOf(CLOSED_SETTINGS)
  #isKnown = false

  get current(): Policy {
    return this.#current
  }

  get isKnown(): boolean {
    return this.#isKnown
  }

  set(latest: Policy): void {
    this.#current = latest
    this.#isKnown = true
    this.#verdicts.clear()
    this.changed.emit()
  }

  /** What `sites.allow` and `sites.deny` say of an origin. */
  verdictOn(origin: string): ReturnType<typeof siteVerdict> {
    if (this.#verdicts.size > REMEMBERED_ORIGINS) this.#verdicts.clear()
    const verdict = this.#verdicts.get(origin) ?? siteVerdict(this.#current.sites, origin)
    this.#verdicts.set(origin, verdict)
    return verdict
  }
}
