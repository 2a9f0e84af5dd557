import { foldSpace } from '../../../protocol/text.ts'
import {
  attribute,
  contains,
  descendants,
  drawnParent,
  hasMoreElementsThan,
  nextSibling,
  previousSibling,
  styleOf,
  tagOf,
} from '../dom/dom.ts'
import { isFormField } from '../dom/fields.ts'
import { hidesItself } from '../dom/visibility.ts'
import { maskedContent, maskedData, shortText } from '../secrets/masked-text.ts'
import type { SemanticsContext } from './context.ts'
import { declaredRole, FIELD_ROLES, TOGGLE_ROLES } from './roles.ts'

// Names for controls whose markup gives none.

const LABEL_CHARS = 60
const CONTROLS = 'input:not([type=hidden]), select, textarea, button, [contenteditable], [role=combobox]'
const ICON_CLASS =
  /(?:^|[-_])(?:fa|bi|mdi|ti|ri|pi|lucide|octicon|codicon|glyphicon|feather|icon|ico)[-_]+([a-z][\w-]*)$/i
/** Weaker: `search-icon` says what is drawn, but `header-icon` only says where. */
const ICON_SUFFIX = /^([a-z][\w-]{2,}?)[-_]?icon$/i
const MEANINGLESS_CLASS =
  /^(form-(control|select|check-input)|btn(-.*)?|button|input|field|active|item|icon)$|-(state|corner|widget)\b|^(ng|is|has)-|focus|hover/
const ICON_STYLE =
  /^(solid|regular|light|brands|fw|lg|sm|xs|md|\dx|spin|small|large|only|button|btn|left|right|wrapper|container|ui|svg)$/

/** A library's namespace, as in `tc-edit` or `red-ui-port`, says nothing of the control. */
const NAMESPACE = /^(?:(?:[a-z]{2,3}-)?ui|(?!go|up|to|no|on|in|my)[a-z]{2})-(?=[a-z]{3})/

function classWords(page: SemanticsContext, name: string): string {
  return words(page, page.redactor.redact(name).replace(NAMESPACE, ''))
}

function words(page: SemanticsContext, identifier: string): string {
  return foldSpace(
    page.redactor
      .redact(identifier)
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .replace(/[-_[\].]+/g, ' '),
  ).toLowerCase()
}

function fileStem(page: SemanticsContext, url: string | null): string {
  return url && !url.startsWith('data:')
    ? (/([\w-]+?)(\.\w+)*$/.exec(page.redactor.redact(url).slice(-200).replace(/\?.*/, ''))?.[1] ?? '')
    : ''
}

function namedByClass(element: Element, pattern: RegExp): string | undefined {
  const tokens = attribute(element, 'class')?.split(/\s+/) ?? []
  return tokens.map((token) => pattern.exec(token)?.[1]).find((name) => name && !ICON_STYLE.test(name))
}

/** What the element's own markup says that it depicts, if it is an icon. */
export function ownIconName(page: SemanticsContext, element: Element): string {
  const tag = tagOf(element)
  const name =
    attribute(element, 'data-icon') ||
    namedByClass(element, ICON_CLASS) ||
    (tag === 'use' && fileStem(page, attribute(element, 'href') ?? attribute(element, 'xlink:href'))) ||
    (tag === 'img' && fileStem(page, attribute(element, 'src'))) ||
    (tag.endsWith('-icon') && (attribute(element, 'name') ?? attribute(element, 'icon')))
  return name ? words(page, name) : ''
}

export function iconName(page: SemanticsContext, element: Element): string {
  const parts = hasMoreElementsThan(element, 12) ? [element] : [element, ...descendants(element, '*')]
  return (
    parts.map((part) => ownIconName(page, part)).find(Boolean) ??
    words(page, parts.map((part) => namedByClass(part, ICON_SUFFIX)).find(Boolean) ?? '')
  )
}

