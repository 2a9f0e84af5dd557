import { boxOf, closest, descendants, matches, printable, rawText } from '../dom/dom.ts'

// Ace, CodeMirror 5 and Monaco take input through a hidden textarea, and draw the text elsewhere.

const EDITORS = '.CodeMirror, .ace_editor, .monaco-editor'
const LINES = '.CodeMirror-code .CodeMirror-line, .ace_text-layer .ace_line, .view-lines .view-line'

/** The textarea of the code editor that the element is a part of, or that is all it wraps. */
export function codeEditorInput(element: Element): HTMLTextAreaElement | undefined {
  // The editor's own search box is a field like any other.
  if (element instanceof HTMLInputElement) return undefined
  const inside = element === document.body ? [] : descendants(element, EDITORS)
  const editor = closest(element, (at) => matches(at, EDITORS)) ?? (inside.length === 1 ? inside[0] : undefined)
  const inputs = editor ? [...editor.getElementsByTagName('textarea')] : []
  const isWidgetField = element instanceof HTMLTextAreaElement && element !== inputs[0]
  return isWidgetField ? undefined : inputs[0]
}

/** The outer element of a code editor, which is offered as its textbox. */
export function isCodeEditor(element: Element): boolean {
  return element instanceof HTMLElement && matches(element, EDITORS) && codeEditorInput(element) !== undefined
}

/** The lines that the editor behind this textarea has drawn. Undefined for any other element. */
export function codeEditorText(input: Element): string | undefined {
  const editor = codeEditorInput(input) === input ? input.closest(EDITORS) : null
  if (!editor) return undefined
  // Monaco reuses its line elements in any order.
  const lines = descendants(editor, LINES).sort((one, other) => boxOf(one).top - boxOf(other).top)
  return lines.map((line) => printable(rawText(line)).replaceAll('\u00a0', ' ')).join('\n')
}
