import type { Held } from '../sightings.ts'
import { reachOf, serves } from './reach.ts'
import { htmlOf, is, isEditable, lineage, textsIn } from './tree.ts'

const SURROUNDING_DEPTH = 3
const TEXT_CHARS = 2_000

function fieldOf(element: Element): string | undefined {
  if (is(element, 'input')) return element.type
  if (is(element, 'textarea') || is(element, 'select')) return element.localName
  const isEditor = isEditable(element) || element.querySelector('[contenteditable=true], textarea') !== null
  return isEditor ? 'editor' : undefined
}

function wholeValue(element: Element): string | undefined {
  if (is(element, 'select')) return [...element.selectedOptions].map(({ label }) => label).join(', ')
  if (is(element, 'input')) return /^(checkbox|radio)$/.test(element.type) ? String(element.checked) : element.value
  return is(element, 'textarea') ? element.value : undefined
}

export function describeHeld(element: Element, targets: Map<string, Element[]>, avoided: string[]): Held {
  const around = lineage(element)
  const [pressed, clicked] = [targets.get('pointerdown'), targets.get('click')]
  const isIn = (selector: string): boolean => around.some((outer) => outer.matches(selector))
  const options = is(element, 'select') ? [...element.options] : []
  const textOf = (root: Element, except?: string): string => textsIn(root, except).join(' ').slice(0, TEXT_CHARS)
  return {
    reach: reachOf(element),
    html: htmlOf(element),
    text: textOf(element),
    field: fieldOf(element),
    value: wholeValue(element),
    surroundings: textOf(around[SURROUNDING_DEPTH] ?? element, '[role=option]'),
    options: options
      .filter((option) => !option.matches(':disabled, [hidden]') && option.label)
      .map(({ label }) => label),
    href: around.find((outer) => is(outer, 'a'))?.href || undefined,
    isDisabled: element.matches(':disabled') || isIn('[aria-disabled=true]'),
    isExpanded: isIn('[aria-expanded=true]'),
    isReadOnly: element.matches('[readonly], [aria-readonly=true], [contenteditable=false]'),
    isAvoided: avoided.some(isIn),
    gotPress: pressed && serves(pressed, element),
    gotClick: clicked !== undefined && serves(clicked, element),
  }
}
