import { ToolError } from '../../../protocol/errors.ts'
import type { PageAnswer, PageParams } from '../../../protocol/page-api.ts'
import { activeElement, isFrame, isWithin, pageRoot, plainBox } from '../dom/dom.ts'
import { isFormField } from '../dom/fields.ts'
import { isVisible } from '../dom/visibility.ts'
import { isCodeBox } from '../secrets/detection.ts'
import { codeEditorInput } from '../semantics/code-editors.ts'
import { mention } from '../semantics/controls.ts'
import { editorAround, isEditor } from '../semantics/roles.ts'
import type { InputContext } from './context.ts'
import { innerField, requireEnabled } from './target.ts'

export function isTextInput(element: Element): element is HTMLInputElement | HTMLTextAreaElement {
  if (element instanceof HTMLInputElement) return /^(text|search|url|tel|email|password|number)$/.test(element.type)
  return element instanceof HTMLTextAreaElement
}

export function isEditable(element: Element): boolean {
  return isTextInput(element) || (element instanceof HTMLElement && element.isContentEditable === true)
}

export function requireWritable(page: InputContext, field: Element): void {
  const isReadOnly = (isTextInput(field) || field instanceof HTMLInputElement) && field.readOnly
  if (isReadOnly || field.getAttribute('aria-readonly') === 'true') {
    throw new ToolError('NOT_EDITABLE', `The ${mention(page, field)} is read-only. If it opens a picker, click it.`)
  }
}

function caretToEnd(field: Element): void {
  if (isEditor(field)) {
    getSelection()?.selectAllChildren(field)
    getSelection()?.collapseToEnd()
  } else if (isTextInput(field)) {
    // setSelectionRange throws for email and number fields.
    field.select()
    getSelection()?.modify('move', 'forward', 'character')
  }
}

/** Gives the held element the focus, so that keys go to it and nowhere else. */
export function focus(page: InputContext, { repeat, forTyping }: PageParams<'focus'>): void {
  const named = page.action.held()
  const takesKeys = (element: Element): boolean =>
    (isFormField(element) || isEditor(element) || element.matches?.('button, a[href], [tabindex]')) &&
    isVisible(element)
  const target =
    editorAround(named) ?? codeEditorInput(named) ?? (named === pageRoot() ? named : innerField(named, takesKeys))
  requireEnabled(page, target)
  if (forTyping) requireWritable(page, target)
  const before = activeElement()
  if (repeat || (before && before === target && document.hasFocus())) return
  window.focus()
  if (target === pageRoot() && !isEditor(target)) {
    if (before instanceof HTMLElement) before.blur()
    return
  }
  if (target instanceof HTMLElement || target instanceof SVGElement) target.focus()
  const now = activeElement()
  // A page may pass the focus on, as a row of code boxes does.
  if (!now || (now === before && !isWithin(now, target))) {
    throw new ToolError(
      'NOT_EDITABLE',
      `The ${mention(page, target)} cannot take the focus. Click it, then send keys without a selector.`,
    )
  }
  if (now === target && now !== before && (forTyping || isTextInput(now)) && !codeEditorInput(now)) caretToEnd(now)
}

export function focused(page: InputContext): PageAnswer<'focused'> {
  const element = activeElement()
  if (!element) return { secret: false, editable: false }
  const isBox = isCodeBox(element)
  const frameKey = isFrame(element) ? page.frameKeys.keyOf(element) : undefined
  return {
    secret: page.secrets.isSecret(element),
    editable: isEditable(element),
    isBox,
    box: plainBox(element),
    frameKey,
  }
}
