import { LIMITS } from '../../../protocol/limits.ts'
import { clip, foldSpace } from '../../../protocol/text.ts'
import {
  attribute,
  descendants,
  drawnChildren,
  drawnParent,
  hasMoreElementsThan,
  printable,
  rawText,
  rootOf,
  styleOf,
  tagOf,
  withTags,
} from '../dom/dom.ts'
import { memo } from '../dom/memo.ts'
import { isBlock, isOpaque } from '../dom/text.ts'
import { isVisible } from '../dom/visibility.ts'
import { guessName, iconName } from './guessed-names.ts'
import { declaredRole, FIELD_ROLES, isFormField } from './roles.ts'

const NAME_DEPTH = 20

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

const ariaLabelsIn = memo((root: Document | ShadowRoot): Map<Element, Element[]> => {
  const fieldsByLabel = new Map<Element, Element[]>()
  for (const field of descendants(root, '[aria-labelledby]')) {
    if (!FIELD_ROLES.has(declaredRole(field) ?? '')) continue
    for (const label of referenced(field, 'aria-labelledby')) {
      const fields = fieldsByLabel.get(label) ?? []
      fields.push(field)
      fieldsByLabel.set(label, fields)
    }
  }
  return fieldsByLabel
})

/** The control that this element is the label of. */
export function labelledBy(label: Element): Element | undefined {
  if (label instanceof HTMLLabelElement && label.control) return label.control
  return attribute(label, 'id') ? ariaLabelsIn(rootOf(label)).get(label)?.find(isVisible) : undefined
}

function ownLabel(element: Element): string {
  const svgTitle = tagOf(element) === 'svg' ? descendants(element, 'title')[0] : undefined
  return attribute(element, 'aria-label')?.trim() || attribute(element, 'alt') || (svgTitle ? rawText(svgTitle) : '')
}

/** The words in an element, screen-reader text and image descriptions included, but never a field's value. */
export function contentName(element: Element, skip?: (inner: Element) => boolean, depth: number = NAME_DEPTH): string {
  let text = ''
  for (const node of drawnChildren(element)) {
    if (text.length > LIMITS.nameChars * 4) break
    if (node instanceof Text) text += node.data.slice(0, LIMITS.nameChars * 20).replace(/\s+/g, ' ')
    if (!(node instanceof Element) || depth === 0 || isOpaque(node) || isFormField(node) || skip?.(node)) continue
    const { display, visibility } = styleOf(node)
    if (display === 'none' || visibility === 'hidden' || /^(style|script|title|desc)$/.test(tagOf(node))) continue
    if (attribute(node, 'aria-hidden') === 'true') continue
    const label = ownLabel(node)
    const inner = label || contentName(node, skip, depth - 1)
    text += label || isBlock(node) || tagOf(node) === 'br' ? ` ${inner} ` : inner
  }
  return text
}

function tidy(text: string | null | undefined): string {
  return clip(foldSpace(printable(text ?? '')), LIMITS.nameChars)
}

/** An icon font's glyph, or a lone symbol, tells a model less than a title does. */
function isWordy(name: string): boolean {
  return /[\p{L}\p{N}]/u.test(name)
}

function buttonValue(element: Element): string {
  if (!(element instanceof HTMLInputElement) || !/^(button|submit|reset)$/.test(element.type)) return ''
  return element.value || { submit: 'Submit', reset: 'Reset' }[element.type] || ''
}

function takesNameFromContent(element: Element): boolean {
  return !isOpaque(element) && !FIELD_ROLES.has(declaredRole(element) ?? '')
}

/** The name that the markup gives, following the accessible-name rules. */
export const declaredName = memo((element: Element): string => {
  const fromLabels = (labels: Element[]): string =>
    labels.map((label) => ownLabel(label) || contentName(label, (inner) => inner === element)).join(' ')
  const isNested = (inner: Element): boolean =>
    declaredRole(inner) !== undefined || /^(group|menu)$/.test(attribute(inner, 'role') ?? '')
  return (
    tidy(fromLabels(referenced(element, 'aria-labelledby'))) ||
    tidy(ownLabel(element)) ||
    tidy(fromLabels(labelsOf(element))) ||
    tidy(buttonValue(element)) ||
    (takesNameFromContent(element) ? tidy(contentName(element, isNested)) || tidy(contentName(element)) : '')
  )
})

/** A web component keeps its label on the host, and the real control inside. */
function hostHint(element: Element): string {
  const root = rootOf(element)
  if (!(root instanceof ShadowRoot)) return ''
  return tidy(attribute(root.host, 'aria-label') ?? attribute(root.host, 'label') ?? attribute(root.host, 'title'))
}

function tooltip(element: Element): string {
  for (const name of ['title', 'data-tooltip', 'data-original-title', 'data-bs-original-title', 'data-title']) {
    const text = tidy(attribute(element, name))
    if (text) return text
  }
  const titled = hasMoreElementsThan(element, 10) ? undefined : descendants(element, '[title]')[0]
  const parent = drawnParent(element)
  const wrapper = parent?.childElementCount === 1 ? parent : undefined
  return tidy(titled ? attribute(titled, 'title') : wrapper && attribute(wrapper, 'title'))
}

/** The best name there is. */
export const nameOf = memo((element: Element): string => {
  const declared = declaredName(element)
  // A bare number beside an icon is a badge: it counts whatever the icon shows.
  if (/^\d+\+?$/.test(declared)) return tidy(`${iconName(element)} ${declared}`)
  if (isWordy(declared)) return declared
  const placeholder =
    attribute(element, 'placeholder') ??
    attribute(element, 'aria-placeholder') ??
    attribute(element, 'data-placeholder')
  const hint = tooltip(element) || hostHint(element)
  if (declared) return hint ? `${declared} ${hint}` : declared
  return tidy(guessName(element, tidy(placeholder) || hint))
})
