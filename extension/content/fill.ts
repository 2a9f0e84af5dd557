import { ToolError } from '../../protocol/errors.ts'
import type { PageAnswer, PageRequest } from '../../protocol/page-api.ts'
import { isChecked, mention, rawValue, standInFor } from './controls.ts'
import { activeElement, boxOf, closest, styleOf } from './dom.ts'
import { isTextInput, requireWritable } from './focus.ts'
import { held, hold, innerField, lastHeld, requireEnabled } from './held.ts'
import { requireInTime } from './late-input.ts'
import { declaredRole, isEditor, isFormField } from './roles.ts'
import { isSecret } from './secrets.ts'
import { editorText } from './text.ts'
import { isVisible } from './visibility.ts'

/** Chrome's own editing takes seconds over a long text. */
const TYPED_CHARS = 2_000
const FORMATS: Record<string, string> = {
  date: '2026-03-31',
  time: '14:30',
  month: '2026-03',
  week: '2026-W14',
  'datetime-local': '2026-03-31T14:30',
  number: '12.5',
  range: '12',
  color: '#3366cc',
}

/** Code editors such as Ace and Monaco take input through a tiny textarea and draw the text elsewhere. */
function editorBehind(field: Element): Element | undefined {
  if (!(field instanceof HTMLTextAreaElement)) return undefined
  const isProxy = boxOf(field).width < 12 || styleOf(field).opacity === '0' || !isVisible(field)
  const editor = isProxy ? field.closest('.CodeMirror, .ace_editor, .monaco-editor') : null
  return editor?.querySelector('.CodeMirror-code, .ace_text-layer, .view-lines') ?? undefined
}

function isFillable(element: Element): boolean {
  const isField = isFormField(element) || isEditor(element) || isChecked(element) !== undefined
  return (
    isField &&
    declaredRole(element) !== 'button' &&
    (isVisible(element) || Boolean(standInFor(element) ?? editorBehind(element)))
  )
}

function currentValue(field: Element): string {
  const drawn = editorBehind(field)
  return isChecked(field)?.toString() ?? (drawn ? editorText(drawn) : (rawValue(field) ?? ''))
}

