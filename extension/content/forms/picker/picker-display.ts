import { foldSpace } from '../../../../protocol/text.ts'
import {
  attribute,
  boxOf,
  descendants,
  drawnNodes,
  drawnParent,
  hasMoreElementsThan,
  isWithin,
  lineage,
  tagOf,
} from '../../dom/dom.ts'
import { drawsItsText } from '../../dom/text.ts'
import { hidesItself, isVisible } from '../../dom/visibility.ts'
import { isTextInput } from '../../input/focus.ts'
import { maskedData, shortText } from '../../secrets/masked-text.ts'
import { roleOf } from '../../semantics/clickables.ts'
import { safeValue } from '../../semantics/controls.ts'
import { nameOf } from '../../semantics/names.ts'
import type { FormsContext, ShownChoice } from '../context.ts'

// Reads what an ARIA picker shows as chosen: in its input, its own text, or chips beside them.

const WIDGET_ELEMENTS = 150
const FIELDS = 'input:not([type=hidden], [aria-hidden]), select, textarea, [role=combobox], label'
const REMOVES = /remove|delete|close|clear|cancel|deselect|^[×✕✖x]$/i

/** The picker with whatever draws its choice: the largest small ancestor that holds no other field. */
export function widgetAround(picker: Element): Element {
  let found = picker
  for (const ancestor of [...lineage(picker)].slice(1, 7)) {
    if (ancestor === document.body || hasMoreElementsThan(ancestor, WIDGET_ELEMENTS)) break
    const isShared = descendants(ancestor, FIELDS).some(
      (other) => !isWithin(other, picker) && !isWithin(picker, other) && isVisible(other),
    )
    if (isShared || boxOf(ancestor).height > boxOf(picker).height * 2 + 100) break
    found = ancestor
  }
  return found
}

export function textsIn(page: FormsContext, widget: Element, list: Element | undefined): ShownChoice[] {
  const isDisplay = (element: Element): boolean =>
    element !== list && !hidesItself(element) && !element.hasAttribute('aria-live')
  return [...drawnNodes(widget, isDisplay)].flatMap((node) => {
    const [label, element] = [node instanceof Text ? foldSpace(maskedData(page, node)) : '', drawnParent(node)]
    return /[^\s×✕✖,]/.test(label) && element && drawsItsText(element) ? { label, element } : []
  })
}

export function isSameKind(one: Element, other: Element): boolean {
  const kindOf = (element: Element | null): string =>
    element ? `${tagOf(element)}.${attribute(element, 'class')?.trim().split(/\s/)[0]}` : ''
  return kindOf(one) === kindOf(other) && kindOf(drawnParent(one)) === kindOf(drawnParent(other))
}

/** The picker's display as one text. */
export function displayText(page: FormsContext, picker: Element, widget: Element, list: Element | undefined): string {
  const own = isTextInput(picker) ? [] : textsIn(page, picker, list)
  const texts = own.length > 0 ? own : textsIn(page, widget, list)
  return (isTextInput(picker) && safeValue(page, picker, Infinity)) || texts.map(({ label }) => label).join(' ')
}

/** A choice may be shown in several pieces, as its option was: a title, and a line below it. */
function spreadOver(texts: ShownChoice[], label: string): ShownChoice | undefined {
  for (const [start, { element }] of texts.entries()) {
    let joined = ''
    for (const { label: piece } of texts.slice(start)) {
      joined = `${joined} ${piece}`.trim()
      if (joined === label) return { label, element }
      if (!label.startsWith(joined)) break
    }
  }
  return undefined
}

/** Those of `labels` that are shown, and whatever else is shown in the same way as they are. */
export function shownChoices(
  page: FormsContext,
  picker: Element,
  widget: Element,
  list: Element | undefined,
  labels: string[],
): ShownChoice[] {
  const texts = textsIn(page, widget, list)
  const confirmed = texts.filter(({ label }) => labels.includes(label))
  const whole = displayText(page, picker, widget, list)
  if (labels.includes(whole)) return [{ label: whole, element: picker }]
  if (confirmed.length > 0)
    return texts.filter((text) => confirmed.some(({ element }) => isSameKind(element, text.element)))
  const spread = labels.flatMap((label) => spreadOver(texts, label) ?? [])
  if (spread.length > 0) return spread
  const parts = whole.split(/\s*,\s*/)
  return parts.some((part) => labels.includes(part)) ? parts.map((label) => ({ label, element: picker })) : []
}

/** The cross on the chip that shows one choice. */
export function removerOf(
  page: FormsContext,
  { element }: ShownChoice,
  picker: Element,
  others: ShownChoice[],
): Element | undefined {
  const isOwn = (at: Element): boolean => !isWithin(picker, at) && !others.some((other) => isWithin(other.element, at))
  const chip = [...lineage(element)].slice(0, 4).findLast(isOwn)
  const removes = (inner: Element): boolean =>
    [attribute(inner, 'class') ?? '', roleOf(page, inner) ? nameOf(page, inner) : shortText(page, inner, 10)].some(
      (sign) => REMOVES.test(sign),
    )
  return chip && descendants(chip, '*').find((inner) => !isWithin(element, inner) && isVisible(inner) && removes(inner))
}
