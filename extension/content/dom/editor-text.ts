import { drawnChildren, parentElement, tagOf } from './dom.ts'
import { isBlock, keepsLineBreaks } from './text.ts'
import { hidesItself } from './visibility.ts'

/** Placeholders and gutters: in the editor, but not of its content. */
export function isDecoration(element: Element): boolean {
  return element.matches(
    '[aria-hidden=true][contenteditable=false], [class*=placeholder i][contenteditable=false], [data-slate-placeholder]',
  )
}

export function bulletOf(item: Element): string {
  const list = parentElement(item)
  // Quill writes every list as a numbered one, and draws the bullets itself.
  return list instanceof HTMLOListElement && item.getAttribute('data-list') !== 'bullet'
    ? `${list.start + [...list.children].indexOf(item)}. `
    : '- '
}

/** A rich editor's content, one line a block, with its spaces and empty lines as they are. Quotes and lists are marked. */
export function editorText(editor: Element): string {
  const lines: string[] = []
  /** What each quote or list item around the text puts before a line. A bullet is written only once. */
  const margins: string[] = []
  let open: string | undefined
  const close = (): void => {
    if (open === undefined) return
    lines.push(margins.join('') + open)
    for (const [index, margin] of margins.entries()) margins[index] = margin.replace(/[^>]/g, ' ')
    open = undefined
  }
  const visit = (element: Element): void => {
    for (const node of drawnChildren(element)) {
      if (node instanceof Text) {
        if (keepsLineBreaks(element) || node.data.trim() || open) open = (open ?? '') + node.data
      } else if (node instanceof Element && !hidesItself(node) && !isDecoration(node)) {
        const tag = tagOf(node)
        if (tag === 'br') open ??= ''
        if (tag === 'br' || isBlock(node)) close()
        const isListItem = tag === 'li' && element !== editor
        margins.push(tag === 'blockquote' ? '> ' : isListItem ? bulletOf(node) : '')
        visit(node)
        if (isBlock(node)) close()
        margins.pop()
      }
    }
  }
  visit(editor)
  close()
  return lines
    .join('\n')
    .replace(/[\u200b\ufeff]/g, '')
    .replaceAll('\u00a0', ' ')
}
