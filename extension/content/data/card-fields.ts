import type { FieldTraits } from '../../../protocol/page-methods/data.ts'
import { foldSpace } from '../../../protocol/text.ts'
import { attribute, drawnChildren, matches, printable, rawText, shadowOf, tagOf } from '../dom/dom.ts'
import { memoWith } from '../dom/memo.ts'
import { drawsItsText, isBlock, isOpaque } from '../dom/text.ts'
import { marked } from '../dom/text-marks.ts'
import { hidesItself } from '../dom/visibility.ts'
import type { ReadContext } from '../read/context.ts'
import { maskedData } from '../secrets/masked-text.ts'
import { type Content, contentOf, descriptionOf, FIELDS, linkAround, textOf } from './cell-text.ts'

/** One thing that a card says. `name` is our guess, for a field with no label. */
export type Field = Content & { traits: FieldTraits; name: string; element: Element; isDescription?: true }
/** The elements from the card down, each with its place among its siblings. */
type Path = { element: Element; place: number }[]

const MOST_FIELDS = 60
const MOST_DEPTH = 25
const LABEL_CHARS = 40
const WORDY = /[\p{L}\p{N}\p{So}]/u
const EMPHASIS = 'b, strong, i, em, u, mark, sup, sub, wbr, br'
const TAGLIKE = /tag|chip|badge|pill|topic|categor|label|genre|keyword/i
/** Classes that say how a thing looks, and those that a build tool has made up. */
const STYLING =
  /[\d:[/]|^(text|font|bg|border|rounded|shadow|flex|grid|block|inline|items|justify|self|gap|col|row|cell|[mp][trblxyse]?|[whd]|min|max|is|has|js|ng|tw|no|css|sc|ui|fa|btn|truncate|bold|small|muted|hidden|active|relative|absolute|float|align|leading|tracking|whitespace|overflow|uppercase|italic|underline)(-|$)|^Mui/

export function classesOf(element: Element): string[] {
  return (attribute(element, 'class') ?? '').split(/\s+/).filter(Boolean)
}

function nameFor(page: ReadContext, path: Path): string {
  for (const { element } of path.slice(-3).reverse()) {
    const stated = ['data-label', 'itemprop', 'data-field', 'data-testid']
      .map((name) => attribute(element, name))
      .find(Boolean)
    const name =
      stated ??
      classesOf(element)
        .find((one) => !STYLING.test(one))
        ?.replace(/^.*__/, '')
    if (name) return page.redactor.clip(name, LABEL_CHARS)
    if (/^h\d$/.test(tagOf(element))) return 'title'
    if (matches(element, '[type=checkbox], [role=checkbox], [role=switch]')) return 'checked'
    if (/(^|-)time$/.test(tagOf(element))) return 'time'
    if (tagOf(element) === 'button') return 'button'
  }
  return ''
}

/** A price, a date and a name each have a pattern of their own. */
function shapeOf(value: string): string {
  const pattern = value
    .slice(0, 60)
    .replace(/\d+([.,]\d+)*/g, '9')
    .replace(/\p{L}[\p{L}\s'’.-]*/gu, 'a')
  return pattern.slice(0, 8)
}

function fieldAt(page: ReadContext, card: Element, path: Path, content: Content): Field {
  const element = path.at(-1)?.element ?? card
  const classed = path.slice(-2).findLast((step) => classesOf(step.element).length > 0)?.element
  const traits = {
    label: '',
    tags: path.map((step) => tagOf(step.element)).join(' '),
    classes: classed ? classesOf(classed).slice(0, 12) : [],
    place: path.map(({ place }) => place).join(' '),
    shape: shapeOf(content.value),
  }
  return {
    value: content.value,
    links: content.links || linkAround(page, element, card),
    traits,
    name: nameFor(page, path),
    element,
  }
}

function isLabel({ value, element }: Field): boolean {
  return value.length <= LABEL_CHARS && (/[:：]$/.test(value) || /^(dt|th)$/.test(tagOf(element)))
}

/** Tags and the like are one field, however many a card has. */
function isSeries(parent: Element, fields: Field[], children: Element[]): boolean {
  const [first] = children
  if (!first || fields.length !== children.length || fields.some(isLabel)) return false
  if (children.some((child) => tagOf(child) !== tagOf(first) || classesOf(child)[0] !== classesOf(first)[0]))
    return false
  return tagOf(first) === 'li' || TAGLIKE.test(`${classesOf(first)[0]} ${classesOf(parent)[0]}`)
}

function ownFields(page: ReadContext, card: Element, path: Path): Field[] {
  const element = path.at(-1)?.element ?? card
  const whole = (): Field[] => [fieldAt(page, card, path, contentOf(page, element))]
  if (matches(element, FIELDS)) return whole()
  if (hidesItself(element) || isOpaque(element)) return []
  const nodes = [...drawnChildren(element)]
  const children = nodes.filter((node) => node instanceof Element)
  const words = drawsItsText(element) ? nodes.filter((node) => node instanceof Text && WORDY.test(node.data)) : []
  const [lead] = nodes.filter((node) => !(node instanceof Comment) && rawText(node).trim())
  const isLabelled = lead !== undefined && /[:：]\s*$/.test(rawText(lead)) && rawText(lead).trim().length <= LABEL_CHARS
  const isApart = (child: Element): boolean =>
    matches(child, FIELDS) || (isBlock(child) && !hidesItself(child)) || tagOf(child) === 'button'
  const isSentence =
    words.length > 0
      ? !children.some(isApart)
      : children.length > 0 &&
        children.every((child) => matches(child, EMPHASIS) && !attribute(child, 'class')) &&
        /^(h\d|a|p)$/.test(tagOf(element))
  if ((isSentence && !isLabelled) || path.length >= MOST_DEPTH) return whole()

  const fields: Field[] = []
  // A framework may split one run of text into several nodes.
  let text = ''
  const endText = (): void => {
    if (WORDY.test(text)) fields.push(fieldAt(page, card, path, { value: foldSpace(printable(text)), links: '' }))
    text = ''
  }
  for (const node of nodes) {
    if (node instanceof Text && words.length > 0) text += marked(node, maskedData(page, node))
    if (!(node instanceof Element) || fields.length > MOST_FIELDS) continue
    endText()
    fields.push(...ownFields(page, card, [...path, { element: node, place: children.indexOf(node) }]))
  }
  endText()
  if (words.length === 0 && element !== card && isSeries(element, fields, children)) {
    const links = fields.flatMap((field) => field.links || []).join(' ')
    return [fieldAt(page, card, path, { value: fields.map(({ value }) => value).join(', '), links })]
  }
  if (fields.length > 0) return fields
  const sign = children.length === 0 && !shadowOf(element) ? textOf(page, element) : ''
  if (/^[-–—?]$/.test(sign) && attribute(element, 'class')) return whole()
  const value = descriptionOf(page, element)
  return value ? [{ ...fieldAt(page, card, path, { value, links: '' }), isDescription: true }] : []
}

/** What a card says, in order. A label such as "Price:" names the field after it. */
export const fieldsOf = memoWith((page: ReadContext, card: Element): Field[] => {
  const all = ownFields(page, card, [])
  const fields: Field[] = []
  let label = ''
  for (const [at, field] of all.entries()) {
    // A picture's description mostly repeats the title.
    if (
      field.isDescription &&
      all.some((other) => !other.isDescription && other.value && field.value.includes(other.value))
    )
      continue
    if (isLabel(field) && (at + 1 < all.length || tagOf(field.element) === 'dt' || at > 0))
      label = field.value.replace(/\s*[:：]$/, '')
    else {
      const isNews = !fields.some(({ links }) => links === field.links)
      fields.push({ ...field, links: isNews ? field.links : '', traits: { ...field.traits, label } })
      label = ''
    }
  }
  return fields
})
