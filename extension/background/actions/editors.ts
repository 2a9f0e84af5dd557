import { parseKey } from '../../../protocol/keys.ts'
import type { ToolContext } from '../context/tool-context.ts'
import type { PageDocument } from '../page/page-document.ts'
import { act } from './act.ts'
import { pressKey } from './keyboard.ts'
import { changeUnlessStale } from './late-input.ts'

// What works on the whole text of the held editor, by the keys that a person would use.

/** An editor keeps its own selection, which only its own "select all" is sure to set. */
async function selectAll(context: ToolContext, document: PageDocument): Promise<void> {
  await pressKey(context, document, parseKey('a', [context.tab.input.commandKey]))
  await document.call(context.op, 'nextFrame', null)
}

export async function fillEditor(context: ToolContext, document: PageDocument, value: string): Promise<void> {
  const { op } = context
  await document.call(op, 'focus', { forTyping: true })
  // The editor learns of the caret that came with the focus a moment later, which would undo the selection.
  await document.call(op, 'nextFrame', null)
  await selectAll(context, document)
  if (value) await changeUnlessStale(op, document, 'pasteIntoEditor', { value })
  else await pressKey(context, document, parseKey('Backspace', []))
}

/** The whole text of an editor that draws only a part. Empty if the editor leaves copying to the browser. */
export async function copyAll(
  context: ToolContext,
  document: PageDocument,
  options?: { onlyReads: true },
): Promise<string> {
  let text = ''
  await act(
    context,
    document,
    async () => {
      await document.call(context.op, 'focus', { forTyping: !options })
      await selectAll(context, document)
      text = await document.call(context.op, 'copyFromEditor', null)
      // The next key would replace all that is selected.
      await pressKey(context, document, parseKey('ArrowRight', []))
    },
    options,
  )
  return text
}
