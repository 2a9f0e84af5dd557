import type { Box } from '../../../protocol/page-api.ts'
import { memo } from './memo.ts'

// A form's fields shadow its properties (a field named "children" replaces form.children), in our world too. Whatever
// is read from an arbitrary element therefore comes from the prototype.

function getter<Owner, Name extends keyof Owner>(prototype: Owner, name: Name): (owner: Owner) => Owner[Name] {
  const get = Object.getOwnPropertyDescriptor(prototype, name)?.get
  return (owner) => get?.call(owner)
}

export const tagOf = getter(Element.prototype, 'localName')
export const childElements = getter(Element.prototype, 'children')
export const firstElement = getter(Element.prototype, 'firstElementChild')
export const lastElement = getter(Element.prototype, 'lastElementChild')
export const nextElement = getter(Element.prototype, 'nextElementSibling')
export const previousElement = getter(Element.prototype, 'previousElementSibling')
export const parentElement = getter(Node.prototype, 'parentElement')
const parentNode = getter(Node.prototype, 'parentNode')
const firstChild = getter(Node.prototype, 'firstChild')
export const previousSibling = getter(Node.prototype, 'previousSibling')
export const nextSibling = getter(Node.prototype, 'nextSibling')
const textContent = getter(Node.prototype, 'textContent')

export const CELLS: string = 'td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]'
/** Some grids give the role of a row to the box around all rows too, or to a cell. */
export const ROWS: string = 'tr, [role=row]:not(td, th, :has(> [role=row]:first-child))'

export function attribute(element: Element, name: string): string | null {
  return Element.prototype.getAttribute.call(element, name)
}

export function attributeNames(element: Element): string[] {
  return Element.prototype.getAttributeNames.call(element)
}

export function matches(element: Element, css: string): boolean {
  return Element.prototype.matches.call(element, css)
}

export function descendants(scope: Element | Document | ShadowRoot, css: string): Element[] {
  return [
    ...(scope instanceof Element ? Element.prototype.querySelectorAll.call(scope, css) : scope.querySelectorAll(css)),
  ]
}

/** Live collections, which Chrome keeps up to date for as long as someone holds them. */
const collections = new Map<string, HTMLCollection>()

/** The document's elements of these kinds, kind by kind. Chrome searches again only after the tree has changed. */
export function withTags(...tags: string[]): Element[] {
  return tags.flatMap((tag) => {
    const collection = collections.get(tag) ?? Document.prototype.getElementsByTagName.call(document, tag)
    collections.set(tag, collection)
    return [...collection]
  })
}

export function contains(element: Element, css: string): boolean {
  return Element.prototype.querySelector.call(element, css) !== null
}

export function rawText(node: Node): string {
  return textContent(node) ?? ''
}

export function boxOf(element: Element): DOMRect {
  return Element.prototype.getBoundingClientRect.call(element)
}

export function plainBox(element: Element): Box {
  const { x, y, width, height } = boxOf(element)
  return { x, y, width, height }
}

export const styleOf = memo((element: Element): CSSStyleDeclaration => getComputedStyle(element))

export const displayOf = memo((element: Element): string => styleOf(element).display)

export function rootOf(node: Node): Document | ShadowRoot {
  const root = Node.prototype.getRootNode.call(node)
  return root instanceof ShadowRoot ? root : document
}

/** Costs `most` steps, however large the element is. */
export function hasMoreElementsThan(element: Element, most: number): boolean {
  return Element.prototype.getElementsByTagName.call(element, '*').item(most) !== null
}

const CAN_HOST = /-|^(div|span|p|section|article|aside|main|nav|header|footer|blockquote|body|h[1-6])$/

/** Open or closed. Asking Chrome for a closed one is slow. */
export const shadowOf = memo((element: Element): ShadowRoot | null => {
  if (!CAN_HOST.test(tagOf(element)) || !(element instanceof HTMLElement)) return null
  return element.shadowRoot ?? chrome.dom.openOrClosedShadowRoot(element) ?? null
})

const MOST_PLACED = 1_000
/** A header and the element that gives a list its height need not be placed like the rows. */
const MOST_UNPLACED = 2

function isPlaced(element: Element): boolean {
  return styleOf(element).position === 'absolute' || /translate/.test(attribute(element, 'style') ?? '')
}

