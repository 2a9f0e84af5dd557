import { closest, contains, hasMoreElementsThan, isWithin, lineage, matches } from '../../dom/dom.ts'
import type { Choosing, FormsContext, ShownChoice } from '../context.ts'
import { isSameKind, textsIn } from './picker-display.ts'

// Some pickers show their choice beside themselves. Any text there could be anything, so only one that comes or goes
// as we choose counts.

const AREA_LEVELS = 4
const AREA_ELEMENTS = 1_000
const CHIP_LEVELS = 4
const PICKERS = 'input:not([type=hidden]), select, textarea, [role=combobox], [aria-haspopup]'

/** A text as it is, and the items of one such as "Chosen: Red, Blue". */
function itemsOf(text: ShownChoice): ShownChoice[] {
  const items = text.label.replace(/^[^:]*:\s*/, '').split(/\s*[,;]\s*/)
  return items.map((label) => ({ label, element: text.element }))
}

export function textsBeside(page: FormsContext, widget: Element, list: Element | undefined): ShownChoice[] {
  const area = [...lineage(widget)]
    .slice(0, AREA_LEVELS + 1)
    .findLast((ancestor) => !hasMoreElementsThan(ancestor, AREA_ELEMENTS))
  const isChoice = ({ element }: ShownChoice): boolean =>
    !isWithin(element, widget) && !closest(element, (at) => matches(at, '[role=alert], [role=option]'))
  return area ? textsIn(page, area, list).filter(isChoice) : []
}

function showing(texts: ShownChoice[], label: string): ShownChoice[] {
  return texts.filter((text) => text.label === label || itemsOf(text).some((item) => item.label === label))
}

/** Whether a text with this label has gone from beside the picker. If it comes back, that counts as new. */
export function hasGoneBeside(
  page: FormsContext,
  choosing: Choosing,
  list: Element | undefined,
  label: string,
): boolean {
  const now = textsBeside(page, choosing.widget, list)
  if (showing(now, label).length >= showing(choosing.beside, label).length) return false
  const gone = showing(choosing.beside, label)
  choosing.beside = [...choosing.beside.filter((text) => !gone.includes(text)), ...showing(now, label)]
  return true
}

/** The choices in the place beside the picker where one of `labels` has appeared. */
export function choicesBeside(
  page: FormsContext,
  { widget, beside }: Choosing,
  list: Element | undefined,
  labels: string[],
): ShownChoice[] {
  const now = textsBeside(page, widget, list)
  const label = labels.find((one) => showing(now, one).length > showing(beside, one).length)
  if (label === undefined) return []
  const isNew = ({ element, label: text }: ShownChoice): boolean =>
    !beside.some((old) => old.element === element && old.label === text)
  const added = showing(now, label).find(isNew)
  if (!added) return []
  if (added.label !== label) return itemsOf(added)
  // The chips of another picker look the same, and must not be taken for leftovers of this one.
  const holder = [...lineage(added.element)]
    .slice(0, CHIP_LEVELS)
    .findLast((ancestor) => !isWithin(widget, ancestor) && !contains(ancestor, PICKERS))
  return now.filter(({ element }) => isWithin(element, holder ?? added.element) && isSameKind(element, added.element))
}
