import { ToolError } from '../../../protocol/errors.ts'
import type { Point } from '../../../protocol/page-api.ts'
import { boxOf, closest, drawnChildren, drawnParent, isWithin, lineage, shadowOf, styleOf } from '../dom/dom.ts'
import { labelsOf } from '../dom/fields.ts'
import { screenBox } from '../dom/screen.ts'
import { hasArea, imageUnder, isVisible } from '../dom/visibility.ts'
import { shortText } from '../secrets/masked-text.ts'
import { drawingOf, mention, standInFor } from '../semantics/controls.ts'
import { ariaRole, declaredRole } from '../semantics/roles.ts'
import type { InputContext } from './context.ts'

/** A box up to this tall around a picker's input is the picker, and takes its clicks. */
const PICKER_PX = 64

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

function isPickerInput(element: Element): boolean {
  return element instanceof HTMLInputElement && ariaRole(element) === 'combobox'
}

/** A picker draws its choice or placeholder over its input, inside a box of about the input's height. */
function isDrawnOver(hit: Element, input: Element): boolean {
  const frame = [...lineage(input)].slice(1, 5).find((ancestor) => isWithin(hit, ancestor))
  if (!frame || frame === document.body || boxOf(frame).height > Math.max(boxOf(input).height, 24) + 30) return false
  return !closest(hit, (element) => !isWithin(input, element) && declaredRole(element) !== undefined)
}

/** What a person would aim at to use the element. */
export function surfaceOf(page: InputContext, element: Element): Element {
  const label = standInFor(element)
  if (label) return label
  if (element instanceof HTMLAreaElement) return imageUnder(element) ?? element
  // A picker's input is as narrow as the text typed so far, or lies off screen.
  const isTuckedAway = (): boolean =>
    boxOf(element).width < 20 || styleOf(element).opacity === '0' || !isVisible(element)
  if (isPickerInput(element) && isTuckedAway()) {
    const isFrame = (at: Element): boolean => boxOf(at).width >= 40 && boxOf(at).height >= 16 && isVisible(at)
    return [...lineage(element)].slice(1, 6).find(isFrame) ?? element
  }
  const frame = isPickerInput(element) && styleOf(element).pointerEvents === 'none' ? drawnParent(element) : null
  if (frame && boxOf(frame).height <= PICKER_PX) return frame
  const drawing = drawingOf(page, element)
  if (drawing) return drawing
  if (hasArea(element)) return element
  const child = [...drawnChildren(element)].find((node) => node instanceof Element && isVisible(node))
  return child instanceof Element ? surfaceOf(page, child) : element
}

/** Whether a click on `hit` is a click on `target`. */
export function reaches(page: InputContext, hit: Element | undefined, target: Element): boolean {
  if (!hit) return false
  if (target instanceof HTMLAreaElement) return hit === target
  const parts = [target, surfaceOf(page, target), ...labelsOf(target)]
  return parts.some((part) => isWithin(hit, part)) || (isPickerInput(target) && isDrawnOver(hit, target))
}

export function coveredError(page: InputContext, target: Element, hit: Element | undefined): ToolError {
  if (!hit)
    return new ToolError(
      'NOT_VISIBLE',
      `The ${mention(page, target)} is outside the area that can be scrolled into view. Open whatever reveals it first.`,
    )
  if (isWithin(target, hit)) {
    return new ToolError(
      'COVERED',
      `The ${mention(page, target)} takes no pointer input there: a click would land on ${mention(page, hit)}.`,
    )
  }
  const layers = [...lineage(hit)].filter((element) => !isWithin(target, element))
  const floating = layers.findLast((element) => /fixed|sticky|absolute/.test(styleOf(element).position))
  const cover = floating ?? layers.find((element) => shortText(page, element, 20)) ?? hit
  return new ToolError(
    'COVERED',
    `The ${mention(page, target)} is covered by ${mention(page, cover)}. Close or move that first.`,
  )
}

export function isInViewport({ x, y }: Point): boolean {
  const { left, top, right, bottom } = screenBox()
  return x >= left && y >= top && x < right && y < bottom
}
