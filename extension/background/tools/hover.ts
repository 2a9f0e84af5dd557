import type { Arguments } from '../../../protocol/tools/index.ts'
import { act } from '../actions/act.ts'
import { aimAt, moveTo } from '../actions/pointer.ts'
import { findReady } from '../actions/target.ts'
import type { ToolContext } from '../context/tool-context.ts'

export async function hover(context: ToolContext, args: Omit<Arguments<'hover'>, 'tabId'>): Promise<void> {
  const [{ document }, aim] = await findReady(context, args, { need: 'visible', step: 'look' }, (target) =>
    aimAt(context, target.document, { slot: 'target' }),
  )
  await act(context, document, () => moveTo(context, aim))
}
