import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { PageAnswer } from '../../../protocol/page-api.ts'
import type { Scope } from '../dom/scope.ts'
import type { Call } from '../link/handlers.ts'
import type { Lifeline } from '../link/lifeline.ts'

// A page that hangs takes the input that was sent to it when it wakes, ahead of any word that the call was cancelled.
// So a press or key that has waited too long is kept from the page. If its call still runs, the worker sends it again.

type Device = 'mouse' | 'keyboard'
type Watch = { device: Device; until: number; patienceMs: number; presses: number; isSwallowing: boolean }

export const MOUSE_EVENTS: string[] = [
  'pointerdown',
  'mousedown',
  'pointerup',
  'mouseup',
  'click',
  'auxclick',
  'dblclick',
  'contextmenu',
]
export const TOUCH_EVENTS: string[] = ['touchstart', 'touchend']
/** A listener that may cancel touches would slow the user's scrolling. */
export const PASSIVE: AddEventListenerOptions = { capture: true, passive: true }
export const KEY_EVENTS: string[] = ['keydown', 'keypress', 'beforeinput', 'keyup']
const ARRIVALS = ['keydown', 'click', 'auxclick', 'contextmenu']

export function swallow(event: Event): void {
  if (!(event instanceof TouchEvent)) event.preventDefault()
  event.stopImmediatePropagation()
}

export class Lateness {
  readonly #lifeline: Lifeline
  #watch: Watch | undefined
  #swallowedLast = false
  #isUnreported = false
  /** A page that is on its way out can go between a press and its click, so there a press proves nothing. */
  #isLeaving = false

  constructor(scope: Scope, lifeline: Lifeline) {
    this.#lifeline = lifeline
    for (const type of [...MOUSE_EVENTS, ...KEY_EVENTS]) scope.listen(window, type, (event) => this.#onInput(event))
    for (const type of TOUCH_EVENTS) scope.listen(window, type, (event) => this.#onInput(event), PASSIVE)
    if (!window.navigation) return
    scope.listen(navigation, 'navigate', ({ destination }: NavigateEvent) => {
      this.#isLeaving ||= !destination.sameDocument
    })
    // The navigation has failed or become a download, or the user has come back to the page.
    const stay = (): void => {
      this.#isLeaving = false
    }
    scope.listen(navigation, 'navigateerror', stay)
    scope.listen(navigation, 'navigatesuccess', stay)
    scope.listen(window, 'pageshow', stay)
  }

  /** Watches the next click, or all keys, of the call that ends at `until`. */
  watch(device: Device, until: number): void {
    const before = this.#watch
    const patienceMs = this.#swallowedLast && before?.until === until ? before.patienceMs : LIMITS.lateInputMs
    this.#watch = { device, until, patienceMs, presses: 0, isSwallowing: false }
    this.#swallowedLast = this.#isUnreported = false
  }

  endWatch(): void {
    if (this.#watch) this.#watch.until = Math.min(this.#watch.until, Date.now())
  }

  /** If the last press or key was kept from the page, how long the next may wait. It says so once. */
  cameLate(): PageAnswer<'cameLate'> {
    const wasSwallowed = this.#isUnreported
    this.#isUnreported = false
    return wasSwallowed && this.#watch ? { patienceMs: this.#watch.patienceMs } : null
  }

  #onInput(event: Event): void {
    const watch = this.#watch
    if (!watch || !event.isTrusted || watch.device !== (KEY_EVENTS.includes(event.type) ? 'keyboard' : 'mouse')) return
    // The browser stamps an event as it is sent, so this tells the agent's queued input from the user's later one.
    const waitedMs = performance.now() - event.timeStamp
    if (Date.now() - waitedMs > watch.until) return
    const isOver = Date.now() >= watch.until
    // A listener of the page's that is older than ours can keep pointerdown from us.
    const isPress = event.type === 'pointerdown' || (event.type === 'mousedown' && watch.presses === 0)
    if (event.type === 'keydown' || (isPress && watch.presses++ === 0)) {
      watch.isSwallowing = isOver || waitedMs > watch.patienceMs
      this.#swallowedLast = this.#isUnreported = watch.isSwallowing
      // A page that is always this slow gets its input in the end.
      if (watch.isSwallowing) watch.patienceMs *= 2
    }
    // What the page has seen go down must come up, even after the end.
    const isRelease = /(up|end)$/.test(event.type)
    if (watch.isSwallowing || (isOver && !isRelease)) swallow(event)
    else if ((isPress && !this.#isLeaving) || ARRIVALS.includes(event.type)) this.#lifeline.sendReceipt()
    if (event.type === 'keyup') watch.isSwallowing = false
  }
}

/** For a call that has run the page's handlers, which may have hung, and is about to change something. */
export function requireInTime({ notAfter }: Call): void {
  if (Date.now() > notAfter)
    throw new ToolError('TIMEOUT', 'The page was busy until after the deadline. Look at it before retrying.')
}
