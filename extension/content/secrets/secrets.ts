import type { Secret } from '../../../protocol/redact.ts'
import { Redactor } from '../../../protocol/redact.ts'
import type { SignInField } from '../../../protocol/stored-secrets.ts'
import { descendants, withTags } from '../dom/dom.ts'
import { forgetMemos, memo } from '../dom/memo.ts'
import { classifySecret } from './common-words.ts'
import type { TextField } from './detection.ts'
import { SecretFields } from './secret-fields.ts'

/** For a function that writes page text. */
export type SecretsContext = {
  readonly secrets: Secrets
  /** Masks and cuts page text. Take it from here at each use: asking for it is what brings it up to date. */
  readonly redactor: Redactor
}

/** Cuts what must not be masked: our own words, the agent's, and page text that has been masked already. */
export const verbatim: Pick<Redactor, 'clip' | 'cut' | 'quote'> = new Redactor()

/** The memo makes this happen once, before the first text is written, each time that the page may have changed. */
const currentRedactor = memo((secrets: Secrets): Redactor => secrets.refresh())

/** All that must be masked in this document: what the worker has given us, and what its own fields hold. */
export class Secrets {
  readonly #fields = new SecretFields()
  readonly #redactor = new Redactor()
  readonly #changedRoots = new Set<ShadowRoot>()
  #given: Secret[] = []

  get redactor(): Redactor {
    return currentRedactor(this)
  }

  /** What the document's own secret fields hold, and have held. */
  get found(): Secret[] {
    currentRedactor(this)
    return this.#fields.values
  }

  get fields(): TextField[] {
    currentRedactor(this)
    return this.#fields.all
  }

  /** Undefined unless `isSecret` has found it to be a password or code field. `origin` is "null" in a sandbox. */
  signInFieldOf(field: Element): SignInField | undefined {
    const takes = this.#fields.kindOf(field)
    return takes && { origin, takes }
  }

  give(secrets: Secret[]): void {
    this.#given = secrets
  }

  /** The same verdict as the field's value will get. One that has been reached already stands. */
  classify(text: string): Secret {
    return this.found.find((secret) => secret.text === text) ?? classifySecret(text)
  }

  /** Whether a field holds a password, card number or one-time code, or ever did. */
  isSecret(field: Element): boolean {
    return this.#learning(() => this.#fields.isSecret(field))
  }

  /** Whether the text has a secret in it that is more than a common word. */
  isIn(text: string): boolean {
    return this.redactor.foundIn(text).some(({ isCommon }) => !isCommon)
  }

  /** The document's list of fields leaves out those in shadow roots, so each root is screened as it is met. */
  screenShadow(root: ShadowRoot): void {
    this.#learning(() => this.#fields.screen(descendants(root, 'input, textarea')))
  }

  onShadowChanged(root: ShadowRoot): void {
    if (root.host.isConnected) this.#changedRoots.add(root)
  }

  onFieldChanged(field: HTMLInputElement, { attributeName, oldValue }: MutationRecord): void {
    this.#fields.screenAgain(field)
    if (attributeName === 'type' && oldValue?.toLowerCase() === 'password') this.#fields.add(field, true)
  }

  /** Runs `read` a second time if it came upon a new secret, which may stand in what it had written by then. */
  readMasked<Value>(read: () => Value): Value {
    currentRedactor(this)
    const { revision } = this.#fields
    const value = read()
    if (revision === this.#fields.revision) return value
    forgetMemos()
    return read()
  }

  /** Reads the fields again. Use `redactor`, which does this only when it is due. */
  refresh(): Redactor {
    const inShadows = [...this.#changedRoots].flatMap((root) => descendants(root, 'input, textarea'))
    this.#changedRoots.clear()
    // Known fields first: a new one may be a stand-in for one of them.
    this.#fields.update()
    this.#fields.screen([...withTags('input', 'textarea'), ...inShadows])
    this.#fields.update()
    this.#redactor.reset([...this.#given, ...this.#fields.values])
    return this.#redactor
  }

  #learning<Value>(look: () => Value): Value {
    const { revision } = this.#fields
    const value = look()
    if (revision !== this.#fields.revision) forgetMemos()
    return value
  }
}
