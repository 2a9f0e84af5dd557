import { attribute, descendants, hasMoreElementsThan, lineage, rawText, styleOf } from '../dom/dom.ts'
import { labelsOf, referenced } from '../dom/fields.ts'

// Tells from a field's markup and style whether it is meant for a password, card number or one-time code.

export type TextField = HTMLInputElement | HTMLTextAreaElement

const SECRET_AUTOCOMPLETE = /\b(current-password|new-password|one-time-code|cc-number|cc-csc)\b/i
const CARD_NUMBER = /\b(credit ?|debit ?)?(card|cc) ?(number|num|no|nr)\b|\b(credit|debit) ?card$/
const CARD_CODE = /\b(card ?)?cv[cvn]2?\b|\bcard verification\b/
const SECURITY_CODE = /\bsecurity ?code\b/
const ONE_TIME_CODE =
  /\bt?otp\b|\bone ?time ?(code|pass\w*|pin)\b|\b(verification|authentication|authenticator|2fa|mfa|sms|two factor) ?code\b/
/** Cards that pay for nothing, a part of a number, and the address that a code is to be sent to. */
const HARMLESS =
  /\b(loyalty|library|member(ship)?|rewards?|club|id|identity|insurance|health|student|sim) card|\blast (4|four)\b|\b(receive|send)\b.*\b(code|otp)/
const NAME_CHARS = 200

export function takesText(element: Element): element is TextField {
  if (element instanceof HTMLInputElement)
    return !/^(checkbox|radio|range|color|file|button|submit|reset|image)$/.test(element.type)
  return element instanceof HTMLTextAreaElement
}

export function isCodeBox(element: Element): boolean {
  return element instanceof HTMLInputElement && (element.maxLength === 1 || element.clientWidth < 80)
}

/** Of a row of code boxes, often only the first says what it is for. */
function isInSecretRow(field: Element): boolean {
  if (!isCodeBox(field)) return false
  const row = [...lineage(field)].slice(1, 5).findLast((ancestor) => !hasMoreElementsThan(ancestor, 60))
  return row !== undefined && descendants(row, 'input[autocomplete~=one-time-code i]').some(isCodeBox)
}

function asWords(name: string): string {
  // Django puts "id_" before the ID of every field.
  const spaced = name
    .slice(0, NAME_CHARS)
    .replace(/^id_/, '')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
  return spaced
    .replace(/[^a-z\d]+/gi, ' ')
    .trim()
    .toLowerCase()
}

function isNamedAs(field: TextField, patterns: RegExp[]): boolean {
  if (!/^(text|tel|number|password)$/.test(field.type)) return false
  const labels = [...labelsOf(field), ...referenced(field, 'aria-labelledby')].map(rawText)
  const own = ['aria-label', 'placeholder', 'name', 'id'].flatMap((name) => attribute(field, name) ?? [])
  const names = [...labels, ...own].map(asWords)
  const isNamed = (pattern: RegExp): boolean => names.some((name) => pattern.test(name))
  return patterns.some(isNamed) && !isNamed(HARMLESS)
}

export function isCodeField(field: TextField): boolean {
  const isDeclared = /\bone-time-code\b/i.test(attribute(field, 'autocomplete') ?? '')
  return isDeclared || isNamedAs(field, [ONE_TIME_CODE]) || isInSecretRow(field)
}

export function isCardField(field: TextField): boolean {
  return /\bcc-/i.test(attribute(field, 'autocomplete') ?? '') || isNamedAs(field, [CARD_NUMBER, CARD_CODE])
}

/** The quick half of the test: it reads no style, layout or label. */
export function isDeclaredSecret(field: TextField): boolean {
  return field.type === 'password' || SECRET_AUTOCOMPLETE.test(attribute(field, 'autocomplete') ?? '')
}

export function looksSecret(field: TextField): boolean {
  if (field.type === 'hidden') return false
  // A field that has left the document has no style, and gives an empty string.
  const isObscured = !/^(none)?$/.test(styleOf(field).getPropertyValue('-webkit-text-security'))
  return isObscured || isNamedAs(field, [CARD_NUMBER, CARD_CODE, SECURITY_CODE, ONE_TIME_CODE]) || isInSecretRow(field)
}
