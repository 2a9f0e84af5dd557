import { withTags } from '../dom/dom.ts'
import { elementAt } from './hit.ts'

// A select's list and the pickers of date and colour inputs are windows of the operating system. They would open in
// front of the user, and we cannot see into them.

const HAS_PICKER = /^(date|time|month|week|datetime-local|color)$/
const INPUT_ADVICE = "The browser's own picker was blocked. Set the value with fill."
const SELECT_ADVICE = 'This is a native select: choose with the select tool.'

/** Cancels the part of a click that would open one, and says what to do instead. */
export function keepPickerShut(event: MouseEvent): string | undefined {
  if (event.type !== 'mousedown' && event.type !== 'click') return undefined
  const hit = elementAt({ x: event.clientX, y: event.clientY })
  if (event.type === 'mousedown' && hit instanceof HTMLSelectElement && hit.size <= 1 && !hit.multiple) {
    event.preventDefault()
    hit.focus()
    return SELECT_ADVICE
  }
  // A label passes its click on in an event of its own.
  const input = [event.composedPath()[0], hit].find((node) => node instanceof HTMLInputElement)
  if (event.type !== 'click' || !input || !HAS_PICKER.test(input.type)) return undefined
  event.preventDefault()
  return INPUT_ADVICE
}

/** For a picker that a key opened, or the page itself with showPicker(). Most close when their field loses the focus. */
export function shutOpenPicker(): string | undefined {
  const field = withTags('input', 'select').find((candidate) => candidate.matches(':is(:open)'))
  if (!(field instanceof HTMLElement) || getComputedStyle(field).appearance === 'base-select') return undefined
  field.focus({ preventScroll: true })
  field.blur()
  field.focus({ preventScroll: true })
  if (field instanceof HTMLInputElement && field.type === 'color') {
    // This one outlasts the focus, but not its field's type.
    field.type = 'text'
    field.type = 'color'
  }
  return field instanceof HTMLSelectElement ? SELECT_ADVICE : INPUT_ADVICE
}
