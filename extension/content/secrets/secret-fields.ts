import type { Secret } from '../../../protocol/redact.ts'
import { SHORTEST_SECRET } from '../../../protocol/redact.ts'
import type { SignInField } from '../../../protocol/stored-secrets.ts'
import { classifySecret } from './common-words.ts'
import type { TextField } from './detection.ts'
import { isCardField, isCodeField, isDeclaredSecret, looksSecret, takesText } from './detection.ts'

const WATCHED_FIELDS = 200
const REMEMBERED_VALUES = 50
const LONGEST_SECRET = 1_000

/** The document's secret fields, and the values that they hold and have held. */
export class SecretFields {
  readonly #known = new WeakSet<Element>()
  /** "Show password" may swap the field for a plain one, which then gives itself away by its name or its value. */
  readonly #names = new Set<string>()
  /** The fields that have been of type password, by element and by name. */
  readonly #passwords = new WeakSet<Element>()
  readonly #passwordNames = new Set<string>()
  /** Each field's value as last seen. `isPending` until the next `update` has put that value in `#values`. */
  readonly #watched = new Map<TextField, { value: string; isPending: boolean }>()
  readonly #values = new Map<string, Secret>()
  /** The value that a field had when it was last screened. Only a new value or attribute is worth another look. */
  readonly #screened = new WeakMap<Element, string>()
  /** Grows whenever a field turns out to hold a value that is long enough to be masked. */
  revision = 0

  get values(): Secret[] {
    return [...this.#values.values()]
  }

  get all(): TextField[] {
    return [...this.#watched.keys()]
  }

  /** What a field that has been seen to be secret takes, if it is a password or a one-time code. */
  kindOf(field: Element): SignInField['takes'] | undefined {
    if (!this.#known.has(field) || !(field instanceof HTMLInputElement) || isCardField(field)) return undefined
    if (isCodeField(field)) return 'code'
    const isPassword = this.#passwords.has(field) || this.#passwordNames.has(field.name || field.id)
    return isPassword || /-password\b/i.test(field.autocomplete) ? 'password' : undefined
  }

  /** Whether a field holds a password, card number or one-time code, or ever did. */
  isSecret(field: Element): boolean {
    if (!takesText(field)) return false
    const isSecret = this.#known.has(field) || isDeclaredSecret(field) || this.#isStandIn(field) || looksSecret(field)
    if (isSecret) this.add(field)
    return isSecret
  }

  add(field: TextField, isPassword: boolean = field.type === 'password'): void {
    const name = field.name || field.id
    this.#known.add(field)
    if (name) this.#names.add(name)
    if (isPassword) this.#passwords.add(field)
    if (isPassword && name) this.#passwordNames.add(name)
    const [before, { value }] = [this.#watched.get(field), field]
    if (before ? before.value === value : this.#watched.size >= WATCHED_FIELDS) return
    // Typing on makes no new secret at each key. Any other edit may wipe a value that the page has copied.
    if (before?.isPending && !value.startsWith(before.value)) this.#remember(before.value)
    this.#watched.set(field, { value, isPending: true })
    if (value.length >= SHORTEST_SECRET) this.revision++
  }

  /** Looks for secret fields among many. The costly signs are read only where there is a new value worth masking. */
  screen(fields: Element[]): void {
    for (const field of fields) {
      if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) continue
      const { value } = field
      if (this.#screened.get(field) === value) continue
      this.#screened.set(field, value)
      if (value.length >= SHORTEST_SECRET || isDeclaredSecret(field)) this.isSecret(field)
    }
  }

  screenAgain(field: Element): void {
    this.#screened.delete(field)
  }

  /** Brings `values` up to date. A field that has left the document still counts, until room runs short. */
  update(): void {
    for (const field of this.#watched.keys()) this.add(field)
    for (const [field, seen] of this.#watched) {
      if (seen.isPending) this.#remember(seen.value)
      seen.isPending = false
      if (!field.isConnected && this.#watched.size > WATCHED_FIELDS / 2) this.#watched.delete(field)
    }
  }

  #isStandIn(field: TextField): boolean {
    if (this.#names.has(field.name || field.id)) return true
    return [...this.#watched].some(
      ([other, { value }]) => value !== '' && value === field.value && (!other.isConnected || !other.checkVisibility()),
    )
  }

  #remember(value: string): void {
    if (value.length < SHORTEST_SECRET || value.length > LONGEST_SECRET || this.#values.has(value)) return
    this.#values.set(value, classifySecret(value))
    if (this.#values.size <= REMEMBERED_VALUES) return
    // A half-typed value makes way before the oldest whole one does.
    const all = [...this.#values.keys()]
    const halfTyped = all.find((text) => all.some((other) => other !== text && other.startsWith(text)))
    this.#values.delete(halfTyped ?? all[0] ?? '')
  }
}
