import { frameMark } from '../../../protocol/frame-mark.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { Arguments, Output } from '../../../protocol/tools/index.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { childrenAt } from '../page/frame-tree.ts'
import { reading } from '../reading/frames.ts'
import { reportOmissions } from '../reading/partial.ts'

export function read(context: ToolContext, args: Arguments<'read'>): Promise<Output<'read'>> {
  const { op, tab } = context
  const { selector, offset = 0, maxChars = LIMITS.readChars } = args
  return reading(context, args, async (document) => {
    const { text, nextOffset, frameKeys, omissions } = await document.call(op, 'markdown', {
      selector,
      offset,
      maxChars,
    })
    reportOmissions(op, document, omissions)
    const children = await childrenAt(op, tab.documents, document, frameKeys)
    const label = (key: number): string =>
      children.has(key) ? `[frame: read it with frameId ${children.get(key)?.frameId}]` : '[frame, not loaded]'
    return { text: frameKeys.reduce((all, key) => all.replace(frameMark(key), label(key)), text), nextOffset }
  })
}
