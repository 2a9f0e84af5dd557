import { attribute, boxOf, closest, lineage } from '../../dom/dom.ts'
import { isFormField } from '../../dom/fields.ts'
import { isDrawn, isVisible } from '../../dom/visibility.ts'
import { innerField } from '../../input/target.ts'
import { ariaRole } from '../../semantics/roles.ts'

function isCombobox(element: Element): boolean {
  if (element instanceof HTMLSelectElement) return isVisible(element)
  // A picker's input may sit in a transparent wrapper.
  return ariaRole(element) === 'combobox' && (isFormField(element) ? element.checkVisibility() : isDrawn(element))
}

function opensList(element: Element): boolean {
  const completes = /^(list|both)$/.test(attribute(element, 'aria-autocomplete') ?? '')
  return (completes || attribute(element, 'aria-haspopup') === 'listbox') && isDrawn(element)
}

function isListbox(element: Element): boolean {
  return ariaRole(element) === 'listbox' && isDrawn(element)
}

function pickerIn(wrapper: Element): Element | undefined {
  for (const isPicker of [isCombobox, opensList, isListbox]) {
    const found = innerField(wrapper, isPicker)
    if (isPicker(found)) return found
  }
  return undefined
}

/** The picker that an element is, wraps, or shows the choice of. */
export function pickerFor(named: Element): Element | undefined {
  const own = pickerIn(named) ?? (named.hasAttribute('aria-haspopup') ? named : undefined)
  if (own || isFormField(named)) return own
  const { width, height } = boxOf(named)
  const hugs = (frame: Element): boolean => boxOf(frame).width <= width + 60 && boxOf(frame).height <= height + 12
  const frame = [...lineage(named)].slice(1, 4).findLast(hugs)
  return closest(named, (element) => isCombobox(element) || opensList(element)) ?? (frame && pickerIn(frame))
}
