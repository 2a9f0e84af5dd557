import { clipboardCommandOf, type Keystroke } from '../../../protocol/keys.ts'
import { ignoring } from '../base/operation.ts'
import type { ToolContext } from '../context/tool-context.ts'
import type { PageDocument } from '../page/page-document.ts'
import { keepSecret } from './secrets.ts'

/** Runs `press`. If the keys copy, cut or paste, the page script does that with the conversation's clipboard. */
export async function withClipboard(
  context: ToolContext,
  document: PageDocument,
  strokes: Keystroke[],
  press: () => Promise<void>,
): Promise<void> {
  const { op, conversation } = context
  const stroke = strokes.find(clipboardCommandOf)
  const command = stroke && clipboardCommandOf(stroke)
  if (!stroke || !command) return press()
  const { clipboard } = conversation
  const isPaste = command === 'paste'
  if (isPaste && (await document.call(op, 'focused', null)).secret) await keepSecret(context, document, clipboard.text)
  const isPlain = stroke.code === 'KeyV' && stroke.modifiers.includes('shift')
  const clip = isPaste ? clipboard.pasteInto(document.site).filter(({ type }) => !isPlain || type === 'text/plain') : []
  await document.call(op, 'expectChord', { command, code: stroke.code, clip })
  await press()
  const note = await document.call(op, 'endChord', null).catch(ignoring(op, 'STALE_FRAME'))
  if (note) op.note(note)
}
