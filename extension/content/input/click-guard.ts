import { ToolError } from '../../../protocol/errors.ts'
import type { PageAnswer, Point } from '../../../protocol/page-api.ts'
import { closest, descendants, drawnParent, shadowOf, styleOf, tagOf } from '../dom/dom.ts'
import { forgetMemos } from '../dom/memo.ts'
import type { Call } from '../link/handlers.ts'
import { roleOf } from '../semantics/clickables.ts'
import { mention } from '../semantics/controls.ts'
import { declaredName } from '../semantics/names.ts'
import { watchFrameAfterClick } from '../settle/settle.ts'
import type { ClickGuard } from './action.ts'
import type { InputContext } from './context.ts'
import { coveredError, elementAt, reaches } from './hit.ts'
import { MOUSE_EVENTS, PASSIVE, swallow, TOUCH_EVENTS } from './late-input.ts'
import { keepPickerShut, shutOpenPicker } from './native-pickers.ts'
import { requireEnabled } from './target.ts'

// The page may change between our hit check and the press. So the press is checked again as it arrives, and swallowed
// if it would land on something else.

const RIGHT_BUTTON = 2
/** On a page that can be zoomed, Chrome waits 300 ms for a second tap. */
const TAP_MS = 600

function sameWords(one: string, other: string): boolean {
  return one.replace(/\d/g, '') === other.replace(/\d/g, '')
}

/** Hovering can change the layout, so a new hit test may find another element than the event did. */
function hitBy(event: MouseEvent): Element | undefined {
  const [first] = event.composedPath()
  const isExact = first instanceof Element && !shadowOf(first)
  return isExact ? first : elementAt({ x: event.clientX, y: event.clientY })
}

function checkPress(page: InputContext, current: ClickGuard, hit: Element | undefined): void {
  const target = page.action.held(page.action.aimed?.slot)
  if (!reaches(page, hit, target)) {
    const isGone = !target.checkVisibility({ visibilityProperty: true })
    throw isGone
      ? new ToolError(
          'TARGET_CHANGED',
          'The element hid as the pointer reached it. Nothing was clicked. Inspect the page again.',
        )
      : coveredError(page, target, hit)
  }
  requireEnabled(page, target)
  current.name = declaredName(page, target)
}

function checkRelease(page: InputContext, current: ClickGuard, point: Point): void {
  const { target } = current
  const hit = elementAt(point)
  if (target.isConnected && reaches(page, hit, target)) return
  const other = hit && closest(hit, (element) => roleOf(page, element) !== undefined)
  const isGone = !target.isConnected || !target.checkVisibility()
  const isLookAlike = other && drawnParent(other) === current.parent && tagOf(other) === tagOf(target)
  if (isLookAlike && roleOf(page, other) === 'option') {
    // A list that chose on the press has closed the gap. Some choose on the release as well.
    current.dropsRelease = !sameWords(declaredName(page, other), current.name)
  } else if (isLookAlike) {
    throw new ToolError(
      isGone ? 'TARGET_CHANGED' : 'COVERED',
      `While the button was down the page put ${mention(page, other)} in the element's place. That one was not clicked.`,
    )
  }
  // Menus and pickers act on the press itself, and then cover or remove what was pressed.
  current.note = `The page ${isGone ? 'removed' : 'covered or moved'} the element as it was pressed, so it got the press but no click.`
}

function onPress(page: InputContext, event: Event): void {
  const { guard } = page.action
  if (!guard || !event.isTrusted || !page.driver.isAgentInput || !(event instanceof MouseEvent)) return
  const point = { x: event.clientX, y: event.clientY }
  // A listener of the page's that is older than ours can keep any of these events from us.
  const isPress = event.type === 'pointerdown' || (event.type === 'mousedown' && guard.presses === 0)
  // The right button opens its menu at the press, and gives no click.
  const isClickEnding = event.type === 'pointerup' && event.button !== RIGHT_BUTTON
  guard.hasArrived = true
  if (event instanceof PointerEvent && event.pointerType === 'touch')
    guard.tap ??= { touches: [], clicked: Promise.withResolvers() }
  if (/^(click|contextmenu)$/.test(event.type)) guard.tap?.clicked.resolve(true)
  try {
    if (isPress || event.type === 'pointerup') forgetMemos()
    if (event.type === (guard.tap ? 'click' : 'pointerup')) watchFrameAfterClick(page)
    if (isPress && guard.presses++ === 0) checkPress(page, guard, hitBy(event))
    else if (isClickEnding && !guard.refusal && guard.presses === 1) checkRelease(page, guard, point)
  } catch (error) {
    if (!(error instanceof ToolError)) throw error
    guard.refusal = error
  }
  if (guard.refusal || guard.dropsRelease) swallow(event)
  else guard.note = keepPickerShut(event) ?? guard.note
}

