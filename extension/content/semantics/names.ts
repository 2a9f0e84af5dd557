import { LIMITS } from '../../../protocol/limits.ts'
import { foldSpace } from '../../../protocol/text.ts'
import {
  attribute,
  descendants,
  displayOf,
  drawnChildren,
  drawnParent,
  hasMoreElementsThan,
  lineage,
  printable,
  rawText,
  rootOf,
  styleOf,
  tagOf,
} from '../dom/dom.ts'
import { isFormField, labelsOf, referenced } from '../dom/fields.ts'
import { isLegible } from '../dom/legibility.ts'
import { memo, memoWith } from '../dom/memo.ts'
import { isBlock, isOpaque } from '../dom/text.ts'
import { marked } from '../dom/text-marks.ts'
import { isVisible } from '../dom/visibility.ts'
import { maskedData, shortText } from '../secrets/masked-text.ts'
import type { SemanticsContext } from './context.ts'
import { drawnByCss, guessName, iconName } from './guessed-names.ts'
import { declaredRole, FIELD_ROLES } from './roles.ts'

const NAME_DEPTH = 20
/** Stands around a title while a name is put together. Page text has no control characters by then. */
const TITLE_MARK = '\u0002'
const ALL_STRUCK = /^(~~[^~]+~~ ?)+$/

/** `isFull` takes in illegible text, and leaves out the titles of icons, which `tooltip` finds. */
type Reading = { skip?: (inner: Element) => boolean; isFull?: boolean }
type Name = { text: string; isGuessed?: boolean }

const ariaLabelsIn = memo((root: Document | ShadowRoot): Map<Element, Element[]> => {
  const fieldsByLabel = new Map<Element, Element[]>()
  for (const field of descendants(root, '[aria-labelledby]')) {
    if (!FIELD_ROLES.has(declaredRole(field) ?? '')) continue
    for (const label of referenced(field, 'aria-labelledby')) {
      const fields = fieldsByLabel.get(label) ?? []
      fields.push(field)
      fieldsByLabel.set(label, fields)
    }
  }
  return fieldsByLabel
})

/** The control that this element is the label of. */
export function labelledBy(label: Element): Element | undefined {
  if (label instanceof HTMLLabelElement && label.control) return label.control
  return attribute(label, 'id') ? ariaLabelsIn(rootOf(label)).get(label)?.find(isVisible) : undefined
}

function ownLabel(element: Element): string {
  const svgTitle = tagOf(element) === 'svg' ? descendants(element, 'title')[0] : undefined
  return attribute(element, 'aria-label')?.trim() || attribute(element, 'alt') || (svgTitle ? rawText(svgTitle) : '')
}

/** The words in an element, screen-reader text and image descriptions included, but never a field's value. */
function wordsIn(page: SemanticsContext, element: Element, reading: Reading, depth: number = NAME_DEPTH): string {
  let text = ''
  for (const node of drawnChildren(element)) {
    if (text.length > LIMITS.nameChars * 4) break
    if (node instanceof Text && (reading.isFull || !node.data.trim() || isLegible(element)))
      text += marked(
        node,
        printable(
          maskedData(page, node)
            .slice(0, LIMITS.nameChars * 20)
            .replace(/\s+/g, ' '),
        ),
      )
    if (!(node instanceof Element) || depth === 0 || isOpaque(node) || isFormField(node) || reading.skip?.(node))
      continue
    if (displayOf(node) === 'none' || styleOf(node).visibility === 'hidden') continue
    if (/^(style|script|title|desc)$/.test(tagOf(node)) || attribute(node, 'aria-hidden') === 'true') continue
    const label = ownLabel(node).replaceAll(TITLE_MARK, '')
    const inner = label || wordsIn(page, node, reading, depth - 1)
    const title = inner.trim() || reading.isFull ? '' : attribute(node, 'title')?.trim()
    if (title) text += ` ${TITLE_MARK}${foldSpace(printable(title))}${TITLE_MARK} `
    else text += label || isBlock(node) || tagOf(node) === 'br' ? ` ${inner} ` : inner
  }
  return text
}

/** Text that nobody can read counts only if there are no other words. The title of a dot or an icon goes in brackets. */
function contentName(page: SemanticsContext, element: Element, skip?: Reading['skip']): string {
  const legible = wordsIn(page, element, { skip })
  const pieces = legible.split(TITLE_MARK)
  const words = pieces.filter((_, index) => index % 2 === 0).join('')
  if (!isWordy(words)) return wordsIn(page, element, { skip, isFull: true })
  const isNews = (title: string): boolean => !words.toLowerCase().includes(title.toLowerCase())
  return pieces.map((piece, index) => (index % 2 === 0 ? piece : isNews(piece) ? `(${piece})` : '')).join('')
}

/** An icon's description, or text for screen readers, often repeats the words beside it. */
function withoutEcho(page: SemanticsContext, element: Element, name: string): string {
  const half = /^(.+) \1$/i.exec(name)?.[1]
  if (!half) return name
  const isDrawnTwice = [element, ...labelsOf(element)].some((part) => shortText(page, part, LIMITS.nameChars) === name)
  return isDrawnTwice ? name : half
}

