import { LIMITS } from '../../../protocol/limits.ts'
import type { Reply, TabInfo } from '../../../protocol/result.ts'
import { withoutCredentials } from '../../../protocol/urls.ts'
import type { Operation } from '../base/operation.ts'
import type { Conversation } from '../tabs/conversation.ts'
import type { Tab } from '../tabs/tab.ts'

type Whereabouts = { url: string; title: string }

/** An address and a title, masked and within their limits. */
export function bounded({ redactor }: Conversation, { url = '', title = '' }: Partial<Whereabouts> = {}): Whereabouts {
  return { url: redactor.clip(url, LIMITS.urlChars), title: redactor.clip(title, LIMITS.titleChars) }
}

/** A title is a page's own words, so the agent gets none from a blocked site. */
function forAgent(tab: Tab, shown: Partial<Whereabouts> = {}): Whereabouts {
  return bounded(tab.conversation, { url: shown.url, title: tab.blockFor(shown.url ?? '') ? '' : shown.title })
}

/** From the browser's own records, so that a hung or discarded tab is listed too. Undefined if it has just closed. */
export async function describeTab(tab: Tab, audience: 'agent' | 'user'): Promise<TabInfo | undefined> {
  const live = await chrome.tabs.get(tab.chromeId).catch(() => undefined)
  if (!live) return undefined
  const { conversation, record } = tab
  return {
    tabId: tab.id,
    thisPage: conversation.record.thisPage === tab.id || undefined,
    ...(audience === 'agent' ? forAgent(tab, live) : bounded(conversation, live)),
    selected: live.active,
    kind: record.kind,
    discarded: live.discarded || undefined,
    verified: record.preview?.isChecked && !tab.logs.hasUntold,
  }
}

/** Where the tab is. The browser hears of a new title late, so what the page said during this call comes first. */
export async function whereabouts(op: Operation, tab: Tab): Promise<Whereabouts> {
  const said = tab.documents.top?.lastSaid
  return forAgent(tab, said?.opId === op.id ? said : await chrome.tabs.get(tab.chromeId).catch(() => undefined))
}

/** For the journal, with no question to the browser. */
export function lastKnownPage({ conversation, documents: { top } }: Tab, address?: string): Whereabouts | undefined {
  const [url, title] = [address ?? top?.address.url, top?.lastSaid?.title ?? '']
  return url === undefined ? undefined : bounded(conversation, { url: withoutCredentials(url), title })
}

/** What each file preview among these tabs has loaded. */
export function loadedFilesOf(tabs: Tab[]): Reply['loadedFiles'] {
  const entries = tabs.flatMap(({ id, preview }) => (preview?.loadedFiles ? [[id, preview.loadedFiles] as const] : []))
  return entries.length > 0 ? Object.fromEntries(entries) : undefined
}
