import type { Arguments } from '../../../protocol/tools/index.ts'
import { act } from '../acting/act.ts'
import { aimAt, clickAt } from '../acting/pointer.ts'
import { repeat } from '../acting/repeats.ts'
import { findReady } from '../acting/target.ts'
import type { Operation } from '../operation.ts'
import type { Tab } from '../tabs/tab.ts'

export async function click(op: Operation, tab: Tab, args: Omit<Arguments<'click'>, 'tabId'>): Promise<void> {
  const aiming = { slot: 'target', middleButton: args.button === 'middle' } as const
  if (args.count) op.count(0, args.count)
  const [{ document }, first] = await findReady(op, tab, args, {}, (target) => aimAt(op, tab, target.document, aiming))
  await act(op, tab, document, () =>
    repeat(op, tab, document, args.count, async (isRepeat) => {
      const aim = isRepeat ? await aimAt(op, tab, document, { ...aiming, repeat: true }) : first
      const note = await clickAt(op, tab, aim, args)
      if (note) op.note(note)
    }),
  )
}
