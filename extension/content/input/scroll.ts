import type { PageAnswer, PageParams } from '../../../protocol/page-api.ts'
import { boxOf, closest, drawnNodes, isWithin, lineage, pageRoot, styleOf } from '../dom/dom.ts'
import { hidesItself, scrollsOn } from '../dom/visibility.ts'
import type { Axis, Scroll } from './action.ts'
import type { InputContext } from './context.ts'
import { elementAt, surfaceOf } from './hit.ts'

const WHEEL_DELTA_PER_PX = 1.2

export function pageScroller(): Element {
  return document.scrollingElement ?? document.documentElement
}

export function isInnerScroller(element: Element, axis: Axis): boolean {
  // The body's overflow belongs to the viewport, unless the root element has one of its own.
  const isViewport =
    element === document.documentElement ||
    (element === document.body && styleOf(document.documentElement).overflow === 'visible')
  return !isViewport && scrollsOn(element, axis)
}

function room(element: Element, axis: Axis): number {
  return axis === 'y' ? element.scrollHeight - element.clientHeight : element.scrollWidth - element.clientWidth
}

/** The page, or in an app of fixed height the largest pane that scrolls. */
function mainScroller(axis: Axis): Element {
  const root = pageScroller()
  const spots = [0.5, 0.25, 0.75, 0.1].flatMap((x) =>
    [0.5, 0.25, 0.75].map((y) => ({ x: x * innerWidth, y: y * innerHeight })),
  )
  const isLocked = [document.documentElement, document.body].some(
    (outer) => outer && /hidden|clip/.test(styleOf(outer)[axis === 'y' ? 'overflowY' : 'overflowX']),
  )
  if (!isLocked && room(root, axis) > 50) return root
  const panes = spots.flatMap((spot) => {
    const hit = elementAt(spot)
    return (hit && closest(hit, (element) => isInnerScroller(element, axis))) ?? []
  })
  const area = (element: Element): number => boxOf(element).width * boxOf(element).height
  return (
    panes.sort((one, other) => area(other) - area(one))[0] ??
    (room(root, axis) > 0 ? root : (scrollerInside(document.documentElement, axis) ?? root))
  )
}

export function scrollerInside(element: Element, axis: Axis): Element | undefined {
  let scanned = 0
  for (const node of drawnNodes(element, (inner) => !hidesItself(inner))) {
    if (++scanned > 500) break
    if (node instanceof Element && isInnerScroller(node, axis)) return node
  }
  return undefined
}

function scrollerOf(element: Element, axis: Axis): Element {
  if (isInnerScroller(element, axis)) return element
  if (element === document.body || element === document.documentElement) return mainScroller(axis)
  return (
    scrollerInside(element, axis) ?? closest(element, (ancestor) => isInnerScroller(ancestor, axis)) ?? pageScroller()
  )
}

function bringIntoView(element: Element): Scroll {
  const before = boxOf(element)
  element.scrollIntoView({
    block: before.height > innerHeight ? 'start' : 'center',
    inline: 'nearest',
    behavior: 'instant',
  })
  const after = boxOf(element)
  const scroller = [...lineage(element)].slice(1).find((ancestor) => isInnerScroller(ancestor, 'y')) ?? pageScroller()
  return {
    x: Math.round(before.x - after.x),
    y: Math.round(before.y - after.y),
    atEnd: scroller.scrollTop >= room(scroller, 'y') - 1,
    scroller,
    axis: 'y',
    room: room(scroller, 'y'),
  }
}

/** Offers the page a turn of the wheel over the element, for a list that moves its own rows. True if it takes it. */
export function turnWheel(over: Element, deltaX: number, deltaY: number): boolean {
  const { left, right, top, bottom } = boxOf(over)
  const x = (Math.max(0, left) + Math.min(innerWidth, right)) / 2
  const y = (Math.max(0, top) + Math.min(innerHeight, bottom)) / 2
  const hit = elementAt({ x, y })
  // Many widgets read the older fields, which count the other way. Left to itself, Chrome gives them the wrong sign.
  const older = { wheelDeltaX: -deltaX * WHEEL_DELTA_PER_PX, wheelDeltaY: -deltaY * WHEEL_DELTA_PER_PX }
  const wheel = { deltaX, deltaY, ...older, clientX: x, clientY: y, bubbles: true, cancelable: true, composed: true }
  return !(hit && isWithin(hit, over) ? hit : over).dispatchEvent(new WheelEvent('wheel', wheel))
}

function scrollBy(page: InputContext, { held: isHeld, deltaX = 0, deltaY = 0 }: PageParams<'scroll'>): Scroll {
  const axis = Math.abs(deltaX) > Math.abs(deltaY) ? 'x' : 'y'
  const named = isHeld ? page.action.held() : undefined
  const scroller = named ? scrollerOf(named, axis) : mainScroller(axis)
  const unmoved = { x: 0, y: 0, atEnd: false, scroller, axis, room: room(scroller, axis) } as const
  // An element with no scroller of its own gets the wheel before what is around it is scrolled, as it would from a person.
  const getsWheelFirst = named !== undefined && !isWithin(scroller, named)
  if (getsWheelFirst && turnWheel(named, deltaX, deltaY)) return { ...unmoved, wheel: 'taken' }
  const position = (): { x: number; y: number } => ({ x: scroller.scrollLeft, y: scroller.scrollTop })
  const before = position()
  scroller.scrollBy({ left: deltaX, top: deltaY, behavior: 'instant' })
  const after = position()
  if (unmoved.room <= 1) {
    const isTaken = !getsWheelFirst && turnWheel(named ?? pageRoot(), deltaX, deltaY)
    return { ...unmoved, atEnd: true, wheel: isTaken ? 'taken' : 'sent' }
  }
  const delta = axis === 'x' ? deltaX : deltaY
  // Reversed and right-to-left scrollers count from zero downwards, so falling short is the surer sign of an end.
  const fellShort = Math.abs(after[axis] - before[axis]) < Math.abs(delta) - 1
  const atEdge = delta < 0 ? after[axis] === 0 : after[axis] >= room(scroller, axis) - 1
  return {
    x: Math.round(after.x - before.x),
    y: Math.round(after.y - before.y),
    atEnd: fellShort || atEdge,
    scroller,
    axis,
    room: room(scroller, axis),
  }
}

export function scroll(page: InputContext, params: PageParams<'scroll'>): void {
  page.action.scroll =
    params.held && !params.deltaX && !params.deltaY
      ? bringIntoView(surfaceOf(page, page.action.held()))
      : scrollBy(page, params)
}

export function scrolled(page: InputContext): PageAnswer<'scrolled'> {
  const last = page.action.scroll
  if (!last) return { x: 0, y: 0, atEnd: false }
  if (last.wheel === 'taken' || (last.wheel && page.activity.reaction?.count)) return null
  // A feed loads more when its end is reached.
  const hasGrown = room(last.scroller, last.axis) > last.room + 1
  return { x: last.x, y: last.y, atEnd: last.atEnd && !hasGrown }
}
