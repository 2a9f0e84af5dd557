import type { Point } from '../../../protocol/page-api.ts'
import type { Arguments } from '../../../protocol/tools/index.ts'
import { act } from '../acting/act.ts'
import { dragAlong } from '../acting/dragging.ts'
import { aimAt, liftToTab, moveTo } from '../acting/pointer.ts'
import { sendPromptly } from '../acting/promptly.ts'
import { find, findReady, patiently } from '../acting/target.ts'
import type { Operation } from '../operation.ts'
import type { Tab } from '../tabs/tab.ts'

export async function drag(op: Operation, tab: Tab, args: Arguments<'drag'>): Promise<void> {
  const { to, frameId, deltaX = 0, deltaY = 0 } = args
  const [{ document }, aim] = await findReady(op, tab, args, {}, (target) =>
    aimAt(op, tab, target.document, { slot: 'target' }),
  )
  const goal = to
    ? await find(op, tab, { selector: to, frameId: frameId ?? document.frameId }, { slot: 'other', need: 'visible' })
    : undefined
  const shifted = ({ x, y }: Point): Point => ({ x: x + deltaX, y: y + deltaY })
  const end = async (): Promise<Point> => {
    if (!goal) return liftToTab(op, tab, document, shifted(aim.local), false)
    return liftToTab(op, tab, goal.document, shifted(await goal.document.call(op, 'centre', { slot: 'other' })), false)
  }
  const towards = goal ? { x: aim.point.x + 100, y: aim.point.y } : await end()
  const others = goal && goal.document !== document ? [goal.document] : []
  const work = async (): Promise<void> => {
    await moveTo(op, tab, aim)
    // The page may have answered the pointer by putting something else there.
    const { point } = await patiently(op, document, () => aimAt(op, tab, document, { slot: 'target' }))
    const press = (): Promise<void> =>
      sendPromptly(op, document, async () => {
        // The button is still down if the page was kept from the last press.
        await tab.input.release(op)
        await document.call(op, 'guardPoint', null)
        await tab.input.press(op, point)
      })
    await dragAlong(op, tab, document, { from: point, press, towards, end })
  }
  await act(op, tab, document, work, { others })
}
