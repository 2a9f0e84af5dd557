import { attribute, closest, contains, isFrame, matches, parentElement, ROWS, tagOf } from '../dom/dom.ts'
import { isFormField } from '../dom/fields.ts'
import { memo } from '../dom/memo.ts'
import { isCodeEditor } from './code-editors.ts'

const INPUT_ROLES: Record<string, string> = {
  button: 'button',
  submit: 'button',
  reset: 'button',
  image: 'button',
  checkbox: 'checkbox',
  radio: 'radio',
  range: 'slider',
  number: 'spinbutton',
  search: 'searchbox',
  file: 'file',
  color: 'color',
  date: 'date',
  time: 'time',
  month: 'month',
  week: 'week',
  'datetime-local': 'datetime',
}

export const TOGGLE_ROLES: ReadonlySet<string> = new Set([
  'checkbox',
  'radio',
  'switch',
  'menuitemcheckbox',
  'menuitemradio',
])

/** The tallest box that is taken for the drawing of a checkbox or a switch. */
export const SWITCH_PX: number = 48

/** Controls whose content is their value, and so cannot be their name. */
export const FIELD_ROLES: ReadonlySet<string> = new Set([
  'combobox',
  'listbox',
  'textbox',
  'searchbox',
  'slider',
  'spinbutton',
])

const PRESSED_ROLES = ['button', 'link', 'tab', 'menuitem', 'option', 'treeitem']
const WIDGET_ROLES = new Set([...PRESSED_ROLES, ...TOGGLE_ROLES, ...FIELD_ROLES])

const LINK_ROLES = /^doc-(backlink|biblioref|glossref|noteref)$/
const STRUCTURE_ROLES = /^(none|presentation|img|heading|group|region|(alert)?dialog|row|cell|gridcell|list(item)?)$/

/** Of several roles, the later ones are for browsers that do not know the first. */
export function ariaRole(element: Element): string {
  const roles = attribute(element, 'role')?.trim().toLowerCase().split(/\s+/)
  if (!roles) return ''
  if (attribute(element, 'role') === 'row' && !matches(element, ROWS)) return 'rowgroup'
  return roles.find((role) => WIDGET_ROLES.has(role) || STRUCTURE_ROLES.test(role)) ?? roles[0] ?? ''
}

function unusualRole(element: Element, aria: string): string | undefined {
  if (LINK_ROLES.test(aria)) return 'link'
  const isSplitter = aria === 'separator' && Number(attribute(element, 'tabindex') ?? -1) >= 0
  return isSplitter || aria === 'scrollbar' ? aria : undefined
}

export function isEditor(element: Element): element is HTMLElement {
  if (!(element instanceof HTMLElement) || element.isContentEditable !== true) return false
  return element === document.body || parentElement(element)?.isContentEditable !== true
}

/** The role that markup gives a control. Undefined for everything else, script-only clickables included. */
export const declaredRole = memo((element: Element): string | undefined => {
  const aria = ariaRole(element)
  if (WIDGET_ROLES.has(aria) && !isFrame(element)) return aria
  if (element instanceof HTMLInputElement) {
    return element.type === 'hidden' ? undefined : (INPUT_ROLES[element.type] ?? 'textbox')
  }
  if (element instanceof HTMLSelectElement) return element.multiple || element.size > 1 ? 'listbox' : 'combobox'
  if (element instanceof HTMLMediaElement) return element.controls ? tagOf(element) : undefined
  switch (tagOf(element)) {
    case 'a':
    case 'area':
      return (attribute(element, 'href') ?? attribute(element, 'xlink:href')) === null
        ? unusualRole(element, aria)
        : 'link'
    case 'button':
    case 'summary':
      return 'button'
    case 'details':
      // Chrome draws a summary of its own.
      return contains(element, ':scope > summary') ? undefined : 'button'
    case 'textarea':
      return 'textbox'
    case 'canvas':
      return 'canvas'
    default:
      return isEditor(element) || isCodeEditor(element) ? 'textbox' : unusualRole(element, aria)
  }
})

/** The rich editor whose text the element is a part of. A control that is embedded there stands for itself. */
export function editorAround(element: Element): HTMLElement | undefined {
  const nearest = closest(
    element,
    (at) => isEditor(at) || !/^(link|textbox)$/.test(declaredRole(at) ?? 'link') || isFormField(at),
  )
  return nearest && isEditor(nearest) ? nearest : undefined
}
