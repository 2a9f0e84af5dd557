import { frameMark } from '../../../protocol/frame-mark.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { Arguments, Output } from '../../../protocol/tools/index.ts'
import { copyAll } from '../actions/editors.ts'
import { find } from '../actions/target.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { childrenAt } from '../page/frame-tree.ts'
import type { PageDocument } from '../page/page-document.ts'
import { reading } from '../reading/frames.ts'
import { reportOmissions } from '../reading/partial.ts'
import { pdfText } from '../reading/pdf.ts'

type Whole = { text: string; omissions?: string[] }

/** Undefined if the editor does not give its text that way either, or if no key may be sent to it. */
async function copiedText(context: ToolContext, document: PageDocument, selector: string): Promise<Whole | undefined> {
  const { op, tab, conversation } = context
  if (!tab.debugger.isAttached || conversation.access.siteUnder('look', document.addresses)) return undefined
  await find(context, { selector, frameId: document.frameId }, { need: 'visible', step: 'look' })
  await document.call(op, 'planEdit', { isReplacing: false })
  const text = await copyAll(context, document, { onlyReads: true })
  return text ? { text: `\`\`\`\n${op.redactor.redact(text)}\n\`\`\`` } : undefined
}

export function read(context: ToolContext, args: Arguments<'read'>): Promise<Output<'read'>> {
  const { op, tab } = context
  const { selector, offset = 0, maxChars = LIMITS.readChars } = args
  return reading(context, args, async (document) => {
    const { text, nextOffset, frameKeys, omissions, needs } = await document.call(op, 'markdown', {
      selector,
      offset,
      maxChars,
    })
    const whole =
      needs === 'pdf'
        ? await pdfText(op, document)
        : needs && selector && (await copiedText(context, document, selector))
    reportOmissions(op, document, whole ? whole.omissions : omissions)
    if (whole) {
      const rest = whole.text.slice(offset)
      const part = op.redactor.cut(rest, maxChars) || rest.slice(0, 2)
      return { text: part.toWellFormed(), nextOffset: part.length < rest.length ? offset + part.length : undefined }
    }
    const children = await childrenAt(op, tab.documents, document, frameKeys)
    const label = (key: number): string =>
      children.has(key) ? `[frame: read it with frameId ${children.get(key)?.frameId}]` : '[frame, not loaded]'
    return { text: frameKeys.reduce((all, key) => all.replace(frameMark(key), label(key)), text), nextOffset }
  })
}
