import { boxOf, closest, drawnChildren, drawnParent, lineage, matches, styleOf, tagOf, withTags } from './dom.ts'
import { memo } from './memo.ts'

const NEVER_DRAWN = /^(script|style|noscript|template|head|datalist|defs|title|desc|metadata|symbol)$/

/** A custom picker's stand-in for form submission, which no person is meant to reach. */
const VALUE_CARRIER = 'input[aria-hidden=true][tabindex="-1"]:not([type=checkbox], [type=radio], [type=file])'

function isTransparent(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.opacity !== '0') return false
  // Custom controls lay a transparent real one over their drawing.
  if (/^(input|select|textarea)$/.test(tagOf(element)))
    return style.pointerEvents === 'none' || matches(element, VALUE_CARRIER)
  const fadesInOnScroll = style.transitionDuration !== '0s' && boxOf(element).top >= innerHeight
  return !fadesInOnScroll
}

/** A drawer waits beside its parent, which cuts it off. */
function isSlidOut(box: DOMRect, parent: Element | null): boolean {
  if (!parent || !/hidden|clip/.test(styleOf(parent).overflowX) || styleOf(parent).position === 'static') return false
  const frame = boxOf(parent)
  return box.left >= frame.right || box.right <= frame.left
}

function isClippedAway(element: Element, style: CSSStyleDeclaration): boolean {
  const { position, overflowX, overflowY } = style
  const isPlaced = position === 'absolute' || position === 'fixed'
  if (!isPlaced && overflowX === 'visible' && overflowY === 'visible') return false
  if (element === document.body || element === document.documentElement) return false
  if (style.display === 'contents' || style.display === 'inline') return false
  const box = boxOf(element)
  if ((overflowY !== 'visible' && box.height <= 1) || (overflowX !== 'visible' && box.width <= 1)) return true
  if (!isPlaced) return false
  if (/^rect\([01]px,? [01]px,? [01]px/.test(style.clip) || /^inset\((50|100)%\)/.test(style.clipPath)) return true
  if (box.width === 0 || box.height === 0) return false
  if (position === 'absolute' && style.transform !== 'none' && isSlidOut(box, drawnParent(element))) return true
  const isOutside = box.right <= 0 || box.bottom <= 0 || box.left >= innerWidth || box.top >= innerHeight
  if (position === 'fixed') return isOutside && element instanceof HTMLElement && element.offsetParent === null
  return isOutside && (Number.parseFloat(style.left) <= -999 || Number.parseFloat(style.top) <= -999)
}

function isFoldedAway(element: Element): boolean {
  const parent = drawnParent(element)
  if (parent instanceof HTMLDetailsElement) return !parent.open && tagOf(element) !== 'summary'
  return false
}

/** Whether neither the element nor anything in it can be seen. Says nothing about its ancestors. */
export const hidesItself = memo((element: Element): boolean => {
  if (NEVER_DRAWN.test(tagOf(element))) return true
  const style = styleOf(element)
  if (style.display === 'none' || style.display === '' || style.contentVisibility === 'hidden') return true
  // A picker tucks its input away while it shows a choice, and is still worked through it.
  if (matches(element, 'input[role=combobox]')) return false
  return isTransparent(element, style) || isClippedAway(element, style) || isFoldedAway(element)
})

/** Whether the element's text and children are drawn, whatever its own size. */
export function isDrawn(element: Element): boolean {
  return element.isConnected && !closest(element, hidesItself)
}

export function hasArea(element: Element): boolean {
  const box = boxOf(element)
  return box.width > 0 && box.height > 0
}

function showsSomething(element: Element, depth: number): boolean {
  if (hasArea(element)) return true
  if (depth === 0) return false
  for (const child of drawnChildren(element)) {
    if (child instanceof Text && child.data.trim() && styleOf(element).display === 'contents') return true
    if (child instanceof Element && !hidesItself(child) && showsSomething(child, depth - 1)) return true
  }
  return false
}

export function isVisible(element: Element): boolean {
  return isDrawn(element) && styleOf(element).visibility === 'visible' && showsSomething(element, 4)
}

const openModal = memo((_: null): Element | undefined => {
  const modals = withTags('dialog').filter((dialog) => dialog.matches(':modal'))
  // The topmost modal holds the focus, also when it is inside a shadow root.
  let focus = document.activeElement
  while (focus?.shadowRoot?.activeElement) focus = focus.shadowRoot.activeElement
  return (focus && closest(focus, (element) => matches(element, 'dialog:modal'))) ?? modals.at(-1)
})

/** The modal dialog or inert ancestor that keeps all input from the element. */
export function blockerOf(element: Element): Element | undefined {
  const modal = openModal(null)
  for (const ancestor of lineage(element)) {
    if (ancestor instanceof HTMLElement && ancestor.inert === true) return ancestor
    if (ancestor === modal) return undefined
  }
  return modal
}

export function scrollsOn(element: Element, axis: 'x' | 'y'): boolean {
  const style = styleOf(element)
  if (!/auto|scroll/.test(axis === 'y' ? style.overflowY : style.overflowX)) return false
  return axis === 'y' ? element.scrollHeight > element.clientHeight + 1 : element.scrollWidth > element.clientWidth + 1
}
