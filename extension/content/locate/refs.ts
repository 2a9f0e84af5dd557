import { ToolError } from '../../../protocol/errors.ts'
import type { Control } from '../../../protocol/result.ts'
import { blockerOf } from '../dom/visibility.ts'
import type { SemanticsContext } from '../semantics/context.ts'
import { factsOf } from '../semantics/controls.ts'
import type { Fingerprint } from '../semantics/fingerprint.ts'
import { fingerprintHolds, fingerprintOf, rowHolds } from '../semantics/fingerprint.ts'

type RefRecord = { ref: string; element: WeakRef<Element>; fingerprint: Fingerprint }

/** The refs under which elements have been shown to the agent. */
export class Refs {
  /** The worker counts refs for the whole conversation, and lends the counter to each call. */
  next = 1
  readonly #page: SemanticsContext
  readonly #byRef = new Map<string, RefRecord>()
  readonly #byElement = new WeakMap<Element, RefRecord>()
  readonly #collected = new FinalizationRegistry<string>((ref) => this.#byRef.delete(ref))

  constructor(page: SemanticsContext) {
    this.#page = page
  }

  /** The ref under which the element is being shown now. A node that has moved on to another record gets a new one. */
  refOf(element: Element): string {
    const known = this.#byElement.get(element)
    const fingerprint = fingerprintOf(this.#page, element)
    if (known && rowHolds(this.#page, element, known.fingerprint)) {
      known.fingerprint = fingerprint
      return known.ref
    }
    if (known) this.#byRef.delete(known.ref)
    const record = { ref: `e${this.next++}`, element: new WeakRef(element), fingerprint }
    this.#byRef.set(record.ref, record)
    this.#byElement.set(element, record)
    this.#collected.register(element, record.ref)
    return record.ref
  }

  elementOf(ref: string): Element {
    const record = this.#byRef.get(ref)
    const element = record?.element.deref()
    if (!record || !element?.isConnected) {
      throw new ToolError('STALE_REF', `${ref} is gone, or is not from this page. Inspect again for a fresh ref.`)
    }
    if (!fingerprintHolds(this.#page, element, record.fingerprint)) {
      throw new ToolError(
        'STALE_REF',
        `${ref} or its row now shows something else than you saw. Inspect again for a fresh ref.`,
      )
    }
    return element
  }

  controlOf(element: Element): Control {
    const facts = factsOf(this.#page, element)
    return { ref: this.refOf(element), ...facts, disabled: facts.disabled ?? (blockerOf(element) ? true : undefined) }
  }
}
