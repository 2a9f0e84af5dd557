import type { Point } from '../../../protocol/page-api.ts'
import type { Arguments } from '../../../protocol/tools/index.ts'
import { act } from '../actions/act.ts'
import { dragAlong } from '../actions/dragging.ts'
import { sendUnlessStale } from '../actions/late-input.ts'
import { aimAt, moveTo } from '../actions/pointer.ts'
import { find, findReady, retryUntilActionable } from '../actions/target.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { liftToTab } from '../page/frame-tree.ts'

export async function drag(context: ToolContext, args: Arguments<'drag'>): Promise<void> {
  const { op, tab } = context
  const { to, frameId, deltaX = 0, deltaY = 0 } = args
  const [{ document }, aim] = await findReady(context, args, { step: { gesture: 'drag', doing: 'drag' } }, (target) =>
    aimAt(context, target.document, { slot: 'target' }),
  )
  const step = { gesture: 'drag', doing: 'drop something on', at: { slot: 'other' } } as const
  const goal = to
    ? await find(
        context,
        { selector: to, frameId: frameId ?? document.frameId },
        { slot: 'other', need: 'visible', step },
      )
    : undefined
  const shifted = ({ x, y }: Point): Point => ({ x: x + deltaX, y: y + deltaY })
  const end = async (): Promise<Point> => {
    if (!goal) return liftToTab(op, document, shifted(aim.local), false)
    return liftToTab(op, goal.document, shifted(await goal.document.call(op, 'centre', { slot: 'other' })), false)
  }
  const towards = goal ? { x: aim.point.x + 100, y: aim.point.y } : await end()
  const others = goal && goal.document !== document ? [goal.document] : []
  const work = async (): Promise<void> => {
    await moveTo(context, aim)
    // The page may have answered the pointer by putting something else there.
    const { point } = await retryUntilActionable(op, document, () => aimAt(context, document, { slot: 'target' }))
    const press = (): Promise<void> =>
      sendUnlessStale(context, document, async () => {
        // The button is still down if the page was kept from the last press.
        await tab.input.release(op)
        await document.call(op, 'guardPoint', null)
        await tab.input.press(op, point)
      })
    await dragAlong(context, document, {
      from: point,
      press,
      towards,
      end,
      holdMs: args.holdMs,
      crossesEnd: goal !== undefined,
    })
  }
  await act(context, document, work, { others })
}
