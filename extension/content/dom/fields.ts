import { attribute, descendants, rootOf, tagOf, withTags } from './dom.ts'
import { memo } from './memo.ts'

export function isFormField(element: Element): element is HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement {
  return (
    element instanceof HTMLInputElement ||
    element instanceof HTMLTextAreaElement ||
    element instanceof HTMLSelectElement
  )
}

const labelsIn = memo((root: Document | ShadowRoot): Map<Element, HTMLLabelElement[]> => {
  // One pass for the whole tree: each input's own `labels` walks the document again.
  const labels = new Map<Element, HTMLLabelElement[]>()
  for (const label of root === document ? withTags('label') : descendants(root, 'label')) {
    if (!(label instanceof HTMLLabelElement)) continue
    const control = label.control
    if (control) labels.set(control, [...(labels.get(control) ?? []), label])
  }
  return labels
})

export function labelsOf(element: Element): HTMLLabelElement[] {
  return isFormField(element) || tagOf(element) === 'button' ? (labelsIn(rootOf(element)).get(element) ?? []) : []
}

/** The elements that an attribute such as aria-labelledby names by ID. */
export function referenced(element: Element, name: string): Element[] {
  const ids = attribute(element, name)?.split(/\s+/) ?? []
  return ids.flatMap((id) => rootOf(element).getElementById(id) ?? [])
}
