import { boxOf, drawnNodes } from '../dom/dom.ts'
import { hidesItself } from '../dom/visibility.ts'

type Contents = { controls: number; first?: Element; hasOwnText: boolean; isLarge: boolean }

const SCANNED_NODES = 80
const SAME_BOX_PX = 4

/** What is inside, as far as a short look tells. */
export function contentsOf(element: Element, isControl: (inner: Element) => unknown): Contents {
  const contents: Contents = { controls: 0, hasOwnText: false, isLarge: false }
  let scanned = 0
  for (const node of drawnNodes(element, (inner) => !hidesItself(inner) && !isControl(inner))) {
    if (++scanned > SCANNED_NODES) return { ...contents, isLarge: true }
    if (node instanceof Text) contents.hasOwnText ||= /[\p{L}\p{N}]/u.test(node.data)
    else if (node instanceof Element && !hidesItself(node) && isControl(node)) {
      contents.controls++
      contents.first ??= node
    }
  }
  return contents
}

/** The one control that fills the element, so that a person sees the two as one. */
export function soleControlIn(element: Element, isControl: (inner: Element) => unknown): Element | undefined {
  const { controls, first, hasOwnText, isLarge } = contentsOf(element, isControl)
  if (!first || controls > 1 || isLarge) return undefined
  const [outer, inner] = [boxOf(element), boxOf(first)]
  const isSameBox = outer.width - inner.width <= SAME_BOX_PX && outer.height - inner.height <= SAME_BOX_PX
  return !hasOwnText || isSameBox ? first : undefined
}
