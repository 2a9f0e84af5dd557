import { ToolError } from '../../../protocol/errors.ts'
import type { PageParams, Point } from '../../../protocol/page-api.ts'
import { ignoring } from '../base/operation.ts'
import type { ClickOptions } from '../cdp/input.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { admitUnder } from '../guards/blocked-frames.ts'
import { liftToTab } from '../page/frame-tree.ts'
import type { PageDocument } from '../page/page-document.ts'
import { sendUnlessStale } from './late-input.ts'
import { retryUntilActionable } from './target.ts'

/** One point, in the element's own document and in the tab. */
export type Aim = { document: PageDocument; local: Point; point: Point }

/** Where to point at a held element. It sends no input. */
export async function aimAt(context: ToolContext, document: PageDocument, params: PageParams<'aim'>): Promise<Aim> {
  const { op } = context
  const local = await document.call(op, 'aim', params)
  const point = await liftToTab(op, document, local, true)
  const hasWaited = await admitUnder(context, point)
  return hasWaited ? aimAt(context, document, params) : { document, local, point }
}

/**
 * Moves the pointer there. The browser routes input to frames by where it last drew them, so in a frame we go on until
 * the frame itself has seen the pointer arrive.
 */
export async function moveTo(context: ToolContext, { document, local, point }: Aim): Promise<void> {
  const { op, tab } = context
  await retryUntilActionable(op, document, async () => {
    await tab.attachment.require(op)
    await tab.input.move(op, point)
    if (document.isTop || (await document.call(op, 'pointerIsAt', local))) return
    throw new ToolError('COVERED', 'The pointer does not reach the element in its frame. Take a screenshot to see why.')
  })
}

/** Hovers until the element stays under the pointer. */
async function restOn({ op, tab }: ToolContext, { document, point }: Aim): Promise<void> {
  await retryUntilActionable(op, document, async () => {
    await tab.input.move(op, point)
    if (await document.call(op, 'restsOnTarget', null)) return
    throw new ToolError(
      'TARGET_CHANGED',
      'The element moves or shrinks when the pointer reaches it, so nothing was clicked. Try press_key on it.',
    )
  })
}

/** One real click, which the document checks again as it arrives. Its verdict comes with the next call to it. */
export async function sendClick(
  context: ToolContext,
  aim: Aim,
  options: ClickOptions,
  onNote: (note: string) => void,
): Promise<void> {
  const { op, tab } = context
  const { document, point } = aim
  if (!document.isTop) await moveTo(context, aim)
  await tab.attachment.require(op)
  await sendUnlessStale(context, document, async () => {
    if ((await document.call(op, 'guardClick', null)).mayFlicker) await restOn(context, aim)
    await tab.input.click(op, point, options)
  })
  if (!tab.debugger.isAttached) await tab.attachment.require(op)
  document.callAhead(op, 'clickVerdict', null, ({ note }) => note && onNote(note))
}

/** A click whose verdict is known on return. `onNote` hears what was unusual about it, if anything. */
export async function clickAt(
  context: ToolContext,
  aim: Aim,
  options: ClickOptions = {},
  onNote: (note: string) => void = () => {},
): Promise<void> {
  const { op } = context
  await sendClick(context, aim, options, onNote)
  // A document that has gone gives no verdict. `act` checks its receipt instead.
  await aim.document.flush(op).catch(ignoring(op, 'STALE_FRAME'))
}

/** Aims at an element that is already held, waiting for it if need be, and clicks it. */
export async function clickHeld(
  context: ToolContext,
  document: PageDocument,
  slot: PageParams<'aim'>['slot'],
): Promise<void> {
  const { op } = context
  await clickAt(context, await retryUntilActionable(op, document, () => aimAt(context, document, { slot })))
}
