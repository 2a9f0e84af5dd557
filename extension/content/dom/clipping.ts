import {
  attribute,
  boxOf,
  CELLS,
  closest,
  displayOf,
  drawnParent,
  firstElement,
  lineage,
  matches,
  styleOf,
} from './dom.ts'
import { inherited } from './inherited.ts'

// What is cut off or moved out of reach. Either holds for an element's content only as far as the element contains it.

const FAR_PX = 999
const RULE_PX = 8
const FIXING_PROPERTIES = ['transform', 'translate', 'rotate', 'scale', 'perspective', 'filter', 'backdrop-filter']

function holdsFixed(style: CSSStyleDeclaration): boolean {
  return (
    FIXING_PROPERTIES.some((name) => style.getPropertyValue(name) !== 'none') ||
    /paint|layout|strict|content/.test(style.contain) ||
    /transform|perspective|filter/.test(style.willChange)
  )
}

/** Undefined for the viewport. */
function containingBlock(element: Element): Element | undefined {
  const parent = drawnParent(element) ?? undefined
  const { position } = styleOf(element)
  if (!parent || (position !== 'fixed' && position !== 'absolute')) return parent
  if (matches(element, ':modal, :popover-open')) return undefined
  return closest(
    parent,
    (at) => (position === 'absolute' && styleOf(at).position !== 'static') || holdsFixed(styleOf(at)),
  )
}

function isCollapsed(element: Element, { overflowX, overflowY }: CSSStyleDeclaration, box: DOMRect): boolean {
  if (displayOf(element) === 'inline') return false
  if (!(overflowY !== 'visible' && box.height <= 1) && !(overflowX !== 'visible' && box.width <= 1)) return false
  // A splitter may be a pixel thick.
  const isRule = box.width > 0 && box.height > 0 && Math.max(box.width, box.height) >= RULE_PX
  return !isRule || Node.prototype.hasChildNodes.call(element)
}

function screenWidth(): number {
  return Math.min(innerWidth, document.documentElement.clientWidth || innerWidth)
}

function isBeside(box: DOMRect, frame: Pick<DOMRect, 'left' | 'right'>): boolean {
  return box.left >= frame.right - 0.5 || box.right <= frame.left + 0.5
}

/** A drawer waits beside its parent, which cuts it off. */
function isSlidOut(box: DOMRect, parent: Element): boolean {
  return (
    /hidden|clip/.test(styleOf(parent).overflowX) &&
    styleOf(parent).position !== 'static' &&
    isBeside(box, boxOf(parent))
  )
}

/** Nothing scrolls to before the start of a line, and a person cannot scroll what hides its overflow. */
function isBeyondScrolling(element: Element, box: DOMRect, parent: Element): boolean {
  const around = [...lineage(parent)]
  const scrolled = around.reduce((sum, at) => sum + at.scrollLeft, 0)
  const clipper = around.find((at) => styleOf(at).overflowX !== 'visible')
  const { direction, flexDirection, overflowX } = styleOf(clipper ?? document.body ?? parent)
  const startsAtRight = (direction === 'rtl') !== (flexDirection === 'row-reverse')
  // The track of a carousel is off screen while the slides that overflow it are not.
  const right = Math.max(box.right, box.left + element.scrollWidth)
  if (startsAtRight ? box.right - element.scrollWidth + scrolled >= screenWidth() - 0.5 : right + scrolled <= 0.5)
    return true
  if (right > box.right + 1 || styleOf(element).position !== 'absolute' || !/hidden|clip/.test(overflowX)) return false
  return isBeside(box, boxOf(containingBlock(element) ?? document.documentElement))
}

function isParkedAside(element: HTMLElement, style: CSSStyleDeclaration, box: DOMRect, parent: Element): boolean {
  const offset = Math.min(
    ...[style.left, style.right, style.marginLeft, style.marginRight].map((px) => Number.parseFloat(px) || 0),
  )
  if (offset >= 0 && style.transform === 'none' && style.translate === 'none') return false
  // A grid's columns and a diagram's nodes come back when it is moved.
  const cell = closest(element, (at) => matches(at, CELLS))
  if (cell && isBeside(boxOf(cell), { left: 0, right: screenWidth() })) return false
  const isPanned = closest(parent, (at) => /translate|matrix/.test(attribute(at, 'style') ?? ''))
  return (!isPanned || offset <= -FAR_PX) && isBeyondScrolling(element, box, parent)
}

function isParked(element: Element, style: CSSStyleDeclaration, position: string, box: DOMRect): boolean {
  const parent = drawnParent(element)
  if (box.width === 0 || !parent || !(element instanceof HTMLElement)) return false
  if (position === 'absolute' && style.transform !== 'none' && isSlidOut(box, parent)) return true
  const isAside = box.right <= 0.5 || (box.left > innerWidth / 2 && box.left >= screenWidth() - 0.5)
  if (position === 'fixed' && element.offsetParent === null)
    return box.height > 0 && (isAside || box.bottom <= 0 || box.top >= innerHeight)
  if (isAside) return isParkedAside(element, style, box, parent)
  if (box.bottom > 0 || position === 'static') return false
  if (Number.parseFloat(style.top) <= -FAR_PX) return true
  const scrolls = (at: Element): boolean => at !== document.body && styleOf(at).overflowY !== 'visible'
  return position === 'absolute' && box.height > 0 && box.bottom + scrollY <= 0 && !closest(parent, scrolls)
}

function cutsOff(element: Element): boolean {
  const style = styleOf(element)
  const display = displayOf(element)
  const { position } = style
  // Most elements are done with here, before any layout is read.
  const mayBeParked = position !== 'static' || (!/^(inline$|table)/.test(display) && firstElement(element) !== null)
  if (!mayBeParked && style.overflow === 'visible') return false
  if (element === document.body || element === document.documentElement || display === 'contents') return false
  const box = boxOf(element)
  if ((box.height <= 1 || box.width <= 1) && display !== 'none' && isCollapsed(element, style, box)) return true
  return isParked(element, style, position, box)
}

/** Whether the element's own box and text are out of sight, by its doing or that of a block that contains it. */
export const isCutOff: (element: Element) => boolean = inherited(false, (element, isParentCutOff: boolean) => {
  const holder = isParentCutOff ? containingBlock(element) : undefined
  return (holder !== undefined && isCutOff(holder)) || cutsOff(element)
})
