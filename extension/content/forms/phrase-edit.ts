import { ToolError } from '../../../protocol/errors.ts'
import type { PageAnswer, PageParams } from '../../../protocol/page-api.ts'
import { activeElement, closest, descendants, drawnParent, isFrame, isWithin, rawText } from '../dom/dom.ts'
import { isVisible } from '../dom/visibility.ts'
import { focus, isTextInput, requireWritable } from '../input/focus.ts'
import { requireInTime } from '../input/late-input.ts'
import { requireEnabled } from '../input/target.ts'
import type { Call } from '../link/handlers.ts'
import { codeEditorInput, drawnCode, editorOf, isCodeEditor, modelText } from '../semantics/code-editors.ts'
import { mention } from '../semantics/controls.ts'
import { editorAround, isEditor } from '../semantics/roles.ts'
import { holdsMoreThanItGives } from '../semantics/undrawn.ts'
import { nextFrame } from '../settle/next-frame.ts'
import type { FormsContext } from './context.ts'
import { pasteIntoEditor } from './fill.ts'
import { fire, mayInsert, swallowRepeatedChange } from './text-edit.ts'
import { TextMap } from './text-map.ts'

// Selects a phrase, and replaces the selection as typing or pasting would. So the page's own model makes the change.

/** An editor that has just got the focus may put its own caret back for a few frames. */
const SELECTING_ATTEMPTS = 10

/** A code editor's hidden input is a textarea too. */
function isPlainField(element: Element): element is HTMLInputElement | HTMLTextAreaElement {
  return isTextInput(element) && editorOf(element) === element
}

/** The field or editor that the element is, is in, or wraps. A wrapper with text of its own is that text. */
function holderOf(named: Element, isReplacing: boolean): Element {
  const own = editorAround(named) ?? codeEditorInput(named) ?? (isTextInput(named) ? named : undefined)
  if (own) return own
  const inside = descendants(named, 'input, textarea, [contenteditable]').filter(
    (inner) => (isTextInput(inner) || isEditor(inner)) && isVisible(inner),
  )
  const [only] = inside.length === 1 ? inside : []
  return only && (isReplacing || isEditor(only) || !new TextMap(named).text) ? only : named
}

function textOf(page: FormsContext, holder: Element): { text: string; isPartial: boolean } {
  if (isPlainField(holder)) return { text: holder.value, isPartial: false }
  const editor = editorOf(holder)
  const text = modelText(page, editor) ?? (isCodeEditor(editor) ? drawnCode(editor) : new TextMap(editor).text)
  return { text, isPartial: holdsMoreThanItGives(page, editor) }
}

export function planEdit(page: FormsContext, { isReplacing }: PageParams<'planEdit'>): PageAnswer<'planEdit'> {
  const holder = holderOf(page.action.held(), isReplacing)
  if (page.secrets.isSecret(holder))
    throw new ToolError('NOT_EDITABLE', `The ${mention(page, holder)} holds a secret, which is not searched. Use fill.`)
  const isEditable = isTextInput(holder) || isEditor(holder) || isCodeEditor(editorOf(holder))
  if (isFrame(holder) || (isReplacing && !isEditable)) {
    const advice = isFrame(holder)
      ? 'Use the ref of the textbox in that frame.'
      : 'Name one field or editor, or leave out replace to select.'
    throw new ToolError('NOT_EDITABLE', `The ${mention(page, holder)} does not take text. ${advice}`)
  }
  if (isReplacing) for (const check of [requireEnabled, requireWritable]) check(page, holder)
  page.action.hold('target', holder)
  return {
    ...textOf(page, holder),
    isField: isPlainField(holder),
    isRich: isEditor(holder) && !isCodeEditor(editorOf(holder)),
  }
}

export function editedText(page: FormsContext): PageAnswer<'editedText'> {
  const holder = page.action.lastHeld()
  return holder.isConnected ? textOf(page, holder) : null
}

function placeOf(text: string, offset: number): [line: number, column: number] {
  const lines = text.slice(0, offset).split('\n')
  return [lines.length - 1, lines.at(-1)?.length ?? 0]
}

function selectionMoved(): ToolError {
  return new ToolError('TARGET_CHANGED', 'The page moved the selection away from the phrase. Read the text, and retry.')
}