/** Grids and recycling lists place each row or cell by hand, so that the order in the document means nothing. */
export const placedChildren = memo((element: Element): Element[] | undefined => {
  const children = childElements(element)
  const second = children.item(2) && children.item(1)
  if (!second || children.item(MOST_PLACED) || !isPlaced(second) || shadowOf(element)) return undefined
  const { true: placed = [], false: others = [] } = Object.groupBy(children, (child) => `${isPlaced(child)}` as const)
  if (others.length > MOST_UNPLACED || placed.length < 2) return undefined
  const boxes = placed.map((child) => ({ child, box: boxOf(child) }))
  const drawn = boxes.map(({ box }) => box).filter(({ width, height }) => width > 1 && height > 0)
  const share = (side: 'left' | 'width' | 'height'): boolean =>
    drawn.every((box) => Math.abs(box[side] - (drawn[0]?.[side] ?? 0)) < 0.5)
  if (!(share('left') && share('width')) && !share('height')) return undefined
  for (let node = firstChild(element); node; node = nextSibling(node)) {
    if (node instanceof Text && node.data.trim()) return undefined
  }
  const forwards = styleOf(element).direction === 'rtl' ? -1 : 1
  boxes.sort((one, other) => Math.round(one.box.top - other.box.top) || (one.box.left - other.box.left) * forwards)
  const head = others.filter((child) => child === children.item(0))
  return [...head, ...boxes.map(({ child }) => child), ...others.slice(head.length)]
})

/** The children as they are drawn: a shadow root's in place of the host's, and what a slot was given. */
export function* drawnChildren(element: Element, from?: Node): Generator<Node, void> {
  const assigned: Node[] =
    element instanceof HTMLSlotElement ? element.assignedNodes() : (placedChildren(element) ?? [])
  if (assigned.length > 0) {
    yield* assigned.slice(from ? Math.max(0, assigned.indexOf(from)) : 0)
    return
  }
  for (let child = from ?? firstChild(shadowOf(element) ?? element); child; child = nextSibling(child)) yield child
}

export const drawnParent = memo((node: Node): Element | null => {
  const parent = parentNode(node)
  if (parent instanceof ShadowRoot) return parent.host
  if (!(parent instanceof Element)) return null
  // assignedSlot is null for closed roots.
  const slots = shadowOf(parent)?.querySelectorAll('slot') ?? []
  return [...slots].find((slot) => slot.assignedNodes().includes(node)) ?? parent
})

/** The node itself if it is an element, then its drawn ancestors. */
export function* lineage(node: Node): Generator<Element, void> {
  for (let at = node instanceof Element ? node : drawnParent(node); at; at = drawnParent(at)) yield at
}

export function closest(node: Node, test: (element: Element) => boolean): Element | undefined {
  for (const element of lineage(node)) if (test(element)) return element
  return undefined
}

export function isWithin(node: Node, container: Element): boolean {
  return closest(node, (element) => element === container) !== undefined
}

/** Every drawn node below `root`, in order, without recursion. `enter` may keep it out of an element. */
export function* drawnNodes(root: Element, enter: (element: Element) => boolean = () => true): Generator<Node, void> {
  const stack = [drawnChildren(root)]
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const node = top.next().value
    if (!node) stack.pop()
    else {
      yield node
      if (node instanceof Element && enter(node)) stack.push(drawnChildren(node))
    }
  }
}

/** `scope` and every shadow root below it. */
export function* treesBelow(scope: Document | ShadowRoot): Generator<Document | ShadowRoot, void> {
  yield scope
  for (const element of scope.querySelectorAll('*')) {
    const shadow = shadowOf(element)
    if (shadow) yield* treesBelow(shadow)
  }
}

export function activeElement(): Element | undefined {
  let active = document.activeElement
  for (let inner = active; inner; inner = shadowOf(inner)?.activeElement ?? null) active = inner
  return active && (active !== document.body || document.body.isContentEditable) ? active : undefined
}

export function pageRoot(): Element {
  // After document.open() there is no element at all.
  return document.body ?? document.documentElement ?? document.createElement('body')
}

export function isFrame(
  element: Element,
): element is HTMLIFrameElement | HTMLFrameElement | HTMLObjectElement | HTMLEmbedElement {
  if (element instanceof HTMLEmbedElement)
    return element.type === 'application/pdf' || /\.pdf([?#]|$)/i.test(element.src)
  if (element instanceof HTMLObjectElement) return element.contentWindow !== null
  return element instanceof HTMLIFrameElement || element instanceof HTMLFrameElement
}

/** Text without what a person cannot see but a parser might act on. */
export function printable(text: string): string {
  return text.replace(/(?![\t\n])\p{Cc}|[\u200b\ufeff\u00ad\ue000-\uf8ff]/gu, '')
}
