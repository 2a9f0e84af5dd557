import type { Redactor } from '../../../protocol/redact.ts'
import { foldSpace, MASK } from '../../../protocol/text.ts'
import { closest, drawnNodes, drawnParent, printable, rawText, styleOf, tagOf } from '../dom/dom.ts'
import { memoWith } from '../dom/memo.ts'
import { drawnText, isBlock, isOpaque, keepsLineBreaks } from '../dom/text.ts'
import { hidesItself } from '../dom/visibility.ts'
import type { SecretsContext } from './secrets.ts'

// A page may spread a secret over several nodes, as in `hun<b>ter</b>2`. So text nodes are masked a block at a time:
// the node in which a secret begins gets the mask, and the nodes after it lose their share.

type Piece = { node: Text; start: number; end: number }

/** How much further than asked to read, so that a secret which goes on in the next block is seen whole. */
const OVERRUN_CHARS = 100

/** The items of a flex row count as blocks in CSS, but stand side by side, as the groups of a card number may. */
function breaksText(element: Element): boolean {
  if (!isBlock(element)) return false
  const parent = drawnParent(element)
  return !parent || !styleOf(parent).display.endsWith('flex') || styleOf(parent).flexDirection !== 'row'
}

function inlineText(block: Element): { text: string; pieces: Piece[] } {
  const pieces: Piece[] = []
  let text = ''
  for (const node of drawnNodes(block, (inner) => !hidesItself(inner) && !breaksText(inner) && !isOpaque(inner))) {
    if (node instanceof Text) {
      const data = printable(node.data)
      const start = text.length
      text += keepsLineBreaks(drawnParent(node) ?? block) ? data : data.replace(/\s+/g, ' ')
      pieces.push({ node, start, end: text.length })
    } else if (node instanceof Element && !hidesItself(node) && (breaksText(node) || tagOf(node) === 'br')) text += '\n'
  }
  return { text, pieces }
}

const maskedNodes = memoWith((redactor: Redactor, block: Element): Map<Text, string> => {
  const { text, pieces } = inlineText(block)
  const spans = redactor.spansIn(text)
  const masked = new Map<Text, string>()
  let next = 0
  let hiddenUntil = 0
  for (const { node, start, end } of pieces) {
    let data = ''
    for (let span = spans[next]; span && span.start < end; span = spans[++next]) {
      if (span.start >= hiddenUntil) data += text.slice(Math.max(start, hiddenUntil), span.start) + MASK
      hiddenUntil = Math.max(hiddenUntil, span.end)
    }
    masked.set(node, data + text.slice(Math.max(start, hiddenUntil), end))
  }
  return masked
})

/** A text node's data with secrets masked, also those of which it holds only a part. */
export function maskedData(page: SecretsContext, node: Text): string {
  const { redactor } = page
  if (redactor.isEmpty || !node.data.trim()) return node.data
  const block = closest(node, breaksText)
  return (block && maskedNodes(redactor, block).get(node)) ?? redactor.redact(printable(node.data))
}

/** All the text in a node, hidden or not, with secrets masked. */
export function maskedContent(page: SecretsContext, node: Node): string {
  if (page.redactor.isEmpty) return rawText(node)
  const nodes = node instanceof Element ? [...drawnNodes(node)] : [node]
  return page.redactor.redact(nodes.map((inner) => (inner instanceof Text ? maskedData(page, inner) : '')).join(''))
}

/** What a person reads in an element, with secrets masked. It stops soon after `most` characters. */
function visibleText(page: SecretsContext, root: Element, most: number): string {
  const overrun = page.redactor.isEmpty ? 0 : OVERRUN_CHARS
  return page.redactor.redact(drawnText(root, most + overrun, (node) => maskedData(page, node)))
}

export function shortText(page: SecretsContext, element: Element, most: number): string {
  return foldSpace(visibleText(page, element, most))
}
