import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { PageAnswer, PageRequest } from '../../../protocol/page-api.ts'
import { sendReceipt } from '../guards/lifeline.ts'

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
const KEY_EVENTS = ['keydown', 'keypress', 'beforeinput', 'keyup']

let watch: Watch | undefined
let swallowedLast = false
let isUnreported = false

export function swallow(event: Event): void {
  event.preventDefault()
  event.stopImmediatePropagation()
}

function onInput(event: Event): void {
  if (!watch || !event.isTrusted || watch.device !== (event instanceof MouseEvent ? 'mouse' : 'keyboard')) return
  // The browser stamps an event as it is sent, so this tells the agent's queued input from the user's later one.
  const waitedMs = performance.now() - event.timeStamp
  if (Date.now() - waitedMs > watch.until) return
  const isOver = Date.now() >= watch.until
  if (event.type === 'keydown' || (event.type === 'pointerdown' && watch.presses++ === 0)) {
    watch.isSwallowing = isOver || waitedMs > watch.patienceMs
    swallowedLast = watch.isSwallowing
    isUnreported = watch.isSwallowing
    // A page that is always this slow gets its input in the end.
    if (watch.isSwallowing) watch.patienceMs *= 2
  }
  // What the page has seen go down must come up, even after the end.
  const isRelease = event.type.endsWith('up')
  if (watch.isSwallowing || (isOver && !isRelease)) swallow(event)
  else if (event.type === 'pointerdown' || event.type === 'keydown') sendReceipt()
  if (event.type === 'keyup') watch.isSwallowing = false
}

export function installLateInputGuard(): void {
  for (const type of [...MOUSE_EVENTS, ...KEY_EVENTS]) addEventListener(type, onInput, true)
}

/** Watches the next click, or all keys, of the call that ends at `until`. */
export function watchLateness(device: Device, until: number): void {
  const patienceMs = swallowedLast && watch?.until === until ? watch.patienceMs : LIMITS.lateInputMs
  watch = { device, until, patienceMs, presses: 0, isSwallowing: false }
  swallowedLast = false
  isUnreported = false
}

export function endLatenessWatch(): void {
  if (watch) watch.until = Math.min(watch.until, Date.now())
}

/** If the last press or key was kept from the page, how long the next may wait. It says so once. */
export function cameLate(): PageAnswer<'cameLate'> {
  const wasSwallowed = isUnreported
  isUnreported = false
  return wasSwallowed && watch ? { patienceMs: watch.patienceMs } : null
}

/** For a call that has run the page's handlers, which may have hung, and is about to change something. */
export function requireInTime({ notAfter }: PageRequest): void {
  if (Date.now() > notAfter) throw new ToolError('TIMEOUT', 'The page was busy until after the deadline.')
}
