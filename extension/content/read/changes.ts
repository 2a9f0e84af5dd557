import { defuse } from '../../../protocol/defuse.ts'
import type { Outline } from '../../../protocol/page-api.ts'
import { estimateTokens, foldSpace } from '../../../protocol/text.ts'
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
import { stylesAttribute, stylesClass } from '../dom/style-rules.ts'
import { isDrawn, isOnScreen } from '../dom/visibility.ts'
import { SMALL_PAGE_ELEMENTS } from '../locate/search.ts'
import { maskedContent } from '../secrets/masked-text.ts'
import { verbatim } from '../secrets/secrets.ts'
import type { SeenLine } from './baseline.ts'
import type { Change } from './compare-lines.ts'
import { compare, seenLines } from './compare-lines.ts'
import type { ReadContext } from './context.ts'
import type { OutputLine } from './format.ts'
import { costOf, publish } from './format.ts'
import type { Line } from './lines.ts'
import { outline } from './outline.ts'
import { overlays } from './overlays.ts'
import { wordlessChanges } from './wordless-changes.ts'

// A small page is compared whole. On a large one we compare the sections that the agent has seen or touched, and learn
// of everything else from mutation records, so the cost follows the change and not the page.

/** `incomplete`: more has changed. `unsure`: a part that is too large to compare may show something else now. */
type Found = { changes: Change[]; incomplete: boolean; unsure?: boolean }

const SECTION_ELEMENTS = 150
const WATCHED_SECTIONS = 300
const WALKED_ELEMENTS = 2_000
const GONE_LINES = 8
const GONE_SAMPLE = 3

/** Every line of the page, unless it is large. */
export function wholePageLines(page: ReadContext): Line[] | undefined {
  if (hasMoreElementsThan(pageRoot(), SMALL_PAGE_ELEMENTS)) return undefined
  return page.secrets.readMasked(() => {
    const allowance = { elements: SMALL_PAGE_ELEMENTS * 2 }
    const lines = [...outline(page, pageRoot(), { allowance })]
    return allowance.elements < 0 ? undefined : lines
  })
}

/** A select is one line, however many options it has. */
const isSmall = memo(
  (element: Element): boolean =>
    element instanceof HTMLSelectElement || (element !== pageRoot() && !hasMoreElementsThan(element, SECTION_ELEMENTS)),
)

function sectionOf(node: Node): Element | undefined {
  let section: Element | undefined
  for (const element of lineage(node)) {
    if (!isSmall(element)) break
    section = element
  }
  return section
}

function linesOf(page: ReadContext, root: Element): Line[] {
  if (!isDrawn(root)) return []
  return page.secrets.readMasked(() => [...outline(page, root, { allowance: { elements: WALKED_ELEMENTS } })])
}

function isWatched(page: ReadContext, node: Node): boolean {
  return closest(node, (element) => page.baseline.sections.has(element)) !== undefined
}

/** From now on, compare the surroundings of this node exactly. */
export function watchSection(page: ReadContext, node: Node): void {
  const { whole, sections } = page.baseline
  const section = whole || isWatched(page, node) ? undefined : sectionOf(node)
  if (!section) return
  sections.set(section, seenLines(page, linesOf(page, section)))
  for (const oldest of sections.keys()) if (sections.size > WATCHED_SECTIONS) sections.delete(oldest)
}

/** Makes the page as it is now the one that later changes are measured from. */
export function remember(page: ReadContext, wholePage: Line[] | undefined, shown: Line[]): void {
  page.baseline.whole = wholePage && seenLines(page, wholePage)
  page.baseline.sections = new Map()
  page.activity.recordMutations(!wholePage)
  page.activity.traces.take()
  if (!wholePage) page.baseline.noteFields()
  for (const line of shown) watchSection(page, line.start)
}

function goneText(page: ReadContext, node: Node): Change[] {
  const isText =
    node instanceof Text || (node instanceof Element && !/^(script|style|textarea|link|meta)$/.test(tagOf(node)))
  const text = isText ? foldSpace(printable(maskedContent(page, node).slice(0, 2_000))) : ''
  return text ? [{ sign: '-', text: defuse(text) }] : []
}

function isRestyled(element: Element, marks: Set<string>): boolean {
  return [...marks].some((mark) =>
    mark[0] === '.' ? stylesClass(element, mark.slice(1)) : stylesAttribute(element, mark),
  )
}

/** Whether the agent has been shown something in the element. */
function holdsWatched(page: ReadContext, element: Element): boolean {
  return [...page.baseline.sections].some(([section, seen]) => seen.length > 0 && isWithin(section, element))
}

