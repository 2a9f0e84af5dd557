import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { PageAnswer, PageParams } from '../../../protocol/page-api.ts'
import { refIn } from '../../../protocol/selectors.ts'
import { foldSpace } from '../../../protocol/text.ts'
import { isFrame, pageRoot } from '../dom/dom.ts'
import { isOpaque } from '../dom/text.ts'
import { isDrawn, isVisible } from '../dom/visibility.ts'
import type { Call } from '../link/handlers.ts'
import { findAll } from '../locate/locate.ts'
import { regionsMentioning, SEARCHED_CHARS } from '../locate/search.ts'
import { shortText, visibleText } from '../secrets/masked-text.ts'
import { verbatim } from '../secrets/secrets.ts'
import { isChecked, safeValue, standInFor } from '../semantics/controls.ts'
import type { ReadContext } from './context.ts'
import { selectorOf } from './css-selector.ts'
import { addExcerpt } from './excerpts.ts'

function textOf(page: ReadContext, element: Element): string {
  if (isFrame(element)) return "(an iframe's own text is not its document: pass its frameId to read that)"
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map((option) => option.label).join(', ')
  return isOpaque(element) || !isDrawn(element) ? '' : visibleText(page, element, LIMITS.observedChars)
}

export function observe(page: ReadContext, { selector }: { selector: string }): PageAnswer<'observe'> {
  const all = findAll(page, selector, 'read')
  const [first] = all
  if (!first) return { matched: false, count: 0 }
  if (refIn(selector)) page.refs.acceptName(first)
  return {
    matched: true,
    count: all.length,
    text: page.redactor.clip(textOf(page, first), LIMITS.observedChars),
    value: safeValue(page, first, LIMITS.observedChars),
    checked: isChecked(first),
    visible: isVisible(first) || standInFor(first) !== undefined,
    selector: verbatim.clip(selectorOf(page, first), LIMITS.locatorBytes),
    frameKey: isFrame(first) ? page.frameKeys.keyOf(first) : undefined,
  }
}

function showsText(page: ReadContext, root: Element, text: string, call: Call): boolean {
  const wanted = foldSpace(text)
  for (const region of regionsMentioning(page, root, wanted)) {
    const shown = isDrawn(region) ? shortText(page, region, SEARCHED_CHARS) : undefined
    const at = shown?.indexOf(wanted) ?? -1
    if (shown === undefined || at < 0) continue
    addExcerpt(call, shown, at, at + wanted.length)
    return true
  }
  return false
}

function presentMatches(page: ReadContext, selector: string): Element[] {
  try {
    return findAll(page, selector, 'read')
  } catch (error) {
    // Waiting for a ref to go away is the usual way to wait for a spinner.
    if (error instanceof ToolError && error.code === 'STALE_REF') return []
    throw error
  }
}

export function isShown(page: ReadContext, { selector, text }: PageParams<'isShown'>, call: Call): boolean {
  if (!selector) return showsText(page, pageRoot(), text ?? '', call)
  return presentMatches(page, selector).some(
    (element) => (isVisible(element) || standInFor(element)) && (!text || showsText(page, element, text, call)),
  )
}