function onTouch({ action: { guard }, driver }: InputContext, event: Event): void {
  if (!guard || !event.isTrusted || !driver.isAgentInput) return
  guard.tap?.touches.push(event)
  if (guard.refusal || guard.dropsRelease) swallow(event)
}

function onMove(page: InputContext, event: PointerEvent): void {
  page.action.pointer = { x: event.clientX, y: event.clientY }
  page.action.hovered = page.driver.isAgentInput ? hitBy(event) : undefined
}

export function installClickGuard(page: InputContext): void {
  for (const type of MOUSE_EVENTS) page.scope.listen(window, type, (event) => onPress(page, event))
  page.scope.listen(window, 'pointermove', (event: PointerEvent) => onMove(page, event), PASSIVE)
  for (const type of TOUCH_EVENTS) page.scope.listen(window, type, (event) => onTouch(page, event), PASSIVE)
}

function isStyledImage(element: Element): boolean {
  const styles = [styleOf(element), getComputedStyle(element, '::before'), getComputedStyle(element, '::after')]
  return styles.some(({ content }) => content.includes('url('))
}

export function guardClick(page: InputContext, _: null, { notAfter }: Call): PageAnswer<'guardClick'> {
  page.action.lateness.watch('mouse', notAfter)
  const target = page.action.lastHeld(page.action.aimed?.slot)
  page.action.guard = { target, name: '', parent: drawnParent(target), presses: 0, setAt: performance.now() }
  return { mayFlicker: [target, ...descendants(target, ':scope > :empty').slice(0, 2)].some(isStyledImage) }
}

/** Whether the pointer rests on the guarded element, and hovering leaves that under it. */
export function restsOnTarget(page: InputContext): boolean {
  const { guard, hovered, pointer } = page.action
  if (!guard || !pointer) return false
  return reaches(page, hovered, guard.target) && reaches(page, elementAt(pointer), guard.target)
}

/** Ends the agent's input, and the guards that went with it. */
export function endInput(page: InputContext): void {
  page.action.guard = page.action.typing = undefined
  page.refs.endAction()
  shutOpenPicker()
  page.action.lateness.endWatch()
  page.driver.endInput()
}

export function pointerIsAt(page: InputContext, { x, y }: Point): boolean {
  const { pointer } = page.action
  return pointer !== undefined && Math.hypot(pointer.x - x, pointer.y - y) <= 3
}

/** The guard stays until a tap has given its click, or is known to give none. */
export async function clickVerdict(page: InputContext): Promise<PageAnswer<'clickVerdict'>> {
  const { guard } = page.action
  if (guard?.tap && !guard.tap.touches.some(({ defaultPrevented }) => defaultPrevented)) {
    const hasClicked = await Promise.race([
      guard.tap.clicked.promise,
      new Promise((resolve) => setTimeout(resolve, TAP_MS)),
    ])
    if (!hasClicked) guard.note ??= 'The page got the touch, but the browser did not turn it into a click.'
  }
  return endClick(page)
}

function endClick(page: InputContext): PageAnswer<'clickVerdict'> {
  const ended = page.action.guard
  page.action.guard = undefined
  page.action.lateness.endWatch()
  if (ended?.refusal) throw ended.refusal
  if (ended && !ended.hasArrived && !page.probe.sawPressSince(ended.setAt)) {
    throw new ToolError(
      'TARGET_CHANGED',
      'The click was sent, but this document did not see it arrive. Look before retrying.',
    )
  }
  return { note: shutOpenPicker() ?? ended?.note }
}
