import { ToolError } from '../../../protocol/errors.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { requireNoUserEdits } from '../tabs/user-edits.ts'

export async function closeTab(context: ToolContext): Promise<void> {
  const { op, tab } = context
  await requireNoUserEdits(op, tab)
  op.markDispatched()
  await op
    .do(() => chrome.tabs.remove(tab.chromeId))
    .catch((error: unknown) => {
      if (!(error instanceof ToolError && error.code === 'TAB_CLOSED')) throw error
    })
}
