import { blockedWindow } from '../tabs/openings.ts'
import type { Tab } from '../tabs/tab.ts'
import type { Ownership } from './ownership.ts'
import type { Selection } from './selection.ts'

/** How far back a popup's own taking of the selection can lie when we hear of it. */
const JUST_NOW_MS = 2_000

/** A window that has really opened: the user's, an allowed one, or one that got past the script in the page. */
export async function onPopup(
  { ownership, selection }: { ownership: Ownership; selection: Selection },
  opener: Tab,
  { tabId, url }: { tabId: number; url: string },
): Promise<void> {
  const { conversation, openings } = opener
  const isAgents = opener.driver.isAgent
  ownership.notePopup(tabId)
  openings.onWindowOpened(url)
  try {
    if (isAgents) await selection.putBack(tabId, Date.now() - JUST_NOW_MS)
    if (isAgents && !conversation.access.allows('popups')) {
      conversation.tell(blockedWindow(url))
      return await chrome.tabs.remove(tabId)
    }
    const popup = await ownership.givePopup(opener, tabId)
    if (opener.driver.isAgent) popup.driver.handToAgent()
    void popup.resume()
    if (!isAgents) return
    // A dialog that opens before the debugger is there could never be answered.
    await popup.debugger.attach().catch(() => {})
    popup.idleTimers.start()
    conversation.tell({ kind: 'popup', text: 'A new tab opened.', url, tabId: popup.id })
  } catch {
    // The window has closed itself already.
  } finally {
    openings.conclude('popup')
  }
}
