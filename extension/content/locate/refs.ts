import { ToolError } from '../../../protocol/errors.ts'
import type { Control } from '../../../protocol/result.ts'
import { blockerOf } from '../dom/visibility.ts'
import { factsOf } from '../semantics/controls.ts'
import { type Meaning, meaningHolds, meaningOf, rowHolds } from '../semantics/meaning.ts'

type Entry = { ref: string; element: WeakRef<Element>; meaning: Meaning }

const byRef = new Map<string, Entry>()
const byElement = new WeakMap<Element, Entry>()
const collected = new FinalizationRegistry<string>((ref) => byRef.delete(ref))

/** The worker counts refs for the whole conversation, and lends the counter to each call. */
export const refCounter = { next: 1 }

/** The ref under which the element is being shown now. A node that has moved on to another record gets a new one. */
export function refOf(element: Element): string {
  const known = byElement.get(element)
  if (known && rowHolds(element, known.meaning)) {
    known.meaning = meaningOf(element)
    return known.ref
  }
  if (known) byRef.delete(known.ref)
  const entry = { ref: `e${refCounter.next++}`, element: new WeakRef(element), meaning: meaningOf(element) }
  byRef.set(entry.ref, entry)
  byElement.set(element, entry)
  collected.register(element, entry.ref)
  return entry.ref
}

export function elementOf(ref: string): Element {
  const entry = byRef.get(ref)
  const element = entry?.element.deref()
  if (!entry || !element?.isConnected) {
    throw new ToolError('STALE_REF', `${ref} is gone, or is not from this page. Inspect again for a fresh ref.`)
  }
  if (!meaningHolds(element, entry.meaning)) {
    throw new ToolError(
      'STALE_REF',
      `${ref} or its row now shows something else than you saw. Inspect again for a fresh ref.`,
    )
  }
  return element
}

export function controlOf(element: Element): Control {
  const facts = factsOf(element)
  return { ref: refOf(element), ...facts, disabled: facts.disabled ?? (blockerOf(element) ? true : undefined) }
}
