import { ToolError } from '../../../protocol/errors.ts'
import type { PageAnswer, PageParams, Point } from '../../../protocol/page-api.ts'
import { ignoring, type Operation } from '../base/operation.ts'
import { BLOCK_CODES } from '../policy/site-access.ts'
import type { Documents } from './documents.ts'
import { type PageDocument, staleFrame } from './page-document.ts'

// How a tab's documents lie inside each other. A parent knows each of its frame elements by a number, the frame's key.

/** A frame that the call did not name, such as a hung advertisement, gets this long to answer. */
const BEST_EFFORT_MS = 1_000

/** A frame that has had its time to answer is not waited for again until it does. */
export function canAnswer(frame: PageDocument): boolean {
  return !frame.error && frame.script.silentMs < BEST_EFFORT_MS * 0.9
}

/** Gives undefined if a frame that the call did not name is gone, blocked, or slow. */
export function bestEffort<Value>(op: Operation, answer: Promise<Value>): Promise<Value | undefined> {
  return op.within(BEST_EFFORT_MS, answer).catch(ignoring(op, ...BLOCK_CODES, 'STALE_FRAME', 'FRAME_UNAVAILABLE'))
}

/** The key of the element in `parent` that holds `child`. */
export async function frameKeyOf(
  op: Operation,
  parent: PageDocument,
  child: PageDocument,
): Promise<number | undefined> {
  const { frameId } = child.address
  if (parent.childKeys.has(frameId)) return parent.childKeys.get(frameId)
  const nonce = crypto.randomUUID()
  await parent.greet()
  const index = await child.call(op, 'announceToParent', { nonce })
  const key = await parent.call(op, 'keyOfChild', { index, nonce, url: child.address.url })
  if (key !== null) parent.childKeys.set(frameId, key)
  return key ?? undefined
}

/** The documents in the frame elements with these keys. */
export async function childrenAt(
  op: Operation,
  documents: Documents,
  parent: PageDocument,
  keys: number[],
): Promise<Map<number, PageDocument>> {
  if (keys.length === 0) return new Map()
  const children = (await documents.all(op)).filter((document) => document.parent === parent)
  const paired = (): Map<number, PageDocument> =>
    new Map(
      children.flatMap((child) => {
        const key = parent.childKeys.get(child.address.frameId)
        return key === undefined ? [] : [[key, child]]
      }),
    )
  if (keys.every((key) => paired().has(key))) return paired()
  const askable = children.filter(canAnswer)
  await Promise.all(askable.map((child) => bestEffort(op, frameKeyOf(op, parent, child))))
  return paired()
}

/** The document that has the focus, from `start` downwards, and what is focused in it. */
export async function focusedIn(
  op: Operation,
  documents: Documents,
  start: PageDocument,
): Promise<{ document: PageDocument } & PageAnswer<'focused'>> {
  const focus = await start.call(op, 'focused', null)
  const child = focus.frameKey
    ? (await childrenAt(op, documents, start, [focus.frameKey])).get(focus.frameKey)
    : undefined
  if (child?.block) return { document: child, ...focus }
  return child ? focusedIn(op, documents, child) : { document: start, ...focus }
}

/** The frame elements around a document, from the inside out. */
export async function holdersOf(
  op: Operation,
  document: PageDocument,
): Promise<{ parent: PageDocument; key: number }[]> {
  if (document.isTop) return []
  const parent = document.parent
  const key = parent && (await frameKeyOf(op, parent, document))
  if (!parent || key === undefined) throw staleFrame()
  return [{ parent, key }, ...(await holdersOf(op, parent))]
}

/** Whether the frames around a document are all visible. */
export async function isOnShow(op: Operation, document: PageDocument): Promise<boolean> {
  for (const { parent, key } of await holdersOf(op, document)) {
    if (!(await parent.call(op, 'frameIsVisible', { key }))) return false
  }
  return true
}

/** Refuses a document whose frames are hidden or, for `enabled`, inert. */
export async function requireOnShow(
  op: Operation,
  document: PageDocument,
  need: PageParams<'checkFrame'>['need'],
): Promise<void> {
  for (const { parent, key } of await holdersOf(op, document)) await parent.call(op, 'checkFrame', { key, need })
}

/** Keys go wherever the focus is, so before each one every ancestor must agree that it is in this document. */
export async function requireFocusIn(op: Operation, document: PageDocument): Promise<void> {
  for (const { parent, key } of await holdersOf(op, document)) {
    if ((await parent.call(op, 'focused', null)).frameKey === key) continue
    throw new ToolError(
      'TARGET_CHANGED',
      `The focus is outside frame ${document.frameId}, so no more keys were sent. Inspect the page to see where it is.`,
    )
  }
}

/** The innermost document that answers under a point of `start`, and where the point lies in it. */
export async function documentUnder(
  op: Operation,
  documents: Documents,
  start: PageDocument,
  point: Point,
): Promise<{ document: PageDocument; point: Point }> {
  const here = { document: start, point }
  const under = await start.call(op, 'frameUnder', point)
  const child = under && (await childrenAt(op, documents, start, [under.key])).get(under.key)
  if (!under || !child) return here
  if (child.block) return { document: child, point: under.point }
  return canAnswer(child) ? ((await bestEffort(op, documentUnder(op, documents, child, under.point))) ?? here) : here
}

/** A point of a frame's document in the tab's viewport. With `check`, it must be in view and clear at every level. */
export async function liftToTab(op: Operation, document: PageDocument, point: Point, check: boolean): Promise<Point> {
  let lifted = point
  for (const { parent, key } of await holdersOf(op, document)) {
    lifted = await parent.call(op, 'liftPoint', { key, point: lifted, check })
  }
  return lifted
}
