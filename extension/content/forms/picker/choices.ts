import { ToolError } from '../../../../protocol/errors.ts'
import type { PageAnswer, PageParams } from '../../../../protocol/page-api.ts'
import { activeElement, attribute, isWithin } from '../../dom/dom.ts'
import { referenced } from '../../dom/fields.ts'
import { isTextInput } from '../../input/focus.ts'
import { requireEnabled } from '../../input/target.ts'
import { mention } from '../../semantics/controls.ts'
import type { Choosing, FormsContext, ShownChoice } from '../context.ts'
import { replaceText } from '../text-edit.ts'
import { hasMark, isMarked, isTicked, labelOf, listed, optionsIn, pick } from './options.ts'
import { displayText, removerOf, shownChoices, widgetAround } from './picker-display.ts'
import { pickerFor } from './picker-finding.ts'
import { listOf, otherLists, scrollList } from './picker-list.ts'
import { choicesBeside, hasGoneBeside, textsBeside } from './picker-surroundings.ts'

// The steps of `select` on an ARIA picker. The worker strings them together with real clicks and keys.

function current(page: FormsContext): Choosing & { picker: Element; list: Element | undefined } {
  const picker = page.action.lastHeld()
  page.choosing ??= { widget: picker, focusBefore: undefined, listsBefore: new Set(), marked: [], beside: [] }
  const { choosing } = page
  const list = listOf(picker, choosing)
  if (list) {
    const options = optionsIn(list)
    const marksChoices = list === picker || isMultiple(list)
    choosing.marked = options.filter(marksChoices ? isMarked : isTicked).map((option) => labelOf(page, option))
    choosing.hasMarks ||= marksChoices ? options.some(hasMark) : options.some(isTicked)
  }
  return { ...choosing, picker, list }
}

function isMultiple(list: Element | undefined): boolean {
  return list !== undefined && attribute(list, 'aria-multiselectable') === 'true'
}

export function planChoice(page: FormsContext): PageAnswer<'planChoice'> {
  const picker = pickerFor(page.action.held())
  if (!picker) {
    const first = isTextInput(page.action.held()) ? 'Fill it' : 'Click it'
    throw new ToolError(
      'NOT_EDITABLE',
      `The ${mention(page, page.action.held())} is not a select, combobox or listbox. ${first}, then click the choice that appears.`,
    )
  }
  requireEnabled(page, picker)
  page.action.hold('target', picker)
  if (picker instanceof HTMLSelectElement) return { native: true, multiple: picker.multiple }
  const widget = widgetAround(picker)
  page.choosing = {
    widget,
    focusBefore: activeElement(),
    listsBefore: otherLists(picker),
    marked: [],
    beside: textsBeside(page, widget, undefined),
  }
  return { native: false, multiple: false }
}

/** The picker's own input, or one that it has put the focus in on opening. */
function searchField(page: FormsContext): HTMLInputElement | HTMLTextAreaElement | undefined {
  const { picker, widget, focusBefore } = current(page)
  const focus = activeElement()
  const field = isTextInput(picker) ? picker : focus
  if (!field || !isTextInput(field) || field.readOnly) return undefined
  return field !== focusBefore || isWithin(field, widget) ? field : undefined
}

function chosen(page: FormsContext, labels: string[]): ShownChoice[] {
  const choosing = current(page)
  const { picker, widget, list, marked } = choosing
  const shown = list === picker ? [] : shownChoices(page, picker, widget, list, labels)
  if (shown.length > 0) return shown
  const beside = list === picker ? [] : choicesBeside(page, choosing, list, labels)
  return beside.length > 0 ? beside : marked.map((label) => ({ label, element: picker }))
}

/** Many lists also mark the option that is merely highlighted. */
function isChosen(page: FormsContext, option: Element): boolean {
  const { picker, widget, list, marked } = current(page)
  if (list === picker || isTicked(option)) return isMarked(option)
  const label = labelOf(page, option)
  const isTyped = searchField(page)?.value === label
  if (!isTyped && shownChoices(page, picker, widget, list, [label]).length > 0) return true
  if (!isMultiple(list) || !isMarked(option)) return false
  const owners = [picker, activeElement() ?? picker]
  const isHighlighted =
    /highlight|active|focus/i.test(attribute(option, 'class') ?? '') ||
    owners.some((owner) => referenced(owner, 'aria-activedescendant').includes(option))
  return marked.length > 1 || !isHighlighted
}

export function findOption(page: FormsContext, { value }: PageParams<'findOption'>): PageAnswer<'findOption'> {
  const { picker, widget, list } = current(page)
  const options = list ? optionsIn(list) : []
  const option = pick(page, options, value)
  if (option) page.action.hold('other', option)
  const field = searchField(page)
  return {
    open: list !== undefined,
    multiple: isMultiple(list),
    searchable: field !== undefined,
    isShown: list !== picker && field?.value !== value && shownChoices(page, picker, widget, list, [value]).length > 0,
    options: listed(page, options),
    match: option && { label: labelOf(page, option), selected: isChosen(page, option), isTicked: isTicked(option) },
  }
}

export function wasUnchosen(page: FormsContext, { label }: PageParams<'wasUnchosen'>): boolean {
  const { list } = current(page)
  return page.choosing !== undefined && hasGoneBeside(page, page.choosing, list, label)
}

export function findLeftover(
  page: FormsContext,
  { labels, tried }: PageParams<'findLeftover'>,
): PageAnswer<'findLeftover'> {
  const shown = chosen(page, labels)
  const leftover = shown.find(({ label }) => !labels.includes(label) && !tried.includes(label))
  if (!leftover) return {}
  const others = shown.filter((other) => other !== leftover)
  const remover = removerOf(page, leftover, page.action.lastHeld(), others)
  if (remover) page.action.hold('other', remover)
  return { label: leftover.label, hasRemover: remover !== undefined }
}

export function searchOptions(page: FormsContext, { text }: PageParams<'searchOptions'>): void {
  const field = searchField(page)
  const { choosing } = page
  if (!field || !choosing) return
  choosing.textBefore ??= field.value
  // Emptying the field would clear the choice that it showed.
  replaceText(field, text ?? choosing.textBefore)
}

export function scrollOptions(page: FormsContext, { fromTop }: PageParams<'scrollOptions'>): boolean {
  const { list } = current(page)
  return list !== undefined && scrollList(list, fromTop)
}

export function readChoice(
  page: FormsContext,
  { labels, multiple }: PageParams<'readChoice'>,
): PageAnswer<'readChoice'> {
  const select = page.action.lastHeld()
  if (select instanceof HTMLSelectElement) {
    return {
      actual: [...select.selectedOptions].map((option) => page.redactor.redact(option.value)),
      removed: !select.isConnected,
    }
  }
  const { picker, widget, list, hasMarks } = current(page)
  if (!widget.isConnected) return { actual: [], removed: true }
  const shown = new Set(chosen(page, labels).map(({ label }) => label))
  const actual = [...shown].filter((label) => multiple || list === picker || labels.includes(label))
  if (actual.length > 0 || list === picker || labels.length === 0) return { actual, removed: false }
  return { actual: [displayText(page, picker, widget, list)], removed: false, showsNoChoices: !hasMarks }
}
