import type { Outline } from '../../../protocol/page-api.ts'
import { clip, estimateTokens, foldSpace } from '../../../protocol/text.ts'
import {
  closest,
  drawnParent,
  hasMoreElementsThan,
  isWithin,
  lineage,
  pageRoot,
  printable,
  rawText,
  tagOf,
} from '../dom/dom.ts'
import { memo } from '../dom/memo.ts'
import { isDrawn } from '../dom/visibility.ts'
import { SMALL_PAGE_ELEMENTS } from '../locate/search.ts'
import { recordMutations, takeMutations } from '../settle/activity.ts'
import { type Change, compare, type Seen, see } from './compare-lines.ts'
import { changedFields, noteFields } from './field-states.ts'
import { costOf, defuse, publish } from './format.ts'
import type { Line } from './lines.ts'
import { outline } from './outline.ts'

// A small page is compared whole. On a large one we compare the sections that the agent has seen or touched, and learn
// of everything else from mutation records, so the cost follows the change and not the page.

const SECTION_ELEMENTS = 150
const WATCHED_SECTIONS = 300
const WALKED_ELEMENTS = 2_000
const GONE_LINES = 8
const GONE_SAMPLE = 3

let whole: Seen[] | undefined
let sections = new Map<Element, Seen[]>()

/** Every line of the page, unless it is large. */
export function wholePageLines(): Line[] | undefined {
  if (hasMoreElementsThan(pageRoot(), SMALL_PAGE_ELEMENTS)) return undefined
  const allowance = { elements: SMALL_PAGE_ELEMENTS * 2 }
  const lines = [...outline(pageRoot(), { allowance })]
  return allowance.elements < 0 ? undefined : lines
}

const isSmall = memo(
  (element: Element): boolean => element !== pageRoot() && !hasMoreElementsThan(element, SECTION_ELEMENTS),
)

function sectionOf(node: Node): Element | undefined {
  let section: Element | undefined
  for (const element of lineage(node)) {
    if (!isSmall(element)) break
    section = element
  }
  return section
}

function linesOf(root: Element): Line[] {
  return isDrawn(root) ? [...outline(root, { allowance: { elements: WALKED_ELEMENTS } })] : []
}

function isWatched(node: Node): boolean {
  return closest(node, (element) => sections.has(element)) !== undefined
}

/** From now on, compare the surroundings of this node exactly. */
export function watch(node: Node): void {
  const section = whole || isWatched(node) ? undefined : sectionOf(node)
  if (!section) return
  sections.set(section, linesOf(section).map(see))
  for (const oldest of sections.keys()) if (sections.size > WATCHED_SECTIONS) sections.delete(oldest)
}

/** Makes the page as it is now the one that later changes are measured from. */
export function remember(wholePage: Line[] | undefined, shown: Line[]): void {
  whole = wholePage?.map(see)
  sections = new Map()
  recordMutations(!whole)
  if (!whole) noteFields()
  for (const line of shown) watch(line.start)
}

function goneText(node: Node): Change[] {
  const isText =
    node instanceof Text || (node instanceof Element && !/^(script|style|textarea|link|meta)$/.test(tagOf(node)))
  const text = isText ? foldSpace(printable(rawText(node).slice(0, 2_000))) : ''
  return text ? [{ sign: '-', text: defuse(text) }] : []
}

/** Changes in parts of a large page for which we hold no earlier lines. */
function unwatchedChanges(): { changes: Change[]; incomplete: boolean } {
  const { added, touched, removed, overflowed } = takeMutations()
  const changes: Change[] = []
  const reported = new Set<Node>()
  const report = (node: Node, sign: '+' | '~'): void => {
    const element = node instanceof Element ? node : drawnParent(node)
    if (!element?.isConnected || isWatched(node) || !isWithin(element, pageRoot()) || reported.size > WATCHED_SECTIONS)
      return
    if (sign === '~' && !isSmall(element)) return
    const parent = drawnParent(element)
    if (sign === '~' && !isDrawn(element) && parent && isDrawn(parent)) changes.push(...goneText(element))
    const shows = (line: Line): boolean =>
      isWithin(line.start, element) || (isSmall(line.block) && isWithin(element, line.block))
    for (const line of linesOf(sectionOf(element) ?? element).filter(shows)) {
      if (!reported.has(line.start)) changes.push({ sign: node instanceof Text ? '~' : sign, line })
      reported.add(line.start)
    }
  }
  for (const node of added) report(node, '+')
  for (const node of [...touched, ...changedFields()]) report(node, '~')
  for (const [node, parent] of removed) {
    const isCovered = node.isConnected || isWatched(parent) || (node instanceof Element && sections.has(node))
    const isReplacedText = node instanceof Text && rawText(parent).trim() !== ''
    if (!isCovered && !isReplacedText && parent instanceof Element && isDrawn(parent)) changes.push(...goneText(node))
  }
  for (const node of reported) watch(node)
  return { changes, incomplete: overflowed || reported.size > WATCHED_SECTIONS }
}

function collect(): { changes: Change[]; incomplete: boolean } {
  if (whole) {
    const before = whole
    const lines = wholePageLines()
    const shown = lines ?? linesOf(pageRoot())
    remember(lines, shown)
    return {
      changes: compare(before, shown, whole ?? shown.map(see)).filter(({ sign }) => lines || sign !== '-'),
      incomplete: !lines,
    }
  }
  const watched = [...sections]
  const elsewhere = unwatchedChanges()
  const [before, lines, now]: [Seen[], Line[], Seen[]] = [[], [], []]
  for (const [section, seen] of watched) {
    const current = linesOf(section)
    const seenNow = current.map(see)
    before.push(...seen)
    lines.push(...current)
    now.push(...seenNow)
    if (section.isConnected) sections.set(section, seenNow)
    else sections.delete(section)
  }
  return { ...elsewhere, changes: [...elsewhere.changes, ...compare(before, lines, now)] }
}

/** What differs from the last look, within `tokens`. */
export function changes({ tokens }: { tokens: number }): Outline {
  const { changes: all, incomplete } = collect()
  const entries: Parameters<typeof publish>[0] = []
  const gone = all.filter((change) => change.sign === '-')
  // When much has gone, a sample says as much as the list would.
  const listed = gone.length > GONE_LINES ? GONE_SAMPLE : gone.length
  const goneLines = gone
    .slice(0, listed)
    .map(({ text }) => `- ${clip(text.replace(/\p{Cc}\d+\p{Cc}/u, '[frame]'), 100)}`)
  if (gone.length > listed) goneLines.push(`- (and ${gone.length - listed} more lines)`)
  let left = tokens - estimateTokens(goneLines.join('\n'))
  let omitted = 0
  for (const change of all) {
    if (change.sign === '-') continue
    if (left > 0) left -= costOf(change.line) + 1
    if (left > 0) entries.push({ prefix: `${change.sign} `, line: change.line })
    else omitted++
  }
  entries.push(...goneLines)
  if (omitted > 0 || incomplete)
    entries.push(`(${omitted > 0 && !incomplete ? `${omitted} more lines` : 'more'} changed: inspect to see them)`)
  return publish(entries)
}
