import { Redactor, type Secret } from '../../../protocol/redact.ts'

/** The host's copy of one conversation's secrets. The service worker owns them. */
export class SecretsCopy {
  readonly redactor: Redactor = new Redactor()
  #all: Secret[] = []

  get all(): Secret[] {
    return this.#all
  }

  replace(secrets: Secret[]): void {
    this.#all = secrets
    this.redactor.reset(secrets)
  }

  /** An older extension tells only of those that a call has added. */
  add(texts: string[]): void {
    const added = texts.filter((text) => !this.#all.some((known) => known.text === text))
    this.replace([...this.#all, ...added.map((text) => ({ text }))])
  }
}
