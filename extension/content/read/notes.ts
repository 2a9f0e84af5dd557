import { LIMITS } from '../../../protocol/limits.ts'
import { foldSpace } from '../../../protocol/text.ts'
import {
  attribute,
  attributeNames,
  boxOf,
  descendants,
  drawnNodes,
  firstElement,
  hasMoreElementsThan,
  isFrame,
  printable,
  rawText,
  tagOf,
} from '../dom/dom.ts'
import { isVisible } from '../dom/visibility.ts'
import { shortText } from '../secrets/masked-text.ts'
import { roleOf } from '../semantics/clickables.ts'
import { paintOf } from '../semantics/colours.ts'
import { nameOf } from '../semantics/names.ts'
import { ariaRole } from '../semantics/roles.ts'
import type { ReadContext } from './context.ts'

// What an element that is no control tells a person other than by its text.

const PICTURE_PX = 48
const SWATCH_PX = 60
const TITLED_ELEMENTS = 60

function tidy(page: ReadContext, text: string | null | undefined): string {
  return text ? page.redactor.clip(foldSpace(printable(text)), LIMITS.nameChars) : ''
}

function descriptionOf(page: ReadContext, element: Element): string {
  const title = tagOf(element) === 'svg' ? descendants(element, ':scope > title')[0] : undefined
  return tidy(page, attribute(element, 'aria-label') ?? attribute(element, 'alt') ?? (title && rawText(title)))
}

function isBarePicture(element: Element): boolean {
  const isDecoration = attribute(element, 'alt') === '' || /^(none|presentation)$/.test(ariaRole(element))
  if (isDecoration || (element instanceof SVGSVGElement && (element.ownerSVGElement || !firstElement(element))))
    return false
  const { width, height } = boxOf(element)
  return Math.max(width, height) > PICTURE_PX && Math.min(width, height) > PICTURE_PX / 3
}

/** A picture, a progress bar or a patch of colour, in words. */
export function pictureOf(page: ReadContext, element: Element): string {
  if (element instanceof HTMLProgressElement)
    return element.position < 0 ? '(busy)' : `(${Math.round(element.position * 100)}%)`
  const tag = tagOf(element)
  if (tag === 'img' || tag === 'svg' || ariaRole(element) === 'img') {
    const description = descriptionOf(page, element)
    if (description) return `(image: ${description})`
    if (!isBarePicture(element)) return ''
    return tag === 'svg' ? '(picture: only a screenshot can judge it)' : '(image)'
  }
  if (firstElement(element) || !/background/.test(attribute(element, 'style') ?? '') || attribute(element, 'title'))
    return ''
  const { width, height } = boxOf(element)
  const paint = width <= SWATCH_PX && Math.abs(width - height) <= height ? paintOf(element) : ''
  return paint && `(${paint})`
}

/** A tooltip, or the label of a dot or an icon, unless its words are there to be read already. */
export function titleOf(page: ReadContext, element: Element): string {
  const label = (): string | null =>
    firstElement(element) || rawText(element).trim() || /^(img|svg)$/.test(ariaRole(element) || tagOf(element))
      ? null
      : attribute(element, 'aria-label')
  const given = attribute(element, 'title') ?? (attribute(element, 'aria-label') && label())
  if (!given || isFrame(element) || hasMoreElementsThan(element, TITLED_ELEMENTS) || element === document.body)
    return ''
  const title = tidy(page, given)
  if (!title || element instanceof HTMLLabelElement || !isVisible(element)) return ''
  const names = [...drawnNodes(element)].flatMap((inner) =>
    inner instanceof Element && roleOf(page, inner) ? nameOf(page, inner) : [],
  )
  const said = [
    shortText(page, element, LIMITS.observedChars),
    descriptionOf(page, element) === title && attribute(element, 'title') && pictureOf(page, element),
    ...names,
  ]
  return said.join(' ').toLowerCase().includes(title.replace(/…$/, '').toLowerCase()) ? '' : `(${title})`
}

/** A diff keeps its line numbers and signs in attributes, and has CSS draw them, so that they are not copied. */
export function drawnData(page: ReadContext, element: Element): string {
  if (Node.prototype.hasChildNodes.call(element)) return ''
  const values = attributeNames(element).flatMap((name) => (name.startsWith('data-') && attribute(element, name)) || [])
  if (values.length === 0) return ''
  const drawn = ['::before', '::after']
    .map((pseudo) => getComputedStyle(element, pseudo))
    .filter(({ display, opacity, visibility }) => display !== 'none' && opacity !== '0' && visibility === 'visible')
  return tidy(
    page,
    values.find((value) => drawn.some(({ content }) => content === JSON.stringify(value))),
  )
}

/** The note on a run of text follows it. Any other comes first. */
export function isTitleAfter(element: Element): boolean {
  return !firstElement(element) && rawText(element).trim() !== ''
}
