import type { DialogWishes } from '../browser/dialogs.ts'
import type { Operation } from '../operation.ts'
import { enter, type Need } from '../tabs/entering.ts'
import { renew } from '../tabs/ownership.ts'
import type { Tab } from '../tabs/tab.ts'
import { load } from './navigation.ts'

// Chrome never draws a discarded tab again until it has been selected, so reloading it would leave it deaf to input.
// A new tab takes its place and its ID.

/** The tab itself, or if it was discarded, a blank one in its place and the address that it had. */
export async function undiscarded(op: Operation, tab: Tab): Promise<{ tab: Tab; lostUrl?: string }> {
  // A tab with the debugger on it is loaded.
  if (tab.debugger.isAttached) return { tab }
  const live = await op.do(() => chrome.tabs.get(tab.chromeId).catch(() => undefined))
  if (!live?.discarded) return { tab }
  const text =
    'The browser had discarded this tab to save memory, so it was opened again. Its refs and history are gone.'
  tab.conversation.tell({ kind: 'recovered', text, tabId: tab.id })
  return { tab: await renew(tab, live), lostUrl: live.url }
}

/** Enters the tab, with its page loaded again if it was discarded. */
export async function enterLoaded(op: Operation, named: Tab, need: Need, wishes: DialogWishes): Promise<Tab> {
  const { tab, lostUrl } = need === 'records' || need === 'close' ? { tab: named } : await undiscarded(op, named)
  await enter(op, tab, need, wishes)
  if (lostUrl === undefined) return tab
  await load(op, tab, lostUrl)
  tab.revivedIn = op
  // Loading the page was none of the call's own input.
  op.dispatched = false
  return tab
}
