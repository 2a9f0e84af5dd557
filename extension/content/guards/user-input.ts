import { activeElement, attribute, descendants, tagOf, treesBelow, withTags } from '../dom/dom.ts'
import { notify } from '../link/notify.ts'
import type { TextField } from '../secrets/detection.ts'
import { takesText } from '../secrets/detection.ts'
import { rawValue } from '../semantics/controls.ts'
import { nameOf } from '../semantics/names.ts'
import { isEditor } from '../semantics/roles.ts'
import type { GuardsContext } from './context.ts'
import { restoreForeignFrames } from './foreign-frames.ts'

/** The worker takes a few milliseconds to lift the block on writes. */
const UNBLOCKING_MS = 150

export function handBack(page: GuardsContext): void {
  page.driver.endInput()
  page.driver.interception = undefined
  page.driver.isAgentsTurn = false
  restoreForeignFrames(page)
}

function isTextField(element: Element): element is TextField {
  return takesText(element) && element.type !== 'hidden'
}

/** A script cannot wait without letting the event go on, and the page may write in answer to this very one. */
function holdPageUntilUnblocked({ driver }: GuardsContext): void {
  if (!driver.blocksWrites) return
  const until = performance.now() + UNBLOCKING_MS
  while (performance.now() < until);
  driver.blocksWrites = false
}

function onInput(page: GuardsContext, event: Event): void {
  if (!event.isTrusted || page.driver.isAgentInput) return
  handBack(page)
  notify({ kind: 'userInput' })
  holdPageUntilUnblocked(page)
}

function noteEdit(page: GuardsContext, field: Element): void {
  if (!page.userTyped.has(field)) notify({ kind: 'userEdit' })
  page.userTyped.set(field, rawValue(page, field) ?? '')
}

function onEdit(page: GuardsContext, event: Event): void {
  const field = activeElement()
  if (!field || !(isTextField(field) || isEditor(field))) return
  // This notes a secret field's value, which the page may wipe before the next call.
  page.secrets.isSecret(field)
  if (page.driver.isAgentInput || !event.isTrusted || page.driver.interception) return
  // Masks and editors rewrite the value in their own listeners, after this one.
  noteEdit(page, field)
  page.scope.defer(() => noteEdit(page, field))
}

/** A page that the user had before we did: edited fields are taken to be theirs. */
function adoptEarlierEdits(page: GuardsContext): void {
  if (!navigator.userActivation.hasBeenActive) return
  const fields = [...treesBelow(document)].flatMap((tree) => descendants(tree, 'input, textarea, [contenteditable]'))
  for (const field of fields) {
    const isEdited =
      isTextField(field) && (field.value !== field.defaultValue || field.matches(':user-valid, :user-invalid'))
    if (isEdited || (field === activeElement() && (isTextField(field) || isEditor(field)))) noteEdit(page, field)
  }
}

export function watchInput(page: GuardsContext, loadedUnwatched: boolean): void {
  // Dictation and dropped text come with no key or press.
  for (const type of ['pointerdown', 'keydown', 'beforeinput'])
    page.scope.listen(window, type, (event) => onInput(page, event))
  // Rich editors cancel beforeinput and make the edit themselves, so that no input event follows.
  for (const type of ['beforeinput', 'input', 'paste']) page.scope.listen(window, type, (event) => onEdit(page, event))
  if (loadedUnwatched) adoptEarlierEdits(page)
}

function wordsIn(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []
}

/** A page may trim a draft, put it in a format, cut its end off or correct a few words. It is still the user's. */
function survivesIn(typed: string, value: string): boolean {
  if (typed.trim() === '' || value.trim() === '') return false
  const [words, kept] = [wordsIn(typed), wordsIn(value)]
  if (words.length === 0 || kept.length === 0) return value.includes(typed.trim())
  if (kept.join('').includes(words.join('')) || words.join('').startsWith(kept.join(''))) return true
  const keptWords = new Set(kept)
  return words.filter((word) => keptWords.has(word)).length > words.length / 2
}

/** The field itself, or the one that the page has drawn in its place. */
function successorOf(field: Element): Element[] {
  if (field.isConnected) return [field]
  const identity = (element: Element): string =>
    ['id', 'name', 'aria-label'].map((name) => attribute(element, name)).join()
  return withTags(tagOf(field)).filter(
    (other) => (isTextField(other) || isEditor(other)) && identity(other) === identity(field),
  )
}

/** The fields that still hold what the user typed. */
export function editedFields(page: GuardsContext): Element[] {
  return [...page.userTyped].flatMap(([field, typed]) =>
    successorOf(field).filter((now) => survivesIn(typed, rawValue(page, now) ?? '')),
  )
}

export function userEdits(page: GuardsContext): string[] {
  return editedFields(page).map((field) => nameOf(page, field))
}
