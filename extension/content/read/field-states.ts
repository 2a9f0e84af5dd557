import { withTags } from '../dom/dom.ts'
import { isFormField } from '../semantics/roles.ts'

// A script that sets a field's value or ticks a box leaves no mutation record, so fields are compared directly.

let states = new WeakMap<Element, string>()

function stateOf(field: Element): string {
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map((option) => option.index).join()
  if (field instanceof HTMLInputElement && field.checked) return `checked ${field.value}`
  return isFormField(field) ? field.value : ''
}

/** The fields whose state is not the one last noted. Notes the new one. */
export function changedFields(): Element[] {
  const changed: Element[] = []
  for (const field of withTags('input', 'select', 'textarea')) {
    if (field instanceof HTMLInputElement && field.type === 'hidden') continue
    const [before, now] = [states.get(field), stateOf(field)]
    if (before !== undefined && before !== now) changed.push(field)
    states.set(field, now)
  }
  return changed
}

export function noteFields(): void {
  states = new WeakMap()
  changedFields()
}
