import { withTags } from '../dom/dom.ts'
import { isFormField } from '../dom/fields.ts'

/** `anchor` is the line's first control, and `identity` that node with its name. */
export type SeenLine = { text: string; key: string; block: Element; anchor?: Element; identity?: string }

function stateOf(field: Element): string {
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map((option) => option.index).join()
  if (field instanceof HTMLInputElement && field.checked) return `checked ${field.value}`
  return isFormField(field) ? field.value : ''
}

/** The page as the agent last saw it, from which changes are measured. */
export class Baseline {
  /** Every line of a small page. */
  whole: SeenLine[] | undefined
  /** The lines of those sections of a large page that the agent has seen or touched. */
  sections = new Map<Element, SeenLine[]>()
  #fieldStates = new WeakMap<Element, string>()
  readonly #serials = new WeakMap<Element, number>()
  #lastSerial = 0

  /** A number that tells the element from any that looks the same. */
  serialOf(element: Element): number {
    if (!this.#serials.has(element)) this.#serials.set(element, ++this.#lastSerial)
    return this.#serials.get(element) ?? 0
  }

  /** A script that sets a value or ticks a box leaves no mutation record, so fields are compared directly. */
  takeChangedFields(): Element[] {
    const changed: Element[] = []
    for (const field of withTags('input', 'select', 'textarea')) {
      if (field instanceof HTMLInputElement && field.type === 'hidden') continue
      const [before, now] = [this.#fieldStates.get(field), stateOf(field)]
      if (before !== undefined && before !== now) changed.push(field)
      this.#fieldStates.set(field, now)
    }
    return changed
  }

  noteFields(): void {
    this.#fieldStates = new WeakMap()
    this.takeChangedFields()
  }
}
