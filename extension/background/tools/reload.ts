import { navigate } from '../acting/navigation.ts'
import type { Operation } from '../operation.ts'
import type { Tab } from '../tabs/tab.ts'

export function reload(op: Operation, tab: Tab): Promise<void> {
  return navigate(op, tab, () => chrome.tabs.reload(tab.chromeId, { bypassCache: true }))
}
