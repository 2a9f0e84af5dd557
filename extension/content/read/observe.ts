import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { PageAnswer, PageParams } from '../../../protocol/page-api.ts'
import { refIn } from '../../../protocol/selectors.ts'
import { foldSpace } from '../../../protocol/text.ts'
import { isFrame, pageRoot } from '../dom/dom.ts'
import { drawnText, isOpaque } from '../dom/text.ts'
import { marked, unmarked } from '../dom/text-marks.ts'
import { isDrawn } from '../dom/visibility.ts'
import type { Call } from '../link/handlers.ts'
import { findAll } from '../locate/locate.ts'
import { regionsMentioning, SEARCHED_CHARS } from '../locate/search.ts'
import { maskedData, shortText } from '../secrets/masked-text.ts'
import { verbatim } from '../secrets/secrets.ts'
import { editorOf, isCodeEditor, modelText } from '../semantics/code-editors.ts'
import { isChecked, isMixed, isPresented, safeValue } from '../semantics/controls.ts'
import { locatorOf } from '../semantics/locator.ts'
import { isEditor } from '../semantics/roles.ts'
import type { ReadContext } from './context.ts'
import { selectorOf } from './css-selector.ts'
import { addExcerpt } from './excerpts.ts'
import { isTitleAfter, titleOf } from './notes.ts'
import { editorsIn, nameFor, ofValue, omittedAround, omittedWithin } from './omissions.ts'

/** How much further than is shown to read, so that a secret at the cut is seen whole. */
const OVERRUN_CHARS = 100

function textOf(page: ReadContext, element: Element): string {
  if (isFrame(element)) return "(an iframe's own text is not its document: pass its frameId to read that)"
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map((option) => option.label).join(', ')
  if (isOpaque(element) || !isDrawn(element)) return ''
  if (isEditor(element) || isCodeEditor(element)) return safeValue(page, element, Number.POSITIVE_INFINITY) ?? ''
  const noteOn = (inner: Element): string => {
    const title = isTitleAfter(inner) ? '' : titleOf(page, inner)
    return title && ` ${title} `
  }
  const text = drawnText(
    element,
    LIMITS.observedChars + OVERRUN_CHARS,
    (node) => marked(node, maskedData(page, node)),
    noteOn,
  )
  return text || titleOf(page, element)
}

function omissionsOf(page: ReadContext, element: Element, text: string): string[] {
  if (isOpaque(element) || isEditor(element) || isCodeEditor(element) || element instanceof HTMLInputElement)
    return [ofValue(page, element, LIMITS.observedChars, () => nameFor(page, element)) ?? []].flat()
  const hasUndrawnText = (editor: Element): boolean =>
    !foldSpace(text).includes(foldSpace(modelText(page, editor) ?? ''))
  const isCut = text.length > LIMITS.observedChars
  const hasEditorMore = !isCut && editorsIn(element).some((editor) => hasUndrawnText(editor))
  return [
    ...(isCut
      ? [`The text is cut at ${LIMITS.observedChars} characters: use read with this selector for all of it.`]
      : []),
    ...(hasEditorMore
      ? ['An editor in it draws only part of its text: use read with this selector for all of it.']
      : []),
    ...omittedWithin(page, element),
  ]
}

export function observe(page: ReadContext, { selector }: { selector: string }): PageAnswer<'observe'> {
  const all = findAll(page, selector, 'read')
  const [match] = all
  if (!match) return { matched: false, count: 0, omissions: omittedWithin(page, pageRoot()) }
  if (refIn(selector)) page.refs.acceptName(match)
  // A code editor's hidden input holds at most a few lines around the caret.
  const first = editorOf(match)
  const text = page.redactor.redact(textOf(page, first))
  return {
    matched: true,
    count: all.length,
    text: verbatim.clip(text, LIMITS.observedChars),
    value: safeValue(page, first, LIMITS.observedChars),
    checked: isChecked(first),
    mixed: isMixed(first) || undefined,
    visible: isPresented(page, first),
    selector: verbatim.clip(selectorOf(page, first), LIMITS.locatorBytes),
    frameKey: isFrame(first) ? page.frameKeys.keyOf(first) : undefined,
    locator: all.length === 1 ? locatorOf(page, first) : undefined,
    // The count is a claim too.
    omissions: [...omissionsOf(page, first, text), ...(all.length > 1 ? omittedAround(page, [first]) : [])],
  }
}

/** The text may have been copied from a view, with its marks. */
function showsText(page: ReadContext, root: Element, text: string, call: Call): boolean {
  const spellings = /~~|[\^_]\d/.test(text) ? [text, unmarked(text)] : [text]
  return spellings.some((spelling) => showsExactly(page, root, foldSpace(spelling), call))
}

function showsExactly(page: ReadContext, root: Element, wanted: string, call: Call): boolean {
  for (const region of regionsMentioning(page, root, wanted)) {
    const shown = isDrawn(region) ? shortText(page, region, SEARCHED_CHARS) : undefined
    const at = shown?.indexOf(wanted) ?? -1
    if (shown === undefined || at < 0) continue
    addExcerpt(call, shown, at, at + wanted.length)
    return true
  }
  return false
}

function presentMatches(page: ReadContext, selector: string, needsAll: boolean): Element[] {
  try {
    return findAll(page, selector, 'read', needsAll)
  } catch (error) {
    // Waiting for a ref to go away is the usual way to wait for a spinner.
    if (error instanceof ToolError && error.code === 'STALE_REF') return []
    throw error
  }
}

export function isShown(page: ReadContext, { selector, text }: PageParams<'isShown'>, call: Call): boolean {
  if (!selector) return showsText(page, pageRoot(), text ?? '', call)
  return presentMatches(page, selector, Boolean(text)).some(
    (element) => isPresented(page, element) && (!text || showsText(page, element, text, call)),
  )
}
