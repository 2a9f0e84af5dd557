import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { PageAnswer } from '../../../protocol/page-api.ts'
import { clip, foldSpace } from '../../../protocol/text.ts'
import { selectorOf } from '../dom/css-selector.ts'
import { isFrame, pageRoot } from '../dom/dom.ts'
import { isOpaque, shortText, visibleText } from '../dom/text.ts'
import { isDrawn, isVisible } from '../dom/visibility.ts'
import { keyOfFrame } from '../input/frames.ts'
import { findAll } from '../locate/locate.ts'
import { regionsMentioning } from '../locate/search.ts'
import { isChecked, safeValue, standInFor } from '../semantics/controls.ts'

const SEARCHED_CHARS = 5_000_000

function textOf(element: Element): string {
  if (isFrame(element)) return "(an iframe's own text is not its document: pass its frameId to read that)"
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map((option) => option.label).join(', ')
  return isOpaque(element) || !isDrawn(element) ? '' : visibleText(element, LIMITS.observedChars)
}

export function observe({ selector }: { selector: string }): PageAnswer<'observe'> {
  const all = findAll(selector)
  const [first] = all
  if (!first) return { matched: false, count: 0 }
  return {
    matched: true,
    count: all.length,
    text: clip(textOf(first), LIMITS.observedChars),
    value: safeValue(first, LIMITS.observedChars),
    checked: isChecked(first),
    visible: isVisible(first) || standInFor(first) !== undefined,
    selector: clip(selectorOf(first), LIMITS.locatorBytes),
    frameKey: isFrame(first) ? keyOfFrame(first) : undefined,
  }
}

function showsText(root: Element, text: string): boolean {
  const wanted = foldSpace(text)
  for (const region of regionsMentioning(root, wanted)) {
    if (isDrawn(region) && shortText(region, SEARCHED_CHARS).includes(wanted)) return true
  }
  return false
}

function presentMatches(selector: string): Element[] {
  try {
    return findAll(selector)
  } catch (error) {
    // Waiting for a ref to go away is the usual way to wait for a spinner.
    if (error instanceof ToolError && error.code === 'STALE_REF') return []
    throw error
  }
}

export function isShown({ selector, text }: { selector?: string; text?: string }): boolean {
  if (!selector) return showsText(pageRoot(), text ?? '')
  return presentMatches(selector).some(
    (element) => (isVisible(element) || standInFor(element)) && (!text || showsText(element, text)),
  )
}
