import { ToolError } from '../../protocol/errors.ts'
import { LIMITS } from '../../protocol/limits.ts'
import type { PageAnswer, PageRequest } from '../../protocol/page-api.ts'
import { clip, foldSpace, quote } from '../../protocol/text.ts'
import { isDisabled, mention } from './controls.ts'
import {
  activeElement,
  attribute,
  closest,
  drawnNodes,
  hasMoreElementsThan,
  isWithin,
  lineage,
  treesBelow,
} from './dom.ts'
import { fire, replaceText } from './fill.ts'
import { isTextInput } from './focus.ts'
import { held, hold, innerField, lastHeld, requireEnabled } from './held.ts'
import { requireInTime } from './late-input.ts'
import { declaredName, referenced } from './names.ts'
import { ariaRole } from './roles.ts'
import { shortText, visibleText } from './text.ts'
import { hidesItself, isDrawn, isVisible, scrollsOn } from './visibility.ts'

const LISTED_OPTIONS = 50
const WIDGET_ELEMENTS = 60

/** The lists that were on screen before the picker was opened, and so are not its own. */
let listsBefore = new Set<Element>()
let widget: Element | undefined

function isPicker(element: Element): boolean {
  if (element instanceof HTMLSelectElement) return isVisible(element)
  const popup = attribute(element, 'aria-haspopup')
  return (
    (/^(combobox|listbox)$/.test(ariaRole(element)) ||
      popup === 'listbox' ||
      attribute(element, 'aria-autocomplete') === 'list') &&
    isDrawn(element)
  )
}

function visibleLists(): Element[] {
  return [...treesBelow(document)]
    .flatMap((tree) => [...tree.querySelectorAll('[role=listbox], [role=menu], [role=tree]')])
    .filter(isVisible)
}

function listOf(picker: Element): Element | undefined {
  if (ariaRole(picker) === 'listbox') return picker
  const focus = activeElement()
  const owners = focus && widget && isWithin(focus, widget) ? [picker, focus] : [picker]
  const named = owners.flatMap((owner) => [...referenced(owner, 'aria-controls'), ...referenced(owner, 'aria-owns')])
  return (
    named.find((list) => isVisible(list) && (optionsIn(list).length > 0 || ariaRole(list) === 'listbox')) ??
    visibleLists().findLast((list) => !listsBefore.has(list) || (widget && isWithin(list, widget)))
  )
}

function optionsIn(list: Element): Element[] {
  const below = [...drawnNodes(list, (element) => !hidesItself(element))].filter(
    (node): node is Element => node instanceof Element && !hidesItself(node),
  )
  const options = below.filter((element) => /^(option|menuitem\w*|treeitem)$/.test(ariaRole(element)))
  return options.length > 0 ? options : below.filter((element) => element instanceof HTMLLIElement)
}

function labelOf(option: Element): string {
  return option instanceof HTMLOptionElement ? foldSpace(option.label) : shortText(option, 500) || declaredName(option)
}

function optionValue(option: Element): string | undefined {
  return option instanceof HTMLOptionElement
    ? option.value
    : (attribute(option, 'data-value') ?? attribute(option, 'value') ?? undefined)
}

function isSelected(option: Element): boolean {
  return attribute(option, 'aria-selected') === 'true' || attribute(option, 'aria-checked') === 'true'
}

function isOffered(option: Element): boolean {
  return option instanceof HTMLOptionElement ? !option.matches(':disabled') : !isDisabled(option)
}

/** The value wins over the label. */
function pick<Option extends Element>(options: Option[], wanted: string): Option | undefined {
  const offered = options.filter(isOffered)
  return (
    offered.find((option) => optionValue(option) === wanted) ??
    offered.find((option) => labelOf(option) === foldSpace(wanted)) ??
    offered.find((option) => declaredName(option) === foldSpace(wanted))
  )
}

function listed(options: Element[]): string[] {
  return options
    .filter(isOffered)
    .slice(0, LISTED_OPTIONS)
    .map((option) => clip(labelOf(option), LIMITS.nameChars))
}

/** The picker with whatever draws its choice: the largest small ancestor that holds no other field. */
function widgetAround(picker: Element): Element {
  let found = picker
  for (const ancestor of [...lineage(picker)].slice(1, 6)) {
    const others = [
      ...ancestor.querySelectorAll('input:not([type=hidden], [aria-hidden]), select, textarea, [role=combobox], label'),
    ]
    const isShared = others.some((other) => !isWithin(other, picker) && !isWithin(picker, other) && isVisible(other))
    if (ancestor === document.body || hasMoreElementsThan(ancestor, WIDGET_ELEMENTS) || isShared) break
    if (ancestor.getBoundingClientRect().height > picker.getBoundingClientRect().height * 2 + 60) break
    found = ancestor
  }
  return found
}

