import { ToolError } from '../../../protocol/errors.ts'
import type { PageAnswer } from '../../../protocol/page-api.ts'
import type { WantedList } from '../../../protocol/page-methods/data.ts'
import { refIn } from '../../../protocol/selectors.ts'
import { contains, isWithin, pageRoot } from '../dom/dom.ts'
import { isDrawn } from '../dom/visibility.ts'
import { nameFor } from '../read/omissions.ts'
import { type Candidate, listsAt, listsIn } from './choose.ts'
import { Columns } from './columns.ts'
import type { DataContext, HeldList, List } from './list.ts'

const NAMED_OTHERS = 4
/** A list that weighs less than this share of the main one is not worth naming, unless it is a table. */
const NOTABLE = 0.1

function hold(page: DataContext, list: List): HeldList {
  page.heldList = { list, origins: page.heldList?.origins ?? new Map(), isWindowed: false }
  return page.heldList
}

function describeOthers(page: DataContext, main: Candidate, rest: Candidate[]): string[] {
  const isApart = (one: Candidate, other: Candidate): boolean =>
    one.list.kind === 'table' ||
    (!isWithin(one.list.root, other.list.root) && !isWithin(other.list.root, one.list.root))
  const notable = rest.filter(
    ({ list, weight, count }) => count > 0 && (list.kind === 'table' || weight >= main.weight * NOTABLE),
  )
  const others = notable.filter((one, at) => [main, ...notable.slice(0, at)].every((other) => isApart(one, other)))
  if (others.length === 0) return []
  const describe = ({ list, count, sample }: Candidate): string =>
    `${nameFor(page, list.root)} (${list.kind}, ${count} rows, ${page.redactor.quote(sample, 50)})`
  const more = others.length > NAMED_OTHERS ? `, and ${others.length - NAMED_OTHERS} more` : ''
  return [
    `This is ${nameFor(page, main.list.root)}. Others, for selector: ${others.slice(0, NAMED_OTHERS).map(describe).join('; ')}${more}.`,
  ]
}

/** A selector for one table's box may match those of the others too. */
function flattening(list: List): string[] {
  const cards = list.kind === 'list' && contains(list.root, 'thead') ? list.draw(new Columns()).rows : []
  return cards.some(({ parts }) => parts.some((part) => contains(part, 'thead')))
    ? ["Each row here is a box with a whole table in it. For a table's own rows, give a selector for that one table."]
    : []
}

export function findList(page: DataContext, { selector }: { selector?: string }): PageAnswer<'findList'> {
  const [main, ...rest] = selector ? listsAt(page, selector, 2) : listsIn(page, pageRoot(), 2)
  if (!main) {
    const frames = window.length > 0 ? ', or pass frameId if they are in a frame' : ''
    throw new ToolError(
      'NOT_FOUND',
      `This page has no table, and no list of similar items. Give a selector for the rows${frames}.`,
    )
  }
  page.heldList = undefined
  const { list } = hold(page, main.list)
  const footer =
    contains(list.root, 'tfoot') && list.draw(new Columns()).footers > 0
      ? ["The table's footer is left out. Use read to see it."]
      : []
  return { trait: main.list.trait, notes: [...describeOthers(page, main, rest), ...footer, ...flattening(list)] }
}

/** The list that is being collected. The page may have drawn it anew, or be the next one. */
export function listFor(page: DataContext, { selector, trait }: WantedList): HeldList | undefined {
  const held = page.heldList
  if (held?.list.trait === trait && isDrawn(held.list.root)) return held
  const isLasting = selector !== undefined && !refIn(selector)
  try {
    const candidates = isLasting ? listsAt(page, selector, 1) : listsIn(page, pageRoot(), 1)
    const found =
      candidates.find(({ list }) => list.trait === trait) ??
      (isLasting && candidates.length === 1 ? candidates[0] : undefined)
    return found && hold(page, { ...found.list, trait })
  } catch (error) {
    if (error instanceof ToolError && /^NOT_(FOUND|VISIBLE)$/.test(error.code)) return undefined
    throw error
  }
}
