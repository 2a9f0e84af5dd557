import type { Arguments } from '../../../protocol/tools/index.ts'
import { act } from '../acting/act.ts'
import { changePromptly } from '../acting/promptly.ts'
import { find } from '../acting/target.ts'
import { ignoring, type Operation } from '../operation.ts'
import { documentFor } from '../reading/frames.ts'
import type { Tab } from '../tabs/tab.ts'

export async function scroll(op: Operation, tab: Tab, args: Omit<Arguments<'scroll'>, 'tabId'>): Promise<void> {
  const { selector, frameId, deltaX, deltaY } = args
  const document = selector
    ? (await find(op, tab, { selector, frameId }, { need: 'visible' })).document
    : await documentFor(op, tab, args)
  const { stays } = tab.record
  tab.actedIn = document
  await act(op, tab, document, async () => {
    // Scrolling is a part of reading, and no reason to keep the tab.
    tab.record.stays = stays
    await changePromptly(op, document, 'scroll', { held: selector !== undefined, deltaX, deltaY })
  })
  op.report({ scrolled: await document.call(op, 'scrolled', null).catch(ignoring(op, 'STALE_FRAME')) })
}
