import { ToolError } from '../../../protocol/errors.ts'
import type { ToolContext } from '../context/tool-context.ts'
import type { PageDocument } from '../page/page-document.ts'

/** Runs `once` `count` times, letting the page draw in between, and stops if the document is left. */
export async function repeat(
  context: ToolContext,
  document: PageDocument,
  count: number | undefined,
  once: (isRepeat: boolean) => Promise<void>,
): Promise<void> {
  const { op, tab } = context
  const left = new ToolError('TARGET_CHANGED', 'The page navigated between repeats. Look before going on.')
  for (let done = 0; done < (count ?? 1); done++) {
    try {
      if (done > 0) await document.call(op, 'nextFrame', null)
      if (done > 0 && tab.documents.pending.has(document.address.frameId)) throw left
      await once(done > 0)
    } catch (error) {
      throw done > 0 && document.isGone && !op.isOver ? left : error
    }
    if (count !== undefined) op.count(done + 1, count)
  }
}
