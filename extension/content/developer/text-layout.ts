import { boxOf, closest, displayOf, drawnParent, lineage, matches, styleOf } from '../dom/dom.ts'
import { memo } from '../dom/memo.ts'
import type { DeveloperContext } from './context.ts'
import { type Fault, sourceName } from './findings.ts'

/** One line of one text node. */
export type TextLine = { element: Element; box: DOMRect }

/** A line's box is higher than its letters, so it may lose this much of its height unseen. */
const SPARE_SHARE = 0.3
const SPARE_PX = 2
const BAND_PX = 50

export function linesOf(node: Text): TextLine[] {
  const element = drawnParent(node)
  if (!element || !node.data.trim() || styleOf(element).visibility !== 'visible') return []
  const range = new Range()
  range.selectNodeContents(node)
  return [...range.getClientRects()].filter(({ width }) => width > SPARE_PX).map((box) => ({ element, box }))
}

/** The nearest box around an element that does not let its content out. */
export const clipperOf = memo((element: Element): Element | undefined => {
  const { overflowX, overflowY, position } = styleOf(element)
  if (element === document.body || element === document.documentElement) return undefined
  if ((overflowX !== 'visible' || overflowY !== 'visible') && !/^(inline|contents)$/.test(displayOf(element)))
    return element
  const parent = position === 'fixed' ? null : drawnParent(element)
  const holder = parent && position === 'absolute' ? closest(parent, (at) => styleOf(at).position !== 'static') : parent
  return holder ? clipperOf(holder) : undefined
})

function isCutOnPurpose(element: Element, clipper: Element): boolean {
  const moves = (at: Element): boolean =>
    styleOf(at).transform !== 'none' && clipperOf(at) === clipper && at !== clipper
  const { textOverflow, webkitLineClamp } = styleOf(clipper)
  return textOverflow !== 'clip' || webkitLineClamp !== 'none' || closest(element, moves) !== undefined
}

/** Text that runs past a box which hides the rest, and shows no ellipsis. */
export function cutText(page: DeveloperContext, lines: TextLine[]): Fault[] {
  const faults = new Map<Element, Fault>()
  for (const [element, own] of Map.groupBy(lines, (line) => line.element)) {
    const clipper = clipperOf(element)
    if (!clipper || faults.has(clipper) || isCutOnPurpose(element, clipper)) continue
    const [frame, { overflowX, overflowY }] = [boxOf(clipper), styleOf(clipper)]
    // What is wholly outside is another slide, or a part that is folded away.
    const shows = ({ box }: TextLine): boolean =>
      box.left < frame.right && box.right > frame.left && box.top < frame.bottom && box.bottom > frame.top
    if (!own.some(shows)) continue
    const across = Math.max(...own.map(({ box }) => Math.max(box.right - frame.right, frame.left - box.left)))
    const down = Math.max(
      ...own.map(({ box }) => (box.bottom - frame.bottom > box.height * SPARE_SHARE ? box.bottom - frame.bottom : 0)),
    )
    const lost = Math.max(/hidden|clip/.test(overflowX) ? across : 0, /hidden|clip/.test(overflowY) ? down : 0)
    const by = clipper === element ? 'its' : `${sourceName(page, clipper, false)}'s`
    if (lost > SPARE_PX)
      faults.set(clipper, { element, text: `${Math.round(lost)} px are cut off by ${by} hidden overflow` })
  }
  return [...faults.values()]
}

/** A menu, a dialog or a bar is meant to lie over the page. So is anything with a background of its own. */
function liesOver(element: Element, other: Element): boolean {
  const shared = new Set(lineage(other))
  const isLayer = (at: Element): boolean => {
    const { position, backgroundColor, backgroundImage } = styleOf(at)
    const isPainted = backgroundColor.startsWith('rgb(') || backgroundImage !== 'none'
    return /fixed|sticky/.test(position) || (position === 'absolute' && isPainted) || matches(at, 'dialog, [popover]')
  }
  return [...lineage(element)].some((at) => !shared.has(at) && isLayer(at))
}

function isInSight({ element, box }: TextLine): boolean {
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2]
  for (let at = clipperOf(element); at; at = clipperOf(drawnParent(at) ?? document.body)) {
    const { left, right, top, bottom } = boxOf(at)
    if ((x < left && box.right < left) || (x > right && box.left > right) || y < top || y > bottom) return false
  }
  return !/^rgba\(.*, 0\)$/.test(styleOf(element).color)
}

function overlap(one: DOMRect, other: DOMRect): boolean {
  const across = Math.min(one.right, other.right) - Math.max(one.left, other.left)
  const down = Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top)
  return across > 2 * SPARE_PX && down > Math.min(one.height, other.height) / 2
}

export function overlappingText(page: DeveloperContext, lines: TextLine[]): Fault[] {
  const faults = new Map<Element, Fault>()
  // Only lines at about one height are compared.
  const bands = Map.groupBy(lines.filter(isInSight), ({ box }) => Math.floor((box.top + box.height / 2) / BAND_PX))
  for (const [band, own] of bands) {
    const near = [...own, ...(bands.get(band + 1) ?? [])]
    for (const [index, { element, box }] of own.entries()) {
      const other = near.find((line, at) => at > index && line.element !== element && overlap(box, line.box))?.element
      if (!other || faults.has(element) || faults.has(other) || liesOver(element, other) || liesOver(other, element))
        continue
      faults.set(element, { element, text: `overlaps ${sourceName(page, other)}` })
    }
  }
  return [...faults.values()]
}
