import type { Arguments } from '../../../protocol/tools/index.ts'
import { parseWebUrl } from '../../../protocol/urls.ts'
import { load } from '../acting/navigation.ts'
import { reportOutcome } from '../acting/outcome.ts'
import { undiscarded } from '../acting/reviving.ts'
import type { Operation } from '../operation.ts'
import type { Conversation } from '../tabs/conversation.ts'
import { enter } from '../tabs/entering.ts'
import { forgetClosed, openTab } from '../tabs/ownership.ts'
import { tabNamed } from '../tabs/registry.ts'
import type { Tab } from '../tabs/tab.ts'

/** A new tab in which nothing loaded is of no use to anyone. */
async function discardIfEmpty(op: Operation, tab: Tab): Promise<void> {
  const { top, isNavigating } = tab.documents
  if (
    op.facts.page ||
    (isNavigating && op.facts.settled === false) ||
    (top && !top.error && top.address.url !== 'about:blank')
  )
    return
  op.report({ tabId: undefined })
  forgetClosed(tab)
  await chrome.tabs.remove(tab.chromeId)
}

export async function open(op: Operation, conversation: Conversation, args: Arguments<'open'>): Promise<void> {
  const existing = args.tabId === undefined ? undefined : tabNamed(conversation, args.tabId)
  const { href } = parseWebUrl(args.url)
  op.throwIfOver()
  const tab = existing ? (await undiscarded(op, existing)).tab : await openTab(conversation)
  if (!existing) op.onEnd(() => discardIfEmpty(op, tab))
  await enter(op, tab, 'exit', args)
  await load(op, tab, href)
  await reportOutcome(op, tab, args.observe)
}
