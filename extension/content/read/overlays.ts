import { activeElement, closest, descendants, lineage, matches, styleOf, withTags } from '../dom/dom.ts'
import { isVisible } from '../dom/visibility.ts'

const OVERLAYS =
  'dialog[open], :popover-open, [role=dialog], [role=alertdialog], [role=menu], [role=listbox], [role=alert]'

/** A menu or list box that is laid out with the rest of the page belongs in its place. */
function isOverlay(element: Element): boolean {
  if (!matches(element, OVERLAYS)) return false
  if (!matches(element, '[role=menu], [role=listbox]')) return true
  return [...lineage(element)].slice(0, 4).some((outer) => /absolute|fixed/.test(styleOf(outer).position))
}

/** Dialogs, menus and whatever else floats over the page, wherever it is in the document. */
export function overlays(): Element[] {
  const isFixed = (element: Element): boolean => styleOf(element).position === 'fixed'
  const onTop = [0.5, 0.97].flatMap((height) => document.elementFromPoint(innerWidth / 2, innerHeight * height) ?? [])
  const floating = [activeElement(), ...onTop].flatMap((element) => (element && closest(element, isOverlay)) ?? [])
  const bars = onTop
    .flatMap((element) => closest(element, isFixed) ?? [])
    .filter((bar) => bar.clientHeight < innerHeight * 0.8)
  // Chrome finds one attribute several times faster than it matches a list of selectors.
  const candidates = [...withTags('dialog'), ...descendants(document, '[role]'), ...descendants(document, '[popover]')]
  const declared = [...new Set(candidates)]
    .filter((element) => isOverlay(element) && element.checkVisibility())
    .slice(0, 20)
  return [...new Set([...floating, ...declared, ...bars])].filter(isVisible)
}
