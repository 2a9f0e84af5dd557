import { isPlainWord } from '../../../protocol/redact.ts'
import type { ToolContext } from '../context/tool-context.ts'
import type { PageDocument } from '../page/page-document.ts'

/** Has the vault keep what is about to be entered into a secret field of this document. */
export async function keepSecret(context: ToolContext, document: PageDocument, value: string): Promise<void> {
  const { op } = context
  const text = value.trim()
  op.trace.isSecret = true
  // Only the page can tell whether it uses a plain word as a word too.
  const secret = isPlainWord(text) ? await document.call(op, 'classifySecret', { text }) : { text }
  context.conversation.vault.addEntered(secret, document.site)
}
