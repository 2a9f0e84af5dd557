import { boxOf, childElements, drawnChildren, drawnParent, shadowOf, styleOf } from '../dom/dom.ts'

type Band = { top: number; bottom: number }

const MANY_CHILDREN = 200
/** Toasts, headers and dialogs sit at either end of a long list of siblings. */
const ENDS = 10

/** Keeps a walk to what is on screen, and notes what it left out. */
export class ViewportFilter {
  skippedAbove = false
  skippedAny = false
  /** Where the main column goes on below the screen. */
  fold: Element | undefined
  #sideFold: Element | undefined
  readonly #bands = new Map<Element, Band>()

  get continuation(): Element | undefined {
    return this.fold ?? this.#sideFold
  }

  admits(element: Element): boolean {
    const parent = drawnParent(element)
    const style = styleOf(element)
    const isFree = style.position === 'fixed' || style.position === 'absolute'
    const band = (!isFree && parent && this.#bands.get(parent)) || { top: 0, bottom: innerHeight }
    const box = boxOf(element)
    const clips = style.overflowY !== 'visible' && element !== document.body
    this.#bands.set(
      element,
      clips ? { top: Math.max(band.top, box.top), bottom: Math.min(band.bottom, box.bottom) } : band,
    )
    if (box.height === 0 || element === document.body) return true
    if (box.top >= band.bottom) {
      const column = boxOf(parent ?? element)
      const isMain = column.left <= innerWidth / 2 && column.right >= innerWidth / 2
      if (isMain) this.fold ??= element
      else this.#sideFold ??= element
      this.skippedAny = true
      return false
    }
    if (box.bottom > band.top || (!clips && box.top + element.scrollHeight > band.top)) return true
    this.skippedAbove = this.skippedAny = true
    return false
  }

  /** Among thousands of stacked siblings, finds those on screen by bisection. */
  *childrenOf(element: Element): Generator<Node, void> {
    const children = childElements(element)
    if (!children.item(MANY_CHILDREN) || shadowOf(element)) {
      yield* drawnChildren(element)
      return
    }
    const band = this.#bands.get(element) ?? { top: 0, bottom: innerHeight }
    const count = children.length
    const first = firstIndex(children, count, (box) => box.bottom > band.top)
    const last = firstIndex(children, count, (box) => box.top >= band.bottom)
    const spans = [
      [0, ENDS],
      [first - 1, last + 2],
      [count - ENDS, count],
    ] as const
    let next = 0
    for (const [start, end] of spans) {
      const from = Math.max(start, next)
      const stop = children.item(end)
      if (from >= end || from >= count) continue
      for (const node of drawnChildren(element, from === 0 ? undefined : (children.item(from) ?? undefined))) {
        if (node === stop) break
        yield node
      }
      next = end
    }
  }
}

function firstIndex(children: HTMLCollection, count: number, isPast: (box: DOMRect) => boolean): number {
  let [low, high] = [0, count]
  while (low < high) {
    const middle = (low + high) >> 1
    // A hidden sibling has no position; the next drawn one speaks for it.
    let drawn = children.item(middle)
    while (drawn && boxOf(drawn).height === 0 && boxOf(drawn).width === 0) drawn = drawn.nextElementSibling
    if (!drawn || isPast(boxOf(drawn))) high = middle
    else low = middle + 1
  }
  return low
}
