import { ToolError } from '../../../protocol/errors.ts'
import type { PageAnswer, PageParams, Slot } from '../../../protocol/page-api.ts'
import { drawnNodes } from '../dom/dom.ts'
import { blockerOf } from '../dom/visibility.ts'
import { watch } from '../read/changes.ts'
import { factsOf, isDisabled, mention } from '../semantics/controls.ts'
import { type Meaning, meaningOf, rowHolds } from '../semantics/meaning.ts'
import { isSecret } from '../semantics/secrets.ts'
import { findOne } from './locate.ts'

// The elements that the running action works on, kept between its calls into the page.

const slots = new Map<Slot, { element: Element; meaning: Meaning }>()

export function hold(slot: Slot, element: Element): void {
  slots.set(slot, { element, meaning: meaningOf(element) })
}

/** The held element as it is, even if the page has removed it. */
export function lastHeld(slot: Slot = 'target'): Element {
  const entry = slots.get(slot)
  if (!entry) throw new ToolError('TARGET_CHANGED', 'The page changed under the action. Inspect it again.')
  return entry.element
}

/** The held element, provided that it is still there and still belongs to the same row. */
export function held(slot: Slot = 'target'): Element {
  const element = lastHeld(slot)
  const meaning = slots.get(slot)?.meaning
  if (element.isConnected && meaning && rowHolds(element, meaning)) return element
  throw new ToolError('TARGET_CHANGED', 'The page removed or replaced the element. Inspect it again.')
}

export function requireEnabled(element: Element): void {
  if (isDisabled(element))
    throw new ToolError('DISABLED', `The ${mention(element)} is disabled. Do what enables it first.`)
  const blocker = blockerOf(element)
  if (!blocker) return
  const what =
    blocker instanceof HTMLDialogElement ? `the modal dialog ${mention(blocker)}` : 'an overlay that made it inert'
  throw new ToolError('COVERED', `The ${mention(element)} is behind ${what}. Deal with that first.`)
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

export function locate({ selector, slot, need }: PageParams<'locate'>): PageAnswer<'locate'> {
  const element = findOne(selector)
  if (need === 'enabled') requireEnabled(element)
  hold(slot, element)
  watch(element)
  const { role, name } = factsOf(element)
  return { role, name, secret: isSecret(innerField(element, (inner) => inner instanceof HTMLInputElement)) }
}
