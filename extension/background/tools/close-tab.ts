import { ToolError } from '../../../protocol/errors.ts'
import { requireNoUserEdits } from '../acting/navigation.ts'
import type { Operation } from '../operation.ts'
import type { Tab } from '../tabs/tab.ts'

export async function closeTab(op: Operation, tab: Tab): Promise<void> {
  await requireNoUserEdits(op, tab)
  op.markDispatched()
  await op
    .do(() => chrome.tabs.remove(tab.chromeId))
    .catch((error: unknown) => {
      if (!(error instanceof ToolError && error.code === 'TAB_CLOSED')) throw error
    })
}
