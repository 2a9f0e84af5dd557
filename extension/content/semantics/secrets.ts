import { attribute, descendants, hasMoreElementsThan, lineage, styleOf } from '../dom/dom.ts'

const SECRET_AUTOCOMPLETE = /\b(current-password|new-password|one-time-code|cc-number|cc-csc)\b/i
const REMEMBERED_VALUES = 20
const LONGEST_SECRET = 1_000

const secretFields = new WeakSet<Element>()
/** "Show password" may swap the field for a plain one, which then gives itself away by its name or its value. */
const secretNames = new Set<string>()
const secretValues = new Map<Element, string>()

export function markSecret(field: Element): void {
  secretFields.add(field)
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

function looksSecret(field: HTMLInputElement | HTMLTextAreaElement): boolean {
  if (field.type === 'password' || SECRET_AUTOCOMPLETE.test(attribute(field, 'autocomplete') ?? '')) return true
  if (field.type === 'checkbox' || field.type === 'radio') return false
  if (styleOf(field).getPropertyValue('-webkit-text-security') === 'disc') return true
  if (secretNames.has(field.name || field.id) || isInSecretRow(field)) return true
  return [...secretValues].some(
    ([other, value]) => value === field.value && (!other.isConnected || !other.checkVisibility()),
  )
}

/** Whether a field holds a password, card number or one-time code, or ever did. */
export function isSecret(field: Element): boolean {
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return false
  if (!secretFields.has(field) && !looksSecret(field)) return false
  secretFields.add(field)
  if (field.name || field.id) secretNames.add(field.name || field.id)
  if (field.value && (secretValues.has(field) || secretValues.size < REMEMBERED_VALUES))
    secretValues.set(field, field.value)
  return true
}

/** What the secret fields that have been looked at hold, so that the worker can keep it out of the logs. */
export function heldSecrets(): string[] {
  return [...secretValues.values()].filter((value) => value.length <= LONGEST_SECRET)
}
