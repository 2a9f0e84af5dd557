import { ToolError } from '../../../protocol/errors.ts'
import type { PageAnswer, PageParams, Point } from '../../../protocol/page-api.ts'
import { boxOf, closest, rootOf, styleOf } from '../dom/dom.ts'
import { isVisible } from '../dom/visibility.ts'
import { roleOf } from '../semantics/clickables.ts'
import { mention } from '../semantics/controls.ts'
import { nextFrame } from '../settle/next-frame.ts'
import { captureBox, isWhollyShown } from './capture-box.ts'
import type { InputContext } from './context.ts'
import { isEditable } from './focus.ts'
import { coveredError, elementAt, reaches, surfaceOf } from './hit.ts'
import { pointsOn, pointsToTry } from './points.ts'
import { requireEnabled } from './target.ts'

const ALIGNMENTS = ['center', 'end', 'start'] as const
const MOVED_PX = 2

/** A point where a click reaches the target, and if possible no other control inside it. */
function clearPoint(page: InputContext, target: Element): Point | undefined {
  const surface = surfaceOf(page, target)
  let fallback: Point | undefined
  for (const point of pointsToTry(target, surface)) {
    const hit = elementAt(point)
    if (!hit || !reaches(page, hit, target)) continue
    const first = closest(
      hit,
      (element) => element === target || element === surface || roleOf(page, element) !== undefined,
    )
    if (!first || first === target || first === surface || first.getRootNode() !== target.getRootNode()) return point
    fallback ??= point
  }
  return fallback
}

function scrollTo(element: Element, block: ScrollLogicalPosition): void {
  Element.prototype.scrollIntoView.call(element, {
    block,
    inline: block === 'center' ? 'nearest' : 'center',
    behavior: 'instant',
  })
}

/** Tries the middle of the screen, then either edge, to get clear of sticky bars. */
function scrollClear(page: InputContext, target: Element): void {
  const surface = surfaceOf(page, target)
  page.activity.noteApproach()
  for (const block of ALIGNMENTS) {
    scrollTo(surface, block)
    if (clearPoint(page, target)) return
  }
  scrollTo(surface, 'center')
  const [point] = pointsOn(surface)
  throw coveredError(page, target, point && elementAt(point))
}

/** A label that grows moves one edge; an element that moved has moved both. */
function hasMoved(before: DOMRect, now: DOMRect, tolerance: number): boolean {
  const shifted = (...sides: ('left' | 'right' | 'top' | 'bottom')[]): boolean =>
    sides.every((side) => Math.abs(before[side] - now[side]) > tolerance) &&
    sides.every(
      (side) => Math.sign(now[side] - before[side]) === Math.sign(now[sides[0] ?? side] - before[sides[0] ?? side]),
    )
  return shifted('left', 'right') || shifted('top', 'bottom')
}

/** Where to click the held element: in view, at rest and uncovered. The worker retries a refusal for a while. */
export async function aim(page: InputContext, { slot, repeat, middleButton }: PageParams<'aim'>): Promise<Point> {
  await page.paintHold.untilOver()
  const target = page.action.held(slot)
  const { aimed } = page.action
  if (!isVisible(surfaceOf(page, target)))
    throw new ToolError('NOT_VISIBLE', `The ${mention(page, target)} is hidden. Reveal it first.`)
  if (middleButton && isEditable(target)) {
    throw new ToolError('INVALID_ARGUMENT', "A middle click in a field pastes the user's clipboard. Use read and fill.")
  }
  if (repeat) requireEnabled(page, target)
  if (repeat && aimed && hasMoved(aimed.box, boxOf(surfaceOf(page, target)), MOVED_PX)) {
    throw new ToolError('TARGET_CHANGED', `The ${mention(page, target)} moved between repeats. Look before going on.`)
  }
  let point = clearPoint(page, target)
  if (!point) scrollClear(page, target)
  if (!point || (!repeat && page.activity.mayBeMoving())) {
    const before = boxOf(surfaceOf(page, target))
    // An animation that has only just been started stands still for its first frame.
    for (let frame = 0; frame < 2; frame++) {
      await nextFrame()
      if (hasMoved(before, boxOf(surfaceOf(page, page.action.held(slot))), 0.05)) {
        throw new ToolError('TARGET_CHANGED', `The ${mention(page, target)} keeps moving. Wait for it to come to rest.`)
      }
    }
    point = clearPoint(page, target)
  }
  if (!point) {
    const [spot] = pointsOn(surfaceOf(page, target))
    throw coveredError(page, target, spot && elementAt(spot))
  }
  page.action.aimed = { slot, point, box: repeat && aimed ? aimed.box : boxOf(surfaceOf(page, target)) }
  return point
}

export function centre(page: InputContext, { slot }: PageParams<'centre'>): Point {
  const surface = surfaceOf(page, page.action.held(slot))
  const visibleCentre = (): Point | undefined => [...pointsOn(surface)][0]
  const point = visibleCentre()
  const isClipped = !point || !rootOf(surface).elementsFromPoint(point.x, point.y).includes(surface)
  if (isClipped) scrollTo(surface, 'center')
  const found = visibleCentre()
  if (!found) throw coveredError(page, surface, undefined)
  return found
}

/** Brings the held element into view as a whole, for a capture. */
export async function reveal(page: InputContext): Promise<PageAnswer<'reveal'>> {
  const surface = surfaceOf(page, page.action.held())
  surface.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' })
  // Scroll snapping undoes a scroll that is as short as can be, and takes the element away again.
  for (const place of ALIGNMENTS) {
    if (isWhollyShown(surface) || !closest(surface, (at) => styleOf(at).scrollSnapType !== 'none')) break
    surface.scrollIntoView({ block: place, inline: place, behavior: 'instant' })
  }
  const isBehindABar = [...pointsOn(surface)].some((point) => !reaches(page, elementAt(point), surface))
  if (isBehindABar) scrollTo(surface, 'center')
  await nextFrame()
  return captureBox(surface)
}
