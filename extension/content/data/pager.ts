import { ToolError } from '../../../protocol/errors.ts'
import type { PageAnswer, PageParams } from '../../../protocol/page-api.ts'
import type { Extent, ListPlace } from '../../../protocol/page-methods/data.ts'
import { refIn } from '../../../protocol/selectors.ts'
import { foldSpace } from '../../../protocol/text.ts'
import {
  attribute,
  boxOf,
  closest,
  drawnNodes,
  drawnParent,
  firstElement,
  hasMoreElementsThan,
  isWithin,
  lineage,
  matches,
  rawText,
} from '../dom/dom.ts'
import { hasArea, hidesItself, isVisible } from '../dom/visibility.ts'
import { findAll, findOne } from '../locate/locate.ts'
import { shortText } from '../secrets/masked-text.ts'
import { roleOf } from '../semantics/clickables.ts'
import { factsOf, isDisabled, mention } from '../semantics/controls.ts'
import { nameOf } from '../semantics/names.ts'
import { undrawnAround } from '../semantics/undrawn.ts'
import { Columns } from './columns.ts'
import { listFor } from './held-list.ts'
import type { DataContext, HeldList } from './list.ts'
import { BUSY, type Snapshot, snapshotOf, WAITING_WORDS } from './snapshot.ts'
import { rangeIn } from './stated-range.ts'

// What stands beside a list, and tells whether there is more of it.

const NEAR_PX = 250
/** How many of the list's ancestors are searched. */
const PAGER_LEVELS = 7
const LOADING_LEVELS = 3
const SEARCHED_NODES = 3_000
const NEXT =
  /^(go to )?(the )?(next|older)\b|^(load|show|see|view|fetch) (\d+ )?(more|older|all|next)\b|^more( results| items)?[.…]*$|^[›»→>⟩❯]+$/i
const PREVIOUS = /^[‹«←< ]*(go to )?(the )?(prev(ious)?|newer)\b|^(load|show) (earlier|previous)\b|^[‹«←<⟨❮]+$/i
const PAGERS = '[class*=pagina i], [class*=pager i], [class*=paging i], [aria-label*=pagina i]'
const SPINNERS = `${BUSY}, [role=progressbar]:not([aria-valuenow]), progress:not([value]), [class*=spinner i]`

/** The shown elements near the list and outside its rows, a wider ring of them each time. */
function* ringsAround(
  { list: { root } }: HeldList,
  { rows, viewport }: Snapshot,
  levels: number,
): Generator<Element[], void> {
  const box = boxOf(
    isWithin(root, viewport.scroller) &&
      viewport.scroller.clientHeight < boxOf(root).height &&
      viewport.scroller !== document.scrollingElement
      ? viewport.scroller
      : root,
  )
  const whole = boxOf(root)
  const isNear = (element: Element): boolean => {
    const { top, bottom, left, right } = boxOf(element)
    const isBeside = (one: DOMRect): boolean => bottom > one.top - NEAR_PX && top < one.bottom + NEAR_PX
    return (isBeside(box) || isBeside(whole)) && right > box.left - NEAR_PX / 5 && left < box.right + NEAR_PX
  }
  const seen = new Set(rows.flatMap(({ drawn }) => drawn.parts))
  const holders = new Set(
    rows.length > SEARCHED_NODES / 10 && rows[0]?.drawn.parts[0] ? [drawnParent(rows[0].drawn.parts[0])] : [],
  )
  for (const level of [...lineage(root)].slice(0, levels)) {
    const ring: Element[] = []
    const isOpen = (inner: Element): boolean => !seen.has(inner) && !holders.has(inner) && !hidesItself(inner)
    for (const node of drawnNodes(level, isOpen)) {
      if (node instanceof Element && isOpen(node) && ring.push(node) > SEARCHED_NODES) break
    }
    seen.add(level)
    yield ring.filter((element) => hasArea(element) && isNear(element))
  }
}

export function isLoadingNear(held: HeldList, snapshot: Snapshot): boolean {
  if (closest(held.list.root, (at) => attribute(at, 'aria-busy') === 'true')) return true
  const saysWait = (element: Element): boolean =>
    !element.firstElementChild && /\p{L}/u.test(rawText(element)) && WAITING_WORDS.test(foldSpace(rawText(element)))
  const near = [...ringsAround(held, snapshot, LOADING_LEVELS)].flat()
  return near.some((element) => (matches(element, SPINNERS) || saysWait(element)) && isVisible(element))
}

function isOff(control: Element): boolean {
  const isMarked = (element: Element | null): boolean =>
    element !== null && /disabled|inactive/i.test((attribute(element, 'class') ?? '').replace(/\S*:\S*/g, ''))
  return (
    isDisabled(control) ||
    attribute(control, 'disabled') !== null ||
    isMarked(control) ||
    isMarked(drawnParent(control))
  )
}

