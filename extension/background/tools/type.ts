import type { Arguments } from '../../../protocol/tools/index.ts'
import { typeText, withKeyboard } from '../actions/keyboard.ts'
import type { ToolContext } from '../context/tool-context.ts'

export function type(context: ToolContext, args: Omit<Arguments<'type'>, 'tabId'>): Promise<void> {
  return withKeyboard(context, args, true, (document) => typeText(context, document, args.text))
}
