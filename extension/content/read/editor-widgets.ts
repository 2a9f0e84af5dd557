import { closest, descendants, drawnParent, matches } from '../dom/dom.ts'
import { memo } from '../dom/memo.ts'
import { isDrawn } from '../dom/visibility.ts'
import { isCodeEditor } from '../semantics/code-editors.ts'
import { declaredRole, isEditor } from '../semantics/roles.ts'

// An editor's content is its value, but its search box, suggestions and embedded controls are not.

const IN_CODE =
  '.ace_search, .CodeMirror-dialog, :is(.overlayWidgets, .contentWidgets, .overflowingContentWidgets) > :not(.sticky-widget, [aria-hidden=true])'
const IN_TEXT =
  'button, input, select, textarea, [role=button], [role=checkbox], [contenteditable=false] [contenteditable=true]'

/** Undefined unless the element is an editor that shows some. */
export const widgetsOf = memo((editor: Element): Element[] | undefined => {
  const css = declaredRole(editor) && (isCodeEditor(editor) ? IN_CODE : isEditor(editor) && IN_TEXT)
  if (!css) return undefined
  const isOutermost = (widget: Element): boolean =>
    closest(drawnParent(widget) ?? editor, (at) => at === editor || matches(at, css)) === editor
  const widgets = descendants(editor, css).filter((widget) => isOutermost(widget) && isDrawn(widget))
  return widgets.length > 0 ? widgets : undefined
})

/** The editor whose widget the node is. */
export function editorHolding(node: Node): Element | undefined {
  return node instanceof Element ? closest(node, (at) => widgetsOf(at)?.includes(node) === true) : undefined
}
