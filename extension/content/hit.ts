import { ToolError } from '../../protocol/errors.ts'
import type { Point } from '../../protocol/page-api.ts'
import { mention, standInFor } from './controls.ts'
import { boxOf, closest, drawnChildren, isWithin, lineage, shadowOf, styleOf } from './dom.ts'
import { labelsOf } from './names.ts'
import { ariaRole } from './roles.ts'
import { shortText } from './text.ts'
import { hasArea, isVisible } from './visibility.ts'

/** The innermost element at a point, through open and closed shadow roots. */
export function elementAt({ x, y }: Point): Element | undefined {
  let found = document.elementFromPoint(x, y) ?? undefined
  for (let shadow = found && shadowOf(found); shadow; shadow = found && shadowOf(found)) {
    // Slotted text reports its host, while the element that draws it is the next one down.
    const inner = shadow.elementsFromPoint(x, y).find((element) => element !== found)
    if (!inner || !found || !isWithin(inner, found)) break
    found = inner
  }
  return found
}

/** What a person would aim at to use the element. */
export function surfaceOf(element: Element): Element {
  const label = standInFor(element)
  if (label) return label
  // A picker's input is as narrow as the text typed so far.
  if (element instanceof HTMLInputElement && ariaRole(element) === 'combobox' && boxOf(element).width < 20) {
    return closest(element, (ancestor) => boxOf(ancestor).width >= 40 && boxOf(ancestor).height >= 16) ?? element
  }
  if (hasArea(element)) return element
  const child = [...drawnChildren(element)].find((node) => node instanceof Element && isVisible(node))
  return child instanceof Element ? surfaceOf(child) : element
}

/** Whether a click on `hit` is a click on `target`. */
export function reaches(hit: Element | undefined, target: Element): boolean {
  return hit !== undefined && [target, surfaceOf(target), ...labelsOf(target)].some((part) => isWithin(hit, part))
}

export function coveredError(target: Element, hit: Element | undefined): ToolError {
  if (!hit)
    return new ToolError('NOT_VISIBLE', `The ${mention(target)} is outside the area that can be scrolled into view.`)
  if (isWithin(target, hit)) {
    return new ToolError(
      'COVERED',
      `The ${mention(target)} takes no pointer input there: a click would land on ${mention(hit)}.`,
    )
  }
  const layers = [...lineage(hit)].filter((element) => !isWithin(target, element))
  const floating = layers.findLast((element) => /fixed|sticky|absolute/.test(styleOf(element).position))
  const cover = floating ?? layers.find((element) => shortText(element, 20)) ?? hit
  return new ToolError('COVERED', `The ${mention(target)} is covered by ${mention(cover)}. Close or move that first.`)
}

export function isInViewport({ x, y }: Point): boolean {
  return x >= 0 && y >= 0 && x < innerWidth && y < innerHeight
}
