import { LIMITS } from '../../../protocol/limits.ts'
import type { Stakes } from '../../../protocol/page-api.ts'
import { foldSpace } from '../../../protocol/text.ts'
import {
  attribute,
  closest,
  drawnNodes,
  hasMoreElementsThan,
  lineage,
  matches,
  pageRoot,
  rawText,
  styleOf,
  tagOf,
} from '../dom/dom.ts'
import { isFormField } from '../dom/fields.ts'
import { isVisible } from '../dom/visibility.ts'
import type { InputContext } from '../input/context.ts'
import { isCardField, takesText } from '../secrets/detection.ts'
import { shortText } from '../secrets/masked-text.ts'
import { isChecked, isNativeToggle, safeValue, wholeValue } from '../semantics/controls.ts'
import { titleOfSection } from '../semantics/locator.ts'
import { nameOf } from '../semantics/names.ts'
import { declaredRole, isEditor } from '../semantics/roles.ts'

// The form, dialog and fields around a control.

const WALKED_NODES = 20_000
/** Without a form, fields belong to a control if they are no further away than this. */
const NEARBY = { levels: 6, elements: 400 }
const DIALOG_CHARS = 600
const DIALOGS = 'dialog, [role=dialog], [role=alertdialog], [aria-modal=true]'
const DIALOG_CLASSES = /modal|dialog|popconfirm/i
const HEADINGS = 'h1, h2, h3, h4, legend, [role=heading], [class*=title], [class*=header]'
/** Hidden fields with such names hold what proves who the user is, and say nothing of the step. */
const TOKEN_NAME = /token|csrf|nonce|secret|pass|pwd|key|auth|session|card|cvc|state|referer/i

function elementsIn(root: Element, test: (element: Element) => boolean): Element[] {
  const found: Element[] = []
  let walked = 0
  for (const node of drawnNodes(root, (element) => !isEditor(element))) {
    if (++walked > WALKED_NODES) break
    if (node instanceof Element && test(node)) found.push(node)
  }
  return found
}

function isField(element: Element): boolean {
  if (element instanceof HTMLInputElement && /^(submit|image|button|reset)$/.test(element.type)) return false
  return (
    isFormField(element) || isEditor(element) || /^(checkbox|switch|radio|combobox)$/.test(declaredRole(element) ?? '')
  )
}

export function isSubmit(element: Element): boolean {
  return (
    (element instanceof HTMLButtonElement || element instanceof HTMLInputElement) &&
    /^(submit|image)$/.test(element.type)
  )
}

export function formOf(control: Element): HTMLFormElement | undefined {
  const form = (isFormField(control) || control instanceof HTMLButtonElement) && control.form
  const around = form || closest(control, (above) => tagOf(above) === 'form')
  return around instanceof HTMLFormElement ? around : undefined
}

/** A form's own controls may stand anywhere in the document. */
export function controlsOf(form: HTMLFormElement): Element[] {
  const owned: Element[] = [...Reflect.get(HTMLFormElement.prototype, 'elements', form)]
  return [...new Set([...elementsIn(form, (inner) => isField(inner) || isSubmit(inner)), ...owned])]
}

export function dialogOf(control: Element): Element | undefined {
  const around = [...lineage(control)].slice(1).filter((above) => above !== pageRoot() && tagOf(above) !== 'html')
  const floats = (above: Element): boolean => /fixed|absolute/.test(styleOf(above).position)
  return (
    around.find((above) => matches(above, DIALOGS)) ??
    around.findLast(
      (above) => DIALOG_CLASSES.test(`${attribute(above, 'class')} ${attribute(above, 'id')}`) && floats(above),
    )
  )
}

/** The smallest part of the page around a control that has something else of this kind. */
function nearby(
  control: Element,
  test: (element: Element) => boolean,
): { around: Element; found: Element[] } | undefined {
  for (const around of [...lineage(control)].slice(1, NEARBY.levels + 1)) {
    if (hasMoreElementsThan(around, NEARBY.elements)) break
    const found = elementsIn(around, (inner) => inner !== control && test(inner) && isVisible(inner))
    if (found.length > 0) return { around, found }
  }
  return undefined
}

