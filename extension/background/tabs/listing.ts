import { LIMITS } from '../../../protocol/limits.ts'
import type { TabInfo } from '../../../protocol/result.ts'
import { clip } from '../../../protocol/text.ts'
import type { Operation } from '../operation.ts'
import { withoutClosedTitle } from '../sites/access.ts'
import type { Conversation } from './conversation.ts'
import { tabsOf } from './registry.ts'
import type { Tab } from './tab.ts'

type Whereabouts = { url: string; title: string }

function bounded({ url = '', title = '' }: Partial<Whereabouts> = {}): Whereabouts {
  return { url: clip(url, LIMITS.urlChars), title: clip(title, LIMITS.titleChars) }
}

/** From the browser's own records, so that a hung or discarded tab is listed too. */
export async function describeTabs(conversation: Conversation): Promise<TabInfo[]> {
  const described = tabsOf(conversation).map(async (tab): Promise<TabInfo[]> => {
    const live = await chrome.tabs.get(tab.chromeId).catch(() => undefined)
    if (!live) return []
    const discarded = live.discarded || undefined
    const { kind, preview } = tab.record
    const thisPage = conversation.record.thisPage === tab.id || undefined
    return [
      {
        tabId: tab.id,
        thisPage,
        ...bounded(live),
        selected: live.active,
        kind,
        discarded,
        verified: preview?.isChecked,
      },
    ]
  })
  return (await Promise.all(described)).flat()
}

/** Where the tab is. The browser hears of a new title late, so what the page said during this call comes first. */
export async function whereabouts(op: Operation, tab: Tab): Promise<Whereabouts> {
  const said = tab.documents.top?.lastSaid
  const shown = said?.op === op ? said : await chrome.tabs.get(tab.chromeId).catch(() => undefined)
  return withoutClosedTitle(tab, bounded(shown))
}
