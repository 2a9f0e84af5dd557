import type { Page } from '../../../protocol/envelope.ts'
import type { PageAnswer, ViewRequest } from '../../../protocol/page-api.ts'
import { activeElement, closest, drawnNodes, isFrame, pageRoot, styleOf, tagOf } from '../dom/dom.ts'
import { foreignDocument } from '../dom/foreign-document.ts'
import { screenBox } from '../dom/screen.ts'
import { hasArea, hidesItself, isDrawn } from '../dom/visibility.ts'
import type { Call } from '../link/handlers.ts'
import { findOne } from '../locate/locate.ts'
import { roleOf } from '../semantics/clickables.ts'
import { Budget } from './budget.ts'
import { remember, wholePageLines } from './changes.ts'
import type { ReadContext } from './context.ts'
import type { LineStyle } from './format.ts'
import { publish } from './format.ts'
import type { Line } from './lines.ts'
import { controlsIn } from './lines.ts'
import { omittedWithin } from './omissions.ts'
import { outline } from './outline.ts'
import { overlays } from './overlays.ts'
import { isNamedByRowAction, matchingLines } from './query.ts'
import { ViewportFilter } from './viewport-filter.ts'

type ChosenLines = { lines: Line[]; nextOffset?: number; remark?: string; omissions?: string[] }

/** Offsets of a view that began part-way down, where the number of controls above is unknown. */
const MIDPAGE_OFFSET = 1_000_000
const SCANNED_NODES = 500

function* afterControls(lines: Iterable<Line>, count: number): Generator<Line, void> {
  let left = count
  for (const line of lines) {
    const controls = left > 0 ? controlsIn(line) : []
    const first = controls[left]
    if (left <= 0) yield line
    else if (first) yield { ...line, start: first.at, parts: line.parts.slice(line.parts.indexOf(first)) }
    left -= controls.length
  }
}

function bookmark(page: ReadContext, request: ViewRequest, offset: number, node: Node): number {
  page.bookmarks.set(`${offset} ${request.selector}`, new WeakRef(node))
  return offset
}

function fromOffset(page: ReadContext, root: Element, request: ViewRequest, budget: Budget): ChosenLines {
  const { offset = 0 } = request
  const from = offset > 0 ? page.bookmarks.get(`${offset} ${request.selector}`)?.deref() : undefined
  const resumes = from?.isConnected && closest(from, (element) => element === root)
  const lines = budget.take(resumes ? outline(page, root, { from }) : afterControls(outline(page, root), offset))
  const { stoppedAt } = budget
  return { lines, nextOffset: stoppedAt && bookmark(page, request, offset + Math.max(1, budget.controls), stoppedAt) }
}

function fromQuery(matches: Iterable<Line>, { offset = 0 }: ViewRequest, budget: Budget): ChosenLines {
  // Here an offset counts matching lines and their controls alike, since a match may have no control.
  const weight = (line: Line): number => Math.max(1, controlsIn(line).length)
  function* rest(): Generator<Line, void> {
    let left = offset
    for (const line of matches) {
      if (left < weight(line)) yield* afterControls([line], left)
      left = Math.max(0, left - weight(line))
    }
  }
  const lines = budget.take(rest())
  const nextOffset = budget.stoppedAt && lines.reduce((sum, line) => sum + weight(line), offset)
  return { lines, nextOffset }
}

/** "Nothing matches" is a claim about the whole page, so it comes with what could not be searched. */
function search(page: ReadContext, root: Element, query: string, found: ChosenLines): ChosenLines {
  const omissions = omittedWithin(page, root, found.lines.length === 0)
  if (found.lines.length > 0) return { ...found, omissions }
  if (omissions.length > 0) return { ...found, omissions, remark: '(no match in the part that is drawn)' }
  const isHidden = isNamedByRowAction(root, query)
  return {
    ...found,
    remark: isHidden ? '(only a hidden control of a row matches: hover the row)' : '(nothing matches)',
  }
}

