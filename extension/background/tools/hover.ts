import type { Arguments } from '../../../protocol/tools/index.ts'
import { act } from '../acting/act.ts'
import { aimAt, moveTo } from '../acting/pointer.ts'
import { findReady } from '../acting/target.ts'
import type { Operation } from '../operation.ts'
import type { Tab } from '../tabs/tab.ts'

export async function hover(op: Operation, tab: Tab, args: Omit<Arguments<'hover'>, 'tabId'>): Promise<void> {
  const [{ document }, aim] = await findReady(op, tab, args, { need: 'visible' }, (target) =>
    aimAt(op, tab, target.document, { slot: 'target' }),
  )
  await act(op, tab, document, () => moveTo(op, tab, aim))
}
