import type { Control } from '../../../protocol/envelope.ts'
import { ToolError } from '../../../protocol/errors.ts'
import { lineage } from '../dom/dom.ts'
import { forgetMemos } from '../dom/memo.ts'
import { blockerOf } from '../dom/visibility.ts'
import type { SemanticsContext } from '../semantics/context.ts'
import { factsOf } from '../semantics/controls.ts'
import type { Fingerprint } from '../semantics/fingerprint.ts'
import {
  fingerprintOf,
  isSameRowToRead,
  itemHolds,
  type NameChanges,
  nameHolds,
  rowHolds,
} from '../semantics/fingerprint.ts'
import { declaredName } from '../semantics/names.ts'
import { type Subject, subjectHolds, subjectOf } from '../semantics/subject.ts'

type RefRecord = {
  ref: string
  element: WeakRef<Element>
  fingerprint: Fingerprint
  /** Undefined in a row, whose own words say which record it is. */
  subject: Subject | undefined
  nameChanges: NameChanges
  /** How many refs the element has had before this one. */
  generation: number
}

const NAME_PARTS = { subtree: true, childList: true, characterData: true, attributeFilter: ['aria-label', 'value'] }

/** The refs under which elements have been shown to the agent. */
export class Refs {
  /** The worker counts refs for the whole conversation, and lends the counter to each call. */
  next = 1
  readonly #page: SemanticsContext
  readonly #byRef = new Map<string, RefRecord>()
  readonly #byElement = new WeakMap<Element, RefRecord>()
  readonly #collected = new FinalizationRegistry<string>((ref) => this.#byRef.delete(ref))
  readonly #names = new MutationObserver((mutations) => this.#countNameChanges(mutations))
  #action: { target: Element | undefined } | undefined

  constructor(page: SemanticsContext) {
    this.#page = page
    page.scope.onEnd(() => this.#names.disconnect())
  }

  /** Until `endAction`, what changes is the agent's own doing. */
  beginAction(target: Element | undefined): void {
    this.endAction()
    this.#action = { target }
  }

  /** A control that has itself taken the app to another record, such as Next, stays the same control. */
  endAction(): void {
    const target = this.#action?.target
    const record = target && this.#byElement.get(target)
    if (record?.subject && record.subject.address !== location.href && target)
      record.subject = subjectOf(this.#page, target)
    this.#action = undefined
  }

  /** The ref under which the element is being shown now. A node that has moved on to another record gets a new one. */
  refOf(element: Element): string {
    const known = this.#byElement.get(element)
    const fingerprint = fingerprintOf(this.#page, element)
    const subject = fingerprint.row ? undefined : subjectOf(this.#page, element)
    const shown = { fingerprint, subject, nameChanges: { caused: 0, spontaneous: 0 } }
    // A name without a number may gain one, as a basket does.
    if (!fingerprint.row || /\d/.test(fingerprint.name)) this.#names.observe(element, NAME_PARTS)
    if (known && this.#isSameRecord(element, known) && itemHolds(this.#page, element, known.fingerprint))
      return Object.assign(known, shown).ref
    if (known) this.#byRef.delete(known.ref)
    const generation = known ? known.generation + 1 : 0
    const record = { ref: `e${this.next++}`, element: new WeakRef(element), generation, ...shown }
    this.#byRef.set(record.ref, record)
    this.#byElement.set(element, record)
    this.#collected.register(element, record.ref)
    return record.ref
  }

  /** How many times the app has gone to another record under this control. Each time it needs a new ref. */
  generationOf(element: Element): number {
    const known = this.#byElement.get(element)
    return known ? known.generation + Number(!this.#subjectHolds(element, known)) : 0
  }

  /** To be read, an element may have other words of its own than it had: that is what the reader wants to know. */
  elementOf(ref: string, purpose: 'act' | 'read'): Element {
    const record = this.#byRef.get(ref)
    const element = record?.element.deref()
    if (!record || !element?.isConnected) {
      throw new ToolError('STALE_REF', `${ref} is gone, or is not from this page. Inspect again for a fresh ref.`)
    }
    const { fingerprint, nameChanges } = record
    const holds =
      purpose === 'read'
        ? isSameRowToRead(this.#page, element, fingerprint)
        : this.#isSameRecord(element, record) && nameHolds(this.#page, element, fingerprint, nameChanges)
    if (holds) return element
    throw new ToolError('STALE_REF', `${ref} or its row has changed since you saw it. Inspect again for a fresh ref.`)
  }

  /** The element that has just been given this ref. */
  peek(ref: string): Element | undefined {
    return this.#byRef.get(ref)?.element.deref()
  }

  /** The agent has been shown what the element says now, without its ref. */
  acceptName(element: Element): void {
    const known = this.#byElement.get(element)
    if (!known) return
    known.fingerprint.name = declaredName(this.#page, element)
    known.nameChanges = { caused: 0, spontaneous: 0 }
  }

  controlOf(element: Element): Control {
    const facts = factsOf(this.#page, element)
    return { ref: this.refOf(element), ...facts, disabled: facts.disabled ?? (blockerOf(element) ? true : undefined) }
  }

  #isSameRecord(element: Element, record: RefRecord): boolean {
    return rowHolds(this.#page, element, record.fingerprint) && this.#subjectHolds(element, record)
  }

  #subjectHolds(element: Element, { subject }: RefRecord): boolean {
    return !subject || element === this.#action?.target || subjectHolds(this.#page, element, subject)
  }

  #countNameChanges(mutations: MutationRecord[]): void {
    forgetMemos()
    const changed = new Set(mutations.flatMap(({ target }) => [...lineage(target)]))
    for (const element of changed) {
      const changes = this.#byElement.get(element)?.nameChanges
      if (changes) changes[this.#action ? 'caused' : 'spontaneous']++
    }
  }
}
