import type { Arguments } from '../../../protocol/tools/index.ts'
import { parseWebUrl } from '../../../protocol/urls.ts'
import { navigate } from '../acting/navigation.ts'
import { reportOutcome } from '../acting/outcome.ts'
import type { Operation } from '../operation.ts'
import type { Conversation } from '../tabs/conversation.ts'
import { enter } from '../tabs/entering.ts'
import { forgetClosed, openTab } from '../tabs/ownership.ts'
import { tabNamed } from '../tabs/registry.ts'
import type { Tab } from '../tabs/tab.ts'

/** Through the debugger a page loads as if typed in the address bar, which is what sites and their cookies expect. */
function load(tab: Tab, url: string): Promise<unknown> {
  if (tab.debugger.isAttached && !tab.isCrashed)
    return tab.debugger.send('Page.navigate', { url, transitionType: 'typed' })
  return chrome.tabs.update(tab.chromeId, { url })
}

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
  const tab = existing ?? (await openTab(conversation))
  if (!existing) op.onEnd(() => discardIfEmpty(op, tab))
  await enter(op, tab, 'exit', args)
  if (!existing) await op.until(tab.changed, () => tab.documents.top?.stage === 'loaded', 1_000)
  await navigate(op, tab, () => load(tab, href)).finally(() => {
    tab.isNew = false
  })
  // The blank page that the tab began with is nothing to go back to.
  if (!existing) tab.debugger.send('Page.resetNavigationHistory').catch(() => {})
  await reportOutcome(op, tab, args.observe)
}
