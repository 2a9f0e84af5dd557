import { isCutOff } from './clipping.ts'
import {
  boxOf,
  closest,
  displayOf,
  drawnChildren,
  drawnNodes,
  drawnParent,
  lineage,
  matches,
  styleOf,
  tagOf,
  withTags,
} from './dom.ts'
import { imagesOf } from './image-maps.ts'
import { memo } from './memo.ts'

const SCANNED_NODES = 1_000
const NEVER_DRAWN = /^(script|style|noscript|template|head|datalist|defs|title|desc|metadata|symbol)$/

/** A custom picker's stand-in for form submission, which no person is meant to reach. */
const VALUE_CARRIER = 'input[aria-hidden=true][tabindex="-1"]:not([type=checkbox], [type=radio], [type=file])'

function isTransparent(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.opacity !== '0') return false
  // Custom controls lay a transparent real one over their drawing.
  if (/^(input|select|textarea)$/.test(tagOf(element)))
    return style.pointerEvents === 'none' || matches(element, VALUE_CARRIER)
  // A decoration that fades in does so under the pointer.
  const fadesIn =
    style.transitionDuration !== '0s' &&
    /opacity|all/.test(style.transitionProperty) &&
    !matches(element, '[aria-hidden=true]')
  const fadesInOnScroll = fadesIn && boxOf(element).top >= innerHeight
  return !fadesInOnScroll
}

/** Unlike overflow, these two cut off all that is inside. */
function isClippedAway(style: CSSStyleDeclaration): boolean {
  if (!/absolute|fixed/.test(style.position)) return false
  return /^rect\([01]px,? [01]px,? [01]px/.test(style.clip) || /^inset\((50|100)%\)/.test(style.clipPath)
}

function isFoldedAway(element: Element): boolean {
  const parent = drawnParent(element)
  if (parent instanceof HTMLDetailsElement) return !parent.open && tagOf(element) !== 'summary'
  return false
}

function isUndrawn(element: Element): boolean {
  const display = displayOf(element)
  if (NEVER_DRAWN.test(tagOf(element)) || display === 'none' || display === '') return true
  return styleOf(element).contentVisibility === 'hidden'
}

function isBlanked(element: Element): boolean {
  const style = styleOf(element)
  return isTransparent(element, style) || isClippedAway(style) || isFoldedAway(element)
}

/** Whether something in a cut-off element has its containing block outside it, as a fixed toast has. */
function letsSomethingOut(element: Element): boolean {
  const mayShow = (inner: Element): boolean => !isUndrawn(inner) && !isBlanked(inner)
  let scanned = 0
  for (const node of drawnNodes(element, mayShow)) {
    if (++scanned > SCANNED_NODES) break
    if (node instanceof Element && !isCutOff(node) && mayShow(node) && hasArea(node)) return true
  }
  return false
}

/** The visible image on which a `<map>` or an `<area>` lies. */
export function imageUnder(element: Element): Element | undefined {
  return imagesOf(element).find(
    (image) =>
      !closest(image, (at) => (at instanceof HTMLMapElement ? isUndrawn(at) : hidesItself(at))) && hasArea(image),
  )
}

/** Whether neither the element nor anything in it can be seen. It may be out of sight all the same, inside one that is. */
export const hidesItself: (element: Element) => boolean = memo((element: Element): boolean => {
  if (element instanceof HTMLAreaElement) return !imageUnder(element)
  if (element instanceof HTMLMapElement && imageUnder(element)) return false
  if (isUndrawn(element)) return true
  // A picker tucks its input away while it shows a choice, and is still worked through it.
  if (element instanceof HTMLInputElement && matches(element, '[role=combobox]'))
    return isCutOff(drawnParent(element) ?? element)
  return isBlanked(element) || (isCutOff(element) && !letsSomethingOut(element))
})

/** Whether the element's text and children are drawn, whatever its own size. */
export function isDrawn(element: Element): boolean {
  return element.isConnected && !closest(element, hidesItself)
}

export function hasArea(element: Element): boolean {
  const box = boxOf(element)
  return box.width > 0 && box.height > 0
}

/** A level line has no height, and an icon may be drawn wholly by a placed or floating `::before`. */
function drawsOutsideItsBox(element: Element): boolean {
  if (element instanceof HTMLAreaElement) return true
  if (element instanceof SVGGeometryElement) return styleOf(element).stroke !== 'none' && element.getTotalLength() > 0
  return ['::before', '::after'].some((pseudo) => {
    const { content, display, position, float, width, height } = getComputedStyle(element, pseudo)
    const hasSize = Number.parseFloat(width) > 0 && Number.parseFloat(height) > 0
    return content !== 'none' && display !== 'none' && (position === 'absolute' || float !== 'none') && hasSize
  })
}

function showsSomething(element: Element, depth: number): boolean {
  if (hasArea(element) || drawsOutsideItsBox(element)) return true
  if (depth === 0) return false
  for (const child of drawnChildren(element)) {
    if (child instanceof Text && child.data.trim() && displayOf(element) === 'contents') return true
    if (child instanceof Element && !hidesItself(child) && showsSomething(child, depth - 1)) return true
  }
  return false
}

export function isVisible(element: Element): boolean {
  return isDrawn(element) && styleOf(element).visibility === 'visible' && showsSomething(element, 4)
}

export function isOnScreen(element: Element): boolean {
  const box = boxOf(element)
  return box.bottom >= 0 && box.top <= innerHeight && isVisible(element)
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
