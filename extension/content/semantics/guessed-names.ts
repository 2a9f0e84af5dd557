import { foldSpace } from '../../../protocol/text.ts'
import {
  attribute,
  descendants,
  drawnNodes,
  hasMoreElementsThan,
  nextSibling,
  previousSibling,
  styleOf,
  tagOf,
} from '../dom/dom.ts'
import { isFormField } from '../dom/fields.ts'
import { hidesItself } from '../dom/visibility.ts'
import { maskedContent } from '../secrets/masked-text.ts'
import { isTellingClass } from './class-words.ts'
import { isSwatch, paintOf } from './colours.ts'
import type { SemanticsContext } from './context.ts'
import { columnHeader, inheritedLabel, recordName, textBeside, textOver } from './nearby-text.ts'
import { declaredRole, FIELD_ROLES, TOGGLE_ROLES } from './roles.ts'

// Names for controls whose markup gives none.

const ICON_PARTS = 12
const LABEL_PARTS = 4
const ICON_CLASS =
  /(?:^|[-_])(?:fa|bi|mdi|ti|ri|pi|lucide|octicon|codicon|glyphicon|feather|icon|ico)[-_]+([a-z][\w-]*)$/i
/** Weaker: `search-icon` says what is drawn, but `header-icon` only says where, and `mat-icon` whose. */
const ICON_SUFFIX = /^([a-z][\w-]{2,}?)[-_]?icon$/i
/** What a framework numbers for itself, such as `ember12`, `mui-3` or `:r1:`. */
const GENERATED_ID =
  /\d{3}|[:«]|^_r_|^(ember|mui|react|radix|rc|ext|yui|gwt|ui|el|headlessui|mat|cdk|ng|v|u?id)([-_][-_a-z]*|gen)?\d/i
const UNSPEAKABLE = /[b-df-hj-np-tv-xz]{6}/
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
      // A number keeps its sign and its decimal point.
      .replace(/(?<=[\p{L}\p{N}])-|-(?!\d)|(?<!\d)\.|\.(?!\d)|[_[\]]/gu, ' '),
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
    attribute(element, 'data-icon')?.replace(/^[\w-]+:/, '') ||
    namedByClass(element, ICON_CLASS) ||
    (tag === 'use' && fileStem(page, attribute(element, 'href') ?? attribute(element, 'xlink:href'))) ||
    (tag === 'img' && fileStem(page, attribute(element, 'src'))) ||
    (tag.endsWith('-icon') && (attribute(element, 'name') ?? attribute(element, 'icon')))
  return name ? words(page, name) : ''
}

/** The element and what it shows, or the element alone if that is too much for an icon. A closed menu does not count. */
function shownParts(element: Element): Element[] {
  if (!hasMoreElementsThan(element, ICON_PARTS)) return [element, ...descendants(element, '*')]
  const parts = [element]
  for (const node of drawnNodes(element, (inner) => !hidesItself(inner)))
    if (node instanceof Element && !hidesItself(node) && parts.push(node) > ICON_PARTS) return [element]
  return parts
}

export function iconName(page: SemanticsContext, element: Element): string {
  const parts = shownParts(element)
  return (
    parts.map((part) => ownIconName(page, part)).find(Boolean) ??
    words(
      page,
      parts
        .map((part) => namedByClass(part, ICON_SUFFIX))
        .find((name) => name && (name.length > 3 || isTellingClass(name))) ?? '',
    )
  )
}

export function drawnByCss(element: Element): string {
  const content = ['::before', '::after'].map(
    (pseudo) => /^"(.+)"$/.exec(getComputedStyle(element, pseudo).content)?.[1],
  )
  return content.find((text) => text && /[\p{L}\p{N}]/u.test(text)) ?? ''
}

function identifier(page: SemanticsContext, element: Element): string {
  const id = ['name', 'data-action', 'data-testid', 'id']
    .map((name) => attribute(element, name))
    .find((text) => text && !GENERATED_ID.test(text) && !UNSPEAKABLE.test(text))
  if (id) return words(page, id)
  const telling = attribute(element, 'class')?.split(/\s+/).findLast(isTellingClass)
  if (telling) return classWords(page, telling)
  return words(page, fileStem(page, /url\("?([^")]+)/.exec(styleOf(element).backgroundImage)?.[1] ?? null))
}

/** In a row, what is beside a box may be the row's next action. The row's own words say what the box stands for. */
function toggleName(page: SemanticsContext, toggle: Element): string {
  const beside = textBeside(page, toggle, nextSibling, 'cell') || textBeside(page, toggle, previousSibling, 'cell')
  if (beside) return beside
  const [header, record] = [columnHeader(page, toggle), recordName(page, toggle)]
  return header && record ? `${header} (${record})` : header || record
}

/** Some handles take their cursor only when they are hovered. */
export function isResizer(element: Element): boolean {
  const classes = attribute(element, 'class') ?? ''
  if (!/resiz/i.test(classes)) return false
  return (
    styleOf(element).cursor.endsWith('-resize') || (/resizer|resize-?handle/i.test(classes) && !element.hasChildNodes())
  )
}

/** `hint` is a placeholder or tooltip, if there is one. */
export function guessName(page: SemanticsContext, element: Element, hint: string): string {
  const role = declaredRole(element) ?? ''
  if (TOGGLE_ROLES.has(role))
    return hint || (isSwatch(element) && paintOf(element)) || toggleName(page, element) || identifier(page, element)
  if (tagOf(element) === 'details') return 'Details'
  if (FIELD_ROLES.has(role) || (isFormField(element) && role !== 'button')) {
    const beside =
      inheritedLabel(page, element) || columnHeader(page, element) || textBeside(page, element, previousSibling)
    const isPlainLabel =
      beside && beside.length <= 30 && !(element.previousElementSibling instanceof HTMLHeadingElement)
    if (isPlainLabel && hint && hint !== beside) return `${beside} (${hint})`
    return hint || beside || identifier(page, element)
  }
  if (isResizer(element)) return hint || 'resize'
  if (role === 'canvas') return hint || identifier(page, element)
  // Hidden words are a label if they are few, and otherwise the entries of a menu.
  return (
    hint ||
    (hasMoreElementsThan(element, LABEL_PARTS) && iconName(page, element)) ||
    foldSpace(maskedContent(page, element).slice(0, 200)).replace(/[\ue000-\uf8ff]/g, '') ||
    textOver(page, element) ||
    iconName(page, element) ||
    drawnByCss(element) ||
    (isSwatch(element) && paintOf(element)) ||
    identifier(page, element) ||
    (role === '' ? paintOf(element) : '')
  )
}
