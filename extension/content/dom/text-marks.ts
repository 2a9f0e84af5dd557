import { drawnParent, previousSibling, rawText, styleOf, tagOf } from './dom.ts'
import { inherited } from './inherited.ts'
import { isBlock } from './text.ts'

// Type that changes what text means: `~~40~~` is struck out, `10^6` raised and `x_1` lowered.

const WRAPPERS = 3
const ORDINAL = /^(st|nd|rd|th)$/
const SMALLER = 0.85

const isStruck = inherited(
  false,
  (element, above: boolean) =>
    above || tagOf(element) === 'del' || styleOf(element).textDecorationLine.includes('line-through'),
)

/** Digits that CSS sets apart from the digits before them, as the cents of a price are. */
function markByStyle(element: Element, before: Node): string {
  const { verticalAlign, fontSize } = styleOf(element)
  if (verticalAlign === 'sub' || verticalAlign.startsWith('-')) return '_'
  const neighbour = before instanceof Element ? before : drawnParent(before)
  const isSmaller = neighbour && Number.parseFloat(fontSize) < Number.parseFloat(styleOf(neighbour).fontSize) * SMALLER
  return isSmaller || /^(super|[1-9]|0\.)/.test(verticalAlign) ? '^' : ''
}

/** Comments and white space say nothing of what a node follows. */
function nodeBefore(node: Node): Node | null {
  let before = previousSibling(node)
  while (before instanceof Comment || (before instanceof Text && !before.data)) before = previousSibling(before)
  return before
}

function shiftMark(node: Text, words: string): string {
  let first: Node = node
  for (let depth = 0; depth < WRAPPERS && !nodeBefore(first); depth++) {
    const element = drawnParent(first)
    if (!element) break
    const tag = tagOf(element)
    if (tag === 'sup' || tag === 'sub')
      return /^[-−+]|^[\p{L}\p{N}]/u.test(words) && !ORDINAL.test(words) ? (tag === 'sup' ? '^' : '_') : ''
    if (isBlock(element)) break
    const before = /^\d/.test(words) ? nodeBefore(element) : null
    if (before && /\d$/.test(rawText(before))) return markByStyle(element, before)
    first = element
  }
  return ''
}

/** `text`, which is what the node says, with the marks for how it is set. */
export function marked(node: Text, text: string): string {
  const words = text.trim()
  const parent = words ? drawnParent(node) : null
  if (!parent) return text
  const shifted = shiftMark(node, words) + words
  const written = isStruck(parent) ? `~~${shifted}~~` : shifted
  return written === words ? text : text.replace(words, () => written)
}

/** For comparing text that may have marks with text that has none. */
export function unmarked(text: string): string {
  return text.replace(/~~|[\^_]/g, '')
}
