import type { Arguments } from '../../../protocol/tools/index.ts'
import { type Acting, act } from '../acting/act.ts'
import { aimAt, clickAt, sendClick } from '../acting/pointer.ts'
import { repeat } from '../acting/repeats.ts'
import { findReady } from '../acting/target.ts'
import type { Operation } from '../operation.ts'
import type { Tab } from '../tabs/tab.ts'

export async function click(op: Operation, tab: Tab, args: Omit<Arguments<'click'>, 'tabId'>): Promise<void> {
  const aiming = { slot: 'target', middleButton: args.button === 'middle' } as const
  if (args.count) op.count(0, args.count)
  const [{ document }, first] = await findReady(op, tab, args, {}, (target) => aimAt(op, tab, target.document, aiming))
  // A repeat counts only once its verdict is in. A single click's comes with the settling.
  const send = args.count ? clickAt : sendClick
  const clicks = async ({ reaction }: Acting): Promise<void> => {
    await repeat(op, tab, document, args.count, async (isRepeat) => {
      const aim = isRepeat ? await aimAt(op, tab, document, { ...aiming, repeat: true }) : first
      await send(op, tab, aim, args, (note) => op.note(note))
    })
    reaction.shortcut = 'clicked'
  }
  await act(op, tab, document, clicks, { beginsInPage: document.isTop })
}
