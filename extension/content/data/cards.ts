import {
  attribute,
  boxOf,
  childElements,
  descendants,
  displayOf,
  drawnChildren,
  drawnParent,
  matches,
  rawText,
  shadowOf,
  tagOf,
} from '../dom/dom.ts'
import { isDrawn } from '../dom/visibility.ts'
import type { ReadContext } from '../read/context.ts'
import { GRIDS } from '../read/grid-layout.ts'
import { cellsOfCard, likeness } from './card-columns.ts'
import { classesOf, type Field, fieldsOf } from './card-fields.ts'
import type { Columns } from './columns.ts'
import type { Drawing, List } from './list.ts'

/** What the cards of a run have in common. */
type Kind = { tag: string; className: string | undefined }

export const SAMPLED_CARDS: number = 12
const NO_CARDS = /^(script|style|template|br|hr|option|tr|td|th|tbody|svg|path|g|img|input|source|col|dt|dd)$/
/** Of a block's text, this much must be in the cards inside it for it to be a mere group of them. */
const GROUPED_TEXT = 0.7

function commonest<Value>(values: Value[]): { value: Value; count: number } | undefined {
  const groups = [...Map.groupBy(values, (value) => value)].map(([value, { length }]) => ({ value, count: length }))
  return groups.sort((one, other) => other.count - one.count)[0]
}

function childrenOf(parent: Element): Element[] {
  return [...drawnChildren(parent)].filter((node) => node instanceof Element)
}

function kindOf(elements: Element[]): Kind | undefined {
  const tag = commonest(elements.map(tagOf).filter((name) => !NO_CARDS.test(name)))?.value
  const alike = elements.filter((element) => tagOf(element) === tag)
  const className = commonest(alike.slice(0, 100).flatMap(classesOf))
  const isCommon =
    className && className.count * 2 >= Math.min(alike.length, 100) && (className.count > 1 || alike.length === 1)
  return tag === undefined ? undefined : { tag, className: isCommon ? className.value : undefined }
}

/** The share of the shorter card's fields that the other has too. */
export function resemblance(one: Field[], other: Field[]): number {
  const [few, many] = one.length < other.length ? [one, other] : [other, one]
  const shared = few.filter((field) => many.some(({ traits }) => likeness(field.traits, traits) > 0))
  return shared.length / Math.max(1, few.length, many.length / 2)
}

/** A card that is featured may have other classes than the rest, but has their fields. */
function cardsIn(page: ReadContext, parent: Element, { tag, className }: Kind): Element[] {
  const alike = childrenOf(parent).filter((child) => tagOf(child) === tag && displayOf(child) !== 'none')
  const isTypical = (card: Element): boolean => !className || classesOf(card).includes(className)
  const typical = alike.find(isTypical)
  const isFeatured = (card: Element): boolean =>
    typical !== undefined && resemblance(fieldsOf(page, card), fieldsOf(page, typical)) > 0.5
  return alike.filter((card) => isTypical(card) || isFeatured(card))
}

function drawCards(page: ReadContext, cards: Element[], columns: Columns): Drawing {
  // The fullest card goes first, so that a field which others lack has its place.
  if (columns.all.length === 0) {
    const sampled = cards.slice(0, SAMPLED_CARDS * 5).map((card) => fieldsOf(page, card))
    cellsOfCard(sampled.sort((one, other) => other.length - one.length)[0] ?? [], columns)
  }
  const rows = cards.map((card) => ({ parts: [card], cells: () => cellsOfCard(fieldsOf(page, card), columns) }))
  return { rows, headers: 0, footers: 0 }
}

export function cardList(page: ReadContext, root: Element, cards: () => Element[], trait: string): List {
  return {
    root,
    kind: 'list',
    trait: page.redactor.redact(trait),
    draw: (columns) => drawCards(page, cards(), columns),
  }
}

/** The element below `block` that holds its records, if the block is a line or a section of them. */
function innerRun(page: ReadContext, block: Element): { kind: Kind; cards: Element[] } | undefined {
  for (let holder: Element | undefined = block, depth = 0; holder && depth < 4 && !matches(holder, GRIDS); depth++) {
    const kind = kindOf(childrenOf(holder))
    const cards = kind && (kind.className || /^(li|article)$/.test(kind.tag)) ? cardsIn(page, holder, kind) : []
    const [first, second] = cards.slice(0, 2).map((card) => fieldsOf(page, card))
    const isMost =
      cards.map(rawText).join('').replace(/\s/g, '').length >= rawText(block).replace(/\s/g, '').length * GROUPED_TEXT
    if (kind && first && second && first.length > 1 && resemblance(first, second) > 0.7 && isMost)
      return { kind, cards }
    holder = childrenOf(holder).sort((one, other) => rawText(other).length - rawText(one).length)[0]
  }
  return undefined
}

/** Blocks that all begin with the same words are cards with labelled fields, and no groups of cards. */
function groupedKind(page: ReadContext, blocks: Element[]): Kind | undefined {
  const runs = blocks.slice(0, 4).map((block) => innerRun(page, block))
  const found = runs.filter((run) => run !== undefined)
  const leads = found.map(({ cards }) => cards[0] && fieldsOf(page, cards[0])[0]?.value)
  return found.length * 2 >= runs.length && new Set(leads).size === leads.length ? found[0]?.kind : undefined
}

/** The run of like children that an element has, if any. A list that was named, or is known, may have just one. */
export function runIn(page: ReadContext, parent: Element, least: number): List | undefined {
  if (childElements(parent).length < least && !shadowOf(parent) && tagOf(parent) !== 'slot') return undefined
  const kind = kindOf(childrenOf(parent))
  const blocks = kind ? cardsIn(page, parent, kind) : []
  if (!kind || blocks.length < least) return undefined
  const inner = groupedKind(page, blocks)
  const { tag, className = '' } = inner ?? kind
  const css = `${CSS.escape(tag)}${className && `.${CSS.escape(className)}`}`
  const isOutermost = (card: Element, block: Element): boolean => {
    const outer = drawnParent(card)?.closest(css)
    return !outer || outer === block || !block.contains(outer)
  }
  const cards = (): Element[] => {
    const all = cardsIn(page, parent, kind)
    const found = inner
      ? all.flatMap((block) => descendants(block, css).filter((card) => isOutermost(card, block)))
      : all
    // The room that a list keeps for its other rows is no row.
    return found.filter(
      (card) =>
        isDrawn(card) &&
        (shadowOf(card) ||
          card.hasChildNodes() ||
          (boxOf(card).height < 200 && matches(card, '[data-index], [aria-posinset]'))),
    )
  }
  const holder = inner ? '' : `${tagOf(parent)}.${classesOf(parent)[0] ?? attribute(parent, 'id') ?? ''}`
  return cardList(page, parent, cards, `${holder} ${css}`)
}
