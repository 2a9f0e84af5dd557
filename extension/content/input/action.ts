import { ToolError } from '../../../protocol/errors.ts'
import type { PageAnswer, Point, Slot } from '../../../protocol/page-api.ts'
import type { SemanticsContext } from '../semantics/context.ts'
import type { Fingerprint } from '../semantics/fingerprint.ts'
import { fingerprintOf, rowHolds } from '../semantics/fingerprint.ts'
import type { Lateness } from './late-input.ts'

/** The check of one click as it arrives. */
export type ClickGuard = {
  target: Element
  /** The target's name as it was pressed. */
  name: string
  parent: Element | null
  presses: number
  /** By `performance.now()`. */
  setAt: number
  /** Some event of the click has reached us. */
  hasArrived?: boolean
  refusal?: ToolError
  dropsRelease?: boolean
  /** Set if the press was a finger's. Its click comes later, unless the page cancels one of the touches. */
  tap?: { touches: Event[]; clicked: PromiseWithResolvers<true> }
  note?: string
}

/** A text that is being typed. `field` had the focus at the last key, and `mayLeave` says that this key moves it. */
export type Typing = {
  field: Element | undefined
  mayLeave: boolean
  wasKeyStopped: boolean
  isKeyDown: boolean
  /** The plain field in which it began, and the text on both sides of the caret then. */
  start?: { field: HTMLInputElement | HTMLTextAreaElement; head: string; tail: string }
}

export type Axis = 'x' | 'y'
/** `room` is how far the scroller could go in all, at the time. `wheel` is set if nothing moved but for a wheel event. */
export type Scroll = PageAnswer<'scrolled'> & { scroller: Element; axis: Axis; room: number; wheel?: 'sent' | 'taken' }

/**
 * What the running action keeps between its calls into the page. A click goes through them in this order: `locate`
 * holds the element, `aim` notes where it is, `guardClick` sets the guard, and `clickVerdict` takes it away.
 */
export class Action {
  readonly lateness: Lateness
  aimed: { slot: Slot; box: DOMRect; point: Point } | undefined
  guard: ClickGuard | undefined
  typing: Typing | undefined
  /** Where this document last saw the pointer. */
  pointer: Point | undefined
  /** What the agent's last move of the pointer landed on. */
  hovered: Element | undefined
  scroll: Scroll | undefined
  readonly #page: SemanticsContext
  readonly #slots = new Map<Slot, { element: Element; fingerprint: Fingerprint }>()

  constructor(page: SemanticsContext, lateness: Lateness) {
    this.#page = page
    this.lateness = lateness
  }

  hold(slot: Slot, element: Element): void {
    if (this.aimed?.slot === slot && element !== this.#slots.get(slot)?.element) this.aimed = undefined
    this.#slots.set(slot, { element, fingerprint: fingerprintOf(this.#page, element) })
  }

  get target(): Element | undefined {
    return this.#slots.get('target')?.element
  }

  /** The held element as it is, even if the page has removed it. */
  lastHeld(slot: Slot = 'target'): Element {
    const element = this.#slots.get(slot)?.element
    if (!element) throw new ToolError('TARGET_CHANGED', 'The page changed during the action. Inspect it again.')
    return element
  }

  /** The held element, provided that it is still there and still belongs to the same row. */
  held(slot: Slot = 'target'): Element {
    const element = this.lastHeld(slot)
    const fingerprint = this.#slots.get(slot)?.fingerprint
    if (element.isConnected && fingerprint && rowHolds(this.#page, element, fingerprint)) return element
    throw new ToolError('TARGET_CHANGED', 'The page removed or replaced the element. Inspect it again.')
  }
}
