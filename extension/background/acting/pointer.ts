import { ToolError } from '../../../protocol/errors.ts'
import type { PageParams, Point } from '../../../protocol/page-api.ts'
import type { ClickOptions } from '../browser/input.ts'
import type { PageDocument } from '../browser/page-document.ts'
import { ignoring, type Operation } from '../operation.ts'
import { holdersOf } from '../reading/frames.ts'
import { admitUnder } from '../sites/closed-frames.ts'
import { requireDebugger } from '../tabs/entering.ts'
import type { Tab } from '../tabs/tab.ts'
import { sendPromptly } from './promptly.ts'
import { patiently } from './target.ts'

/** One point, in the element's own document and in the tab. */
export type Aim = { document: PageDocument; local: Point; point: Point }

/** A point of a frame's document in the tab's viewport. With `check`, it must be in view and clear at every level. */
export async function liftToTab(
  op: Operation,
  tab: Tab,
  document: PageDocument,
  point: Point,
  check: boolean,
): Promise<Point> {
  let lifted = point
  for (const { parent, key } of await holdersOf(op, tab, document)) {
    lifted = await parent.call(op, 'liftPoint', { key, point: lifted, check })
  }
  return lifted
}

/** Where to point at a held element. It sends no input. */
export async function aimAt(op: Operation, tab: Tab, document: PageDocument, params: PageParams<'aim'>): Promise<Aim> {
  const local = await document.call(op, 'aim', params)
  const point = await liftToTab(op, tab, document, local, true)
  const hasWaited = await admitUnder(op, tab, point)
  return hasWaited ? aimAt(op, tab, document, params) : { document, local, point }
}

/**
 * Moves the pointer there. The browser routes input to frames by where it last drew them, so in a frame we go on until
 * the frame itself has seen the pointer arrive.
 */
export async function moveTo(op: Operation, tab: Tab, { document, local, point }: Aim): Promise<void> {
  await patiently(op, document, async () => {
    await requireDebugger(op, tab)
    await tab.input.move(op, point)
    if (document.isTop || (await document.call(op, 'pointerIsAt', local))) return
    throw new ToolError('COVERED', 'The pointer does not reach the element in its frame. Take a screenshot to see why.')
  })
}

/** One real click, which the document checks again as it arrives. Its verdict comes with the next call to it. */
export async function sendClick(
  op: Operation,
  tab: Tab,
  aim: Aim,
  options: ClickOptions,
  onNote: (note: string) => void,
): Promise<void> {
  const { document, point } = aim
  if (!document.isTop) await moveTo(op, tab, aim)
  await requireDebugger(op, tab)
  await sendPromptly(op, document, async () => {
    await document.call(op, 'guardClick', null)
    await tab.input.click(op, point, options)
  })
  if (!tab.debugger.isAttached) await requireDebugger(op, tab)
  document.callAhead(op, 'clickVerdict', null, ({ note }) => note && onNote(note))
}

/** A click whose verdict is known on return. `onNote` hears what was unusual about it, if anything. */
export async function clickAt(
  op: Operation,
  tab: Tab,
  aim: Aim,
  options: ClickOptions = {},
  onNote: (note: string) => void = () => {},
): Promise<void> {
  await sendClick(op, tab, aim, options, onNote)
  // For a document that has gone, its receipt speaks.
  await aim.document.flush(op).catch(ignoring(op, 'STALE_FRAME'))
}

/** Aims at an element that is already held, waiting for it if need be, and clicks it. */
export async function clickHeld(
  op: Operation,
  tab: Tab,
  document: PageDocument,
  slot: PageParams<'aim'>['slot'],
): Promise<void> {
  await clickAt(op, tab, await patiently(op, document, () => aimAt(op, tab, document, { slot })))
}
