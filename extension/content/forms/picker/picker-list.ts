import {
  activeElement,
  attribute,
  boxOf,
  closest,
  descendants,
  drawnParent,
  isWithin,
  lineage,
  styleOf,
  treesBelow,
} from '../../dom/dom.ts'
import { referenced } from '../../dom/fields.ts'
import { isVisible } from '../../dom/visibility.ts'
import { ariaRole } from '../../semantics/roles.ts'
import type { Choosing } from '../context.ts'
import { optionsIn } from './options.ts'

// Finds the list of options that belongs to an ARIA picker, wherever the page has put it.

const LISTS = '[role=listbox], [role=menu], [role=tree]'

function visibleLists(): Element[] {
  return [...treesBelow(document)].flatMap((tree) => descendants(tree, LISTS)).filter(isVisible)
}

/** The lists on screen that cannot be the picker's own, since it is shut. */
export function otherLists(picker: Element): Set<Element> {
  return new Set(attribute(picker, 'aria-expanded') === 'true' ? [] : visibleLists())
}

/** The named list, or the popup around it if it is a copy that only screen readers get. */
function asDrawn(list: Element, picker: Element): Element | undefined {
  if (isVisible(list)) return optionsIn(list).length > 0 || ariaRole(list) === 'listbox' ? list : undefined
  const popup = drawnParent(list)
  const isCopy = popup && styleOf(list).display !== 'none' && descendants(list, '[role=option]').length > 0
  const floats = (): boolean =>
    [...lineage(list)].slice(1, 5).some((layer) => /absolute|fixed/.test(styleOf(layer).position))
  return isCopy && isVisible(popup) && !isWithin(picker, popup) && floats() ? popup : undefined
}

/** The picker's list, if that is open. */
export function listOf(picker: Element, { widget, listsBefore }: Choosing): Element | undefined {
  if (ariaRole(picker) === 'listbox' && !picker.hasAttribute('aria-expanded')) return picker
  const focus = activeElement()
  const owners = focus && isWithin(focus, widget) ? [picker, focus] : [picker]
  const isShut = attribute(picker, 'aria-expanded') === 'false'
  const named = owners.flatMap((owner) => [...referenced(owner, 'aria-controls'), ...referenced(owner, 'aria-owns')])
  for (const list of named) {
    const drawn = asDrawn(list, picker)
    if (drawn && (!isShut || (drawn === list && optionsIn(list).length > 0))) return drawn
  }
  // A shut picker may show what is chosen in a listbox of its own.
  return visibleLists().findLast(
    (list) => !listsBefore.has(list) || (!isShut && list !== picker && isWithin(list, widget)),
  )
}

/** Moves on through a list that draws only the options in view. False at its end. */
export function scrollList(list: Element, fromTop: boolean): boolean {
  const [first] = optionsIn(list)
  // Such lists often hide their overflow and draw a scroll bar themselves.
  const overflows = (element: Element): boolean =>
    element !== first && styleOf(element).overflowY !== 'visible' && element.scrollHeight > element.clientHeight + 1
  const scroller = first && closest(first, overflows)
  if (!scroller || !(isWithin(scroller, list) || scroller === list.parentElement)) return false
  const before = scroller.scrollTop
  // All that is drawn has been looked at, however far below it reaches.
  const drawnPx = boxOf(optionsIn(list).at(-1) ?? first).top - boxOf(scroller).top
  scroller.scrollTo({ top: fromTop ? 0 : before + Math.max(scroller.clientHeight, drawnPx), behavior: 'instant' })
  return fromTop || scroller.scrollTop > before
}
