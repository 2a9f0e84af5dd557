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

/** Acts on what the script in a page has said unasked. */
export function onPageNotice(tab: Tab, notice: PageNotice): void {
  const { conversation, driver } = tab
  const { operation } = driver
  // The agent's keys can follow the focus into a frame that was not told to expect them, and pass there for the user's.
  if (notice.kind === 'userInput' && !operation?.dispatched) driver.handToUser()
  else if (notice.kind === 'userEdit') tab.markEdited()
  else if (notice.kind === 'keptEdit') operation?.abort(userEditError(operation, notice.field))
  else if (notice.kind === 'expect') tab.openings.expect(notice.what)
  else if (notice.kind === 'blocked') conversation.tell(blockedEvent(conversation, notice))
}
