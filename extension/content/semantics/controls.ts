import type { Control } from '../../../protocol/envelope.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import { MASK } from '../../../protocol/text.ts'
import { attribute, closest, drawnParent, matches, tagOf } from '../dom/dom.ts'
import { isFormField, labelsOf } from '../dom/fields.ts'
import { memoWith } from '../dom/memo.ts'
import { editorText } from '../dom/text.ts'
import { hasArea, isVisible } from '../dom/visibility.ts'
import { shortText } from '../secrets/masked-text.ts'
import { roleOf } from './clickables.ts'
import { codeEditorInput, codeEditorText, isCodeEditor } from './code-editors.ts'
import type { SemanticsContext } from './context.ts'
import { nameOf } from './names.ts'
import { ariaRole, isEditor, TOGGLE_ROLES } from './roles.ts'

export type ControlFacts = Omit<Control, 'ref'>

const SHOWN_VALUE_CHARS = 200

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

export function isChecked(element: Element): boolean | undefined {
  if (isNativeToggle(element)) return element.checked
  const byDefault = TOGGLE_ROLES.has(ariaRole(element)) ? false : undefined
  return flag(element, 'aria-checked') ?? flag(element, 'aria-pressed') ?? byDefault
}

export function isDisabled(element: Element): boolean {
  return (
    closest(
      element,
      (at) => attribute(at, 'aria-disabled') === 'true' || (tagOf(at) !== 'fieldset' && matches(at, ':disabled')),
    ) !== undefined
  )
}

/** The value as it is, unmasked and uncut. */
export function rawValue(page: SemanticsContext, element: Element): string | undefined {
  if (isFileInput(element)) return [...(element.files ?? [])].map((file) => file.name).join(', ')
  if (element instanceof HTMLInputElement && /^(checkbox|radio|button|submit|reset|image)$/.test(element.type))
    return undefined
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map((option) => option.value).join(', ')
  if (isFormField(element)) return element.value
  if (isEditor(element)) return editorText(element)
  if (isCodeEditor(element)) return codeEditorText(codeEditorInput(element) ?? element)
  const stated = attribute(element, 'aria-valuetext') ?? attribute(element, 'aria-valuenow')
  return (
    stated ??
    (/^(combobox|textbox|searchbox)$/.test(ariaRole(element)) ? shortText(page, element, SHOWN_VALUE_CHARS) : undefined)
  )
}

export function safeValue(page: SemanticsContext, element: Element, most: number): string | undefined {
  const value = rawValue(page, element)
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
    matches(element, '.active, .selected, .is-active, .is-selected')
  )
}

function isInvalid(element: Element): boolean {
  if (flag(element, 'aria-invalid')) return true
  return (
    isFormField(element) && (element.matches(':user-invalid') || (element.value !== '' && element.matches(':invalid')))
  )
}

export const factsOf = memoWith((page: SemanticsContext, element: Element): ControlFacts => {
  return {
    role: roleOf(page, element) ?? (ariaRole(element) || tagOf(element)),
    name: nameOf(page, element),
    value: safeValue(page, element, SHOWN_VALUE_CHARS),
    href:
      element instanceof HTMLAnchorElement && element.href
        ? page.redactor.clip(element.href, LIMITS.urlChars)
        : undefined,
    checked: isChecked(element),
    selected: flag(element, 'aria-selected') ?? (isCurrent(page, element) || undefined),
    expanded: isExpanded(element),
    disabled: isDisabled(element) || undefined,
    invalid: isInvalid(element) || undefined,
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
