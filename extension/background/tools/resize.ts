import type { Arguments } from '../../../protocol/tools/index.ts'
import { Reaction } from '../actions/reaction.ts'
import type { ToolContext } from '../context/tool-context.ts'

export async function resize(context: ToolContext, { width, height, colorScheme }: Arguments<'resize'>): Promise<void> {
  const { op, tab } = context
  const earlier = tab.record.emulation
  const isReset = !width && !height && !colorScheme
  const reaction = new Reaction(context)
  op.markDispatched()
  const emulation = isReset
    ? undefined
    : {
        width: width ?? earlier?.width,
        height: height ?? earlier?.height,
        colorScheme: colorScheme ?? earlier?.colorScheme,
      }
  await op.do(() => tab.emulate(emulation))
  await reaction.settle()
}