export function planChoice(): PageAnswer<'planChoice'> {
  const picker = innerField(held(), isPicker)
  if (!isPicker(picker) && !picker.hasAttribute('aria-haspopup')) {
    throw new ToolError(
      'NOT_EDITABLE',
      `The ${mention(picker)} is not a select, combobox or listbox. Click it, then click the choice that appears.`,
    )
  }
  requireEnabled(picker)
  hold('target', picker)
  if (picker instanceof HTMLSelectElement) {
    return { native: true, multiple: picker.multiple, searchable: false, before: readChoice({ labels: [] }).actual }
  }
  widget = widgetAround(picker)
  listsBefore = new Set(attribute(picker, 'aria-expanded') === 'true' ? [] : visibleLists())
  const list = listOf(picker)
  const chosen = list ? optionsIn(list).filter(isSelected).map(labelOf) : []
  const multiple = list !== undefined && attribute(list, 'aria-multiselectable') === 'true'
  return { native: false, multiple, searchable: isTextInput(picker) && !picker.readOnly, before: chosen }
}

function nativeOptions(select: Element, values: string[]): HTMLOptionElement[] {
  const options = select instanceof HTMLSelectElement ? [...select.options] : []
  const chosen = values.map((wanted) => {
    const option = pick(options, wanted)
    if (option) return option
    const why = options.some((other) => other.value === wanted || labelOf(other) === wanted)
      ? 'is disabled'
      : 'is not an option'
    throw new ToolError(
      'NO_SUCH_OPTION',
      `${quote(wanted)} ${why} in the ${mention(select)}. Choose one of its ${options.length} options.`,
      { options: listed(options) },
    )
  })
  return options.filter((option) => chosen.includes(option))
}

export function matchNative({ values }: { values: string[] }): PageAnswer<'matchNative'> {
  const chosen = nativeOptions(held(), values)
  return { values: chosen.map((option) => option.value), labels: chosen.map(labelOf) }
}

export function chooseNative({ values }: { values: string[] }, request: PageRequest): void {
  const select = held()
  if (!(select instanceof HTMLSelectElement)) return
  const chosen = nativeOptions(select, values)
  select.focus()
  requireInTime(request)
  if (select.multiple) for (const option of select.options) option.selected = chosen.includes(option)
  else select.selectedIndex = chosen[0]?.index ?? -1
  fire(select, 'input')
  fire(select, 'change')
}

export function findOption({ value }: { value: string }): PageAnswer<'findOption'> {
  const list = listOf(lastHeld())
  const options = list ? optionsIn(list) : []
  const option = pick(options, value)
  if (option) hold('other', option)
  const match = option && { label: labelOf(option), value: optionValue(option), selected: isSelected(option) }
  return { open: list !== undefined, options: listed(options), match }
}

export function searchOptions({ text }: { text: string }): void {
  const picker = lastHeld()
  const field = isTextInput(picker) ? picker : activeElement()
  if (field && isTextInput(field)) replaceText(field, text)
}

/** Moves on through a list that draws only the options in view. False at its end. */
export function scrollOptions({ fromTop }: { fromTop: boolean }): boolean {
  const list = listOf(lastHeld())
  const first = list && optionsIn(list)[0]
  const scroller = first && closest(first, (element) => scrollsOn(element, 'y'))
  if (!list || !scroller || !(isWithin(scroller, list) || scroller === list.parentElement)) return false
  const before = scroller.scrollTop
  scroller.scrollTo({ top: fromTop ? 0 : before + scroller.clientHeight, behavior: 'instant' })
  return fromTop || scroller.scrollTop > before
}

/** What the picker now shows as chosen. Widgets put that in their input, their own text, or an element beside them. */
export function readChoice({ labels }: { labels: string[] }): PageAnswer<'readChoice'> {
  const picker = lastHeld()
  if (picker instanceof HTMLSelectElement) {
    return { actual: [...picker.selectedOptions].map((option) => option.value), removed: !picker.isConnected }
  }
  const around = picker.isConnected ? picker : widget
  if (!around?.isConnected) return { actual: [], removed: true }
  const list = listOf(picker)
  const marked = list ? optionsIn(list).filter(isSelected).map(labelOf) : []
  if (list === picker || (list && attribute(list, 'aria-multiselectable') === 'true' && marked.length > 0))
    return { actual: marked, removed: false }

  const outsideList = (element: Element): boolean =>
    element !== list && !hidesItself(element) && !element.hasAttribute('aria-live')
  const pieces = [...drawnNodes(widget ?? around, outsideList)].flatMap((node) =>
    node instanceof Text ? foldSpace(node.data) || [] : [],
  )
  const own = isTextInput(picker)
    ? picker.value
    : list && isWithin(list, picker)
      ? ''
      : foldSpace(visibleText(picker, 500))
  const shown = [own, ...own.split(/\s*,\s*/), ...pieces]
  const confirmed = labels.filter((label) => shown.includes(label))
  return { actual: confirmed.length > 0 ? confirmed : [own || pieces.join(' ')], removed: false }
}
