import { LIMITS } from '../../../protocol/limits.ts'
import type { PageNotice } from '../../../protocol/page-api.ts'
import { clip, quote } from '../../../protocol/text.ts'
import { isWebUrl } from '../../../protocol/urls.ts'
import { blockedDownload } from '../browser/downloads.ts'
import { policy } from '../policy.ts'
import { giveTab } from './ownership.ts'
import { putSelectionBack } from './selection.ts'
import type { Tab } from './tab.ts'

/** How far back a popup's own taking of the selection can lie when we hear of it. */
const JUST_NOW_MS = 2_000

function tellBlocked(tab: Tab, url: string): void {
  const advice = isWebUrl(url) ? ' Use open if you need it.' : ''
  tab.conversation.tell({ kind: 'popup', text: `A new window was blocked.${advice}`, url: clip(url, LIMITS.urlChars) })
}

export function onPageNotice(tab: Tab, notice: PageNotice): void {
  if (notice.kind === 'userInput') tab.driver = 'user'
  else if (notice.kind === 'expect') tab.expected.add(notice.what)
  else if (notice.what === 'popup') tellBlocked(tab, notice.url)
  else if (notice.what === 'download') tab.conversation.tell(blockedDownload(notice.url))
  else {
    const copied = notice.url ? ` It wanted to copy ${quote(notice.url, LIMITS.urlChars)}.` : ''
    tab.conversation.tell({ kind: 'blocked', text: `The page was kept from the user's clipboard.${copied}` })
  }
  tab.changed.beat()
}

/** A window that has really opened: the user's, an allowed one, or one that got past the script in the page. */
export async function onPopup(opener: Tab, { tabId, url }: { tabId: number; url: string }): Promise<void> {
  const isAgents = opener.driver === 'agent'
  opener.expected.add('popup')
  try {
    if (isAgents) await putSelectionBack(tabId, Date.now() - JUST_NOW_MS)
    if (isAgents && policy().popups === 'block') {
      tellBlocked(opener, url)
      return await chrome.tabs.remove(tabId)
    }
    const popup = await giveTab(opener.conversation, tabId)
    popup.driver = opener.driver
    void popup.resume()
    if (!isAgents) return
    opener.conversation.tell({
      kind: 'popup',
      text: 'A new tab opened.',
      url: clip(url, LIMITS.urlChars),
      tabId: popup.id,
    })
  } catch {
    // The window has closed itself already.
  } finally {
    opener.expected.delete('popup')
    opener.changed.beat()
  }
}