function readPager(page: DataContext, ring: Element[]): Pick<Extent, 'stated' | 'next' | 'previous'> {
  const controls = ring.filter(
    (element) => /^(link|button|clickable|menuitem|tab)$/.test(roleOf(page, element) ?? '') && !isOff(element),
  )
  const inPager = (element: Element): boolean =>
    closest(element, (at) => matches(at, PAGERS) && !hasMoreElementsThan(at, 150)) !== undefined
  const isCurrent = (element: Element): boolean =>
    [element, drawnParent(element)].some(
      (at) =>
        at &&
        matches(at, '[aria-current]:not([aria-current=false]), [class*=active], [class*=current], [class*=selected]'),
    )
  const numberOf = (element: Element): number =>
    !hasMoreElementsThan(element, 3) && inPager(element)
      ? Number(/^\s*(\d+)\s*$/.exec(rawText(element))?.[1])
      : Number.NaN
  const current = ring.filter(isCurrent).map(numberOf).find(Boolean)
  const leading = (words: RegExp, mark: string, isThatWay: (number: number) => boolean): string | undefined => {
    const control =
      controls.find(
        (one) =>
          factsOf(page, one).expanded === undefined &&
          (words.test(nameOf(page, one)) ||
            matches(one, `[rel~=${mark}]`) ||
            (inPager(one) && matches(one, `[class*=${mark} i]`))),
      ) ?? controls.find((one) => isThatWay(numberOf(one)))
    return control && `${mention(page, control)} (${page.refs.refOf(control)})`
  }
  const ranges = ring.flatMap((element) =>
    hasMoreElementsThan(element, 12) || !/\d/.test(rawText(element))
      ? []
      : (rangeIn(shortText(page, element, 200)) ?? []),
  )
  const [, at, last] =
    ring
      .map((element) =>
        hasMoreElementsThan(element, 6) ? null : /\bpage (\d+) (?:of|\/) (\d+)\b/i.exec(foldSpace(rawText(element))),
      )
      .find(Boolean) ?? []
  const counter = `the words "page ${Number(at)} of ${Number(last)}"`
  const pageNumber = current ?? (at ? Number(at) : undefined)
  return {
    stated: ranges.sort((one, other) => other.total - one.total)[0],
    next:
      at && at === last
        ? undefined
        : (leading(NEXT, 'next', (number) => number > (pageNumber ?? 1)) ?? (at ? counter : undefined)),
    previous:
      pageNumber === 1
        ? undefined
        : (leading(PREVIOUS, 'prev', (number) => number < (pageNumber ?? 0)) ?? (at ? counter : undefined)),
  }
}

export function judgeEnd(page: DataContext, params: ListPlace): Extent {
  const held = listFor(page, params)
  if (!held) return { hasBlankRoom: false }
  const snapshot = snapshotOf(page, held, new Columns(params.columns))
  const { rows, viewport, besides } = snapshot
  const part = rows.at(-1)?.drawn.parts[0] ?? held.list.root
  const counter = closest(part, (at) => matches(at, '[aria-rowcount]'))
  const total = counter
    ? Number(attribute(counter, 'aria-rowcount')) - besides
    : Number(attribute(part, 'aria-setsize'))
  const { scroller, window } = viewport
  const end =
    scroller === document.scrollingElement ? viewport.yOf(boxOf(held.list.root).bottom) : scroller.scrollHeight
  const hasBlankRoom =
    held.isWindowed &&
    scroller.scrollTop >= 0 &&
    params.cursor !== undefined &&
    end - params.cursor.y > Math.max(window.bottom - window.top, NEAR_PX)
  const pager = [...ringsAround(held, snapshot, PAGER_LEVELS)].map((ring) => readPager(page, ring))
  const signs = pager.filter((ring) => Object.values(ring).some((sign) => sign !== undefined)).slice(0, 2)
  const [nearest, second] = signs
  return {
    declared: total > 0 ? total : undefined,
    stated: nearest?.stated ?? second?.stated,
    next: nearest?.next ?? second?.next,
    previous: nearest?.previous ?? second?.previous,
    hasBlankRoom,
    isWindowed: held.isWindowed,
    lacksColumns:
      held.list.kind === 'list' &&
      undrawnAround(page, [firstElement(part) ?? part]).some(
        ({ unit, list }) => unit === 'columns' && (isWithin(list, part) || matches(list, '[aria-colcount]')),
      ),
    pinned: snapshot.pinned,
  }
}

function withoutNumbers(name: string | undefined): string | undefined {
  return name?.replace(/\d+/g, '')
}

/** A ref is of one page, so on later ones the control is known by its name. */
function nextControls(page: DataContext, { next, name }: PageParams<'findNext'>): Element[] {
  const ref = refIn(next)
  if (!ref || name === undefined) return findAll(page, next).filter(isVisible)
  const known = page.refs.peek(ref)
  if (known && isVisible(known) && withoutNumbers(nameOf(page, known)) === withoutNumbers(name)) return [known]
  return name ? findAll(page, `text=${name}`).filter(isVisible) : []
}

export function findNext(page: DataContext, params: PageParams<'findNext'>): PageAnswer<'findNext'> {
  const all = nextControls(page, params)
  const root = listFor(page, params)?.list.root
  const distance = (element: Element): number => {
    const [own, list] = [boxOf(element), boxOf(root ?? element)]
    return (
      Math.max(0, own.top - list.bottom, (list.top - own.bottom) * 2) +
      Math.max(0, own.left - list.right, list.left - own.right)
    )
  }
  // Many lists have the same pager above and below.
  if (new Set(all.map((one) => nameOf(page, one))).size > 1) {
    findOne(page, params.next)
    throw new ToolError('AMBIGUOUS_SELECTOR', 'next matches several controls. Use the ref of the one you mean.')
  }
  const [control] = all.sort((one, other) => distance(one) - distance(other))
  if (!control) return { state: 'absent' }
  const hasBecomeText =
    params.name !== undefined &&
    !closest(control, (at) => roleOf(page, at) !== undefined) &&
    ![...drawnNodes(control)].some((inner) => inner instanceof Element && roleOf(page, inner))
  if (isOff(control) || hasBecomeText) return { state: 'disabled' }
  return { state: 'ready', ref: page.refs.refOf(control), name: nameOf(page, control) }
}