/** Changes in parts of a large page for which we hold no earlier lines. */
function unwatchedChanges(page: ReadContext): Found {
  const { added, touched, marked, removed, overflowed } = page.activity.takeMutations()
  const changes: Change[] = []
  const reported = new Set<Node>()
  let [isCut, unsure] = [false, false]
  const report = (node: Node, sign: '+' | '~'): void => {
    const element = closest(node, (above) => above instanceof HTMLSelectElement) ?? closest(node, () => true)
    if (
      !element?.isConnected ||
      isWatched(page, node) ||
      !isWithin(element, pageRoot()) ||
      reported.size > WATCHED_SECTIONS
    )
      return
    const isHuge = element === pageRoot() || hasMoreElementsThan(element, WALKED_ELEMENTS)
    // A part that is on screen, and of which the agent has seen nothing, has only now come there.
    const isOutOfSight = (): boolean => isDrawn(element) && (element === pageRoot() || !isOnScreen(element))
    if (sign === '~' && !isSmall(element) && (holdsWatched(page, element) || (isHuge && isOutOfSight()))) {
      unsure = true
      return
    }
    isCut ||= isHuge && node instanceof Element && isDrawn(element)
    const parent = drawnParent(element)
    if (sign === '~' && !isDrawn(element) && parent && isDrawn(parent)) changes.push(...goneText(page, element))
    const shows = (line: Line): boolean =>
      isWithin(line.start, element) || (isSmall(line.block) && isWithin(element, line.block))
    for (const line of linesOf(page, sectionOf(element) ?? element).filter(shows)) {
      if (!reported.has(line.start)) changes.push({ sign: node === element ? sign : '~', line })
      reported.add(line.start)
    }
  }
  for (const node of added) report(node, '+')
  for (const node of [...touched, ...page.baseline.takeChangedFields()]) report(node, '~')
  for (const [element, marks] of marked) {
    if (isWatched(page, element)) continue
    const hasClass = [...marks].some((mark) => mark[0] === '.')
    if (!(hasClass && isSmall(element)) && !isRestyled(element, marks)) continue
    if (element === document.documentElement) unsure = true
    else report(element, '~')
  }
  for (const [node, parent] of removed) {
    if (closest(parent, (above) => above instanceof HTMLSelectElement)) {
      report(parent, '~')
      continue
    }
    const isCovered =
      node.isConnected || isWatched(page, parent) || (node instanceof Element && page.baseline.sections.has(node))
    const isReplacedText = node instanceof Text && rawText(parent).trim() !== ''
    if (!isCovered && !isReplacedText && parent instanceof Element && isDrawn(parent))
      changes.push(...goneText(page, node))
  }
  for (const node of reported) watchSection(page, node)
  return { changes, incomplete: overflowed || isCut || reported.size > WATCHED_SECTIONS, unsure }
}

function collect(page: ReadContext): Found {
  const { whole, sections } = page.baseline
  if (whole) {
    const lines = wholePageLines(page)
    const shown = lines ?? linesOf(page, pageRoot())
    remember(page, lines, shown)
    const now = page.baseline.whole ?? seenLines(page, shown)
    return { changes: compare(whole, shown, now).filter(({ sign }) => lines || sign !== '-'), incomplete: !lines }
  }
  const watched = [...sections]
  const elsewhere = unwatchedChanges(page)
  const [before, lines, now]: [SeenLine[], Line[], SeenLine[]] = [[], [], []]
  for (const [section, seen] of watched) {
    const current = linesOf(page, section)
    const seenNow = seenLines(page, current)
    before.push(...seen)
    lines.push(...current)
    now.push(...seenNow)
    if (section.isConnected) sections.set(section, seenNow)
    else sections.delete(section)
  }
  return { ...elsewhere, changes: [...elsewhere.changes, ...compare(before, lines, now)] }
}

/** The line was written earlier, with our words among the page's, and a secret in it may have become known since. */
function goneLine(page: ReadContext, text: string): string {
  return `- ${verbatim.clip(page.redactor.redactMixed(text).replace(/\p{Cc}\d+\p{Cc}/u, '[frame]'), 100)}`
}

/** The changes that fit. If not all do, those in a dialog or menu come first: the agent must deal with them next. */
function fitting<Shown extends { line: Line }>(page: ReadContext, all: Shown[], tokens: number): Shown[] {
  const take = (list: Shown[]): Shown[] => {
    let left = tokens
    const end = list.findIndex(({ line }) => {
      left -= costOf(page, line) + 1
      return left <= 0
    })
    return end < 0 ? list : list.slice(0, end)
  }
  if (take(all) === all) return all
  const floating = overlays()
  const floats = ({ line }: Shown): boolean => floating.some((overlay) => isWithin(line.start, overlay))
  return take([...all.filter(floats), ...all.filter((change) => !floats(change))])
}

/** What differs from the last look, within `tokens`. */
export function changes(page: ReadContext, { tokens }: { tokens: number }): Outline {
  const traces = page.activity.traces.take()
  const { changes: all, incomplete, unsure } = collect(page)
  const gone = all.filter((change) => change.sign === '-')
  // When much has gone, a sample says as much as the list would.
  const listed = gone.length > GONE_LINES ? GONE_SAMPLE : gone.length
  const goneLines = gone.slice(0, listed).map(({ text }) => goneLine(page, text))
  if (gone.length > listed) goneLines.push(`- (and ${gone.length - listed} more lines)`)
  const present = all.filter((change) => change.sign !== '-')
  const shown = fitting(page, present, tokens - estimateTokens(goneLines.join('\n')))
  const omitted = present.length - shown.length
  const entries: OutputLine[] = [...shown.map(({ sign, line }) => ({ prefix: `${sign} `, line })), ...goneLines]
  if (omitted > 0 || incomplete)
    entries.push(`(${omitted > 0 && !incomplete ? `${omitted} more lines` : 'more'} changed: inspect to see them)`)
  if (entries.length > 0) return publish(page, entries)
  const wordless = traces ? page.secrets.readMasked(() => wordlessChanges(page, traces)) : []
  const isUnsure = unsure && traces !== undefined
  return publish(
    page,
    isUnsure ? ['(a large part of the page was restyled, and not all of it was compared: inspect)'] : wordless,
  )
}
