import { ToolError } from '../../../protocol/errors.ts'
import type { Arguments } from '../../../protocol/tools/index.ts'
import { isWebUrl } from '../../../protocol/urls.ts'
import { navigate } from '../actions/navigation.ts'
import { goToHistoryEntry, historyEntry } from '../cdp/page-commands.ts'
import { wasKeptOut } from '../cdp/session.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { admitInTab } from '../guards/sites.ts'

// chrome.tabs.goBack skips the pages on which nobody clicked, so the entry is chosen here.
export async function go(context: ToolContext, { to }: Arguments<'go'>): Promise<void> {
  const { op, tab } = context
  let entry: Awaited<ReturnType<typeof historyEntry>>
  try {
    await tab.attachment.require(op)
    entry = await op.do(() => historyEntry(tab.debugger, to === 'back' ? -1 : 1))
  } catch (error) {
    if (!wasKeptOut(error)) throw error
    // From a warning page, only the browser's own step is to be had.
    return navigate(context, () => chrome.tabs[to === 'back' ? 'goBack' : 'goForward'](tab.chromeId))
  }
  if (!entry || !isWebUrl(entry.url))
    throw new ToolError('NAVIGATION_FAILED', `There is no page to go ${to} to. Use open.`)
  await admitInTab(context, entry.url)
  await navigate(context, () => goToHistoryEntry(tab.debugger, entry.id))
}
