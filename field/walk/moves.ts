import type { Control } from '../../protocol/envelope.ts'
import type { Random } from './random.ts'
import type { Held } from './sightings.ts'

export type Move = {
  tool: 'open' | 'click' | 'hover' | 'fill' | 'type' | 'select' | 'press_key' | 'scroll'
  args: Record<string, unknown>
  /** The value is made up, so that the refusal lists a picker's options. */
  asksForOptions?: true
}

const WORDS = ['a', 'te', 'note', 'main', 'report', 'field day', 'Zoë 42']
const LONG_TEXT = Array.from({ length: 250 }, (_, index) => `line ${index + 1} of a long text`).join('\n')
const FORMATTED: Record<string, string> = {
  number: '3',
  range: '1',
  email: 'walk@example.invalid',
  tel: '5550100',
  color: '#3366cc',
  date: '2031-03-04',
  time: '09:30',
  month: '2031-03',
  week: '2031-W10',
  'datetime-local': '2031-03-04T09:30',
}
const TEXT_FIELD = /^(text|search|textarea|editor)$/
const TEXT_ROLE = /^(textbox|searchbox|combobox)$/
/** These press nothing, so they are safe wherever the focus is. */
const PAGE_KEYS = ['Escape', 'Escape', 'Tab', 'ArrowDown', 'ArrowUp', 'PageDown', 'End']

function textMove(random: Random, selector: string, field: string): Move {
  const word = random.pick(WORDS)
  const roll = random.share()
  if (roll < 0.15) return { tool: 'click', args: { selector } }
  if (roll < 0.3) return { tool: 'press_key', args: { selector, key: random.pick(['Enter', 'ArrowDown']) } }
  if (roll < 0.5) return { tool: 'type', args: { selector, text: word } }
  const isLong = /^(textarea|editor)$/.test(field) && random.chance(0.4)
  return { tool: 'fill', args: { selector, value: isLong ? LONG_TEXT : word } }
}

/** Something that a person might do with this control. */
export function moveOn(random: Random, { ref: selector, role, checked }: Control, held: Held): Move {
  const field = held.isReadOnly ? '' : (held.field ?? '')
  if (held.options.length > 0) return { tool: 'select', args: { selector, value: random.pick(held.options) } }
  if (role === 'combobox' && field !== 'select' && random.chance(0.4))
    return { tool: 'select', args: { selector, value: 'no such choice' }, asksForOptions: true }
  if (TEXT_FIELD.test(field) && TEXT_ROLE.test(role)) return textMove(random, selector, field)
  if (field in FORMATTED) return { tool: 'fill', args: { selector, value: FORMATTED[field] } }
  if (field === 'checkbox' && random.chance(0.5)) return { tool: 'fill', args: { selector, value: String(!checked) } }
  const roll = random.share()
  if (roll < 0.17) return { tool: 'hover', args: { selector } }
  if (roll < 0.22) return { tool: 'scroll', args: { selector, deltaY: 400 } }
  if (roll < 0.28 && /^<(button|a [^>]*href)/.test(held.html) && !/^<[^>]*tabindex="-1"/.test(held.html))
    return { tool: 'press_key', args: { selector, key: 'Enter' } }
  return { tool: 'click', args: { selector, dialog: random.pick(['accept', 'dismiss']) } }
}

export function moveOnPage(random: Random): Move {
  return random.chance(0.5)
    ? { tool: 'scroll', args: { deltaY: random.pick([300, 700, 2_000, -500]) } }
    : { tool: 'press_key', args: { key: random.pick(PAGE_KEYS) } }
}
