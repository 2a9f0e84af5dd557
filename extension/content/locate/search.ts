import { MASK } from '../../../protocol/text.ts'
import { attribute, closest, drawnParent, hasMoreElementsThan, isWithin, shadowOf, tagOf } from '../dom/dom.ts'
import { isFormField } from '../dom/fields.ts'
import { isBlock } from '../dom/text.ts'
import { ownIconName } from '../semantics/guessed-names.ts'
import { isSemanticRow } from '../semantics/rows.ts'
import type { LocateContext } from './context.ts'

/** Up to this many elements a page is simply walked whole. */
export const SMALL_PAGE_ELEMENTS: number = 5_000
/** How much of a region's text is searched. */
export const SEARCHED_CHARS: number = 5_000_000

const NAMING_ATTRIBUTES = ['aria-label', 'title', 'alt', 'placeholder', 'name']

function squeeze(text: string): string {
  return text.replace(/[\s_~^-]+/g, '').toLowerCase()
}

/** Every word in the subtree, run together, and the node that each stretch came from. It reads no style or layout. */
function indexText(page: LocateContext, root: Element): { text: string; nodes: Node[]; ends: number[] } {
  const pieces: string[] = []
  const nodes: Node[] = []
  const ends: number[] = []
  const add = (node: Node, raw: string): void => {
    const piece = squeeze(raw)
    if (!piece) return
    pieces.push(piece)
    nodes.push(node)
    ends.push((ends.at(-1) ?? 0) + piece.length)
  }
  const named: Element[] = []
  const visit = (scope: Node): void => {
    const walker = document.createTreeWalker(scope, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT)
    for (let node: Node | null = scope; node; node = walker.nextNode()) {
      if (node instanceof Text) add(node, node.data)
      else if (node instanceof Element) {
        if (Element.prototype.hasAttributes.call(node) || isFormField(node)) named.push(node)
        const shadow = shadowOf(node)
        if (shadow) visit(shadow)
      }
    }
  }
  visit(root)
  for (const element of named) {
    const value = isFormField(element) && element.value && !page.secrets.isSecret(element) ? element.value : ''
    const icon = Node.prototype.hasChildNodes.call(element) ? '' : ownIconName(page, element)
    add(element, NAMING_ATTRIBUTES.map((name) => attribute(element, name) ?? '').join('') + value + icon)
  }
  return { text: pieces.join(''), nodes, ends }
}

function contextOf(first: Node, last: Node): Element | undefined {
  const common = closest(first, (element) => isWithin(last, element))
  if (!common || /^(script|style)$/.test(tagOf(common))) return undefined
  const row = closest(common, isSemanticRow)
  if (row && !hasMoreElementsThan(row, 300)) return row
  const block = closest(common, isBlock) ?? common
  const parent = drawnParent(block)
  // A small parent keeps a card's buttons, or a label's field, with the words.
  return parent && !hasMoreElementsThan(parent, 30) ? parent : block
}

/**
 * The parts of `root` in which `words` may be visible, so that a large page need not be walked whole.
 * A part may turn out not to show them; no part that does is missed.
 */
export function* regionsMentioning(page: LocateContext, root: Element, words: string): Generator<Element, void> {
  // The index is not masked, so of words with a mask in them only the part before it is looked up.
  const needle = squeeze(words.split(MASK)[0] ?? '')
  if (!needle || !hasMoreElementsThan(root, SMALL_PAGE_ELEMENTS)) {
    yield root
    return
  }
  const { text, nodes, ends } = indexText(page, root)
  const given = new Set<Element>()
  let index = 0
  for (let at = text.indexOf(needle); at >= 0; at = text.indexOf(needle, at + 1)) {
    while ((ends[index] ?? Infinity) <= at) index++
    let lastIndex = index
    while ((ends[lastIndex] ?? Infinity) < at + needle.length) lastIndex++
    const [first, last] = [nodes[index], nodes[lastIndex]]
    const region = first && last && contextOf(first, last)
    if (!region || closest(region, (element) => given.has(element))) continue
    // Words that only meet across two rows are no match, and their common parent is the whole table.
    if (first !== last && hasMoreElementsThan(region, SMALL_PAGE_ELEMENTS) && drawnParent(first) !== region) continue
    given.add(region)
    yield isWithin(region, root) ? region : root
  }
}