/** The buttons beside a field that has no button to submit it. */
export function buttonsBeside(field: Element): Element[] {
  return nearby(field, (inner) => declaredRole(inner) === 'button')?.found ?? []
}

/** What a step would send: its form's fields, else those of its dialog, else those nearby. */
export function fieldsAround(
  control: Element,
  form?: HTMLFormElement,
  dialog?: Element,
): { around: Element; fields: Element[] } {
  if (form) return { around: form, fields: controlsOf(form).filter(isField) }
  const levels = [...lineage(control)].slice(0, NEARBY.levels + 1)
  const around = dialog ?? levels.findLast((above) => !hasMoreElementsThan(above, NEARBY.elements)) ?? control
  return { around, fields: elementsIn(around, (inner) => isField(inner) && isVisible(inner)) }
}

/** The widest part of the page around a form that is still near it. A total often stands in a column of its own. */
export function neighbourhoodOf(section: Element): Element {
  return [...lineage(section)].findLast((above) => !hasMoreElementsThan(above, NEARBY.elements)) ?? section
}

export function headingOf(page: InputContext, section: Element): string {
  const heading =
    titleOfSection(section) ||
    rawText(elementsIn(section, (inner) => matches(inner, HEADINGS) && isVisible(inner))[0] ?? new Text())
  return page.redactor.clip(foldSpace(heading), LIMITS.nameChars)
}

export function describeDialog(page: InputContext, dialog: Element): Stakes['dialog'] {
  return {
    title: headingOf(page, dialog),
    text: page.redactor.clip(shortText(page, dialog, DIALOG_CHARS), DIALOG_CHARS),
  }
}

export function purposesOf(page: InputContext, fields: Element[]): Stakes['takes'] {
  const passwords = fields.filter(
    (field) => page.secrets.isSecret(field) && page.secrets.signInFieldOf(field)?.takes === 'password',
  )
  const takes = {
    password: passwords.length > 0,
    newPassword: passwords.length > 1 || passwords.some((field) => matches(field, '[autocomplete~=new-password]')),
    card: fields.some((field) => takesText(field) && isCardField(field)),
    search: fields.some((field) =>
      closest(field, (at) => matches(at, 'search, [role=search], [type=search], [role=searchbox]')),
    ),
    message: fields.some(
      (field) => (tagOf(field) === 'textarea' || isEditor(field)) && wholeValue(page, field)?.trim(),
    ),
  }
  return (['password', 'newPassword', 'card', 'search', 'message'] as const).filter((purpose) => takes[purpose])
}

/** A field as the user's card shows it. Undefined if it is empty, or tells the user nothing. */
export function lineFor(page: InputContext, field: Element): string | undefined {
  const isHidden = field instanceof HTMLInputElement && field.type === 'hidden'
  const name =
    (isHidden ? '' : nameOf(page, field)) || page.redactor.clip(attribute(field, 'name') ?? 'Field', LIMITS.nameChars)
  if (matches(field, ':disabled') || (isHidden && TOKEN_NAME.test(name))) return undefined
  if (isChecked(field) !== undefined) return isChecked(field) ? `${name}: chosen` : undefined
  const labels = field instanceof HTMLSelectElement && [...field.selectedOptions].map(({ label }) => label).join(', ')
  const value = labels ? page.redactor.clip(labels, LIMITS.messageChars) : safeValue(page, field, LIMITS.messageChars)
  return value?.trim() ? `${name}${isHidden ? ' (hidden)' : ''}: ${foldSpace(value)}` : undefined
}

/** All that a field would send, unmasked and uncut. */
export function stateOf(page: InputContext, field: Element): unknown {
  return [attribute(field, 'name'), isChecked(field), isNativeToggle(field) ? field.value : wholeValue(page, field)]
}
