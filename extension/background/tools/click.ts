import type { Arguments } from '../../../protocol/tools/index.ts'
import { type Acting, act } from '../actions/act.ts'
import { aimAndGuard } from '../actions/input-guards.ts'
import { aimAt, clickAt, sendClick } from '../actions/pointer.ts'
import { repeat } from '../actions/repeats.ts'
import { findReady } from '../actions/target.ts'
import { checksFor } from '../consent/checks.ts'
import type { Step } from '../consent/step.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { passGate } from '../guards/gate.ts'

function stepOf({ button, double }: Pick<Arguments<'click'>, 'button' | 'double'>): Step {
  if (button === 'right') return { gesture: 'edit', doing: 'right-click' }
  return { gesture: 'click', doing: double ? 'double-click' : 'click' }
}

export async function click(context: ToolContext, args: Omit<Arguments<'click'>, 'tabId'>): Promise<void> {
  const { op } = context
  const aiming = { slot: 'target', middleButton: args.button === 'middle' } as const
  if (args.count) op.count(0, args.count)
  const step = stepOf(args)
  const [{ document }, first] = await findReady(context, args, { step }, (target) =>
    aimAndGuard(context, target.document, aiming),
  )
  // A repeat counts only once its verdict is in. A single click's comes with the settling.
  const send = args.count ? clickAt : sendClick
  const clicks = async ({ reaction }: Acting): Promise<void> => {
    await repeat(context, document, args.count, async (isRepeat) => {
      // The same button may say Next twice, and then Pay.
      const aim = isRepeat
        ? await passGate(context, () => aimAt(context, document, { ...aiming, repeat: true }), checksFor(step))
        : first
      await send(context, aim, args, (note) => op.note(note))
    })
    reaction.shortcut = 'clicked'
  }
  await act(context, document, clicks, { beginsInPage: document.isTop })
}
