import type { Box, PageAnswer } from '../../../protocol/page-api.ts'
import { lineage, plainBox, styleOf } from '../dom/dom.ts'

function overlap(one: Box, other: Box): Box {
  const [x, y] = [Math.max(one.x, other.x), Math.max(one.y, other.y)]
  const width = Math.min(one.x + one.width, other.x + other.width) - x
  const height = Math.min(one.y + one.height, other.y + other.height) - y
  return { x, y, width, height }
}

/** The part of the element's box that the scrollers and the frame around it let through. */
function unclippedBox(element: Element): Box {
  let box = plainBox(element)
  let { position } = styleOf(element)
  for (const ancestor of [...lineage(element)].slice(1)) {
    if (position === 'fixed' || ancestor === document.body) break
    const style = styleOf(ancestor)
    if (position === 'absolute' && style.position === 'static') continue
    position = style.position
    const clips =
      style.overflowX !== 'visible' && style.overflowY !== 'visible' && !/^(inline|contents)$/.test(style.display)
    if (clips && ancestor !== document.documentElement) box = overlap(box, plainBox(ancestor))
  }
  return window === top ? box : overlap(box, viewport())
}

function viewport(): Box {
  return { x: 0, y: 0, width: innerWidth, height: innerHeight }
}

export function isWhollyShown(element: Element): boolean {
  const [whole, shown] = [plainBox(element), overlap(unclippedBox(element), viewport())]
  return shown.width >= whole.width - 2 && shown.height >= whole.height - 2
}

/** What to capture of an element that has been scrolled into view. */
export function captureBox(element: Element): PageAnswer<'reveal'> {
  const [whole, shown] = [plainBox(element), unclippedBox(element)]
  const isSnappedAway = styleOf(document.documentElement).scrollSnapType !== 'none' && !isWhollyShown(element)
  const fits = shown.width <= innerWidth + 1 && shown.height <= innerHeight + 1 && !isSnappedAway
  const isCut = shown.width < whole.width - 2 || shown.height < whole.height - 2
  // A capture beyond the viewport draws fixed bars where they are on screen, so the element goes just below it.
  if (!fits) scrollBy({ top: shown.y - innerHeight, behavior: 'instant' })
  return { box: unclippedBox(element), fits, isCut }
}
