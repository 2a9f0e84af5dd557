import type { Reach } from '../sightings.ts'
import { childrenOf, is, isElement, isInside, lineage } from './tree.ts'

type Point = { x: number; y: number }

/** Where in a box to try, the centre first. */
const SHARES = [0.5, 0.15, 0.85]
const MOST_BOXES = 4
const BACKDROP_SHARE = 0.9

function boxesOf(element: Element): DOMRect[] {
  const own = [...element.getClientRects()].filter(({ width, height }) => width > 0 && height > 0)
  return own.length > 0 ? own : [...childrenOf(element)].filter(isElement).flatMap(boxesOf)
}

/** Points of the element in its own document's viewport. */
function pointsOf(element: Element): Point[] {
  const { innerWidth = 0, innerHeight = 0 } = element.ownerDocument.defaultView ?? {}
  return boxesOf(element)
    .slice(0, MOST_BOXES)
    .flatMap((box) => {
      const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)]
      const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top]
      if (width < 1 || height < 1) return []
      return SHARES.flatMap((down) => SHARES.map((across) => ({ x: left + width * across, y: top + height * down })))
    })
}

function topmost(root: Document | ShadowRoot, point: Point): Element | undefined {
  const hit = root.elementFromPoint(point.x, point.y) ?? undefined
  return hit?.shadowRoot && hit.shadowRoot !== root ? (topmost(hit.shadowRoot, point) ?? hit) : hit
}

/** Whether input that passes these elements goes to `element`. */
export function serves(path: Element[], element: Element): boolean {
  return path.some((outer) => outer === element || (is(outer, 'label') && outer.control === element))
}

function isHitAt(element: Element, point: Point): boolean {
  const hit = topmost(element.ownerDocument, point)
  if (!hit || !serves(lineage(hit), element)) return false
  const frame = element.ownerDocument.defaultView?.frameElement
  if (!frame) return true
  const { left, top } = frame.getBoundingClientRect()
  return isHitAt(frame, { x: left + frame.clientLeft + point.x, y: top + frame.clientTop + point.y })
}

function isBackdrop(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect()
  return getComputedStyle(element).position === 'fixed' && width * height > innerWidth * innerHeight * BACKDROP_SHARE
}

/** A modal dialog, a menu or a backdrop keeps the pointer from it. */
function isShutOut(element: Element): boolean {
  if (lineage(element).some((outer) => outer.hasAttribute('inert'))) return true
  if (getComputedStyle(element).pointerEvents === 'none' && getComputedStyle(document.body).pointerEvents === 'none')
    return true
  const backdrops = lineage(topmost(document, { x: 1, y: innerHeight / 2 }) ?? document).filter(isBackdrop)
  const modals = [...document.querySelectorAll(':modal, [aria-modal=true]'), ...backdrops].filter(isHit)
  return modals.length > 0 && !modals.some((modal) => isInside(element, modal))
}

export function isHit(element: Element): boolean {
  return pointsOf(element).some((point) => isHitAt(element, point))
}

/** Whether a click in the middle of `outer` goes to `element`. */
export function isAtCentreOf(element: Element, outer: Element): boolean {
  const [centre] = pointsOf(outer)
  return centre !== undefined && isHitAt(element, centre)
}

export function reachOf(element: Element): Reach {
  if (!element.isConnected || !element.ownerDocument.defaultView) return 'gone'
  const labels = is(element, 'input') ? [...(element.labels ?? [])] : []
  const faces = [element, ...labels]
  if (faces.some(isHit)) return 'hit'
  const liesUnder = (face: Element): boolean => {
    const root = face.getRootNode() as Document | ShadowRoot
    return pointsOf(face).some(({ x, y }) => root.elementsFromPoint(x, y).some((one) => isInside(one, face)))
  }
  return faces.some(liesUnder) || isShutOut(element) ? 'covered' : 'away'
}
