import { drawnChildren, matches, printable, styleOf, tagOf } from './dom.ts'
import { hidesItself } from './visibility.ts'

export const CELLS: string = 'td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]'

export function isBlock(element: Element): boolean {
  const { display } = styleOf(element)
  return !display.startsWith('inline') && display !== 'contents' && !display.startsWith('ruby')
}

export function isCell(element: Element): boolean {
  return styleOf(element).display === 'table-cell' || matches(element, CELLS)
}

export function keepsLineBreaks(element: Element): boolean {
  return styleOf(element).getPropertyValue('white-space-collapse') !== 'collapse'
}

export function drawsItsText(element: Element): boolean {
  if (element instanceof HTMLDetailsElement && !element.open) return false
  return styleOf(element).visibility === 'visible'
}

const OPAQUE = /^(textarea|select|iframe|canvas|video|audio|object)$/

/** Whether the element's children are a value or a fallback, not something on the page. */
export function isOpaque(element: Element): boolean {
  return OPAQUE.test(tagOf(element))
}

/**
 * What a person reads in an element, with a line break between blocks. Unlike innerText it sees shadow roots.
 * Text for the agent comes from `visibleText`, which masks it.
 */
export function drawnText(root: Element, most: number, dataOf: (node: Text) => string): string {
  let text = ''
  const breakLine = (element: Element): void => {
    const gap = styleOf(element).display === 'table-cell' ? ' ' : '\n'
    if (text && !text.endsWith('\n') && !text.endsWith(gap)) text = text.replace(/ $/, '') + gap
  }
  const stack = [{ element: root, children: drawnChildren(root) }]
  for (let top = stack.at(-1); top && text.length <= most; top = stack.at(-1)) {
    const node = top.children.next().value
    if (!node) {
      if (isBlock(top.element)) breakLine(top.element)
      stack.pop()
    } else if (node instanceof Text) {
      if (!drawsItsText(top.element)) continue
      const data = printable(dataOf(node).slice(0, most * 4 + 1000))
      text += keepsLineBreaks(top.element) ? data : trimAfter(text, data.replace(/\s+/g, ' '))
    } else if (node instanceof Element && !hidesItself(node) && !isOpaque(node)) {
      if (tagOf(node) === 'br') text += '\n'
      else if (isBlock(node)) breakLine(node)
      stack.push({ element: node, children: drawnChildren(node) })
    }
  }
  return text.trim()
}

function trimAfter(before: string, next: string): string {
  const last = before.at(-1)
  return next.startsWith(' ') && (last === ' ' || last === '\n') ? next.slice(1) : next
}

/** A rich editor's content, one line a block, with its spaces and empty lines as they are. */
export function editorText(editor: Element): string {
  const lines: string[] = []
  let open: string | undefined
  const close = (): void => {
    if (open !== undefined) lines.push(open)
    open = undefined
  }
  const visit = (element: Element): void => {
    for (const node of drawnChildren(element)) {
      if (node instanceof Text) {
        if (keepsLineBreaks(element) || node.data.trim() || open) open = (open ?? '') + node.data
      } else if (node instanceof Element && !hidesItself(node) && !isDecoration(node)) {
        if (tagOf(node) === 'br') open ??= ''
        if (tagOf(node) === 'br' || isBlock(node)) close()
        visit(node)
        if (isBlock(node)) close()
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

/** Placeholders and gutters: in the editor, but not of its content. */
function isDecoration(element: Element): boolean {
  return element.matches(
    '[aria-hidden=true][contenteditable=false], [class*=placeholder i][contenteditable=false], [data-slate-placeholder]',
  )
}
