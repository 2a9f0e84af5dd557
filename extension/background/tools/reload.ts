import { navigate } from '../acting/navigation.ts'
import type { Operation } from '../operation.ts'
import { admitTab } from '../sites/approval.ts'
import type { Tab } from '../tabs/tab.ts'

export async function reload(op: Operation, tab: Tab): Promise<void> {
  if (tab.revivedIn === op) return
  await admitTab(op, tab)
  await navigate(op, tab, () => chrome.tabs.reload(tab.chromeId, { bypassCache: true }))
}