/** The value in the form that the input keeps it. Junk is refused before it can wipe the old value. */
function sanitise(input: HTMLInputElement, given: string): string {
  const format = FORMATS[input.type]
  if (!format) return given
  const value = given.trim().replace(/^#(\w)(\w)(\w)$/, '#$1$1$2$2$3$3')
  const trial = document.createElement('input')
  for (const name of ['type', 'min', 'max', 'step']) trial.setAttribute(name, input.getAttribute(name) ?? '')
  trial.value = value
  const inRange = Number(value) >= Number(input.min || 0) && Number(value) <= Number(input.max || 100)
  const isGood =
    input.type === 'color'
      ? /^#[\da-f]{6}$/i.test(value)
      : input.type === 'range'
        ? value !== '' && inRange
        : trial.value !== '' || value === ''
  if (isGood) return input.type === 'range' ? value : trial.value
  const range = input.type === 'range' ? `, from ${Number(input.min || 0)} to ${Number(input.max || 100)}` : ''
  throw new ToolError(
    'VALUE_REJECTED',
    `The ${mention(input)} takes a value like ${format}${range}. It keeps its old value.`,
  )
}

function planToggle(toggle: Element, value: string): PageAnswer<'planFill'> {
  const expected = value.trim().toLowerCase()
  if (expected !== 'true' && expected !== 'false') {
    throw new ToolError('INVALID_ARGUMENT', `The ${mention(toggle)} takes the value true or false.`)
  }
  const before = currentValue(toggle)
  const clearsRadio = expected === 'false' && toggle instanceof HTMLInputElement && toggle.type === 'radio'
  return { kind: before === expected ? 'done' : clearsRadio ? 'field' : 'toggle', before, expected }
}

/** Decides how the held element is filled, and refuses what cannot be. It changes nothing. */
export function planFill({ value }: { value: string }): PageAnswer<'planFill'> {
  const field = closest(held(), isEditor) ?? innerField(held(), isFillable)
  requireEnabled(field)
  hold('target', field)
  if (isChecked(field) !== undefined) return planToggle(field, value)
  requireWritable(field)
  const before = currentValue(field)
  const text = value.replace(/\r\n?/g, '\n')
  if (isEditor(field) || editorBehind(field)) return { kind: 'editor', before, expected: text }
  if (field instanceof HTMLTextAreaElement) return { kind: 'field', before, expected: text }
  if (field instanceof HTMLInputElement && (FORMATS[field.type] || isTextInput(field))) {
    return { kind: 'field', before, expected: sanitise(field, text) }
  }
  const role = declaredRole(field)
  const advice =
    role === 'combobox' || role === 'listbox'
      ? 'Use select.'
      : role === 'file'
        ? 'Use upload.'
        : role === 'slider'
          ? 'Use drag or press_key.'
          : 'Inspect the page for the field itself.'
  throw new ToolError('NOT_EDITABLE', `The ${mention(field)} does not take text. ${advice}`)
}

export function fire(element: Element, type: 'input' | 'change'): void {
  element.dispatchEvent(new Event(type, { bubbles: true, composed: type === 'input' }))
}

/** Chrome fires its own change event when the field loses the focus; the page should hear of one edit once. */
function swallowRepeatedChange(field: HTMLInputElement | HTMLTextAreaElement): void {
  const done = new AbortController()
  const { signal } = done
  const onChange = (event: Event): void => {
    if (event.isTrusted && event.composedPath()[0] === field) event.stopImmediatePropagation()
  }
  field.getRootNode().addEventListener('change', onChange, { capture: true, signal })
  field.addEventListener('blur', () => done.abort(), { signal })
  // An edit by hand or by key after ours has a change event of its own due.
  field.addEventListener('beforeinput', (event) => event.isTrusted && done.abort(), { signal })
}

/** Replaces a text field's content as an edit of the browser's own, which frameworks and masks accept. */
export function replaceText(field: HTMLInputElement | HTMLTextAreaElement, value: string): void {
  field.focus()
  const canType =
    isTextInput(field) && activeElement() === field && value.length <= TYPED_CHARS && !value.includes('\n')
  if (canType) field.select()
  const inputType = value ? 'insertText' : 'deleteContentBackward'
  const intent = new InputEvent('beforeinput', {
    inputType,
    data: value,
    bubbles: true,
    cancelable: true,
    composed: true,
  })
  if (canType && !field.dispatchEvent(intent)) return
  if (canType && (value || field.value) && document.execCommand(value ? 'insertText' : 'delete', false, value)) return
  field.value = field instanceof HTMLInputElement ? value.replaceAll('\n', ' ') : value
  field.dispatchEvent(new InputEvent('input', { inputType: 'insertReplacementText', bubbles: true, composed: true }))
}

export function fillField({ value }: { value: string }, request: PageRequest): void {
  const field = held()
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return
  field.focus()
  requireInTime(request)
  swallowRepeatedChange(field)
  if (field.type === 'radio' && field instanceof HTMLInputElement) {
    field.checked = false
    fire(field, 'input')
  } else replaceText(field, value)
  isSecret(field)
  fire(field, 'change')
}

/** Editors take a paste as it is, where typed text would set off Enter, auto-indent and bracket closing. */
export function pasteIntoEditor({ value }: { value: string }): void {
  const editor = held()
  const active = activeElement()
  if (!active || !(editor.contains(active) || active.contains(editor))) {
    throw new ToolError('TARGET_CHANGED', 'The editor lost the focus before the text went in. Look before retrying.')
  }
  // This is an event with data of its own: the user's clipboard is not involved.
  const clipboardData = new DataTransfer()
  clipboardData.setData('text/plain', value)
  const isUnhandled = editor.dispatchEvent(
    new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true }),
  )
  if (isUnhandled && !editorBehind(editor)) document.execCommand('insertText', false, value)
  else if (isUnhandled && editor instanceof HTMLTextAreaElement) replaceText(editor, value)
  fire(editor, 'change')
}

export function readValue(): PageAnswer<'readValue'> {
  const field = lastHeld()
  return { actual: [currentValue(field)], removed: !field.isConnected }
}
