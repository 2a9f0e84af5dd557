import { ToolError } from '../../../protocol/errors.ts'
import type { PageAnswer, PageRequest, Point } from '../../../protocol/page-api.ts'
import { closest, drawnParent, tagOf } from '../dom/dom.ts'
import { forgetMemos } from '../dom/memo.ts'
import { isAgentInput } from '../guards/driver.ts'
import { held, lastHeld, requireEnabled } from '../locate/held.ts'
import { roleOf } from '../semantics/clickables.ts'
import { mention } from '../semantics/controls.ts'
import { declaredName } from '../semantics/names.ts'
import { watchFrameAfterClick } from '../settle/activity.ts'
import { aimed } from './aim.ts'
import { coveredError, elementAt, reaches } from './hit.ts'
import { endLatenessWatch, MOUSE_EVENTS, swallow, watchLateness } from './late-input.ts'
import { keepPickerShut, shutOpenPicker } from './native-pickers.ts'

// The page may change between our hit check and the press. So the press is checked again as it arrives, and swallowed
// if it would land on something else.

type Guard = {
  target: Element
  name: string
  home: Element | null
  presses: number
  refusal?: ToolError
  dropsRelease?: boolean
  note?: string
}

let guard: Guard | undefined
let pointer: Point | undefined

function sameWords(one: string, other: string): boolean {
  return one.replace(/\d/g, '') === other.replace(/\d/g, '')
}

function checkPress(current: Guard, point: Point): void {
  const hit = elementAt(point)
  const target = held(aimed?.slot)
  if (!reaches(hit, target)) {
    const isGone = !target.checkVisibility({ visibilityProperty: true })
    throw isGone
      ? new ToolError('TARGET_CHANGED', 'The element hid as the pointer reached it. Nothing was clicked.')
      : coveredError(target, hit)
  }
  requireEnabled(target)
  current.name = declaredName(target)
}

function checkRelease(current: Guard, point: Point): void {
  const { target } = current
  const hit = elementAt(point)
  if (target.isConnected && reaches(hit, target)) return
  const other = hit && closest(hit, (element) => roleOf(element) !== undefined)
  const isGone = !target.isConnected || !target.checkVisibility()
  const isLookAlike = other && drawnParent(other) === current.home && tagOf(other) === tagOf(target)
  if (isLookAlike && roleOf(other) === 'option') {
    // A list that chose on the press has closed the gap. Some choose on the release as well.
    current.dropsRelease = !sameWords(declaredName(other), current.name)
  } else if (isLookAlike) {
    throw new ToolError(
      isGone ? 'TARGET_CHANGED' : 'COVERED',
      `While the button was down the page put ${mention(other)} in the element's place. That one was not clicked.`,
    )
  }
  // Menus and pickers act on the press itself, and then cover or remove what was pressed.
  current.note = `The page ${isGone ? 'removed' : 'covered or moved'} the element as it was pressed, so it got the press but no click.`
}

function onPress(event: Event): void {
  if (!guard || !event.isTrusted || !isAgentInput() || !(event instanceof MouseEvent)) return
  const point = { x: event.clientX, y: event.clientY }
  try {
    if (event.type === 'pointerdown' || event.type === 'pointerup') forgetMemos()
    if (event.type === 'pointerup') watchFrameAfterClick()
    if (event.type === 'pointerdown' && guard.presses++ === 0) checkPress(guard, point)
    else if (event.type === 'pointerup' && !guard.refusal && guard.presses === 1) checkRelease(guard, point)
  } catch (error) {
    if (!(error instanceof ToolError)) throw error
    guard.refusal = error
  }
  if (guard.refusal || guard.dropsRelease) swallow(event)
  else guard.note = keepPickerShut(event, elementAt(point)) ?? guard.note
}

function onMove(event: PointerEvent): void {
  pointer = { x: event.clientX, y: event.clientY }
}

export function installClickGuard(): void {
  for (const type of MOUSE_EVENTS) addEventListener(type, onPress, true)
  addEventListener('pointermove', onMove, { capture: true, passive: true })
}

export function guardClick(_: null, { notAfter }: PageRequest): void {
  watchLateness('mouse', notAfter)
  const target = lastHeld(aimed?.slot)
  guard = { target, name: '', home: drawnParent(target), presses: 0 }
}

export function dropClickGuard(): void {
  guard = undefined
}

export function pointerIsAt({ x, y }: Point): boolean {
  return pointer !== undefined && Math.hypot(pointer.x - x, pointer.y - y) <= 3
}

export function clickVerdict(): PageAnswer<'clickVerdict'> {
  const ended = guard
  guard = undefined
  endLatenessWatch()
  if (ended?.refusal) throw ended.refusal
  if (ended?.presses === 0) {
    throw new ToolError(
      'TARGET_CHANGED',
      'The click was sent, but this document did not see it arrive. Look before retrying.',
    )
  }
  return { note: shutOpenPicker() ?? ended?.note }
}
