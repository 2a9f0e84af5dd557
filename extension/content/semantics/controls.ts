import type { Control } from '../../../protocol/envelope.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import { MASK } from '../../../protocol/text.ts'
import {
  attribute,
  boxOf,
  closest,
  descendants,
  drawnParent,
  firstElement,
  matches,
  rootOf,
  styleOf,
  tagOf,
} from '../dom/dom.ts'
import { editorText } from '../dom/editor-text.ts'
import { isFormField, labelsOf } from '../dom/fields.ts'
import { memoWith } from '../dom/memo.ts'
import { stylesTick } from '../dom/style-rules.ts'
import { hasArea, isDrawn, isVisible } from '../dom/visibility.ts'
import { shortText } from '../secrets/masked-text.ts'
import { roleOf } from './clickables.ts'
import { drawnCode, isCodeEditor, modelText } from './code-editors.ts'
import type { SemanticsContext } from './context.ts'
import { isNameGuessed, nameOf } from './names.ts'
import { ariaRole, declaredRole, isEditor, SWITCH_PX, TOGGLE_ROLES } from './roles.ts'

export type ControlFacts = Omit<Control, 'ref'>

export const SHOWN_VALUE_CHARS: number = 200

const DISABLED_CLASS = /(^|[\s_-])disabled(\s|$)/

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

/** A switch that a script draws may leave its hidden box behind. One that CSS draws may leave `aria-checked` behind. */
function isTicked(box: HTMLInputElement): boolean {
  const stated = flag(box, 'aria-checked') ?? box.checked
  if (stated === box.checked) return stated
  const isShown = isVisible(box) && styleOf(box).opacity !== '0'
  const isKeptUp = stated !== box.defaultChecked
  return isShown || (!isKeptUp && stylesTick(box)) ? box.checked : stated
}

/** False for a box that is half ticked. */
export function isChecked(element: Element): boolean | undefined {
  if (isNativeToggle(element)) return isTicked(element) && !isMixed(element)
  const byDefault = TOGGLE_ROLES.has(ariaRole(element)) ? false : undefined
  return flag(element, 'aria-checked') ?? flag(element, 'aria-pressed') ?? byDefault
}

/** A day or an entry that says so by a class and by its cursor. Either alone means too many other things. */
function looksDisabled(element: Element): boolean {
  const isMarked = (part: Element | null): boolean =>
    part !== null && DISABLED_CLASS.test(attribute(part, 'class') ?? '')
  if (!isMarked(element) && !isMarked(drawnParent(element))) return false
  return [element, firstElement(element)].some((part) => part && styleOf(part).cursor === 'not-allowed')
}

export function isDisabled(element: Element): boolean {
  if (looksDisabled(element)) return true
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

/** The styled switch or slider handle that keeps this real control out of sight, with no label to stand in for it. */
export function drawingOf(page: SemanticsContext, element: Element): Element | undefined {
  const isSlider = element instanceof HTMLInputElement && element.type === 'range'
  if (!isSlider && !isNativeToggle(element)) return undefined
  const liesBeneath =
    styleOf(element).opacity === '0' && Number(styleOf(element).zIndex) < 0 && labelsOf(element).length === 0
  const parent = liesBeneath || !isVisible(element) ? drawnParent(element) : null
  if (!parent || !isVisible(parent)) return undefined
  return isSlider || (page.probe.listenerOn(parent) !== 'none' && boxOf(parent).height <= SWITCH_PX)
    ? parent
    : undefined
}

/** Whether a person sees the element, or the label or drawing that stands for it. */
export function isPresented(page: SemanticsContext, element: Element): boolean {
  return isVisible(element) || Boolean(standInFor(element) ?? (isDrawn(element) && drawingOf(page, element)))
}

function isExpanded(element: Element): boolean | undefined {
  if (element instanceof HTMLDetailsElement) return element.open
  const parent = drawnParent(element)
  return tagOf(element) === 'summary' && parent instanceof HTMLDetailsElement
    ? parent.open
    : flag(element, 'aria-expanded')
}

/** As in `class="page page-active"`. */
function hasChosenVariant(element: Element): boolean {
  const classes = attribute(element, 'class')?.split(/\s+/) ?? []
  return classes.some((name) => {
    const plain = name.replace(/[-_]{1,2}(active|selected)$/, '')
    return plain !== name && classes.includes(plain)
  })
}

/** Most menus and filters mark their current entry with a class alone. */
function isCurrent(page: SemanticsContext, element: Element): boolean {
  const stated = attribute(element, 'aria-current')
  // In a calendar, the current date is today, whichever day is chosen.
  if (stated !== null && stated !== 'date') return stated !== 'false'
  if (!/^(link|tab|clickable|treeitem)$/.test(roleOf(page, element) ?? '')) return false
  const isMarked =
    matches(element, '.active, .selected, .is-active, .is-selected, .is-checked') || hasChosenVariant(element)
  return isMarked && !matches(element, '[aria-haspopup=true][aria-expanded]')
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