/** The nearest short text on one side, unless another control stands in between. */
function textBeside(page: SemanticsContext, element: Element, step: (node: Node) => Node | null): string {
  let from: Element | null = element
  for (let level = 0; from && from !== document.body && level < 5; level++, from = drawnParent(from)) {
    for (let node = step(from); node; node = step(node)) {
      if (node instanceof Element && hidesItself(node)) continue
      if (node instanceof Element && (declaredRole(node) || contains(node, CONTROLS))) return ''
      if (node instanceof HTMLLabelElement && node.control && node.control !== element) return ''
      if (node instanceof HTMLHeadingElement && level > 0) return ''
      const text =
        node instanceof Element
          ? shortText(page, node, LABEL_CHARS)
          : node instanceof Text
            ? foldSpace(maskedData(page, node))
            : ''
      // A picker draws its current choice or placeholder beside its input.
      if (node instanceof Element && /value|placeholder/i.test(attribute(node, 'class') ?? '')) continue
      if (/[\p{L}\p{N}]/u.test(text)) return text.length <= LABEL_CHARS ? text.replace(/\s*:$/, '') : ''
    }
    if (tagOf(from) === 'tr' || tagOf(from) === 'li') return ''
  }
  return ''
}

function columnHeader(page: SemanticsContext, element: Element): string {
  const cell = element.closest('td')
  const header = cell?.closest('table')?.rows[0]?.cells[cell.cellIndex]
  return header && tagOf(header) === 'th' ? shortText(page, header, LABEL_CHARS) : ''
}

function drawnByCss(element: Element): string {
  const content = ['::before', '::after'].map(
    (pseudo) => /^"(.+)"$/.exec(getComputedStyle(element, pseudo).content)?.[1],
  )
  return content.find((text) => text && /[\p{L}\p{N}]/u.test(text)) ?? ''
}

function identifier(page: SemanticsContext, element: Element): string {
  const id = ['name', 'data-action', 'data-testid', 'id']
    .map((name) => attribute(element, name))
    .find((text) => text && !/\d{3}|:/.test(text))
  const classes = (attribute(element, 'class') ?? '')
    .split(/\s+/)
    .filter((token) => /^[a-z][a-z_-]{2,30}$/i.test(token) && !MEANINGLESS_CLASS.test(token))
  const image = /url\("?([^")]+)/.exec(styleOf(element).backgroundImage)?.[1] ?? null
  const ownClass = classes.length <= 3 && classes.at(-1)
  return id || !ownClass ? words(page, id || fileStem(page, image)) : classWords(page, ownClass)
}

/** `hint` is a placeholder or tooltip, if there is one. */
export function guessName(page: SemanticsContext, element: Element, hint: string): string {
  const role = declaredRole(element) ?? ''
  if (TOGGLE_ROLES.has(role)) {
    return (
      hint ||
      textBeside(page, element, nextSibling) ||
      textBeside(page, element, previousSibling) ||
      columnHeader(page, element) ||
      identifier(page, element)
    )
  }
  if (FIELD_ROLES.has(role) || (isFormField(element) && role !== 'button')) {
    const beside = columnHeader(page, element) || textBeside(page, element, previousSibling)
    const isPlainLabel =
      beside && beside.length <= 30 && !(element.previousElementSibling instanceof HTMLHeadingElement)
    if (isPlainLabel && hint && hint !== beside) return `${beside} (${hint})`
    return hint || beside || identifier(page, element)
  }
  if (/-resize$/.test(styleOf(element).cursor) && /resiz/i.test(attribute(element, 'class') ?? ''))
    return hint || 'resize'
  if (role === 'canvas') return hint || identifier(page, element)
  return (
    hint ||
    foldSpace(maskedContent(page, element).slice(0, 200)).replace(/[\ue000-\uf8ff]/g, '') ||
    iconName(page, element) ||
    drawnByCss(element) ||
    identifier(page, element)
  )
}
