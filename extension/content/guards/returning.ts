import type { PageNotice, Standing } from '../../../protocol/page-api.ts'
import type { GuardsContext } from './context.ts'
import { handBack } from './user-input.ts'

/** Null if the tab is nobody's, or if the extension has been reloaded. */
async function standingOfTab(): Promise<Standing | null> {
  return chrome.runtime?.id ? chrome.runtime.sendMessage<PageNotice>({ kind: 'returned' }).catch(() => null) : null
}

/** No word reaches a document in the back-forward cache. When it returns, it asks what has become of its tab. */
export function checkOwnerOnReturn(page: GuardsContext, channel: string): void {
  page.scope.listen(window, 'pageshow', async ({ persisted }: PageTransitionEvent) => {
    if (!persisted) return
    const standing = await standingOfTab()
    if (standing?.channel !== channel) page.scope.end()
    else if (standing.isAgentsTurn) page.driver.isAgentsTurn = true
    else handBack(page)
  })
}
