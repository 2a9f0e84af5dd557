import { ToolError } from '../../../protocol/errors.ts'
import type { PageAnswer } from '../../../protocol/page-api.ts'
import { activeElement, attribute, descendants, isFrame, lineage } from '../dom/dom.ts'
import { isFormField } from '../dom/fields.ts'
import { isVisible } from '../dom/visibility.ts'
import { isTextInput, requireWritable } from '../input/focus.ts'
import { requireInTime } from '../input/late-input.ts'
import { innerField, requireEnabled } from '../input/target.ts'
import type { Call } from '../link/handlers.ts'
import { codeEditorInput, editorOf } from '../semantics/code-editors.ts'
import { drawingOf, isChecked, isMixed, mention, standInFor, wholeValue } from '../semantics/controls.ts'
import { declaredRole, editorAround, isEditor } from '../semantics/roles.ts'
import { holdsMoreThanItGives } from '../semantics/undrawn.ts'
import type { FormsContext } from './context.ts'
import { hasFormat, sanitise } from './input-formats.ts'
import { fire, mayInsert, replaceText, swallowRepeatedChange } from './text-edit.ts'

type Plan = Omit<PageAnswer<'planFill'>, 'secret'>

const ADVICE: Record<string, string> = {
  combobox: 'Use select.',
  listbox: 'Use select.',
  file: 'Use upload.',
  slider: 'Use drag or press_key.',
}

const DATE_PICKER = /(date|time)[-_]?(range)?[-_]?picker|flatpickr|ant-picker|pikaday/i

function isFillable(page: FormsContext, element: Element): boolean {
  const isField = isFormField(element) || isEditor(element) || isChecked(element) !== undefined
  if (!isField || declaredRole(element) === 'button') return false
  return isVisible(element) || Boolean(standInFor(element) ?? drawingOf(page, element))
}

function currentValue(page: FormsContext, field: Element): string {
  if (isMixed(field)) return 'mixed'
  return isChecked(field)?.toString() ?? wholeValue(page, editorOf(field)) ?? ''
}

function adviceFor(element: Element): string {
  if (isFrame(element) || descendants(element, 'iframe').length > 0)
    return 'If the editor is in its frame, use the ref of the textbox there.'
  return ADVICE[declaredRole(element) ?? ''] ?? 'Inspect the page for the field itself.'
}

function planToggle(page: FormsContext, toggle: Element, value: string): Plan {
  const expected = value.trim().toLowerCase()
  if (expected !== 'true' && expected !== 'false') {
    throw new ToolError('INVALID_ARGUMENT', `The ${mention(page, toggle)} takes the value true or false.`)
  }
  const before = currentValue(page, toggle)
  const clearsRadio = expected === 'false' && toggle instanceof HTMLInputElement && toggle.type === 'radio'
  return { kind: before === expected ? 'done' : clearsRadio ? 'field' : 'toggle', before, expected }
}

/** Decides how the held element is filled, and refuses what cannot be. It changes nothing. */
export function planFill(page: FormsContext, { value }: { value: string }): PageAnswer<'planFill'> {
  const field =
    editorAround(page.action.held()) ??
    codeEditorInput(page.action.held()) ??
    innerField(page.action.held(), (inner) => isFillable(page, inner))
  requireEnabled(page, field)
  page.action.hold('target', field)
  return { ...planFor(page, field, value), secret: page.secrets.isSecret(field) }
}

export function planSecret(page: FormsContext): PageAnswer<'planSecret'> {
  const field = innerField(page.action.held(), (inner) => isFillable(page, inner))
  const signIn = page.secrets.isSecret(field) ? page.secrets.signInFieldOf(field) : undefined
  if (!signIn || !(field instanceof HTMLInputElement)) {
    const why = `A stored secret goes only into a password or one-time-code field, and the ${mention(page, field)} is neither.`
    throw new ToolError('BLOCKED_BY_POLICY', `${why} Pick the right field, or use ask_user.`)
  }
  requireEnabled(page, field)
  requireWritable(page, field)
  page.action.hold('target', field)
  return { ...signIn, isBox: field.maxLength === 1 }
}

function planFor(page: FormsContext, field: Element, value: string): Plan {
  if (isChecked(field) !== undefined) return planToggle(page, field, value)
  requireWritable(page, field)
  const before = currentValue(page, field)
  const text = value.replace(/\r\n?/g, '\n')
  if (isEditor(field) || codeEditorInput(field) === field) return { kind: 'editor', before, expected: text }
  if (field instanceof HTMLTextAreaElement) return { kind: 'field', before, expected: text }
  if (field instanceof HTMLInputElement && (hasFormat(field) || isTextInput(field))) {
    return { kind: 'field', before, expected: sanitise(page, field, text) }
  }
  throw new ToolError('NOT_EDITABLE', `The ${mention(page, field)} does not take text. ${adviceFor(field)}`)
}

/** A picker of dates or numbers takes typed text only once the focus leaves. Other fields would lose their suggestions. */
function commit(field: HTMLElement): void {
  const isPicker = [...lineage(field)].slice(0, 4).some((at) => DATE_PICKER.test(attribute(at, 'class') ?? ''))
  if (!(isPicker || attribute(field, 'role') === 'spinbutton') || activeElement() !== field) return
  field.blur()
  field.focus()
  // Some wait a few frames to see whether the focus has really gone.
  if (isPicker) field.dispatchEvent(new FocusEvent('focusout', { bubbles: true, composed: true }))
}

export function fillField(page: FormsContext, { value }: { value: string }, call: Call): void {
  const field = page.action.held()
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return
  field.focus()
  requireInTime(call)
  swallowRepeatedChange(page, field)
  if (field.type === 'radio' && field instanceof HTMLInputElement) {
    field.checked = false
    fire(field, 'input')
  } else replaceText(field, value)
  // This notes a secret field's value, which the page's change handler may wipe.
  page.secrets.isSecret(field)
  fire(field, 'change')
  commit(field)
}

/** Editors take a paste as it is, where typed text would set off Enter, auto-indent and bracket closing. */
export function pasteIntoEditor(page: FormsContext, { value }: { value: string }): void {
  const editor = page.action.held()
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
  if (isUnhandled && editor instanceof HTMLTextAreaElement) replaceText(editor, value)
  else if (isUnhandled && mayInsert(editor, value)) document.execCommand('insertText', false, value)
  fire(editor, 'change')
}

export function readValue(page: FormsContext): PageAnswer<'readValue'> {
  const field = page.action.lastHeld()
  const removed = !field.isConnected
  return {
    actual: [currentValue(page, field)],
    removed,
    isPartial: !removed && holdsMoreThanItGives(page, editorOf(field)),
  }
}

export function copyFromEditor(page: FormsContext): string {
  const clipboardData = new DataTransfer()
  page.action
    .held()
    .dispatchEvent(new ClipboardEvent('copy', { clipboardData, bubbles: true, cancelable: true, composed: true }))
  return clipboardData.getData('text/plain').replace(/\r\n?/g, '\n')
}
