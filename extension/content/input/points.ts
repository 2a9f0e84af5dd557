import type { Point } from '../../../protocol/page-api.ts'
import { boxOf, descendants } from '../dom/dom.ts'
import { pointsOfArea } from '../dom/image-maps.ts'
import { screenBox } from '../dom/screen.ts'
import { isInViewport } from './hit.ts'

const SPOTS = [
  [0.5, 0.5],
  [0.25, 0.5],
  [0.75, 0.5],
  [0.5, 0.2],
  [0.5, 0.8],
  [0.06, 0.15],
  [0.94, 0.85],
  [0.94, 0.15],
  [0.06, 0.85],
] as const
const ALONG_A_STROKE = [0.5, 0.3, 0.7, 0.15, 0.85]
const STROKES = 3
/** Around a box with no size, where its `::before` may be drawn. */
const NEARBY_PX = [0, 4, -4, 10, -10]

/** Points on the element's visible part, best first. A link that wraps has a box for each line. */
export function* pointsOn(surface: Element): Generator<Point, void> {
  const shown = screenBox()
  for (const box of [...Element.prototype.getClientRects.call(surface)].slice(0, 4)) {
    const [left, right] = [Math.max(shown.left, box.left), Math.min(shown.right, box.right)]
    const [top, bottom] = [Math.max(shown.top, box.top), Math.min(shown.bottom, box.bottom)]
    if (right - left < 1 || bottom - top < 1) continue
    for (const [across, down] of SPOTS) yield { x: left + (right - left) * across, y: top + (bottom - top) * down }
  }
}

function pointsOnStrokes(surface: Element): Point[] {
  const shapes = [surface, ...descendants(surface, 'path, line, polyline')].filter(
    (one) => one instanceof SVGGeometryElement,
  )
  return shapes
    .filter((shape) => shape.checkVisibility() && shape.getTotalLength() > 0)
    .slice(0, STROKES)
    .flatMap((shape) =>
      ALONG_A_STROKE.map((share) => {
        const { x, y } = shape
          .getPointAtLength(shape.getTotalLength() * share)
          .matrixTransform(shape.getScreenCTM() ?? undefined)
        return { x, y }
      }),
    )
}

function pointsAround(surface: Element): Point[] {
  const { left, top, width, height } = boxOf(surface)
  if (width >= 1 && height >= 1) return []
  return NEARBY_PX.flatMap((down) =>
    NEARBY_PX.map((across) => ({ x: left + width / 2 + across, y: top + height / 2 + down })),
  )
}

/** Where a click may reach the target, also if that is no box: a part of an image, a curve or a hairline. */
export function* pointsToTry(target: Element, surface: Element): Generator<Point, void> {
  if (target instanceof HTMLAreaElement) yield* pointsOfArea(target, surface).filter(isInViewport)
  yield* pointsOn(surface)
  if (surface instanceof SVGElement) yield* pointsOnStrokes(surface).filter(isInViewport)
  yield* pointsAround(surface).filter(isInViewport)
}
