import { frameMark } from '../../../protocol/frame-mark.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { Arguments } from '../../../protocol/tools/index.ts'
import type { Operation } from '../operation.ts'
import { childrenAt, reading } from '../reading/frames.ts'
import type { Tab } from '../tabs/tab.ts'

export function read(op: Operation, tab: Tab, args: Arguments<'read'>): Promise<void> {
  const { selector, offset = 0, maxChars = LIMITS.readChars } = args
  return reading(op, tab, args, async (document) => {
    const { text, nextOffset, frameKeys } = await document.call(op, 'markdown', { selector, offset, maxChars })
    const children = await childrenAt(op, tab, document, frameKeys)
    const label = (key: number): string =>
      children.has(key) ? `[frame: read it with frameId ${children.get(key)?.frameId}]` : '[frame, not loaded]'
    op.report({ text: frameKeys.reduce((all, key) => all.replace(frameMark(key), label(key)), text), nextOffset })
  })
}
