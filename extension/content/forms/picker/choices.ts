import { ToolError } from '../../../../protocol/errors.ts'
import type { PageAnswer, PageParams } from '../../../../protocol/page-api.ts'
import { activeElement, attribute, isWithin } from '../../dom/dom.ts'
import { isTextInput } from '../../input/focus.ts'
import { held, hold, lastHeld, requireEnabled } from '../../locate/held.ts'
import { mention } from '../../semantics/controls.ts'
import { referenced } from '../../semantics/names.ts'
import { replaceText } from '../text-edit.ts'
import { isMarked, labelOf, listed, optionsIn, pick } from './options.ts'
import { displayText, removerOf, type Shown, shownChoices, widgetAround } from './picker-display.ts'
import { pickerFor } from './picker-finding.ts'
import { listOf, noteListsOnScreen, scrollList } from './picker-list.ts'

// The steps of `select` on an ARIA picker. The worker strings them together with real clicks and keys.

type Choosing = {
  widget: Element
  focusBefore: Element | undefined
  /** What the search field held before we typed in it. */
  textBefore?: string
  /** The marked options of a multiple choice, as last seen. A shut list may show only "3 selected". */
  marked: string[]
}

let choosing: Choosing | undefined

function current(): Choosing & { picker: Element; list: Element | undefined } {
  const picker = lastHeld()
  choosing ??= { widget: picker, focusBefore: undefined, marked: [] }
  const list = listOf(picker, choosing.widget)
  if (list === picker || isMultiple(list)) choosing.marked = list ? optionsIn(list).filter(isMarked).map(labelOf) : []
  return { ...choosing, picker, list }
}

function isMultiple(list: Element | undefined): boolean {
  return list !== undefined && attribute(list, 'aria-multiselectable') === 'true'
}

export function planChoice(): PageAnswer<'planChoice'> {
  const picker = pickerFor(held())
  if (!picker) {
    const first = isTextInput(held()) ? 'Fill it' : 'Click it'
    throw new ToolError(
      'NOT_EDITABLE',
      `The ${mention(held())} is not a select, combobox or listbox. ${first}, then click the choice that appears.`,
    )
  }
  requireEnabled(picker)
  hold('target', picker)
  if (picker instanceof HTMLSelectElement) return { native: true, multiple: picker.multiple }
  choosing = { widget: widgetAround(picker), focusBefore: activeElement(), marked: [] }
  noteListsOnScreen(picker)
  return { native: false, multiple: false }
}

/** The picker's own input, or one that it has put the focus in on opening. */
function searchField(): HTMLInputElement | HTMLTextAreaElement | undefined {
  const { picker, widget, focusBefore } = current()
  const focus = activeElement()
  const field = isTextInput(picker) ? picker : focus
  if (!field || !isTextInput(field) || field.readOnly) return undefined
  return field !== focusBefore || isWithin(field, widget) ? field : undefined
}

function chosen(labels: string[]): Shown[] {
  const { picker, widget, list, marked } = current()
  const shown = list === picker ? [] : shownChoices(picker, widget, list, labels)
  return shown.length > 0 ? shown : marked.map((label) => ({ label, element: picker }))
}

/** Many lists also mark the option that is merely highlighted. */
function isChosen(option: Element): boolean {
  const { picker, widget, list, marked } = current()
  if (list === picker) return isMarked(option)
  const label = labelOf(option)
  const isTyped = searchField()?.value === label
  if (!isTyped && shownChoices(picker, widget, list, [label]).length > 0) return true
  if (!isMultiple(list) || !isMarked(option)) return false
  const owners = [picker, activeElement() ?? picker]
  const isHighlighted =
    /highlight|active|focus/i.test(attribute(option, 'class') ?? '') ||
    owners.some((owner) => referenced(owner, 'aria-activedescendant').includes(option))
  return marked.length > 1 || !isHighlighted
}

export function findOption({ value }: PageParams<'findOption'>): PageAnswer<'findOption'> {
  const { picker, widget, list } = current()
  const options = list ? optionsIn(list) : []
  const option = pick(options, value)
  if (option) hold('other', option)
  const field = searchField()
  return {
    open: list !== undefined,
    multiple: isMultiple(list),
    searchable: field !== undefined,
    isShown: list !== picker && field?.value !== value && shownChoices(picker, widget, list, [value]).length > 0,
    options: listed(options),
    match: option && { label: labelOf(option), selected: isChosen(option) },
  }
}

export function findLeftover({ labels, tried }: PageParams<'findLeftover'>): PageAnswer<'findLeftover'> {
  const shown = chosen(labels)
  const leftover = shown.find(({ label }) => !labels.includes(label) && !tried.includes(label))
  if (!leftover) return {}
  const others = shown.filter((other) => other !== leftover)
  const remover = removerOf(leftover, lastHeld(), others)
  if (remover) hold('other', remover)
  return { label: leftover.label, hasRemover: remover !== undefined }
}

export function searchOptions({ text }: PageParams<'searchOptions'>): void {
  const field = searchField()
  if (!field || !choosing) return
  choosing.textBefore ??= field.value
  // Emptying the field would clear the choice that it showed.
  replaceText(field, text ?? choosing.textBefore)
}

export function scrollOptions({ fromTop }: PageParams<'scrollOptions'>): boolean {
  const { list } = current()
  return list !== undefined && scrollList(list, fromTop)
}

export function readChoice({ labels, multiple }: PageParams<'readChoice'>): PageAnswer<'readChoice'> {
  const select = lastHeld()
  if (select instanceof HTMLSelectElement) {
    return { actual: [...select.selectedOptions].map((option) => option.value), removed: !select.isConnected }
  }
  const { picker, widget, list } = current()
  if (!widget.isConnected) return { actual: [], removed: true }
  const shown = new Set(chosen(labels).map(({ label }) => label))
  const actual = [...shown].filter((label) => multiple || list === picker || labels.includes(label))
  if (actual.length > 0 || list === picker || labels.length === 0) return { actual, removed: false }
  return { actual: [displayText(picker, widget, list)], removed: false }
}
