import type { Interception, PageNotice } from '../../../protocol/page-api.ts'
import { activeElement, descendants, treesBelow } from '../dom/dom.ts'
import { rawValue } from '../semantics/controls.ts'
import { nameOf } from '../semantics/names.ts'
import { isEditor } from '../semantics/roles.ts'
import { isSecret } from '../semantics/secrets.ts'
import { restoreForeignFrames } from './foreign-frames.ts'

// The agent's input is as real as the user's, so the two are told apart by when they arrive.

let agentInputUntil = 0
/** Set from the agent's input until the user's next: what the page does in that time is the agent's doing. */
let interception: Interception | undefined
const userTyped = new Map<Element, string>()

export function notify(notice: PageNotice): void {
  // This fails only when the extension has been reloaded, and then nobody is listening.
  if (chrome.runtime?.id) chrome.runtime.sendMessage(notice).catch(() => {})
}

export function isAgentInput(): boolean {
  return Date.now() < agentInputUntil
}

export function agentInterception(): Interception | undefined {
  return interception
}

export function beginInput(blocks: Interception, until: number): void {
  agentInputUntil = until
  interception = blocks
}

export function endInput(): void {
  agentInputUntil = 0
}

export function handBack(): void {
  agentInputUntil = 0
  interception = undefined
  restoreForeignFrames()
}

function isTextField(element: Element): element is HTMLInputElement | HTMLTextAreaElement {
  if (element instanceof HTMLInputElement)
    return !/^(checkbox|radio|range|color|file|hidden|button|submit|reset|image)$/.test(element.type)
  return element instanceof HTMLTextAreaElement
}

function onInput(event: Event): void {
  if (!event.isTrusted || isAgentInput()) return
  handBack()
  notify({ kind: 'userInput' })
}

function noteEdit(field: Element): void {
  if (!userTyped.has(field)) notify({ kind: 'userEdit' })
  userTyped.set(field, rawValue(field) ?? '')
}

function onEdit(event: Event): void {
  const field = activeElement()
  if (!field || !(isTextField(field) || isEditor(field))) return
  isSecret(field)
  if (isAgentInput() || !event.isTrusted || interception) return
  // Masks and editors rewrite the value in their own listeners, after this one.
  noteEdit(field)
  setTimeout(() => noteEdit(field))
}

/** A page that the user had before we did: edited fields are taken to be theirs. */
function adoptEarlierEdits(): void {
  if (!navigator.userActivation.hasBeenActive) return
  const fields = [...treesBelow(document)].flatMap((tree) => descendants(tree, 'input, textarea, [contenteditable]'))
  for (const field of fields) {
    const isEdited =
      isTextField(field) && (field.value !== field.defaultValue || field.matches(':user-valid, :user-invalid'))
    if (isEdited || (field === activeElement() && (isTextField(field) || isEditor(field)))) noteEdit(field)
  }
}

export function watchInput(loadedUnwatched: boolean): void {
  // Dictation and dropped text come with no key or press.
  for (const type of ['pointerdown', 'keydown', 'beforeinput']) addEventListener(type, onInput, true)
  // Rich editors cancel beforeinput and make the edit themselves, so that no input event follows.
  for (const type of ['beforeinput', 'input', 'paste']) addEventListener(type, onEdit, true)
  if (loadedUnwatched) adoptEarlierEdits()
}

/** The names of the fields that still hold what the user typed. */
export function userEdits(): string[] {
  const holds = ([field, typed]: [Element, string]): boolean =>
    field.isConnected && typed.trim() !== '' && Boolean(rawValue(field)?.includes(typed))
  return [...userTyped].filter(holds).map(([field]) => nameOf(field))
}
