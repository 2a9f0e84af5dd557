import { ToolError } from '../../../protocol/errors.ts'
import { mention } from '../semantics/controls.ts'
import type { FormsContext } from './context.ts'

const FORMATS: Record<string, string> = {
  date: '2026-03-31',
  time: '14:30',
  month: '2026-03',
  week: '2026-W14',
  'datetime-local': '2026-03-31T14:30',
  number: '12.5',
  range: '12',
  color: '#3366cc',
}

export function hasFormat(input: HTMLInputElement): boolean {
  return input.type in FORMATS
}

/** In an SVG document, `createElement` makes no HTML element. */
function newInput(): HTMLInputElement {
  return document.createElementNS('http://www.w3.org/1999/xhtml', 'input') as HTMLInputElement
}

/** The value in the form that the input keeps it. Junk is refused before it can wipe the old value. */
export function sanitise(page: FormsContext, input: HTMLInputElement, given: string): string {
  const format = FORMATS[input.type]
  if (!format) return given
  const value = given.trim().replace(/^#(\w)(\w)(\w)$/, '#$1$1$2$2$3$3')
  const trial = newInput()
  for (const name of ['type', 'min', 'max', 'step']) trial.setAttribute(name, input.getAttribute(name) ?? '')
  trial.value = value
  const inRange = Number(value) >= Number(input.min || 0) && Number(value) <= Number(input.max || 100)
  const isGood =
    input.type === 'color'
      ? /^#[\da-f]{6}$/i.test(value)
      : input.type === 'range'
        ? value !== '' && inRange
        : trial.value !== '' || value === ''
  if (isGood) return input.type === 'range' ? value : trial.value
  const range = input.type === 'range' ? `, from ${Number(input.min || 0)} to ${Number(input.max || 100)}` : ''
  throw new ToolError(
    'VALUE_REJECTED',
    `The ${mention(page, input)} takes a value like ${format}${range}. It keeps its old value.`,
  )
}
