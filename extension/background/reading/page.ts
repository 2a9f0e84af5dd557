import type { Control, Observed, Page } from '../../../protocol/envelope.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { ViewRequest } from '../../../protocol/page-api.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { bestEffort, canAnswer, childrenAt, focusedIn, isOnShow } from '../page/frame-tree.ts'
import type { PageDocument } from '../page/page-document.ts'
import { placed } from '../page/tracing.ts'
import { FramedText } from './framed-text.ts'
import { describeFrames } from './frames.ts'
import { reportOmissions } from './partial.ts'
import { viewOf } from './pdf.ts'

const FRAME_URL_CHARS = 100

/** The visible frames below the top document, among those that are `wanted`. */
export async function framesOnShow(
  context: ToolContext,
  wanted: (frame: PageDocument) => boolean = () => true,
): Promise<PageDocument[]> {
  const { op, tab } = context
  const frames = (await tab.documents.all(op)).filter(
    (document) => !document.isTop && !document.block && canAnswer(document) && wanted(document),
  )
  const shown = await Promise.all(frames.map((frame) => bestEffort(op, isOnShow(op, frame))))
  return frames.filter((_frame, index) => shown[index])
}

function inReadingOrder(controls: Control[], text: string): Control[] {
  const places = new Map([...text.matchAll(/\[(e\d+)\b/g)].map((match) => [match[1], match.index]))
  return controls.toSorted((one, other) => (places.get(one.ref) ?? 0) - (places.get(other.ref) ?? 0))
}

export async function pageView(
  context: ToolContext,
  document: PageDocument,
  request: Omit<ViewRequest, 'tokens'> = {},
): Promise<Page> {
  const { op, tab } = context
  const { selector, query, offset, limit, selectors } = request
  const limits = { tokens: LIMITS.viewTokens, limit, selectors }
  await op.do(() => tab.debugger.caughtUp)
  const [view, frames] = await Promise.all([
    viewOf(op, document, { selector, query, offset, ...limits }),
    describeFrames(context),
  ])
  const joined = new FramedText(context, limits)
  const parts = [await joined.add(document, view, !query)]
  if (query && !selector && document.isTop && view.nextOffset === undefined && frames.length > 1) {
    for (const frame of await framesOnShow(context)) parts.push((await joined.read(frame, 1, query)) ?? '')
    if (view.isEmpty && parts.slice(1).some(Boolean)) parts.shift()
  }
  const inspected = [...joined.inspected].map(({ frameId }) => frameId)
  if (document.isTop) tab.documents.lookedAt = Date.now()
  if (!(await isOnShow(op, document))) op.note('This frame is hidden: a person sees none of this.')
  const focused = joined.focusIn.size > 0 ? await bestEffort(op, focusedIn(op, tab.documents, document)) : undefined
  const text = parts.filter(Boolean).join('\n')
  return {
    text,
    controls: inReadingOrder(joined.controls, text),
    nextOffset: view.nextOffset,
    viewport: view.viewport,
    focus: view.focus ?? (focused && joined.focusIn.get(focused.document)),
    frames: frames
      .filter(({ frameId, parentId }) => (document.isTop ? frameId !== 'main' : parentId === document.frameId))
      .map(({ frameId, url, state }) => ({
        frameId,
        url: op.redactor.clip(url, FRAME_URL_CHARS),
        inspected: inspected.includes(frameId),
        state: state === 'ready' ? undefined : state,
      })),
    loading: view.loading || undefined,
  }
}

export async function observationOf(context: ToolContext, document: PageDocument, selector: string): Promise<Observed> {
  const { op, tab } = context
  const { frameKey, omissions, locator, ...observed } = await document.call(op, 'observe', { selector })
  reportOmissions(op, document, omissions)
  if (observed.visible) observed.visible = await isOnShow(op, document)
  const { visible, text, value, checked } = observed
  if (visible && locator) {
    const shown = text && op.redactor.clip(text, LIMITS.messageChars)
    op.trace.observed = {
      ...placed(locator, document, op.redactor),
      shown,
      value: value && op.redactor.clip(value, LIMITS.messageChars),
      checked,
    }
  }
  if (frameKey === undefined) return observed
  return { ...observed, frameId: (await childrenAt(op, tab.documents, document, [frameKey])).get(frameKey)?.frameId }
}
