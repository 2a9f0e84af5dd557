import { boxOf, closest, isWithin, styleOf } from '../dom/dom.ts'
import type { Axis } from '../input/action.ts'
import { isInnerScroller, pageScroller, scrollerInside, turnWheel } from '../input/scroll.ts'
import { undrawnAround } from '../semantics/undrawn.ts'
import { nextFrame } from '../settle/next-frame.ts'
import type { DataContext, DrawnRow, HeldList } from './list.ts'

export const FAR: number = 1e9

/** A row with no box of its own has its cells' place. */
export function edgesOf({ parts: [part] }: DrawnRow): { top: number; bottom: number } {
  const box = part && boxOf(part)
  return (box?.height === 0 && part?.firstElementChild ? boxOf(part.firstElementChild) : box) ?? { top: 0, bottom: 0 }
}

/** A list with a scroll bar of its own making hides its overflow, and is scrolled by script all the same. */
function isScrolledByScript(element: Element, axis: Axis): boolean {
  const room = axis === 'y' ? element.scrollHeight - element.clientHeight : element.scrollWidth - element.clientWidth
  return (
    styleOf(element)[axis === 'y' ? 'overflowY' : 'overflowX'] === 'hidden' &&
    room > 50 &&
    element !== document.body &&
    element !== document.documentElement
  )
}

/** What shows a part of a list, and moves it. */
export class Viewport {
  readonly scroller: Element
  readonly #held: HeldList
  readonly #middle: Element[]

  constructor(page: DataContext, held: HeldList, rows: DrawnRow[]) {
    const { root } = held.list
    this.#held = held
    this.#middle = rows[rows.length >> 1]?.parts ?? [root]
    const undrawn = undrawnAround(page, this.#middle).find(
      ({ unit, list, isEstimate }) => unit === 'rows' && (isWithin(list, root) || !isEstimate),
    )
    held.isWindowed ||= undrawn !== undefined
    const measured = undrawn?.isEstimate && undrawn.scroller !== document.documentElement ? undrawn.scroller : undefined
    const own = this.#around('y', (at) => isInnerScroller(at, 'y') && isWithin(at, root))
    this.scroller =
      own ??
      measured ??
      (held.isWindowed ? scrollerInside(root, 'y') : undefined) ??
      this.#around('y') ??
      pageScroller()
  }

  /** What moves the columns, if they do not all fit. */
  get sideways(): Element | undefined {
    return this.#around('x') ?? (this.#held.isWindowed ? scrollerInside(this.#held.list.root, 'x') : undefined)
  }

  get window(): { top: number; bottom: number } {
    return this.scroller === pageScroller() ? { top: 0, bottom: innerHeight } : boxOf(this.scroller)
  }

  /** From the screen to a place in the list, which scrolling does not change. */
  yOf(onScreen: number): number {
    return onScreen - this.window.top + this.scroller.scrollTop
  }

  /** A pinned row stays where it is while the others go by. */
  isPinned({ parts }: DrawnRow): boolean {
    const stays = (at: Element): boolean => at === this.scroller || /sticky|fixed/.test(styleOf(at).position)
    return parts.every((part) => closest(part, stays) !== this.scroller)
  }

  /** False if it was there already. */
  async scroll(element: Element, to: ScrollToOptions): Promise<boolean> {
    const before = this.#remember(element)
    element.scrollTo({ ...to, behavior: 'instant' })
    if (element.scrollTop === before.top && element.scrollLeft === before.left) return false
    await nextFrame()
    return true
  }

  /** For a list that moves its rows by itself. False if it does not take the wheel. */
  async turnWheel(deltaY: number): Promise<boolean> {
    const isTaken = this.#held.isWindowed && turnWheel(this.#held.list.root, 0, deltaY)
    if (isTaken) await nextFrame()
    return isTaken
  }

  /** A list loads more only once its end is on the screen. */
  reveal(): void {
    if (this.scroller === pageScroller()) return
    this.#remember(pageScroller())
    this.scroller.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' })
  }

  #remember(element: Element): ScrollToOptions {
    const now = { top: element.scrollTop, left: element.scrollLeft }
    if (!this.#held.origins.has(element)) this.#held.origins.set(element, now)
    return now
  }

  #around(axis: Axis, test?: (at: Element) => boolean): Element | undefined {
    const nearest = (holds: (at: Element) => boolean): Element | undefined =>
      this.#middle.map((part) => closest(part, (at) => at !== part && holds(at))).find(Boolean)
    if (test) return nearest(test)
    return nearest((at) => isInnerScroller(at, axis)) ?? nearest((at) => isScrolledByScript(at, axis))
  }
}
