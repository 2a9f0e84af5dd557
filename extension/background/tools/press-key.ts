import { parseChord } from '../../../protocol/keys.ts'
import type { Arguments } from '../../../protocol/tools/index.ts'
import { withClipboard } from '../actions/clipboard-keys.ts'
import { pressKey as press, withKeyboard } from '../actions/keyboard.ts'
import { repeat } from '../actions/repeats.ts'
import type { ToolContext } from '../context/tool-context.ts'

export async function pressKey(context: ToolContext, args: Omit<Arguments<'press_key'>, 'tabId'>): Promise<void> {
  const { op } = context
  const strokes = parseChord([...(args.with ?? []), args.key], args.modifiers ?? [])
  if (args.count) op.count(0, args.count)
  await withKeyboard(context, args, false, (document) =>
    repeat(context, document, args.count, async (isRepeat) => {
      if (isRepeat && args.selector) await document.call(op, 'focus', { repeat: true })
      await withClipboard(context, document, strokes, () => press(context, document, strokes, args.holdMs))
    }),
  )
}
