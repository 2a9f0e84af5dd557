import { ToolError } from '../../../protocol/errors.ts'
import type { Arguments } from '../../../protocol/tools/index.ts'
import { isWebUrl } from '../../../protocol/urls.ts'
import { navigate } from '../acting/navigation.ts'
import type { Operation } from '../operation.ts'
import { admit } from '../sites/approval.ts'
import { requireDebugger } from '../tabs/entering.ts'
import type { Tab } from '../tabs/tab.ts'

// chrome.tabs.goBack skips the pages on which nobody clicked, so the entry is chosen here.
export async function go(op: Operation, tab: Tab, { to }: Arguments<'go'>): Promise<void> {
  await requireDebugger(op, tab)
  const { entries, currentIndex } = await op.do(() => tab.debugger.send('Page.getNavigationHistory'))
  const entry = entries[currentIndex + (to === 'back' ? -1 : 1)]
  if (!entry || !isWebUrl(entry.url))
    throw new ToolError('NAVIGATION_FAILED', `There is no page to go ${to} to. Use open.`)
  await admit(op, tab, entry.url)
  await navigate(op, tab, () => tab.debugger.send('Page.navigateToHistoryEntry', { entryId: entry.id }))
}
