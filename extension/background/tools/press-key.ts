import { parseKey } from '../../../protocol/keys.ts'
import type { Arguments } from '../../../protocol/tools/index.ts'
import { pressKey as press, withKeyboard } from '../acting/keyboard.ts'
import { repeat } from '../acting/repeats.ts'
import type { Operation } from '../operation.ts'
import type { Tab } from '../tabs/tab.ts'

export async function pressKey(op: Operation, tab: Tab, args: Omit<Arguments<'press_key'>, 'tabId'>): Promise<void> {
  const stroke = parseKey(args.key, args.modifiers ?? [])
  if (args.count) op.count(0, args.count)
  await withKeyboard(op, tab, args, false, (document) =>
    repeat(op, tab, document, args.count, async (isRepeat) => {
      if (isRepeat && args.selector) await document.call(op, 'focus', { repeat: true })
      await press(op, tab, document, stroke, args.holdMs)
    }),
  )
}
