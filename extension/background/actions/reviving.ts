import type { DialogWishes } from '../cdp/dialogs.ts'
import type { CallContext, ToolContext } from '../context/tool-context.ts'
import type { Tab } from '../tabs/tab.ts'
import { enter, type Need } from './entering.ts'
import { load } from './navigation.ts'

// Chrome never draws a discarded tab again until it has been selected, so reloading it would leave it deaf to input.
// A new tab takes its place and its ID.

/** The tab itself, or if it was discarded, a blank one in its place and the address that it had. */
export async function undiscarded({ op, services }: CallContext, tab: Tab): Promise<{ tab: Tab; lostUrl?: string }> {
  // A tab with the debugger on it is loaded.
  if (tab.debugger.isAttached) return { tab }
  const live = await op.do(() => chrome.tabs.get(tab.chromeId).catch(() => undefined))
  if (!live?.discarded) return { tab }
  const text =
    'The browser had discarded this tab to save memory, so it was opened again. Its refs and history are gone.'
  tab.conversation.tell({ kind: 'recovered', text, tabId: tab.id })
  return { tab: await services.ownership.renew(tab, live), lostUrl: live.url }
}

/** Enters the tab, with its page loaded again if it was discarded. */
export async function enterLoaded(named: ToolContext, need: Need, wishes: DialogWishes): Promise<ToolContext> {
  const { tab, lostUrl }: { tab: Tab; lostUrl?: string } =
    need === 'records' || need === 'close' ? named : await undiscarded(named, named.tab)
  const context = { ...named, tab, wasRevived: lostUrl !== undefined }
  await enter(context, need, wishes)
  if (lostUrl === undefined) return context
  await load(context, lostUrl)
  context.op.clearDispatched()
  return context
}
