import { LIMITS } from '../../../protocol/limits.ts'
import type { PageNotice } from '../../../protocol/page-api.ts'
import type { PageDocument } from '../page/page-document.ts'
import { blockedDownload, blockedWindow } from './openings.ts'
import type { Tab } from './tab.ts'
import { userEditError } from './user-edits.ts'

type Sender = chrome.runtime.MessageSender

function documentOf({ documents }: Tab, { documentId }: Sender): PageDocument | undefined {
  return documents.known.find(({ address }) => address.documentId === documentId)
}

/** A click that leaves the page may be told of after the next one has come. */
function senderOf(tab: Tab, sender: Sender): PageDocument | undefined {
  return documentOf(tab, sender) ?? (sender.frameId === 0 && isReadable(tab, sender) ? tab.documents.top : undefined)
}

/** The document may have gone by now, so its address is checked as well. */
function isReadable(tab: Tab, sender: Sender): boolean {
  return !(documentOf(tab, sender) ?? tab.documents.top)?.block && !tab.blockFor(sender.url ?? '')
}

function announce(tab: Tab, text: string, sender: Sender): void {
  if (!isReadable(tab, sender)) return
  tab.announced.emit(text)
  const said = tab.conversation.redactor.quote(text, LIMITS.messageChars)
  tab.conversation.tell({ kind: 'announced', text: `${said} was shown, and has gone.`, tabId: tab.id })
}

function onPrompt(tab: Tab, what: string = ''): void {
  tab.tellOfPrompt(what)
  tab.openings.conclude('notice')
}

function onCopied(tab: Tab, { clip, text }: PageNotice & { kind: 'copied' }, sender: Sender): void {
  const { conversation } = tab
  if (clip[0] && isReadable(tab, sender)) {
    conversation.clipboard.put(clip)
    const { redactor } = conversation
    const what = text ? redactor.quote(text, LIMITS.urlChars) : `data of type ${redactor.quote(clip[0].type)}`
    conversation.tell({ kind: 'clipboard', text: `Copied to this conversation's clipboard: ${what}.` })
  }
  tab.openings.conclude('notice')
}

async function giveClip(tab: Tab, sender: Sender): Promise<void> {
  const { conversation, openings } = tab
  const document = documentOf(tab, sender)
  if (!document) return
  const clip = document.block ? null : conversation.clipboard.readBy(document.site)
  const text = clip
    ? `The page read this conversation's clipboard${clip.length === 0 ? ', which is empty' : ''}.`
    : "The page was kept from reading this conversation's clipboard. To give it the content, press Ctrl+V."
  conversation.tellOnce({ kind: 'clipboard', text })
  openings.expect('notice')
  await document.tell('giveClip', clip)
  openings.conclude('notice')
}

/** Acts on what the script in a page has said unasked. */
export function onPageNotice(tab: Tab, notice: PageNotice, sender: Sender): void {
  const { conversation, driver } = tab
  const { operation } = driver
  // The agent's keys can follow the focus into a frame that was not told to expect them, and pass there for the user's.
  if (notice.kind === 'userInput' && !operation?.dispatched) driver.handToUser()
  else if (notice.kind === 'userEdit') tab.markEdited()
  else if (notice.kind === 'keptEdit') operation?.abort(userEditError(operation, notice.field))
  else if (notice.kind === 'keptForm')
    tab.writeGuard.onBlocked('POST', notice.url, documentOf(tab, sender)?.addresses ?? [])
  else if (notice.kind === 'announced') announce(tab, notice.text, sender)
  else if (notice.kind === 'message' && isReadable(tab, sender)) tab.announced.emit(notice.text)
  else if (notice.kind === 'gesture') tab.gestures.emit({ ...notice, document: senderOf(tab, sender) })
  else if (notice.kind === 'timerRan') conversation.silentTimers.learn(notice.site, notice.wasSilent)
  else if (notice.kind === 'expect') tab.openings.expect(notice.what)
  else if (notice.kind === 'caught') tab.openings.caught.emit({ ...notice, document: documentOf(tab, sender) })
  else if (notice.kind === 'prompt') onPrompt(tab, notice.what)
  else if (notice.kind === 'copied') onCopied(tab, notice, sender)
  else if (notice.kind === 'wantsClip') void giveClip(tab, sender)
  else if (notice.kind === 'blocked') {
    const { what, url } = notice
    conversation.tell(what === 'download' ? blockedDownload(url) : blockedWindow(url, what === 'link'))
  }
}
