import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { PageAnswer, PageParams, Point } from '../../../protocol/page-api.ts'
import type { FrameInfo } from '../../../protocol/result.ts'
import { refIn } from '../../../protocol/selectors.ts'
import { clip } from '../../../protocol/text.ts'
import { type PageDocument, staleFrame } from '../browser/page-document.ts'
import { ignoring, type Operation } from '../operation.ts'
import { BAR_CODES } from '../sites/access.ts'
import { admitDocument } from '../sites/approval.ts'
import type { Tab } from '../tabs/tab.ts'

export type Place = { frameId?: string; selector?: string }

/** A frame that the call did not name, such as a hung advertisement, gets this long to answer. */
const BYSTANDER_MS = 1_000
const REPLACEMENTS = 5

export function stateOf(tab: Tab, document: PageDocument): FrameInfo['state'] {
  const isPlaceholder =
    !/^(?!about:blank)./.test(document.address.url) && tab.documents.pending.has(document.address.frameId)
  if (isPlaceholder || document.stage === 'committed') return 'loading'
  return document.error ? 'failed' : 'ready'
}

/** A frame that still awaits its first answer has no document, and is named by the frame alone. */
function awaitedFrames(tab: Tab, documents: PageDocument[]): FrameInfo[] {
  return [...tab.documents.pending].flatMap(([frameId, { url, parentDocumentId }]): FrameInfo[] => {
    const parent = documents.find(({ address }) => address.documentId === parentDocumentId)
    if (!parent || parent.bar || documents.some(({ address }) => address.frameId === frameId)) return []
    return [{ frameId: `fw${frameId}`, parentId: parent.frameId, url: clip(url, LIMITS.urlChars), state: 'loading' }]
  })
}

export async function listFrames(op: Operation, tab: Tab): Promise<FrameInfo[]> {
  const documents = await tab.documents.all(op)
  // Which frames a closed document holds is part of what it says.
  const present = documents
    .filter((document) => !tab.documents.parentOf(document)?.bar)
    .map((document): FrameInfo => {
      const state = stateOf(tab, document)
      const awaited = state === 'loading' ? tab.documents.pending.get(document.address.frameId)?.url : undefined
      const url = clip(awaited ?? document.address.url, LIMITS.urlChars)
      return { frameId: document.frameId, parentId: tab.documents.parentOf(document)?.frameId, url, state }
    })
  return [...present, ...awaitedFrames(tab, documents)]
}

function unavailable(frameId: string, error?: string): ToolError {
  const why = error ? `failed to load (${error})` : 'is still loading. Use list_frames again in a moment'
  return new ToolError('FRAME_UNAVAILABLE', `Frame ${frameId} ${why}.`)
}

async function frameNamed(op: Operation, tab: Tab, frameId: string): Promise<PageDocument> {
  const documents = await tab.documents.all(op)
  const document = documents.find((candidate) => candidate.frameId === frameId)
  if (!document && awaitedFrames(tab, documents).some((frame) => frame.frameId === frameId)) throw unavailable(frameId)
  if (!document) {
    const name = JSON.stringify(clip(frameId, 40))
    throw new ToolError(
      'STALE_FRAME',
      `This tab has no frame ${name} now: it navigated or was removed. Use list_frames.`,
    )
  }
  await admitDocument(op, tab, document)
  await op.until(tab.changed, () => stateOf(tab, document) !== 'loading', LIMITS.actionableMs)
  if (stateOf(tab, document) !== 'ready') throw unavailable(frameId, document.error)
  return document
}

/** The one document that a call names: by its ref, else by its frame ID, else the top one. */
export async function documentFor(op: Operation, tab: Tab, { frameId, selector }: Place): Promise<PageDocument> {
  const named = frameId === undefined || frameId === 'main' ? undefined : await frameNamed(op, tab, frameId.trim())
  const ref = selector && refIn(selector)
  const holder = ref ? tab.documents.known.find((document) => document.gaveRef(ref)) : undefined
  const document = holder ?? (ref ? undefined : named) ?? (await tab.documents.main(op))
  const hasWaited = await admitDocument(op, tab, document)
  return hasWaited ? documentFor(op, tab, { frameId, selector }) : document
}

/** Reads the named document. If that is the top one and it is replaced meanwhile, reads its successor. */
export async function reading<Value>(
  op: Operation,
  tab: Tab,
  place: Place,
  read: (document: PageDocument) => Promise<Value>,
): Promise<Value> {
  for (let replaced = 0; ; replaced++) {
    const document = await documentFor(op, tab, place)
    try {
      return await read(document)
    } catch (error) {
      if (!document.isGone || op.isOver || replaced === REPLACEMENTS || (!document.isTop && place.frameId)) throw error
    }
  }
}

