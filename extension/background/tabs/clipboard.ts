import type { Clip } from '../../../protocol/page-api.ts'
import type { Secret } from '../../../protocol/redact.ts'
import type { Vault } from '../policy/vault.ts'

/** A conversation's own clipboard. It lives in the worker's memory, and is stored nowhere. */
export class Clipboard {
  readonly #vault: Vault
  #clip: Clip = []

  constructor(vault: Vault) {
    this.#vault = vault
  }

  get text(): string {
    return this.#clip.find(({ type }) => type === 'text/plain')?.data ?? ''
  }

  put(clip: Clip): void {
    this.#clip = clip
  }

  /** For the agent's own paste. A secret in it has then been entered on that site, and is masked there too. */
  pasteInto(site: string): Clip {
    for (const secret of this.#secretsNewTo(site)) this.#vault.addEntered(secret, site)
    return this.#clip
  }

  /** For a page that helps itself. Null if it would learn a secret. */
  readBy(site: string): Clip | null {
    return this.#secretsNewTo(site).length > 0 ? null : this.#clip
  }

  #secretsNewTo(site: string): Secret[] {
    const { redactor, kept } = this.#vault
    return this.#clip
      .flatMap(({ data, isBase64 }) => (isBase64 ? [] : redactor.foundIn(data)))
      .filter(({ text }) => !kept.some((secret) => secret.text === text && secret.sites.includes(site)))
  }
}
