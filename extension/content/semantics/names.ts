import { LIMITS } from '../../../protocol/limits.ts'
import { foldSpace } from '../../../protocol/text.ts'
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
} from '../dom/dom.ts'
import { isFormField, labelsOf, referenced } from '../dom/fields.ts'
import { memo, memoWith } from '../dom/memo.ts'
import { isBlock, isOpaque } from '../dom/text.ts'
import { isVisible } from '../dom/visibility.ts'
import { maskedData } from '../secrets/masked-text.ts'
import type { SemanticsContext } from './context.ts'
import { guessName, iconName } from './guessed-names.ts'
import { declaredRole, FIELD_ROLES } from './roles.ts'

const NAME_DEPTH = 20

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
function contentName(
  page: SemanticsContext,
  element: Element,
  skip?: (inner: Element) => boolean,
  depth: number = NAME_DEPTH,
): string {
  let text = ''
  for (const node of drawnChildren(element)) {
    if (text.length > LIMITS.nameChars * 4) break
    if (node instanceof Text)
      text += maskedData(page, node)
        .slice(0, LIMITS.nameChars * 20)
        .replace(/\s+/g, ' ')
    if (!(node instanceof Element) || depth === 0 || isOpaque(node) || isFormField(node) || skip?.(node)) continue
    const { display, visibility } = styleOf(node)
    if (display === 'none' || visibility === 'hidden' || /^(style|script|title|desc)$/.test(tagOf(node))) continue
    if (attribute(node, 'aria-hidden') === 'true') continue
    const label = ownLabel(node)
    const inner = label || contentName(page, node, skip, depth - 1)
    text += label || isBlock(node) || tagOf(node) === 'br' ? ` ${inner} ` : inner
  }
  return text
}

function tidy(page: SemanticsContext, text: string | null | undefined): string {
  return page.redactor.clip(foldSpace(printable(text ?? '')), LIMITS.nameChars)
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
export const declaredName = memoWith((page: SemanticsContext, element: Element): string => {
  const fromLabels = (labels: Element[]): string =>
    labels.map((label) => ownLabel(label) || contentName(page, label, (inner) => inner === element)).join(' ')
  const isNested = (inner: Element): boolean =>
    declaredRole(inner) !== undefined || /^(group|menu)$/.test(attribute(inner, 'role') ?? '')
  return (
    tidy(page, fromLabels(referenced(element, 'aria-labelledby'))) ||
    tidy(page, ownLabel(element)) ||
    tidy(page, fromLabels(labelsOf(element))) ||
    tidy(page, buttonValue(element)) ||
    (takesNameFromContent(element)
      ? tidy(page, contentName(page, element, isNested)) || tidy(page, contentName(page, element))
      : '')
  )
})

/** A web component keeps its label on the host, and the real control inside. */
function hostHint(page: SemanticsContext, element: Element): string {
  const root = rootOf(element)
  if (!(root instanceof ShadowRoot)) return ''
  return tidy(
    page,
    attribute(root.host, 'aria-label') ?? attribute(root.host, 'label') ?? attribute(root.host, 'title'),
  )
}

function tooltip(page: SemanticsContext, element: Element): string {
  for (const name of ['title', 'data-tooltip', 'data-original-title', 'data-bs-original-title', 'data-title']) {
    const text = tidy(page, attribute(element, name))
    if (text) return text
  }
  const titled = hasMoreElementsThan(element, 10) ? undefined : descendants(element, '[title]')[0]
  const parent = drawnParent(element)
  const wrapper = parent?.childElementCount === 1 ? parent : undefined
  return tidy(page, titled ? attribute(titled, 'title') : wrapper && attribute(wrapper, 'title'))
}

/** The best name there is. */
export const nameOf = memoWith((page: SemanticsContext, element: Element): string => {
  const declared = declaredName(page, element)
  // A bare number beside an icon is a badge: it counts whatever the icon shows.
  if (/^\d+\+?$/.test(declared)) return tidy(page, `${iconName(page, element)} ${declared}`)
  if (isWordy(declared)) return declared
  const placeholder =
    attribute(element, 'placeholder') ??
    attribute(element, 'aria-placeholder') ??
    attribute(element, 'data-placeholder')
  const hint = tooltip(page, element) || hostHint(page, element)
  if (declared) return hint ? `${declared} ${hint}` : declared
  return tidy(page, guessName(page, element, tidy(page, placeholder) || hint))
})
