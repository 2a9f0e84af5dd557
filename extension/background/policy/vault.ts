import { z } from 'zod'
import { Emitter } from '../../../protocol/emitter.ts'
import type { PageTrip } from '../../../protocol/page-api.ts'
import { Redactor, type Secret, SHORTEST_SECRET } from '../../../protocol/redact.ts'
import { secretSchema } from '../../../protocol/result.ts'
import { redactBySchema } from '../../../protocol/text-kinds.ts'

export const keptSecretSchema = secretSchema.extend({
  /** By the agent. Otherwise it was found in a field, where the user, a password manager or the page had put it. */
  isEntered: z.boolean(),
  /** The sites that are known to have it. */
  sites: z.array(z.string()),
})
export type KeptSecret = z.infer<typeof keptSecretSchema>

/** A page can offer any number of secrets, so the oldest of those make way. */
const MOST_FOUND = 100
/** Session storage holds 10 MB, and `fill` takes a value of 1 MB. Of a longer secret, the start is masked. */
const LONGEST_SECRET = 8_192

/**
 * The one owner of a conversation's secrets. The page script and the host get copies.
 *
 * A page chooses what its own fields hold, and could hide another site's text that way. So a secret that was only found
 * is masked in the views of the sites that have it, and in everything that is no view.
 */
export class Vault {
  /** Masks every secret. */
  readonly redactor = new Redactor()
  readonly changed = new Emitter()
  readonly #ofEntered = new Redactor()
  readonly #secrets = new Map<string, KeptSecret>()

  get kept(): KeptSecret[] {
    return [...this.#secrets.values()]
  }

  get entered(): Secret[] {
    return this.kept.filter(({ isEntered }) => isEntered).map(bare)
  }

  /** A copy of `value` with every string masked as its schema asks. */
  redact<Value>(schema: z.core.$ZodType, value: Value): Value {
    return redactBySchema(schema, value, { all: this.redactor, view: this.#ofEntered })
  }

  /** To be called before the secret is sent to the page. */
  addEntered(secret: Secret, site: string): void {
    this.add([{ ...secret, isEntered: true, sites: [site] }])
  }

  addFound(secrets: Secret[], site: string): void {
    this.add(secrets.map((secret) => ({ ...secret, isEntered: false, sites: [site] })))
  }

  /** Keys can follow the focus into a secret field unseen. What such a field then holds of `typed` is the agent's. */
  claimTyped(typed: string): void {
    this.add(this.kept.filter(({ text }) => typed.includes(text)).map((secret) => ({ ...secret, isEntered: true })))
  }

  /** What the script in a page of this site is told. It never gets a secret that its site does not have already. */
  briefingFor(site: string): Pick<PageTrip, 'secrets' | 'wantsExcerpts'> {
    if (this.#secrets.size === 0) return {}
    const { kept } = this
    return {
      secrets: kept.filter(({ sites }) => sites.includes(site)).map(bare),
      wantsExcerpts: kept.some(({ isEntered, sites }) => isEntered && !sites.includes(site)),
    }
  }

  /** Notes the entered secrets that this text from a site shows it to have. Gives those that it was not known to have. */
  learnFrom(site: string, text: string): Secret[] {
    const shown = this.#ofEntered
      .foundIn(text)
      .filter((secret) => !this.#secrets.get(secret.text)?.sites.includes(site))
    this.add(shown.map((secret) => ({ ...secret, isEntered: true, sites: [site] })))
    return shown
  }

  add(secrets: KeptSecret[]): void {
    if (!secrets.map((secret) => this.#merge(secret)).includes(true)) return
    const found = this.kept.filter(({ isEntered }) => !isEntered)
    for (const { text } of found.slice(0, -MOST_FOUND)) this.#secrets.delete(text)
    this.redactor.reset(this.kept)
    this.#ofEntered.reset(this.entered)
    this.changed.emit()
  }

  /** Whether it brought anything new. */
  #merge(secret: KeptSecret): boolean {
    const text = secret.text.trim().slice(0, LONGEST_SECRET).trim().toWellFormed()
    if (text.length < SHORTEST_SECRET) return false
    const known = this.#secrets.get(text)
    const merged: KeptSecret = {
      text,
      // The first verdict holds: a page that later shows the secret must not make a common word of it.
      isCommon: (known ?? secret).isCommon,
      isEntered: secret.isEntered || known?.isEntered === true,
      sites: [...new Set([...(known?.sites ?? []), ...secret.sites])],
    }
    this.#secrets.set(text, merged)
    return merged.isEntered !== known?.isEntered || merged.sites.length > known.sites.length
  }
}

function bare({ text, isCommon }: Secret): Secret {
  return { text, isCommon }
}
