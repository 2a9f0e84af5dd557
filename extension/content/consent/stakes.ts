import { LIMITS } from '../../../protocol/limits.ts'
import type { Spot, Stakes } from '../../../protocol/page-api.ts'
import { attribute, descendants, plainBox, rawText } from '../dom/dom.ts'
import type { InputContext } from '../input/context.ts'
import { surfaceOf } from '../input/hit.ts'
import { locatorOf } from '../semantics/locator.ts'
import { controlAt, destinationOf, kindOf, labelOf, labelOfChoice, reachableFrom } from './control.ts'
import {
  buttonsBeside,
  controlsOf,
  describeDialog,
  dialogOf,
  fieldsAround,
  formOf,
  headingOf,
  isSubmit,
  lineFor,
  neighbourhoodOf,
  purposesOf,
  stateOf,
} from './surroundings.ts'

const NOTHING: Stakes = { kind: 'none', name: '', hints: '', isNameless: true, takes: [], values: [], print: '' }
/** A form needs one of these only if it changes something, whatever its method. */
const NONCES = 'input[type=hidden]:is([name*=nonce i], [name*=csrf i])'
const SHOWN_VALUES = 40
const PRICES = /\p{Sc}\s?\d[\d.,]*|\d[\d.,]*\s?(\p{Sc}|[A-Z]{3}\b|zł|kr|元|円|원)/gu
/** These tick while the user decides, and change nothing. */
const COUNTDOWNS = /\d+(:\d\d)+|\b\d+ ?s(ec\w*)?\b/g

/** Two 32-bit hashes side by side. It notices a change; it need not withstand a page, which could lie anyway. */
function hashOf(text: string): string {
  let [one, other] = [0x811c9dc5, 0]
  for (let index = 0; index < text.length; index++) {
    one = Math.imul(one ^ text.charCodeAt(index), 0x01000193)
    other = (Math.imul(other, 31) + text.charCodeAt(index)) | 0
  }
  return `${one >>> 0}-${other >>> 0}`
}

/** `submitter` may have a method and an address of its own. */
function describeForm(
  page: InputContext,
  form: HTMLFormElement,
  submitter: Element | undefined,
): Omit<NonNullable<Stakes['form']>, 'isSent'> {
  const setting = (name: string): string =>
    (submitter && attribute(submitter, `form${name}`)) ?? attribute(form, name) ?? ''
  const address = setting('action').replace(/^(\w+:)?\/\/[^/]*/, '')
  const about = [headingOf(page, form), address, attribute(form, 'id'), attribute(form, 'name')]
    .filter(Boolean)
    .join(' ')
  return {
    hasSubmit: submitter !== undefined,
    posts: setting('method').trim().toLowerCase() === 'post' || descendants(form, NONCES).length > 0,
    about: page.redactor.clip(about, LIMITS.urlChars),
  }
}

/** The buttons that Enter in a field may stand for, as one. */
function buttonFor(page: InputContext, field: Element, submitter: Element | undefined): Stakes['button'] {
  const beside = (): Element[] => buttonsBeside(field).filter((button) => formOf(button) === formOf(field))
  const labels = (submitter ? [submitter] : beside().slice(-3)).map((button) => labelOf(page, button))
  const hints = labels.filter(({ isNameless }) => isNameless).map((label) => label.hints)
  return labels.length > 0 ? { name: labels.map(({ name }) => name).join(' | '), hints: hints.join(' ') } : undefined
}

export function stakesAt(page: InputContext, at: Spot, choices?: string[]): Stakes {
  const control = controlAt(page, at)
  if (!control) return NOTHING
  const [kind, label, href] = [kindOf(page, control), labelOf(page, control), destinationOf(control)]
  const [form, dialog] = [formOf(control), dialogOf(control)]
  const submitter = isSubmit(control) ? control : form && controlsOf(form).find(isSubmit)
  const sending = form && { ...describeForm(page, form, submitter), isSent: isSubmit(control) || kind === 'line' }
  const { around, fields } = kind === 'link' ? { around: control, fields: [] } : fieldsAround(control, form, dialog)
  const lines = fields.flatMap((field) => lineFor(page, field) ?? [])
  const { row } = locatorOf(page, control)
  const state = fields.map((field) => stateOf(page, field))
  return {
    kind,
    ...label,
    href: href && page.redactor.clip(href, LIMITS.urlChars),
    button: kind === 'button' || kind === 'link' ? undefined : buttonFor(page, control, submitter),
    form: sending,
    takes: purposesOf(page, fields),
    dialog: dialog && describeDialog(page, dialog),
    row,
    reachable: reachableFrom(page, control),
    choices: choices?.map((choice) => labelOfChoice(page, control, choice)),
    values:
      lines.length > SHOWN_VALUES
        ? [...lines.slice(0, SHOWN_VALUES), `and ${lines.length - SHOWN_VALUES} more`]
        : lines,
    print: hashOf(
      JSON.stringify([
        location.href,
        label.name,
        href,
        row,
        sending,
        state,
        dialog ? rawText(dialog).replace(COUNTDOWNS, '') : rawText(neighbourhoodOf(around)).match(PRICES),
      ]),
    ),
    box: plainBox(surfaceOf(page, control)),
  }
}
