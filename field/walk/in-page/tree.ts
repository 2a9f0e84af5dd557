import type { Address } from '../sightings.ts'

// The page is read through its open shadow roots and the frames of its own origin. A frame's nodes have classes of
// their own, so nothing here uses `instanceof`.

export const CONTROLS: string = [
  'a[href], button, input, select, textarea, summary',
  ...'button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem combobox slider'
    .split(' ')
    .map((role) => `[role=${role}]`),
].join(', ')

const HTML_CHARS = 3_000
const PLACE_DEPTH = 4

export function isElement(node: Node): node is Element {
  return node.nodeType === Node.ELEMENT_NODE
}

export function is<Tag extends keyof HTMLElementTagNameMap>(node: Node, tag: Tag): node is HTMLElementTagNameMap[Tag] {
  return isElement(node) && node.localName === tag
}

export function isEditable(element: Element): boolean {
  return 'isContentEditable' in element && element.isContentEditable === true
}

export function fold(text: string | null): string {
  return (text ?? '').replace(/[\s\p{Cf}]+/gu, ' ').trim()
}

export function parentOf(node: Node): Element | undefined {
  const parent = (node as Element).assignedSlot ?? node.parentNode
  if (!parent || isElement(parent)) return parent ?? undefined
  return (parent as ShadowRoot).host ?? (parent as Document).defaultView?.frameElement ?? undefined
}

/** The node, if it is an element, and then all that it is drawn in. */
export function lineage(node: Node): Element[] {
  const elements: Element[] = []
  for (let at = isElement(node) ? node : parentOf(node); at; at = parentOf(at)) elements.push(at)
  return elements
}

export function isInside(node: Node, outer: Element): boolean {
  return lineage(node).includes(outer)
}

export function childrenOf(element: Element): Iterable<Node> {
  if (is(element, 'iframe')) return element.contentDocument?.body ? [element.contentDocument.body] : []
  if (is(element, 'slot') && element.assignedNodes().length > 0) return element.assignedNodes()
  return (element.shadowRoot ?? element).childNodes
}

/** Whether nothing in the element can be seen, wherever the page is scrolled to. */
export function hides(element: Element): boolean {
  const { display, opacity, overflow, position, clip, clipPath, left, top } = getComputedStyle(element)
  if (display === 'none' || opacity === '0') return true
  const isPlaced = position === 'absolute' || position === 'fixed'
  if (isPlaced && (/^rect\(([01]px,? ?){4}\)/.test(clip) || /^inset\((50|100)%\)/.test(clipPath))) return true
  if (position !== 'static' && Math.min(Number.parseFloat(left), Number.parseFloat(top)) <= -999) return true
  if (/^(inline|contents)$/.test(display) || element.localName === 'body') return false
  if (overflow === 'visible' && position !== 'fixed') return false
  const box = element.getBoundingClientRect()
  if (overflow !== 'visible' && Math.min(box.width, box.height) <= 1) return true
  const isOutside = box.right <= 0 || box.bottom <= 0 || box.left >= innerWidth || box.top >= innerHeight
  return position === 'fixed' && box.width > 0 && box.height > 0 && isOutside
}

/** Whether an element that nothing `hides` draws its own content. */
export function shows(element: Element): boolean {
  return element.checkVisibility({ visibilityProperty: true }) || getComputedStyle(element).display === 'contents'
}

/** Every element and text that is drawn in `root`, in order. */
export function drawnNodes(root: Element, nodes: Node[] = []): Node[] {
  nodes.push(root)
  if (/^(select|textarea|canvas|video|audio|noscript|title|desc|style|script)$/.test(root.localName)) return nodes
  for (const child of childrenOf(root)) {
    if (child.nodeType === Node.TEXT_NODE) {
      if (child.nodeValue?.trim() && shows(root)) nodes.push(child)
    } else if (isElement(child) && !hides(child)) drawnNodes(child, nodes)
  }
  return nodes
}

/** Leaves out what is in an element that matches `except`. */
export function textsIn(root: Element, except = ':not(*)'): string[] {
  return drawnNodes(root).flatMap((node) =>
    isElement(node) || node.parentElement?.closest(except) ? [] : fold(node.nodeValue) || [],
  )
}

export function placeOf(node: Node): string {
  const step = (element: Element): string => [element.localName, element.classList[0]].filter(Boolean).join('.')
  return lineage(node).slice(0, PLACE_DEPTH).map(step).reverse().join(' > ')
}

export function htmlOf(element: Element): string {
  return element.outerHTML.slice(0, HTML_CHARS)
}

export function frameDocuments(within: Document): Document[] {
  return [...within.querySelectorAll('iframe')].flatMap(({ contentDocument: inner }) =>
    inner ? [inner, ...frameDocuments(inner)] : [],
  )
}

/** What a view's selector names. That can be one element in each frame. */
export function resolve({ selector, isInFrame }: Address): Element[] {
  return (isInFrame ? frameDocuments(document) : [document]).flatMap((start) => {
    let found: Element | null | undefined
    for (const [depth, step] of selector.split(' >>> ').entries())
      found = (depth === 0 ? start : found?.shadowRoot)?.querySelector(step)
    return found ?? []
  })
}
