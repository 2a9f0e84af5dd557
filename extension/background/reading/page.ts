import { LIMITS } from '../../../protocol/limits.ts'
import type { ViewRequest } from '../../../protocol/page-api.ts'
import type { Control, Observed, Page } from '../../../protocol/result.ts'
import { clip } from '../../../protocol/text.ts'
import type { PageDocument } from '../browser/page-document.ts'
import type { Operation } from '../operation.ts'
import type { Tab } from '../tabs/tab.ts'
import { FramedText } from './framed-text.ts'
import { canAnswer, childrenAt, focusedIn, fromBystander, isOnShow, listFrames } from './frames.ts'

const FRAME_URL_CHARS = 100

/** The visible frames below the top document, among those that are `wanted`. */
export async function framesOnShow(
  op: Operation,
  tab: Tab,
  wanted: (frame: PageDocument) => boolean = () => true,
): Promise<PageDocument[]> {
  const frames = (await tab.documents.all(op)).filter(
    (document) => !document.isTop && !document.bar && canAnswer(document) && wanted(document),
  )
  const shown = await Promise.all(frames.map((frame) => fromBystander(op, isOnShow(op, tab, frame))))
  return frames.filter((_frame, index) => shown[index])
}

function inReadingOrder(controls: Control[], text: string): Control[] {
  const places = new Map([...text.matchAll(/\[(e\d+)\b/g)].map((match) => [match[1], match.index]))
  return controls.toSorted((one, other) => (places.get(one.ref) ?? 0) - (places.get(other.ref) ?? 0))
}

export async function viewOf(
  op: Operation,
  tab: Tab,
  document: PageDocument,
  request: Omit<ViewRequest, 'tokens'> = {},
): Promise<Page> {
  const { selector, query, offset, limit, selectors } = request
  const limits = { tokens: LIMITS.viewTokens, limit, selectors }
  await op.do(() => tab.debugger.caughtUp)
  const [view, frames] = await Promise.all([
    document.call(op, 'view', { selector, query, offset, ...limits }),
    listFrames(op, tab),
  ])
  const joined = new FramedText(op, tab, limits)
  const parts = [await joined.add(document, view, !query)]
  if (query && !selector && document.isTop && view.nextOffset === undefined && frames.length > 1) {
    for (const frame of await framesOnShow(op, tab)) parts.push((await joined.read(frame, 1, query)) ?? '')
    if (view.isEmpty && parts.slice(1).some(Boolean)) parts.shift()
  }
  const inspected = [...joined.inspected].map(({ frameId }) => frameId)
  if (document.isTop) tab.lookedAt = Date.now()
  if (!(await isOnShow(op, tab, document))) op.note('This frame is hidden: a person sees none of this.')
  const focused = joined.focusIn.size > 0 ? await fromBystander(op, focusedIn(op, tab, document)) : undefined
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
        url: clip(url, FRAME_URL_CHARS),
        inspected: inspected.includes(frameId),
        state: state === 'ready' ? undefined : state,
      })),
    loading: view.loading || undefined,
  }
}

export async function observationOf(
  op: Operation,
  tab: Tab,
  document: PageDocument,
  selector: string,
): Promise<Observed> {
  const { frameKey, ...observed } = await document.call(op, 'observe', { selector })
  if (observed.visible) observed.visible = await isOnShow(op, tab, document)
  if (frameKey === undefined) return observed
  return { ...observed, frameId: (await childrenAt(op, tab, document, [frameKey])).get(frameKey)?.frameId }
}
