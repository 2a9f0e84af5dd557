import { navigate } from '../actions/navigation.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { admitTab } from '../guards/sites.ts'

export async function reload(context: ToolContext): Promise<void> {
  const { tab } = context
  if (context.wasRevived) return
  await admitTab(context)
  await navigate(context, () => chrome.tabs.reload(tab.chromeId, { bypassCache: true }))
}
