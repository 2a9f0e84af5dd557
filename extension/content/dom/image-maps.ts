import type { Point } from '../../../protocol/page-api.ts'
import { attribute, boxOf, descendants, rootOf } from './dom.ts'

const STEPS = [0.5, 0.3, 0.7, 0.1, 0.9]

/** The images on which a `<map>`, or an `<area>` of it, lies. */
export function imagesOf(element: Element): Element[] {
  const map = element.closest('map')
  const names = map ? [map.name, map.id].filter(Boolean).map((name) => `#${name}`) : []
  return descendants(rootOf(element), 'img[usemap]').filter((image) => names.includes(attribute(image, 'usemap') ?? ''))
}

/** Points around the area's shape, from its middle outwards. Only a hit test tells which are in it. */
export function pointsOfArea(area: HTMLAreaElement, image: Element): Point[] {
  const box = boxOf(image)
  const numbers = (area.coords.match(/-?[\d.]+/g) ?? []).map(Number)
  const [x = 0, y = 0, radius = 0] = numbers
  const corners = /^circ/i.test(area.shape) ? [x - radius, y - radius, x + radius, y + radius] : numbers
  const outline = /^default/i.test(area.shape) ? [0, 0, box.width, box.height] : corners
  const along = (axis: number, step: number): number => {
    const values = outline.filter((_, index) => index % 2 === axis)
    return Math.min(...values) * (1 - step) + Math.max(...values) * step
  }
  if (outline.length < 4) return []
  const [left, top] = [box.left + image.clientLeft, box.top + image.clientTop]
  return STEPS.flatMap((down) => STEPS.map((across) => ({ x: left + along(0, across), y: top + along(1, down) })))
}
