import type { Arguments } from '../../../protocol/tools/index.ts'
import { Reaction } from '../acting/reaction.ts'
import type { Operation } from '../operation.ts'
import type { Tab } from '../tabs/tab.ts'

export async function resize(
  op: Operation,
  tab: Tab,
  { width, height, colorScheme }: Arguments<'resize'>,
): Promise<void> {
  const earlier = tab.record.emulation
  const isReset = !width && !height && !colorScheme
  const reaction = new Reaction(op, tab)
  op.markDispatched()
  tab.record.emulation = isReset
    ? undefined
    : {
        width: width ?? earlier?.width,
        height: height ?? earlier?.height,
        colorScheme: colorScheme ?? earlier?.colorScheme,
      }
  await op.do(() => tab.debugger.emulate())
  await reaction.settle()
}
