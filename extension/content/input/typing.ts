import type { PageAnswer, PageParams } from '../../../protocol/page-api.ts'
import { activeElement, isFrame } from '../dom/dom.ts'
import { forgetMemos } from '../dom/memo.ts'
import { isVisible } from '../dom/visibility.ts'
import { isCodeBox } from '../secrets/detection.ts'
import { editorOf } from '../semantics/code-editors.ts'
import type { Typing } from './action.ts'
import type { InputContext } from './context.ts'
import { isEditable } from './focus.ts'
import { KEY_EVENTS, swallow } from './late-input.ts'

// The page or the user can move the focus between two keys. The rest of a text must not follow it to just any field.

/** A full box of a code, or a full part of a card or phone number, may pass the focus on to the next. */
function passesOn(field: Element, next: Element): boolean {
  if (!(field instanceof HTMLInputElement && next instanceof HTMLInputElement)) return false
  return isCodeBox(field) ? isCodeBox(next) || isFull(field) : isFull(field)
}

function isFull({ maxLength, value }: HTMLInputElement): boolean {
  return maxLength > 0 && value.length >= maxLength
}

function mayFollow(page: InputContext, { field, mayLeave }: Typing, next: Element | undefined): boolean {
  // A first key may open a cell's editor or a search box.
  if (next === field || mayLeave || !field || !isEditable(field)) return true
  if (!next || !isEditable(next)) return false
  const wouldUnmask = page.secrets.isSecret(field) && !page.secrets.isSecret(next) && !isCodeBox(next)
  // A page that draws its field anew puts the focus in the new one.
  return !wouldUnmask && (!field.isConnected || passesOn(field, next))
}

function onKey(page: InputContext, event: Event): void {
  const { typing } = page.action
  if (!typing || !event.isTrusted || !page.driver.isAgentInput) return
  if (event instanceof KeyboardEvent && event.type === 'keydown') {
    forgetMemos()
    typing.wasKeyStopped ||= !mayFollow(page, typing, activeElement())
    typing.field = activeElement()
    typing.mayLeave = event.key === 'Tab' || event.key === 'Enter'
    typing.isKeyDown = !typing.wasKeyStopped
  } else if (event.type !== 'keyup') {
    // The page's own keydown handler may have moved the focus, and the character would go there.
    forgetMemos()
    typing.wasKeyStopped ||= !mayFollow(page, typing, activeElement())
  }
  // A key that the page saw go down comes up.
  if (typing.wasKeyStopped && !(event.type === 'keyup' && typing.isKeyDown)) swallow(event)
}

export function installTypingGuard(page: InputContext): void {
  for (const type of KEY_EVENTS) page.scope.listen(window, type, (event) => onKey(page, event))
}

/** Terminals and code editors take their keys through a field that is out of sight, and empty it as they please. */
function startIn(field: Element | undefined): Typing['start'] {
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return undefined
  if (!/^(text|textarea|search|tel|url|email|password|number)$/.test(field.type)) return undefined
  if (!isVisible(field) || editorOf(field) !== field) return undefined
  const { value, selectionStart, selectionEnd } = field
  // A number or email field does not say where its caret is.
  if (value && selectionStart === null) return undefined
  return { field, head: value.slice(0, selectionStart ?? 0), tail: value.slice(selectionEnd ?? 0) }
}

function enteredSince({ field, head, tail }: NonNullable<Typing['start']>): string | undefined {
  const rest = field.value.slice(head.length)
  const isIntact =
    field === activeElement() && field.value !== '' && field.value.startsWith(head) && rest.endsWith(tail)
  return isIntact ? rest.slice(0, rest.length - tail.length) : undefined
}

export function beginTyping(page: InputContext): void {
  const field = activeElement()
  page.action.typing = { field, mayLeave: false, wasKeyStopped: false, isKeyDown: false, start: startIn(field) }
}

export function typingState(page: InputContext, { isDone }: PageParams<'typingState'>): PageAnswer<'typingState'> {
  const { typing } = page.action
  if (!typing) return { hasStrayed: false, wasKeyStopped: false }
  const now = activeElement()
  const hasStrayed = !mayFollow(page, typing, now)
  // Once the focus is in a frame, no key event of this document says so.
  if (!hasStrayed && now && isFrame(now)) typing.field = now
  const entered = isDone && typing.start ? enteredSince(typing.start) : undefined
  return { hasStrayed, wasKeyStopped: typing.wasKeyStopped, entered }
}
