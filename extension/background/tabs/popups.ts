import { LIMITS } from '../../../protocol/limits.ts'
import type { PageNotice } from '../../../protocol/page-api.ts'
import { clip, quote } from '../../../protocol/text.ts'
import { userEditError } from '../acting/navigation.ts'
import { announceDownload, blockedDownload } from '../browser/downloads.ts'
import { blockedWindow } from '../browser/windows.ts'
import { allows } from '../policy.ts'
import { givePopup, notePopup } from './ownership.ts'
import { putSelectionBack } from './selection.ts'
import type { Tab } from './tab.ts'

/** How far back a popup's own taking of the selection can lie when we hear of it. */
const JUST_NOW_MS = 2_000

export function onPageNotice(tab: Tab, notice: PageNotice): void {
  if (notice.kind === 'wake') return
  if (notice.kind === 'userInput') {
    // The agent's keys can follow the focus into a frame that was not told to expect them.
    if (!tab.operation?.dispatched) tab.handToUser()
  } else if (notice.kind === 'userEdit') tab.wasEdited = true
  else if (notice.kind === 'keptEdit') tab.operation?.abort(userEditError(notice.field))
  else if (notice.kind === 'expect') tab.expected.add(notice.what)
  else if (notice.what === 'popup') tab.conversation.tell(blockedWindow(notice.url))
  else if (notice.what === 'download') tab.conversation.tell(blockedDownload(notice.url))
  else {
    const copied = notice.url ? ` It wanted to copy ${quote(notice.url, LIMITS.urlChars)}.` : ''
    tab.conversation.tell({ kind: 'blocked', text: `The page was kept from the user's clipboard.${copied}` })
  }
  tab.changed.beat()
}

/** A window that has really opened: the user's, an allowed one, or one that got past the script in the page. */
export async function onPopup(opener: Tab, { tabId, url }: { tabId: number; url: string }): Promise<void> {
  notePopup(tabId)
  const isAgents = opener.driver === 'agent'
  opener.expected.add('popup')
  opener.openedWindowAt = Date.now()
  // The address may turn out to be a file, before any debugger is on the new tab to say so.
  if (isAgents) announceDownload(opener, url)
  try {
    if (isAgents) await putSelectionBack(tabId, Date.now() - JUST_NOW_MS)
    if (isAgents && !allows(opener.conversation, 'popups')) {
      opener.conversation.tell(blockedWindow(url))
      return await chrome.tabs.remove(tabId)
    }
    const popup = await givePopup(opener, tabId)
    popup.driver = opener.driver
    void popup.resume()
    if (!isAgents) return
    // A dialog that opens before the debugger is there could never be answered.
    await popup.debugger.attach().catch(() => {})
    popup.debugger.restLater()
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
