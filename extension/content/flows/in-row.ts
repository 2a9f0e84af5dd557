import { fits, longestPiece, type Pattern } from '../../../protocol/flows/pattern.ts'
import type { Target } from '../../../protocol/flows/step.ts'
import { foldSpace } from '../../../protocol/text.ts'
import {
  attribute,
  closest,
  contains,
  descendants,
  drawnNodes,
  drawnParent,
  hasMoreElementsThan,
  lineage,
  matches,
  rawText,
  tagOf,
} from '../dom/dom.ts'
import { isFormField } from '../dom/fields.ts'
import { hidesItself } from '../dom/visibility.ts'
import type { LocateContext } from '../locate/context.ts'
import { maskedData, shortText } from '../secrets/masked-text.ts'
import { declaredRole } from '../semantics/roles.ts'
import { columnOf } from '../semantics/row-words.ts'
import { cellsOf, isSemanticRow, neighboursOf, ROW_DEPTH, rowOf } from '../semantics/rows.ts'

const LARGEST = { row: 300, card: 100, text: 10 }
const TEXT_CHARS = 600

function hasLikeSibling(block: Element): boolean {
  const isLike = (other: Element): boolean =>
    tagOf(other) === tagOf(block) &&
    attribute(other, 'class') === attribute(block, 'class') &&
    cellsOf(other).length > 0
  return [...neighboursOf(block, 2)].some(isLike)
}

/**
 * A card that is the only one left, or that is far above its control, does not look like a row. It is taken to be the
 * nearest block with words, or the next larger one, unless that is the list.
 */
function blocksAround(element: Element): Element[] {
  const row = rowOf(element)
  if (row) return [row]
  const isCard = (at: Element): boolean =>
    !matches(at, 'html, body, main') && !contains(at, 'h1') && !hasMoreElementsThan(at, LARGEST.card)
  const near = [...lineage(element)].slice(1, 2 * ROW_DEPTH).filter((at) => isCard(at) && cellsOf(at).length > 0)
  const [least = 0, next] = new Set(near.map((at) => cellsOf(at).length))
  const inner = near.filter((at) => cellsOf(at).length === least)
  const isRecord = inner.some((at) => isSemanticRow(at) || hasLikeSibling(at))
  return isRecord ? inner : [...inner, ...near.filter((at) => cellsOf(at).length === next)]
}

/** The nodes in a block whose whole text fits. A redesign may have split a text, or joined it to others. */
function nodesSaying(page: LocateContext, block: Element, pattern: Pattern): Node[] {
  const isRead = (element: Element): boolean => (declaredRole(element) ?? 'link') === 'link' && !hidesItself(element)
  const textOf = (node: Node): string | undefined => {
    if (node instanceof Text) return node.data.trim() ? maskedData(page, node).slice(0, TEXT_CHARS) : undefined
    if (node instanceof HTMLInputElement)
      return node.type === 'text' && !page.secrets.isSecret(node) ? node.value : undefined
    const isSplit = node instanceof Element && isRead(node) && !isFormField(node) && pattern.length === 1
    return isSplit && !hasMoreElementsThan(node, LARGEST.text) ? shortText(page, node, TEXT_CHARS) : undefined
  }
  const isWholeText = (node: Node): boolean => {
    // "Ada" is not the whole of <td><mark>Ada</mark> Byron</td>.
    const parent = drawnParent(node)
    const inline = parent && matches(parent, 'mark, b, i, em, strong') ? drawnParent(parent) : undefined
    return (
      !inline ||
      inline === block ||
      pattern.length > 1 ||
      !matches(inline, 'td, th, a') ||
      foldSpace(rawText(inline)) === foldSpace(rawText(node))
    )
  }
  return [...drawnNodes(block, isRead)].filter(
    (node) =>
      fits(pattern, textOf(node) ?? '\0') &&
      textOf(node) !== undefined &&
      isWholeText(node instanceof Text ? node : (node.firstChild ?? node)),
  )
}

/** Rules out most of a long table's rows without reading any style. */
function mayBeInRow(element: Element, row: Pattern[]): boolean {
  const around = [...lineage(element)]
    .slice(1, ROW_DEPTH)
    .findLast((at) => isSemanticRow(at) && !hasMoreElementsThan(at, LARGEST.row))
  if (!around || closest(element, (at) => at.shadowRoot !== null)) return true
  const values = descendants(around, 'input').map((input) => (isFormField(input) ? input.value : ''))
  const text = `${rawText(around)}${values}`.replace(/\s+/g, '')
  return (
    row.every((pattern) => text.includes(longestPiece(pattern).replace(/\s+/g, ''))) ||
    contains(around, ':defined:empty:not(td, span, div, i, input, img, br, svg *)')
  )
}

/** The row that the target names, if the element is in it. */
export function namedRowOf(page: LocateContext, element: Element, { row = [], column }: Target): Element | undefined {
  if (!mayBeInRow(element, row)) return undefined
  const hasColumn = (block: Element): boolean =>
    descendants(block, 'td, th, [role$=cell]').some((cell) => columnOf(cell) === column)
  return blocksAround(element).find((block) =>
    row.every((pattern, index) => {
      const nodes = nodesSaying(page, block, pattern)
      return index === 0 && column && nodes.length > 0 && hasColumn(block)
        ? nodes.some((node) => columnOf(node) === column)
        : nodes.length > 0
    }),
  )
}
