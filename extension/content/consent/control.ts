import { LIMITS } from '../../../protocol/limits.ts'
import type { Spot, Stakes } from '../../../protocol/page-api.ts'
import { isWebUrl } from '../../../protocol/urls.ts'
import { activeElement, attribute, closest, descendants, isWithin, matches, pageRoot } from '../dom/dom.ts'
import type { InputContext } from '../input/context.ts'
import { isEditable } from '../input/focus.ts'
import { elementAt } from '../input/hit.ts'
import { innerField } from '../input/target.ts'
import { roleOf } from '../semantics/clickables.ts'
import { isChecked } from '../semantics/controls.ts'
import { testIdOf } from '../semantics/locator.ts'
import { isNameGuessed, nameOf } from '../semantics/names.ts'
import { ariaRole } from '../semantics/roles.ts'

// Which control some input would reach, and what kind of control that is.

/** Frameworks turn a link with one of these into a request that writes. */
const WRITING_LINKS =
  '[data-method]:not([data-method=get i]), [data-turbo-method], [hx-post], [hx-put], [hx-patch], [hx-delete]'
const OPENERS = '[aria-haspopup]:not([aria-haspopup=false], [aria-haspopup=dialog]), [role=tab], summary'
const HINTS = [
  'id',
  'name',
  'class',
  'title',
  'formaction',
  'data-method',
  'data-turbo-method',
  'data-action',
  'data-icon',
  'href',
  'alt',
]
const HINT_CHARS = 600
const ICON_PARTS = 4
const RADIOS = 'input[type=radio], [role=radio]'
const CHOICES = 50

/** A click lands on whatever is at the aimed point, which may be a button inside the element that was named. */
function elementFor({ action }: InputContext, at: Spot): Element | undefined {
  if (at === 'focus') return activeElement()
  if ('point' in at) return elementAt(at.point)
  const held = action.held(at.slot)
  const hit = action.aimed?.slot === at.slot ? elementAt(action.aimed.point) : undefined
  return hit && isWithin(hit, held) ? hit : held
}

export function controlAt(page: InputContext, at: Spot): Element | undefined {
  const element = elementFor(page, at)
  if (!element || element === pageRoot()) return undefined
  const isControl = (candidate: Element): boolean =>
    roleOf(page, candidate) !== undefined || (candidate instanceof HTMLLabelElement && candidate.control !== null)
  const control = closest(element, isControl) ?? innerField(element, isControl)
  return control instanceof HTMLLabelElement ? (control.control ?? control) : control
}

/** The address that a plain link leads to. */
export function destinationOf(control: Element): string | undefined {
  if (!(control instanceof HTMLAnchorElement || control instanceof HTMLAreaElement)) return undefined
  const isPlaceholder = /^(#!?)?$/.test(attribute(control, 'href')?.trim() ?? '')
  const isPlain = !isPlaceholder && ariaRole(control) !== 'button' && !matches(control, WRITING_LINKS)
  return isPlain && isWebUrl(control.href) ? control.href : undefined
}

export function kindOf(page: InputContext, control: Element): Stakes['kind'] {
  if (destinationOf(control)) return 'link'
  if (isEditable(control)) return control instanceof HTMLInputElement ? 'line' : 'text'
  if (isChecked(control) !== undefined || roleOf(page, control) === 'option') return 'toggle'
  if (/^(combobox|listbox)$/.test(roleOf(page, control) ?? '')) return 'choice'
  if (control instanceof HTMLInputElement && !/^(submit|image|button|reset)$/.test(control.type)) return 'line'
  return matches(control, OPENERS) ? 'opener' : 'button'
}

/** A native list's option may be named by its value, which tells neither the user nor us what it is. */
export function labelOfChoice(page: InputContext, control: Element, choice: string): string {
  const option = control instanceof HTMLSelectElement && [...control.options].find(({ value }) => value === choice)
  return page.redactor.clip(option ? option.label : choice, LIMITS.messageChars)
}

export function reachableFrom(page: InputContext, control: Element): string[] | undefined {
  if (control instanceof HTMLSelectElement)
    return [...control.options].slice(0, CHOICES).map(({ label }) => page.redactor.clip(label, LIMITS.nameChars))
  if (!matches(control, RADIOS)) return undefined
  const group = closest(control, (above) => descendants(above, RADIOS).length > 1)
  return descendants(group ?? control, RADIOS)
    .slice(0, CHOICES)
    .map((radio) => nameOf(page, radio))
}

export function labelOf(page: InputContext, control: Element): Pick<Stakes, 'name' | 'hints' | 'isNameless'> {
  const parts = [control, ...descendants(control, '*').slice(0, ICON_PARTS)]
  const hints = parts.flatMap((part) => [testIdOf(part), ...HINTS.map((name) => attribute(part, name))])
  const name = nameOf(page, control)
  return {
    name,
    hints: page.redactor.cut(hints.filter(Boolean).join(' '), HINT_CHARS),
    isNameless: isNameGuessed(page, control) || !/\p{L}/u.test(name),
  }
}