/** A frame that has had its time to answer is not waited for again until it does. */
export function canAnswer(frame: PageDocument): boolean {
  return !frame.error && frame.silentMs < BYSTANDER_MS * 0.9
}

/** Gives undefined if a frame that the call did not name is gone, closed to us, or slow. */
export function fromBystander<Value>(op: Operation, answer: Promise<Value>): Promise<Value | undefined> {
  return op.within(BYSTANDER_MS, answer).catch(ignoring(op, ...BAR_CODES, 'STALE_FRAME', 'FRAME_UNAVAILABLE'))
}

/** The key of the element in `parent` that holds `child`. */
export async function keyOf(op: Operation, parent: PageDocument, child: PageDocument): Promise<number | undefined> {
  const { frameId } = child.address
  if (parent.childKeys.has(frameId)) return parent.childKeys.get(frameId)
  const nonce = crypto.randomUUID()
  await parent.greet()
  const index = await child.call(op, 'announceToParent', { nonce })
  const key = await parent.call(op, 'keyOfChild', { index, nonce })
  if (key !== null) parent.childKeys.set(frameId, key)
  return key ?? undefined
}

/** The documents in the frame elements with these keys. */
export async function childrenAt(
  op: Operation,
  tab: Tab,
  parent: PageDocument,
  keys: number[],
): Promise<Map<number, PageDocument>> {
  if (keys.length === 0) return new Map()
  const children = (await tab.documents.all(op)).filter((document) => tab.documents.parentOf(document) === parent)
  const paired = (): Map<number, PageDocument> =>
    new Map(
      children.flatMap((child) => {
        const key = parent.childKeys.get(child.address.frameId)
        return key === undefined ? [] : [[key, child]]
      }),
    )
  if (keys.every((key) => paired().has(key))) return paired()
  const askable = children.filter(canAnswer)
  await Promise.all(askable.map((child) => fromBystander(op, keyOf(op, parent, child))))
  return paired()
}

/** The document that has the focus, from `start` downwards, and what is focused in it. */
export async function focusedIn(
  op: Operation,
  tab: Tab,
  start: PageDocument,
): Promise<{ document: PageDocument } & PageAnswer<'focused'>> {
  const focus = await start.call(op, 'focused', null)
  const child = focus.frameKey ? (await childrenAt(op, tab, start, [focus.frameKey])).get(focus.frameKey) : undefined
  if (child?.bar) return { document: child, ...focus }
  return child ? focusedIn(op, tab, child) : { document: start, ...focus }
}

/** The frame elements around a document, from the inside out. */
export async function holdersOf(
  op: Operation,
  tab: Tab,
  document: PageDocument,
): Promise<{ parent: PageDocument; key: number }[]> {
  if (document.isTop) return []
  const parent = tab.documents.parentOf(document)
  const key = parent && (await keyOf(op, parent, document))
  if (!parent || key === undefined) throw staleFrame()
  return [{ parent, key }, ...(await holdersOf(op, tab, parent))]
}

/** Whether the frames around a document are all visible. */
export async function isOnShow(op: Operation, tab: Tab, document: PageDocument): Promise<boolean> {
  for (const { parent, key } of await holdersOf(op, tab, document)) {
    if (!(await parent.call(op, 'frameIsVisible', { key }))) return false
  }
  return true
}

/** Refuses a document whose frames are hidden or, for `enabled`, inert. */
export async function requireOnShow(
  op: Operation,
  tab: Tab,
  document: PageDocument,
  need: PageParams<'checkFrame'>['need'],
): Promise<void> {
  for (const { parent, key } of await holdersOf(op, tab, document)) await parent.call(op, 'checkFrame', { key, need })
}

/** Keys go wherever the focus is, so before each one every ancestor must agree that it is in this document. */
export async function requireFocusIn(op: Operation, tab: Tab, document: PageDocument): Promise<void> {
  for (const { parent, key } of await holdersOf(op, tab, document)) {
    if ((await parent.call(op, 'focused', null)).frameKey === key) continue
    throw new ToolError(
      'TARGET_CHANGED',
      `The focus is outside frame ${document.frameId}, so no more keys were sent. Inspect the page to see where it is.`,
    )
  }
}

/** The innermost document that answers under a point of `start`. */
export async function documentUnder(op: Operation, tab: Tab, start: PageDocument, point: Point): Promise<PageDocument> {
  const under = await start.call(op, 'frameUnder', point)
  const child = under && (await childrenAt(op, tab, start, [under.key])).get(under.key)
  if (child?.bar) return child
  if (!under || !child || !canAnswer(child)) return start
  return (await fromBystander(op, documentUnder(op, tab, child, under.point))) ?? start
}
