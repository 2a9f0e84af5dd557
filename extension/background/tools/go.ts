import { ToolError } from '../../../protocol/errors.ts'
import type { Arguments } from '../../../protocol/tools/index.ts'
import { isWebUrl } from '../../../protocol/urls.ts'
import { navigate } from '../actions/navigation.ts'
import { goToHistoryEntry, historyEntry } from '../cdp/page-commands.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { admitInTab } from '../guards/sites.ts'

// chrome.tabs.goBack skips the pages on which nobody clicked, so the entry is chosen here.
export async function go(context: ToolContext, { to }: Arguments<'go'>): Promise<void> {
  const { op, tab } = context
  await tab.attachment.require(op)
  const entry = await op.do(() => historyEntry(tab.debugger, to === 'back' ? -1 : 1))
  if (!entry || !isWebUrl(entry.url))
    throw new ToolError('NAVIGATION_FAILED', `There is no page to go ${to} to. Use open.`)
  await admitInTab(context, entry.url)
  await navigate(context, () => goToHistoryEntry(tab.debugger, entry.id))
}
