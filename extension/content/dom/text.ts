import { isCutOff } from './clipping.ts'
import { CELLS, displayOf, drawnChildren, matches, printable, styleOf, tagOf } from './dom.ts'
import { isLegible } from './legibility.ts'
import { memo } from './memo.ts'
import { hidesItself } from './visibility.ts'

const INDENT_CHARS = 80

export function isBlock(element: Element): boolean {
  const display = displayOf(element)
  return !display.startsWith('inline') && display !== 'contents' && !display.startsWith('ruby')
}

export function isCell(element: Element): boolean {
  return displayOf(element) === 'table-cell' || matches(element, CELLS)
}

export function keepsLineBreaks(element: Element): boolean {
  return styleOf(element).getPropertyValue('white-space-collapse') !== 'collapse'
}

/** The white space with which a text begins, if it is drawn at its full width, as in a line of code. */
export function indentOf(text: string, parent: Element): string {
  const indent = /^[ \t\u00a0]+(?![ \t\u00a0]*\n)/.exec(text)?.[0].slice(0, INDENT_CHARS)
  if (!indent) return ''
  const isKept = /^(preserve|break-spaces)$/.test(styleOf(parent).getPropertyValue('white-space-collapse'))
  return isKept || /\u00a0.*\u00a0|\u00a0 /.test(indent) ? indent.replaceAll('\u00a0', ' ') : ''
}

export const drawsItsText = memo((element: Element): boolean => {
  if (element instanceof HTMLDetailsElement && !element.open) return false
  // It is entered only for the sake of something inside that escapes the cut.
  if (isCutOff(element) && !hidesItself(element)) return false
  return styleOf(element).visibility === 'visible' && isLegible(element)
})

const OPAQUE = /^(textarea|select|iframe|canvas|video|audio|object)$/

/** Whether the element's children are a value or a fallback, not something on the page. */
export function isOpaque(element: Element): boolean {
  return OPAQUE.test(tagOf(element))
}

/**
 * What a person reads in an element, with a line break between blocks. Unlike innerText it sees shadow roots.
 * Text for the agent comes from `shortText`, which masks it.
 */
export function drawnText(
  root: Element,
  most: number,
  dataOf: (node: Text) => string,
  noteOn?: (element: Element) => string,
): string {
  let text = ''
  const breakLine = (element: Element): void => {
    const gap = displayOf(element) === 'table-cell' ? ' ' : '\n'
    if (text && !text.endsWith('\n') && !text.endsWith(gap)) text = text.replace(/ $/, '') + gap
  }
  const stack = [{ element: root, children: drawnChildren(root) }]
  for (let top = stack.at(-1); top && text.length <= most; top = stack.at(-1)) {
    const node = top.children.next().value
    if (!node) {
      if (isBlock(top.element)) breakLine(top.element)
      stack.pop()
    } else if (node instanceof Text) {
      if (node.data.trim() && !drawsItsText(top.element)) continue
      const data = printable(dataOf(node).slice(0, most * 4 + 1000))
      text += keepsLineBreaks(top.element) ? data : trimAfter(text, data.replace(/\s+/g, ' '))
    } else if (node instanceof Element && !hidesItself(node) && !isOpaque(node)) {
      if (tagOf(node) === 'br') text += '\n'
      else if (isBlock(node)) breakLine(node)
      if (noteOn) text += trimAfter(text, noteOn(node))
      stack.push({ element: node, children: drawnChildren(node) })
    }
  }
  return text.trim()
}

function trimAfter(before: string, next: string): string {
  const last = before.at(-1)
  return next.startsWith(' ') && (last === ' ' || last === '\n') ? next.slice(1) : next
}