/** An editor may describe the same place by other nodes, so the letters before each end are counted. */
function isSelected(holder: Element, start: number, end: number): boolean {
  const wanted = new TextMap(holder).rangeOf(start, end)
  // The document's selection does not tell what is selected inside a shadow root.
  if (!wanted || wanted.startContainer.getRootNode() !== document) return wanted !== undefined
  const actual = getSelection()?.rangeCount ? getSelection()?.getRangeAt(0) : undefined
  if (!actual) return false
  const lettersBefore = (node: Node, offset: number): number => {
    const before = new Range()
    before.setStart(holder, 0)
    before.setEnd(node, offset)
    return before.toString().replace(/[\s\u200b]/g, '').length
  }
  const endsOf = (range: AbstractRange): string =>
    `${lettersBefore(range.startContainer, range.startOffset)} ${lettersBefore(range.endContainer, range.endOffset)}`
  return endsOf(wanted) === endsOf(actual)
}

export async function selectText(page: FormsContext, { start, end, text }: PageParams<'selectText'>): Promise<boolean> {
  const holder = page.action.held()
  const editor = editorOf(holder)
  if (editor !== holder || isTextInput(holder) || isEditor(holder)) {
    focus(page, {})
    // An editor sets its own caret just after the focus, which would undo the selection.
    await nextFrame()
  }
  if (textOf(page, holder).text !== text)
    throw new ToolError(
      'TARGET_CHANGED',
      'The text changed just as the edit began, so nothing was done. Read it again.',
    )
  if (isPlainField(holder)) {
    // An email or number field has no selection that a script can set.
    if (holder.selectionStart !== null) holder.setSelectionRange(start, end)
    return holder.selectionStart !== null
  }
  if (modelText(page, editor) !== undefined)
    return page.probe.askAbout(editor, 'select', `${[...placeOf(text, start), ...placeOf(text, end)]}`) !== undefined
  if (isCodeEditor(editor)) return false
  for (let attempt = 0; attempt < SELECTING_ATTEMPTS; attempt++) {
    const range = new TextMap(holder).rangeOf(start, end)
    if (!range) return false
    getSelection()?.setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset)
    drawnParent(range.startContainer)?.scrollIntoView({ block: 'nearest', behavior: 'instant' })
    await nextFrame()
    if (isSelected(holder, start, end)) return true
  }
  throw selectionMoved()
}

export function linkEdge(page: FormsContext): PageAnswer<'linkEdge'> {
  const range = isEditor(page.action.held()) && getSelection()?.rangeCount ? getSelection()?.getRangeAt(0) : undefined
  const link = range && closest(range.commonAncestorContainer, (at) => at instanceof HTMLAnchorElement)
  const [selected, whole] = [range?.toString(), link ? rawText(link) : '']
  return selected && whole.startsWith(selected) ? 'start' : selected && whole.endsWith(selected) ? 'end' : null
}

function replaceInField(page: FormsContext, field: HTMLInputElement | HTMLTextAreaElement, value: string): void {
  swallowRepeatedChange(page, field)
  if (!mayInsert(field, value)) return
  // Chrome's own editing keeps the undo history, but takes seconds over many lines.
  if (value.includes('\n') || !document.execCommand(value ? 'insertText' : 'delete', false, value)) {
    field.setRangeText(value, field.selectionStart ?? 0, field.selectionEnd ?? 0, 'end')
    fire(field, 'input')
  }
  fire(field, 'change')
}

export function replaceSelection(
  page: FormsContext,
  { start, end, value }: PageParams<'replaceSelection'>,
  call: Call,
): void {
  const holder = page.action.held()
  const active = activeElement()
  if (!active || !isWithin(active, editorOf(holder)))
    throw new ToolError('TARGET_CHANGED', 'The field lost the focus before the text went in. Look before retrying.')
  requireInTime(call)
  const isCode = modelText(page, editorOf(holder)) !== undefined
  if (isPlainField(holder)) replaceInField(page, holder, value)
  else if (isCode) page.probe.askAbout(editorOf(holder), 'replace', value)
  else if (!isSelected(holder, start, end)) throw selectionMoved()
  else if (value.includes('\n')) pasteIntoEditor(page, { value })
  else if (mayInsert(holder, value, getSelection()?.getRangeAt(0)))
    document.execCommand(value ? 'insertText' : 'delete', false, value)
}
