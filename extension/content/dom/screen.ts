/** Wider than any scrollbar. */
const SCROLLBAR_PX = 30

/** What is on screen, in the page's coordinates. That is all of the viewport, unless a phone pans across a wider page. */
export function screenBox(): DOMRect {
  const shown = window === top ? visualViewport : null
  if (!shown || innerWidth - shown.width <= SCROLLBAR_PX) return new DOMRect(0, 0, innerWidth, innerHeight)
  return new DOMRect(shown.offsetLeft, shown.offsetTop, Math.round(shown.width), Math.round(shown.height))
}
