import { ToolError } from '../../../protocol/errors.ts'
import type { PageAnswer, PageParams } from '../../../protocol/page-api.ts'
import { drawnNodes } from '../dom/dom.ts'
import { blockerOf } from '../dom/visibility.ts'
import { findOne } from '../locate/locate.ts'
import { watchSection } from '../read/changes.ts'
import { isDisabled, mention } from '../semantics/controls.ts'
import { locatorOf } from '../semantics/locator.ts'
import type { InputContext } from './context.ts'

export function requireEnabled(page: InputContext, element: Element): void {
  if (isDisabled(element))
    throw new ToolError('DISABLED', `The ${mention(page, element)} is disabled. Do what enables it first.`)
  const blocker = blockerOf(element)
  if (!blocker) return
  const what =
    blocker instanceof HTMLDialogElement
      ? `the modal dialog ${mention(page, blocker)}`
      : 'an overlay that made it inert'
  throw new ToolError('COVERED', `The ${mention(page, element)} is behind ${what}. Close that first.`)
}

/** The field that a label, a wrapper or a web component stands for. Failing that, the element itself. */
export function innerField(element: Element, isField: (candidate: Element) => boolean): Element {
  if (isField(element)) return element
  if (element instanceof HTMLLabelElement && element.control) return element.control
  const inside: Element[] = []
  let scanned = 0
  for (const node of drawnNodes(element, (inner) => !isField(inner))) {
    if (++scanned > 500) break
    if (node instanceof Element && isField(node)) inside.push(node)
  }
  return inside.length === 1 && inside[0] ? inside[0] : element
}

export function locate(page: InputContext, { selector, slot, need }: PageParams<'locate'>): PageAnswer<'locate'> {
  const element = findOne(page, selector)
  if (need === 'enabled') requireEnabled(page, element)
  page.action.hold(slot, element)
  watchSection(page, element)
  return locatorOf(page, element)
}
