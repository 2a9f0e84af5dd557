import type { PageAnswer, ViewRequest } from '../../../protocol/page-api.ts'
import type { Page } from '../../../protocol/result.ts'
import { activeElement, closest, isFrame, pageRoot } from '../dom/dom.ts'
import { foreignDocument } from '../dom/foreign-document.ts'
import { isDrawn } from '../dom/visibility.ts'
import { findOne } from '../locate/locate.ts'
import { refOf } from '../locate/refs.ts'
import { roleOf } from '../semantics/clickables.ts'
import { forgetListeners } from '../settle/probe-link.ts'
import { Budget } from './budget.ts'
import { remember, wholePageLines } from './changes.ts'
import { publish, type Style } from './format.ts'
import { controlsIn, type Line } from './lines.ts'
import { outline } from './outline.ts'
import { overlays } from './overlays.ts'
import { matchingLines } from './query.ts'
import { Window } from './viewport-window.ts'

type Selection = { lines: Line[]; nextOffset?: number; remark?: string }

/** Offsets of a view that began part-way down, where the number of controls above is unknown. */
const MIDPAGE_OFFSET = 1_000_000

/** Where each offset that we handed out resumes. This keeps paging exact and cheap, even while the page changes. */
const bookmarks = new Map<string, WeakRef<Node>>()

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

function bookmark(request: ViewRequest, offset: number, node: Node): number {
  bookmarks.set(`${offset} ${request.selector}`, new WeakRef(node))
  return offset
}

function fromOffset(root: Element, request: ViewRequest, budget: Budget): Selection {
  const { offset = 0 } = request
  const from = offset > 0 ? bookmarks.get(`${offset} ${request.selector}`)?.deref() : undefined
  const resumes = from?.isConnected && closest(from, (element) => element === root)
  const lines = budget.take(resumes ? outline(root, { from }) : afterControls(outline(root), offset))
  const { stoppedAt } = budget
  return { lines, nextOffset: stoppedAt && bookmark(request, offset + Math.max(1, budget.controls), stoppedAt) }
}

function fromQuery(root: Element, query: string, { offset = 0 }: ViewRequest, budget: Budget): Selection {
  // Here an offset counts matching lines and their controls alike, since a match may have no control.
  const weight = (line: Line): number => Math.max(1, controlsIn(line).length)
  function* rest(): Generator<Line, void> {
    let left = offset
    for (const line of matchingLines(root, query)) {
      if (left < weight(line)) yield* afterControls([line], left)
      left = Math.max(0, left - weight(line))
    }
  }
  const lines = budget.take(rest())
  const nextOffset = budget.stoppedAt && lines.reduce((sum, line) => sum + weight(line), offset)
  return { lines, nextOffset, remark: lines.length === 0 ? '(nothing matches)' : undefined }
}

/** For a page that does not fit: overlays, then the screen, then onwards from there. */
function fromViewport(request: ViewRequest, budget: Budget): Selection {
  const root = pageRoot()
  const floating = overlays().flatMap((overlay) => budget.take(outline(overlay), 0.6))
  const window = new Window()
  const [before, after]: [Line[], Line[]] = [[], []]
  const pastFold = new Set<Node>()
  function* onScreen(): Generator<Line, void> {
    for (const line of outline(root, { window })) {
      if (window.fold && window.fold.compareDocumentPosition(line.start) & Node.DOCUMENT_POSITION_FOLLOWING)
        pastFold.add(line.start)
      yield line
    }
  }
  for (const line of budget.take(onScreen())) (pastFold.has(line.start) ? after : before).push(line)
  const from = window.continuation
  const onwards = from && !budget.stoppedAt ? budget.take(outline(root, { from })) : []
  const { stoppedAt } = budget
  const offset = (window.skippedAbove ? MIDPAGE_OFFSET : 0) + Math.max(1, budget.controls)
  const leftOut = [window.skippedAbove && 'above', stoppedAt && 'below'].filter(Boolean).join(' and ') || 'off screen'
  return {
    lines: [...floating, ...before, ...onwards, ...after],
    nextOffset: stoppedAt && bookmark(request, offset, stoppedAt),
    remark: stoppedAt || window.skippedAny ? `(more ${leftOut}: use query, or page from offset 0)` : undefined,
  }
}

function select(request: ViewRequest, style: Style, whole: Line[] | undefined): Selection {
  const root = request.selector ? findOne(request.selector) : pageRoot()
  const budget = (): Budget => new Budget(request, style)
  if (!isDrawn(root)) return { lines: [] }
  if (request.query) return fromQuery(root, request.query, request, budget())
  if (request.selector || request.offset !== undefined) {
    const remark = isFrame(root)
      ? "(an iframe's own text is not its document: that is the frame named above)"
      : undefined
    return { ...fromOffset(root, request, budget()), remark }
  }
  const trial = budget()
  const lines = trial.take(whole ?? [])
  return whole && !trial.stoppedAt ? { lines } : fromViewport(request, budget())
}

export function viewport(): Page['viewport'] {
  return { width: innerWidth, height: innerHeight, scrollX: Math.round(scrollX), scrollY: Math.round(scrollY) }
}

export function view(request: ViewRequest): PageAnswer<'view'> {
  forgetListeners()
  const style = { selectors: request.selectors, hrefs: Boolean(request.query || request.selector) }
  const whole = wholePageLines()
  const { lines, nextOffset, remark }: Selection =
    document.contentType === 'application/pdf' ? { lines: [] } : select(request, style, whole)
  remember(whole, lines)
  const note = foreignDocument() ?? remark ?? (lines.length === 0 ? '(nothing visible)' : undefined)
  const shown = publish([...lines.map((line) => ({ line })), ...(note ? [note] : [])], style)
  const focused = activeElement()
  const focus = focused && roleOf(focused) ? refOf(focused) : undefined
  return {
    ...shown,
    isEmpty: lines.length === 0,
    nextOffset,
    focus,
    viewport: viewport(),
    loading: document.readyState !== 'complete',
  }
}
