import { activeElement } from '../dom/dom.ts'
import { isTextInput } from '../input/focus.ts'
import type { FormsContext } from './context.ts'

/** Chrome's own editing takes seconds over a long text. */
const TYPED_CHARS = 2_000

export function fire(element: Element, type: 'input' | 'change'): void {
  element.dispatchEvent(new Event(type, { bubbles: true, composed: type === 'input' }))
}

/** Chrome fires its own change event when the field loses the focus; the page should hear of one edit once. */
export function swallowRepeatedChange(page: FormsContext, field: HTMLInputElement | HTMLTextAreaElement): void {
  const done = new AbortController()
  const signal = AbortSignal.any([done.signal, page.scope.signal])
  const onChange = (event: Event): void => {
    if (event.isTrusted && event.composedPath()[0] === field) event.stopImmediatePropagation()
  }
  field.getRootNode().addEventListener('change', onChange, { capture: true, signal })
  field.addEventListener('blur', () => done.abort(), { signal })
  // An edit by hand or by key after ours has a change event of its own due.
  field.addEventListener('beforeinput', (event) => event.isTrusted && done.abort(), { signal })
}

/** Announces an edit, which execCommand does not. False if the page refuses it or makes it itself. */
export function mayInsert(field: Element, data: string, range?: Range): boolean {
  const targetRanges = range && [new StaticRange(range)]
  const inputType = data ? 'insertText' : 'deleteContentBackward'
  return field.dispatchEvent(
    new InputEvent('beforeinput', { inputType, data, targetRanges, bubbles: true, cancelable: true, composed: true }),
  )
}

/** Replaces a text field's content as an edit of the browser's own, which frameworks and masks accept. */
export function replaceText(field: HTMLInputElement | HTMLTextAreaElement, value: string): void {
  field.focus()
  const canType =
    isTextInput(field) && activeElement() === field && value.length <= TYPED_CHARS && !value.includes('\n')
  if (canType) field.select()
  if (canType && !mayInsert(field, value)) return
  // An SVG or XML document has no editing commands.
  const hasCommands = document.contentType.includes('html')
  if (
    canType &&
    hasCommands &&
    (value || field.value) &&
    document.execCommand(value ? 'insertText' : 'delete', false, value)
  )
    return
  field.value = field instanceof HTMLInputElement ? value.replaceAll('\n', ' ') : value
  field.dispatchEvent(new InputEvent('input', { inputType: 'insertReplacementText', bubbles: true, composed: true }))
}