function tidy(page: SemanticsContext, text: string | null | undefined): string {
  return page.redactor.clip(foldSpace(printable(text ?? '')), LIMITS.nameChars)
}

/** An icon font's glyph, or a lone symbol, tells a model less than a title does. */
function isWordy(name: string): boolean {
  return /[\p{L}\p{N}]/u.test(name)
}

function buttonValue(element: Element): string {
  if (!(element instanceof HTMLInputElement) || !/^(button|submit|reset)$/.test(element.type)) return ''
  return element.value || { submit: 'Submit', reset: 'Reset' }[element.type] || ''
}

function takesNameFromContent(element: Element): boolean {
  return !isOpaque(element) && tagOf(element) !== 'details' && !FIELD_ROLES.has(declaredRole(element) ?? '')
}

/** The words of the controls inside count only if the element has none of its own. */
function nameFromContent(page: SemanticsContext, element: Element): string {
  const isBranch = (inner: Element): boolean => /^(group|menu)$/.test(attribute(inner, 'role') ?? '')
  const own = tidy(
    page,
    contentName(page, element, (inner) => isBranch(inner) || declaredRole(inner) !== undefined),
  )
  if (isWordy(own)) return own
  return tidy(page, contentName(page, element, isBranch)) || tidy(page, contentName(page, element))
}

const markedName = memoWith((page: SemanticsContext, element: Element): string => {
  const fromLabels = (labels: Element[]): string =>
    labels.map((label) => ownLabel(label) || contentName(page, label, (inner) => inner === element)).join(' ')
  const name =
    tidy(page, fromLabels(referenced(element, 'aria-labelledby'))) ||
    tidy(page, ownLabel(element)) ||
    tidy(page, fromLabels(labelsOf(element))) ||
    tidy(page, buttonValue(element)) ||
    (takesNameFromContent(element) ? nameFromContent(page, element) : '')
  return withoutEcho(page, element, name)
})

/** Whether all of the control's words are struck out, as those of a task that is done. */
export function isNameStruck(page: SemanticsContext, element: Element): boolean {
  return ALL_STRUCK.test(markedName(page, element))
}

/** The name that the markup gives, following the accessible-name rules. */
export function declaredName(page: SemanticsContext, element: Element): string {
  const name = markedName(page, element)
  return isNameStruck(page, element) ? name.replaceAll('~~', '') : name
}

/** A web component keeps its label on the host, and an editor in a frame on the frame. */
function hostHint(page: SemanticsContext, element: Element): string {
  if (element === document.body && frameElement) return tidy(page, attribute(frameElement, 'title'))
  const root = rootOf(element)
  const repeatsRole = (outer: Element): boolean =>
    declaredRole(outer) !== undefined && declaredRole(outer) === declaredRole(element)
  const host = root instanceof ShadowRoot ? root.host : [...lineage(element)].slice(1, 3).find(repeatsRole)
  return host ? tidy(page, attribute(host, 'aria-label') ?? attribute(host, 'label') ?? attribute(host, 'title')) : ''
}

function tooltip(page: SemanticsContext, element: Element): string {
  for (const name of ['title', 'data-tooltip', 'data-original-title', 'data-bs-original-title', 'data-title']) {
    const text = tidy(page, attribute(element, name))
    if (text) return text
  }
  const titled = hasMoreElementsThan(element, 10) ? undefined : descendants(element, '[title]')[0]
  const parent = drawnParent(element)
  const wrapper = parent?.childElementCount === 1 ? parent : undefined
  return tidy(page, titled ? attribute(titled, 'title') : wrapper && attribute(wrapper, 'title'))
}

const bestName = memoWith((page: SemanticsContext, element: Element): Name => {
  const declared = declaredName(page, element)
  // A bare number beside an icon is a badge: it counts whatever the icon shows.
  const icon = /^\d+\+?$/.test(declared) ? iconName(page, element) : ''
  if (icon) return { text: tidy(page, `${icon} ${declared}`), isGuessed: true }
  if (isWordy(declared)) return { text: declared }
  const placeholder =
    attribute(element, 'placeholder') ??
    attribute(element, 'aria-placeholder') ??
    attribute(element, 'data-placeholder')
  const tip = tooltip(page, element) || hostHint(page, element)
  if (declared) return { text: tip && tip !== declared ? `${declared} ${tip}` : declared }
  const hint = tidy(page, placeholder) || tip
  const text = tidy(page, guessName(page, element, hint)).replace(/^(\S*\p{L}.*) \1$/u, '$1')
  return { text, isGuessed: text !== '' && text !== hint && text !== tidy(page, drawnByCss(element)) }
})

/** The best name there is. */
export function nameOf(page: SemanticsContext, element: Element): string {
  return bestName(page, element).text
}

export function isNameGuessed(page: SemanticsContext, element: Element): boolean {
  return bestName(page, element).isGuessed === true
}
