import pLimit from 'p-limit'
import type { SettingChange } from '../../../protocol/settings.ts'
import type { PolicyStore } from './policy-store.ts'

/** The host sends the new policy once it has read the file back. */
const POLICY_ARRIVES_MS = 2_000

/** Has the host change the settings, and waits until the change is in force here. */
export class PolicyEditor {
  readonly #policy: PolicyStore
  readonly #write: (change: SettingChange) => Promise<unknown>
  /** One change at a time, since each starts from the list that the one before has left. */
  readonly #inTurn = pLimit(1)

  constructor(policy: PolicyStore, write: (change: SettingChange) => Promise<unknown>) {
    this.#policy = policy
    this.#write = write
  }

  async addSite(list: 'allow' | 'confirm', site: string): Promise<void> {
    const listed = (): string[] => this.#policy.current.sites[list]
    if (!listed().includes(site)) await this.#change(() => ({ key: `sites.${list}`, value: [...listed(), site] }))
  }

  allowAllSites(): Promise<void> {
    return this.#change(() => ({ key: 'sites.mode', value: 'any' }))
  }

  #change(changeNow: () => SettingChange): Promise<void> {
    return this.#inTurn(async () => {
      const { promise: arrived, resolve } = Promise.withResolvers<void>()
      const stopListening = this.#policy.changed.listen(resolve)
      try {
        await this.#write(changeNow())
        setTimeout(resolve, POLICY_ARRIVES_MS)
        await arrived
      } finally {
        stopListening()
      }
    })
  }
}
