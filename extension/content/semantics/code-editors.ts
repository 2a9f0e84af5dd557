import { boxOf, childElements, closest, descendants, matches, parentElement, printable, rawText } from '../dom/dom.ts'
import { scrollsOn } from '../dom/visibility.ts'
import type { SemanticsContext } from './context.ts'

// Ace, CodeMirror 5 and Monaco take input through a hidden element, and draw the text elsewhere.

const EDITORS = '.CodeMirror, .ace_editor, .monaco-editor'
const LINES = '.CodeMirror-code .CodeMirror-line, .ace_text-layer .ace_line, .view-lines .view-line'
/** CodeMirror 5 can take it through its drawn lines instead, which are still only a part of its text. */
const INPUTS = '.native-edit-context, textarea, .CodeMirror-code[contenteditable=true]'
const GUTTERS = '.cm-gutters'
const LINE_NUMBERS = '.margin-view-overlays .line-numbers'
/** Some layers are simply made taller than any text. */
const ENDLESS_PX = 1_000_000

/** Editors that may keep a text of their own, of which they draw a part. */
export const MODEL_HOLDERS: string = `${EDITORS}, .cm-content`

/** The hidden input of the code editor that the element is a part of, or that is all it wraps. */
export function codeEditorInput(element: Element): HTMLElement | undefined {
  // The editor's own search box is a field like any other.
  if (element instanceof HTMLInputElement) return undefined
  const inside = element === document.body ? [] : descendants(element, EDITORS)
  const editor = closest(element, (at) => matches(at, EDITORS)) ?? (inside.length === 1 ? inside[0] : undefined)
  const inputs = editor ? [...editor.querySelectorAll<HTMLElement>(INPUTS)] : []
  const isWidgetField = element instanceof HTMLTextAreaElement && element !== inputs[0]
  return isWidgetField ? undefined : inputs[0]
}

/** The outer element of a code editor, which is offered as its textbox. */
export function isCodeEditor(element: Element): boolean {
  return element instanceof HTMLElement && matches(element, EDITORS) && codeEditorInput(element) !== undefined
}

/** The code editor behind a hidden input. For any other field, the field itself. */
export function editorOf(field: Element): Element {
  return (matches(field, INPUTS) && codeEditorInput(field) === field && field.closest(EDITORS)) || field
}

/** Line numbers that stand outside the element which holds the text. */
export function isGutter(element: Element): boolean {
  return element instanceof HTMLDivElement && matches(element, GUTTERS)
}

/** Monaco reuses its line elements in any order. */
function linesOf(editor: Element): Element[] {
  return descendants(editor, LINES).sort((one, other) => boxOf(one).top - boxOf(other).top)
}

export function drawnCode(editor: Element): string {
  return linesOf(editor)
    .map((line) => printable(rawText(line)).replaceAll('\u00a0', ' '))
    .join('\n')
}

/** The editor's whole text, drawn or not. Undefined for any other element, and if the editor does not give it. */
export function modelText(page: SemanticsContext, editor: Element): string | undefined {
  return matches(editor, MODEL_HOLDERS) ? page.probe.askAbout(editor, 'model')?.replace(/\r\n?/g, '\n') : undefined
}

/** Whether the drawn lines are the text's own, from its first to its last, with none folded away or wrapped. */
export function drawsAllLines(editor: Element): boolean {
  const lines = linesOf(editor)
  const [first, last] = [lines[0], lines.at(-1)]
  const layer = first && parentElement(first)
  if (!first || !last || !layer) return true
  const numbers = descendants(editor, LINE_NUMBERS).map((label) => Number(rawText(label)) || 0)
  if (numbers.some(Boolean) && (numbers.includes(0) || Math.max(...numbers) !== lines.length)) return false
  const [frame, { top, height: pitch }, { bottom }] = [boxOf(editor), boxOf(first), boxOf(last)]
  const scrollers = [...childElements(editor)].filter((child) => scrollsOn(child, 'y'))
  const heights = [boxOf(layer).height, ...scrollers.map(({ scrollHeight }) => scrollHeight)]
  const reach = Math.max(0, ...heights.filter((height) => height < ENDLESS_PX))
  const isScrolled = boxOf(layer).top < frame.top - 1 || scrollers.some(({ scrollTop }) => scrollTop > 0)
  // Room below the last line that is in plain sight holds no text.
  return reach < bottom - top + pitch * 0.9 || (!isScrolled && bottom < frame.bottom - pitch)
}
