import type { Arguments } from '../../../protocol/tools/index.ts'
import { typeText, withKeyboard } from '../actions/keyboard.ts'
import { reportLostKeys } from '../actions/readback.ts'
import type { ToolContext } from '../context/tool-context.ts'

export async function type(context: ToolContext, args: Omit<Arguments<'type'>, 'tabId'>): Promise<void> {
  let entered: string | undefined
  await withKeyboard(context, args, true, async (document) => {
    entered = await typeText(context, document, args.text)
  })
  reportLostKeys(context, args.text, entered)
}
