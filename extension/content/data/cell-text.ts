import { LIMITS } from '../../../protocol/limits.ts'
import { foldSpace } from '../../../protocol/text.ts'
import {
  attribute,
  closest,
  displayOf,
  drawnNodes,
  firstElement,
  matches,
  parentElement,
  printable,
  rawText,
  shadowOf,
  tagOf,
} from '../dom/dom.ts'
import { memo } from '../dom/memo.ts'
import { drawnText, drawsItsText, keepsLineBreaks } from '../dom/text.ts'
import { marked } from '../dom/text-marks.ts'
import { hidesItself } from '../dom/visibility.ts'
import type { ReadContext } from '../read/context.ts'
import { maskedData } from '../secrets/masked-text.ts'
import { isChecked, isMixed, safeValue, standInFor } from '../semantics/controls.ts'

export type Content = { value: string; links: string }

/** Enough to tell that a cell is too long, with a secret at the limit seen whole. */
const READ_CHARS = LIMITS.cellChars + 200
const TOGGLES = 'input[type=checkbox], input[type=radio], [role=checkbox], [role=switch], [role=radio]'
export const VALUES: string =
  'input:not([type=hidden], [type=button], [type=submit], [type=reset], [type=image]), select, textarea'
export const FIELDS: string = `${TOGGLES}, ${VALUES}`
const BOXES = { true: '[x]', false: '[ ]', mixed: '[-]' }

/** Our own look at a cell's style is slow, and a large table has thousands that are alike. One stands for them all. */
const plainStyles = memo((_: null) => new Map<string, boolean>())

function looksOf(element: Element): string {
  return element.hasAttributes()
    ? `${tagOf(element)} ${attribute(element, 'class')} ${attribute(element, 'style')}`
    : tagOf(element)
}

/** Whether the element holds nothing but text, which is drawn as it is written. `kind` says where it stands. */
function isPlainText(element: Element, kind: string): boolean {
  if (firstElement(element) || !(element instanceof HTMLTableCellElement)) return false
  const key = `${kind} ${looksOf(element)} ${looksOf(parentElement(element) ?? element)}`
  const known = plainStyles(null).get(key)
  if (known !== undefined) return known
  const text = element.firstChild
  if (!(text instanceof Text && text.data.trim())) return false
  const isPlain =
    !hidesItself(element) && drawsItsText(element) && !keepsLineBreaks(element) && marked(text, 'a') === 'a'
  plainStyles(null).set(key, isPlain)
  return isPlain
}

export function textOf(page: ReadContext, element: Element, isLeftOut?: (node: Text) => boolean): string {
  const dataOf = (node: Text): string => (isLeftOut?.(node) ? '' : marked(node, maskedData(page, node)))
  return page.redactor.redact(drawnText(element, READ_CHARS, dataOf))
}

/** A page often hides the real box behind a drawing of its own. */
function isShownField(field: Element): boolean {
  if (!hidesItself(field)) return true
  return matches(field, TOGGLES) && (displayOf(field) !== 'none' || standInFor(field) !== undefined)
}

function stateOf(toggle: Element): keyof typeof BOXES {
  return isMixed(toggle) ? 'mixed' : isChecked(toggle) ? 'true' : 'false'
}

function valueIn(page: ReadContext, field: Element): string {
  if (matches(field, TOGGLES)) return BOXES[stateOf(field)]
  const isList = field instanceof HTMLSelectElement && !page.secrets.isSecret(field)
  return isList
    ? page.redactor.redact([...field.selectedOptions].map(({ label }) => label).join(', '))
    : (safeValue(page, field, READ_CHARS) ?? '')
}

/** What stands for words in an icon, a picture or a bar. */
export function descriptionOf(page: ReadContext, element: Element): string {
  const isBar = element instanceof HTMLProgressElement || element instanceof HTMLMeterElement
  const names = [
    'aria-valuetext',
    'aria-valuenow',
    ...(isBar || (tagOf(element) === 'input' && !matches(element, TOGGLES)) ? ['value'] : []),
    'aria-label',
    'alt',
    'title',
  ]
  const svgTitle = tagOf(element) === 'svg' && element.querySelector('title')
  const given = names.map((name) => attribute(element, name)).find(Boolean) ?? (svgTitle ? rawText(svgTitle) : '')
  return page.redactor.redact(foldSpace(printable(given)))
}

function addressOf(page: ReadContext, element: Element): string[] {
  const isLink = element instanceof HTMLAnchorElement && /^(https?|mailto|tel):/.test(element.href)
  return isLink && !/^#?$/.test(attribute(element, 'href') ?? '') ? [page.redactor.redact(element.href)] : []
}

/** The address of the link that the element lies in, within its row. */
export function linkAround(page: ReadContext, element: Element, row: Element): string {
  const link = closest(element, (at) => at === row || at instanceof HTMLAnchorElement)
  return link ? addressOf(page, link).join() : ''
}

/** What a cell says. A box that is alone in it is `true`, `false` or `mixed`. */
export function contentOf(page: ReadContext, cell: Element, kind: string = ''): Content {
  if (isPlainText(cell, kind)) return { value: page.redactor.redact(foldSpace(printable(rawText(cell)))), links: '' }
  const isOpen = (inner: Element): boolean => !hidesItself(inner) && !matches(inner, FIELDS)
  const hasParts = !matches(cell, FIELDS) && (firstElement(cell) || shadowOf(cell))
  const parts = [cell, ...(hasParts ? drawnNodes(cell, isOpen) : [])].filter((node) => node instanceof Element)
  const fields = parts.filter((part) => matches(part, FIELDS) && isShownField(part))
  const shown = parts.filter((part) => !hidesItself(part))
  const links = [...new Set(shown.flatMap((part) => addressOf(page, part)))].join(' ')
  const text = matches(cell, VALUES) ? '' : textOf(page, cell)
  const [only, second] = fields
  if (only && !second && !/[\p{L}\p{N}]/u.test(text) && matches(only, TOGGLES)) return { value: stateOf(only), links }
  const value = [...fields.map((field) => valueIn(page, field)), text].filter(Boolean).join(' ')
  if (value || only) return { value, links }
  // A grid labels its blank cells for screen readers.
  const descriptions = shown.flatMap((part) =>
    part === cell && attribute(cell, 'role')?.endsWith('cell') ? [] : descriptionOf(page, part) || [],
  )
  return { value: [...new Set(descriptions)].join(', '), links }
}
