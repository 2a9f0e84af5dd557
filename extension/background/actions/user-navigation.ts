import { ToolError } from '../../../protocol/errors.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { reading } from '../reading/frames.ts'
import { pageView } from '../reading/page.ts'

/**
 * Tells the agent if the user has taken the tab to another page since its last call. Input that was meant for the old
 * page is refused, with a view of the new one.
 */
export async function followUserNavigation(context: ToolContext, sendsInput: boolean): Promise<void> {
  const { op, tab, conversation } = context
  const url = tab.driver.takeUserMove()
  if (url === undefined) return
  conversation.tell({ kind: 'navigated', text: 'The user took the tab to another page.', url, tabId: tab.id })
  if (!sendsInput) return
  op.report({ page: await reading(context, {}, (top) => pageView(context, top)) })
  throw new ToolError(
    'TARGET_CHANGED',
    'The user took the tab to another page, so nothing was done. Act again only if you mean this page.',
  )
}
