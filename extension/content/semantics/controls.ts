import type { Control } from '../../../protocol/envelope.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import { MASK } from '../../../protocol/text.ts'
import { attribute, boxOf, closest, descendants, drawnParent, matches, rootOf, styleOf, tagOf } from '../dom/dom.ts'
import { editorText } from '../dom/editor-text.ts'
import { isFormField, labelsOf } from '../dom/fields.ts'
import { memoWith } from '../dom/memo.ts'
import { hasArea, isVisible } from '../dom/visibility.ts'
import { shortText } from '../secrets/masked-text.ts'
import { roleOf } from './clickables.ts'
import { drawnCode, isCodeEditor, modelText } from './code-editors.ts'
import type { SemanticsContext } from './context.ts'
import { isNameGuessed, nameOf } from './names.ts'
import { ariaRole, declaredRole, isEditor, TOGGLE_ROLES } from './roles.ts'

export type ControlFacts = Omit<Control, 'ref'>

export const SHOWN_VALUE_CHARS: number = 200

function flag(element: Element, name: string): boolean | undefined {
  const value = attribute(element, name)
  return value === 'true' ? true : value === 'false' || value === 'mixed' ? false : undefined
}

export function isNativeToggle(element: Element): element is HTMLInputElement {
  return element instanceof HTMLInputElement && (element.type === 'checkbox' || element.type === 'radio')
}

export function isFileInput(element: Element): element is HTMLInputElement {
  return element instanceof HTMLInputElement && element.type === 'file'
}

export function isMixed(element: Element): boolean {
  if (isNativeToggle(element) && element.type === 'checkbox' && element.indeterminate) return true
  return matches(element, '[aria-checked=mixed], [aria-pressed=mixed]')
}

/** False for a box that is half ticked. */
export function isChecked(element: Element): boolean | undefined {
  if (isNativeToggle(element)) return element.checked && !isMixed(element)
  const byDefault = TOGGLE_ROLES.has(ariaRole(element)) ? false : undefined
  return flag(element, 'aria-checked') ?? flag(element, 'aria-pressed') ?? byDefault
}

export function isDisabled(element: Element): boolean {
  // A link cannot be disabled, so style sheets do it by a class that turns the pointer off.
  if (styleOf(element).pointerEvents === 'none' && closest(element, (at) => matches(at, '.disabled, .is-disabled')))
    return true
  return (
    closest(
      element,
      (at) => attribute(at, 'aria-disabled') === 'true' || (tagOf(at) !== 'fieldset' && matches(at, ':disabled')),
    ) !== undefined
  )
}

/** A button that the page keeps for the Enter key: it lets clicks through, or lies beneath its form. */
function isOutOfReach(page: SemanticsContext, element: Element): boolean {
  const parent = drawnParent(element)
  if (!parent || declaredRole(element) !== 'button') return false
  const { pointerEvents, zIndex } = styleOf(element)
  if (Number(zIndex) < 0) {
    const { x, y, width, height } = boxOf(element)
    const hit = rootOf(element).elementFromPoint(x + width / 2, y + height / 2)
    return hit !== null && isFormField(hit) && hit !== element
  }
  if (pointerEvents !== 'none' || styleOf(parent).pointerEvents === 'none' || roleOf(page, parent)) return false
  return descendants(element, '*').every((part) => styleOf(part).pointerEvents === 'none')
}

/** The value as the document has it, unmasked and uncut. */
export function rawValue(page: SemanticsContext, element: Element): string | undefined {
  if (isFileInput(element)) return [...(element.files ?? [])].map((file) => file.name).join(', ')
  if (element instanceof HTMLInputElement && /^(checkbox|radio|button|submit|reset|image)$/.test(element.type))
    return undefined
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map((option) => option.value).join(', ')
  if (isFormField(element)) return element.value
  if (isEditor(element)) return editorText(element)
  if (isCodeEditor(element)) return drawnCode(element)
  const stated = attribute(element, 'aria-valuetext') ?? attribute(element, 'aria-valuenow')
  return (
    stated ??
    (/^(combobox|textbox|searchbox)$/.test(ariaRole(element))
      ? shortText(page, element, LIMITS.mostReadChars)
      : undefined)
  )
}

/** Like `rawValue`, with the lines that a code editor has not drawn, if it gives them. */
export function wholeValue(page: SemanticsContext, element: Element): string | undefined {
  return modelText(page, element) ?? rawValue(page, element)
}

export function safeValue(page: SemanticsContext, element: Element, most: number): string | undefined {
  const value = wholeValue(page, element)
  if (page.secrets.isSecret(element)) return value && MASK
  return value && page.redactor.clip(value, most)
}

/** The visible label that a person clicks when the real checkbox, radio or file input is hidden. */
export function standInFor(element: Element): HTMLLabelElement | undefined {
  if (!isNativeToggle(element) && !isFileInput(element)) return undefined
  const box = element.getBoundingClientRect()
  if (isVisible(element) && box.width > 2 && box.height > 2) return undefined
  return labelsOf(element).find((label) => isVisible(label) && hasArea(label))
}

function isExpanded(element: Element): boolean | undefined {
  if (element instanceof HTMLDetailsElement) return element.open
  const parent = drawnParent(element)
  return tagOf(element) === 'summary' && parent instanceof HTMLDetailsElement
    ? parent.open
    : flag(element, 'aria-expanded')
}

/** Most menus and filters mark their current entry with a class alone. */
function isCurrent(page: SemanticsContext, element: Element): boolean {
  const stated = attribute(element, 'aria-current')
  if (stated !== null) return stated !== 'false'
  return (
    /^(link|tab|clickable)$/.test(roleOf(page, element) ?? '') &&
    matches(element, ':is(.active, .selected, .is-active, .is-selected):not([aria-haspopup=true][aria-expanded])')
  )
}

function isInvalid(element: Element): boolean {
  if (flag(element, 'aria-invalid')) return true
  return (
    isFormField(element) && (element.matches(':user-invalid') || (element.value !== '' && element.matches(':invalid')))
  )
}

export const factsOf = memoWith((page: SemanticsContext, element: Element): ControlFacts => {
  const checked = isChecked(element)
  return {
    role: roleOf(page, element) ?? (ariaRole(element) || tagOf(element)),
    name: nameOf(page, element),
    value: safeValue(page, element, SHOWN_VALUE_CHARS),
    href:
      (element instanceof HTMLAnchorElement || element instanceof HTMLAreaElement) && element.href
        ? page.redactor.clip(element.href, LIMITS.urlChars)
        : undefined,
    checked,
    mixed: (checked === false && isMixed(element)) || undefined,
    selected: flag(element, 'aria-selected') ?? (isCurrent(page, element) || undefined),
    expanded: isExpanded(element),
    disabled: isDisabled(element) || isOutOfReach(page, element) || undefined,
    invalid: isInvalid(element) || undefined,
    guessed: isNameGuessed(page, element) || undefined,
  }
})

/** An element in a message, such as `button «Save»` or `«div#wall» «We use cookies»`. */
export function mention(page: SemanticsContext, element: Element): string {
  const role = roleOf(page, element)
  if (role) return `${role} ${page.redactor.quote(nameOf(page, element))}`
  const id = attribute(element, 'id')
  const firstClass = attribute(element, 'class')?.trim().split(/\s/)[0]
  const text = attribute(element, 'aria-label') ?? shortText(page, element, 80)
  return page.redactor.quote(`${tagOf(element)}${id ? `#${id}` : firstClass ? `.${firstClass}` : ''} ${text}`)
}
