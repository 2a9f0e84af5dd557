import { LIMITS } from '../../../protocol/limits.ts'
import type { PageNotice } from '../../../protocol/page-api.ts'
import type { Conversation, ToldEvent } from './conversation.ts'
import { blockedDownload, blockedWindow } from './openings.ts'
import type { Tab } from './tab.ts'
import { userEditError } from './user-edits.ts'

function blockedEvent({ redactor }: Conversation, { what, url }: PageNotice & { kind: 'blocked' }): ToldEvent {
  if (what === 'popup') return blockedWindow(url)
  if (what === 'download') return blockedDownload(url)
  const copied = url ? ` It wanted to copy ${redactor.quote(url, LIMITS.urlChars)}.` : ''
  return { kind: 'blocked', text: `The page was kept from the user's clipboard.${copied}` }
}

/** The document may have gone by now, so its address is checked as well. */
function announce(tab: Tab, text: string, { documentId, url = '' }: chrome.runtime.MessageSender): void {
  const { conversation, documents } = tab
  const document = documents.known.find(({ address }) => address.documentId === documentId)
  if ((document ?? documents.top)?.block || tab.blockFor(url)) return
  const said = conversation.redactor.quote(text, LIMITS.messageChars)
  conversation.tell({ kind: 'announced', text: `${said} was shown, and has gone.`, tabId: tab.id })
}

/** Acts on what the script in a page has said unasked. */
export function onPageNotice(tab: Tab, notice: PageNotice, sender: chrome.runtime.MessageSender): void {
  const { conversation, driver } = tab
  const { operation } = driver
  // The agent's keys can follow the focus into a frame that was not told to expect them, and pass there for the user's.
  if (notice.kind === 'userInput' && !operation?.dispatched) driver.handToUser()
  else if (notice.kind === 'userEdit') tab.markEdited()
  else if (notice.kind === 'keptEdit') operation?.abort(userEditError(operation, notice.field))
  else if (notice.kind === 'announced') announce(tab, notice.text, sender)
  else if (notice.kind === 'expect') tab.openings.expect(notice.what)
  else if (notice.kind === 'blocked') conversation.tell(blockedEvent(conversation, notice))
}
