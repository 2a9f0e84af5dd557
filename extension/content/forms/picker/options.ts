import { LIMITS } from '../../../../protocol/limits.ts'
import { foldSpace, MASK } from '../../../../protocol/text.ts'
import { attribute, contains, drawnNodes, matches, rawText } from '../../dom/dom.ts'
import { hidesItself } from '../../dom/visibility.ts'
import { shortText } from '../../secrets/masked-text.ts'
import { isDisabled } from '../../semantics/controls.ts'
import { declaredName } from '../../semantics/names.ts'
import { ariaRole } from '../../semantics/roles.ts'
import type { FormsContext } from '../context.ts'

const LISTED_OPTIONS = 50
/** What marks an option, surest first. Some widgets give their roles to a hidden copy of the list, and draw plain ones. */
const SIGNS_OF_OPTION: ((element: Element) => boolean)[] = [
  (element) => /^(option|menuitem\w*|treeitem)$/.test(ariaRole(element)),
  (element) => matches(element, '[aria-selected]'),
  (element) => element instanceof HTMLLIElement,
  (element) => /(^|[\s_-])(option|item)(\s|$)/i.test(attribute(element, 'class') ?? ''),
]

export function optionsIn(list: Element): Element[] {
  const below = [...drawnNodes(list, (element) => !hidesItself(element))].filter(
    (node): node is Element => node instanceof Element && !hidesItself(node),
  )
  const sign = SIGNS_OF_OPTION.find((candidate) => below.some(candidate))
  return sign ? below.filter(sign) : []
}

export function labelOf(page: FormsContext, option: Element): string {
  if (option instanceof HTMLOptionElement) return page.redactor.redact(foldSpace(option.label))
  return shortText(page, option, 500) || declaredName(page, option)
}

function optionValue(option: Element): string | undefined {
  if (option instanceof HTMLOptionElement) return option.value
  return attribute(option, 'data-value') ?? attribute(option, 'value') ?? undefined
}

/** Unlike `aria-selected`, a tick never stands for the option that is merely highlighted. */
export function isTicked(option: Element): boolean {
  const ticks = ':checked, [aria-checked=true], [class~=checked]'
  return matches(option, ticks) || contains(option, 'input:checked, [aria-checked=true]')
}

export function isMarked(option: Element): boolean {
  return attribute(option, 'aria-selected') === 'true' || isTicked(option)
}

/** Whether the option says if it is chosen, one way or the other. */
export function hasMark(option: Element): boolean {
  return matches(option, '[aria-selected], [aria-checked]') || contains(option, 'input, [aria-checked]')
}

function isOffered(option: Element): boolean {
  if (option instanceof HTMLOptionElement) return !option.matches(':disabled')
  return !isDisabled(option) && !/(^|[\s-])disabled(\s|$)/.test(attribute(option, 'class') ?? '')
}

/** The value wins over the label. */
export function pick<Option extends Element>(
  page: FormsContext,
  options: Option[],
  wanted: string,
): Option | undefined {
  const offered = options.filter(isOffered)
  return (
    offered.find((option) => optionValue(option) === wanted) ??
    // Labels are masked, but the agent may name an option that has a secret in it by all of its words.
    offered.find(
      (option) => foldSpace(rawText(option)) === foldSpace(wanted) && labelOf(page, option).includes(MASK),
    ) ??
    offered.find((option) => labelOf(page, option) === foldSpace(wanted)) ??
    offered.find((option) => declaredName(page, option) === foldSpace(wanted))
  )
}

export function listed(page: FormsContext, options: Element[]): string[] {
  return options
    .filter(isOffered)
    .slice(0, LISTED_OPTIONS)
    .map((option) => page.redactor.clip(labelOf(page, option), LIMITS.nameChars))
}