/** Shapes and colours are no text, but are not nothing. */
function emptyRemark(root: Element): string {
  let scanned = 0
  for (const node of drawnNodes(root, (element) => !hidesItself(element))) {
    if (++scanned > SCANNED_NODES) break
    if (!(node instanceof Element) || hidesItself(node) || !hasArea(node)) continue
    const { backgroundColor, backgroundImage, visibility } = styleOf(node)
    const isPainted =
      /^(img|svg|video)$/.test(tagOf(node)) || backgroundImage !== 'none' || backgroundColor !== 'rgba(0, 0, 0, 0)'
    if (isPainted && visibility === 'visible') return '(no text or controls: a screenshot shows what is drawn)'
  }
  return '(nothing visible)'
}

/** For a page that does not fit: overlays, then the screen, then onwards from there. */
function fromViewport(page: ReadContext, request: ViewRequest, budget: Budget): ChosenLines {
  const root = pageRoot()
  const floating = overlays().flatMap((overlay) => budget.take(outline(page, overlay), 0.6))
  const filter = new ViewportFilter()
  const [before, after]: [Line[], Line[]] = [[], []]
  const pastFold = new Set<Node>()
  function* onScreen(): Generator<Line, void> {
    for (const line of outline(page, root, { filter })) {
      if (filter.fold && filter.fold.compareDocumentPosition(line.start) & Node.DOCUMENT_POSITION_FOLLOWING)
        pastFold.add(line.start)
      yield line
    }
  }
  for (const line of budget.take(onScreen())) (pastFold.has(line.start) ? after : before).push(line)
  const from = filter.continuation
  const onwards = from && !budget.stoppedAt ? budget.take(outline(page, root, { from })) : []
  const { stoppedAt } = budget
  const offset = (filter.skippedAbove ? MIDPAGE_OFFSET : 0) + Math.max(1, budget.controls)
  const leftOut = [filter.skippedAbove && 'above', stoppedAt && 'below'].filter(Boolean).join(' and ') || 'off screen'
  return {
    lines: [...floating, ...before, ...onwards, ...after],
    nextOffset: stoppedAt && bookmark(page, request, offset, stoppedAt),
    remark: stoppedAt || filter.skippedAny ? `(more ${leftOut}: use query, or page from offset 0)` : undefined,
  }
}

function rootOf(page: ReadContext, { selector }: ViewRequest): Element {
  return selector ? findOne(page, selector) : pageRoot()
}

function select(
  page: ReadContext,
  request: ViewRequest,
  style: LineStyle,
  whole: Line[] | undefined,
  call: Call,
): ChosenLines {
  const root = rootOf(page, request)
  const budget = (): Budget => new Budget(page, request, style)
  if (!isDrawn(root)) return { lines: [] }
  const { query } = request
  if (query) return search(page, root, query, fromQuery(matchingLines(page, root, query, call), request, budget()))
  if (request.selector || request.offset !== undefined) {
    const remark = isFrame(root)
      ? "(an iframe's own text is not its document: that is the frame named above)"
      : undefined
    return { ...fromOffset(page, root, request, budget()), remark }
  }
  const trial = budget()
  const lines = trial.take(whole ?? [])
  return whole && !trial.stoppedAt ? { lines } : fromViewport(page, request, budget())
}

export function viewport(): Page['viewport'] {
  const { width, height } = screenBox()
  return { width, height, scrollX: Math.round(scrollX), scrollY: Math.round(scrollY) }
}

export function view(page: ReadContext, request: ViewRequest, call: Call): PageAnswer<'view'> {
  page.probe.forgetListeners()
  const style = { selectors: request.selectors, hrefs: Boolean(request.query || request.selector) }
  const whole = wholePageLines(page)
  const {
    lines,
    nextOffset,
    remark,
    omissions = [],
  }: ChosenLines = document.contentType === 'application/pdf'
    ? { lines: [] }
    : select(page, request, style, whole, call)
  remember(page, whole, lines)
  const note = foreignDocument() ?? remark ?? (lines.length === 0 ? emptyRemark(rootOf(page, request)) : undefined)
  const shown = publish(page, [...lines.map((line) => ({ line })), ...(note ? [note] : [])], style)
  const focused = activeElement()
  const focus = focused && roleOf(page, focused) ? page.refs.refOf(focused) : undefined
  return {
    ...shown,
    omissions: [...omissions, ...(shown.omissions ?? [])],
    isEmpty: lines.length === 0,
    isPdf: document.contentType === 'application/pdf' || undefined,
    nextOffset,
    focus,
    viewport: viewport(),
    loading: document.readyState !== 'complete',
  }
}
