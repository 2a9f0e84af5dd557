import type { Arguments } from '../../../protocol/tools/index.ts'
import { typeText, withKeyboard } from '../acting/keyboard.ts'
import type { Operation } from '../operation.ts'
import type { Tab } from '../tabs/tab.ts'

export function type(op: Operation, tab: Tab, args: Omit<Arguments<'type'>, 'tabId'>): Promise<void> {
  return withKeyboard(op, tab, args, true, (document) => typeText(op, tab, document, args.text))
}
