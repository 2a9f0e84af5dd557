import { PANEL_PAGE } from '../../../protocol/panel-link.ts'
import { isWebUrl } from '../../../protocol/urls.ts'
import { Cell } from './cell.ts'

export type ViewedTab = { chromeId: number; title: string; isWeb: boolean }

/** The tab beside the side panel. When this page is in a tab itself, the last other tab viewed. */
export const viewedTab = new Cell<ViewedTab | undefined>(undefined)

function isPanel(tab: chrome.tabs.Tab): boolean {
  return (tab.url || tab.pendingUrl || '').startsWith(chrome.runtime.getURL(PANEL_PAGE))
}

export async function findViewedTab(): Promise<ViewedTab | undefined> {
  const isInTab = (await chrome.tabs.getCurrent()) !== undefined
  const tabs = await chrome.tabs.query(isInTab ? {} : { currentWindow: true })
  const [front] = await chrome.tabs.query({
    active: true,
    ...(isInTab ? { lastFocusedWindow: true } : { currentWindow: true }),
  })
  const others = tabs.filter((tab) => !isPanel(tab)).sort((a, b) => (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0))
  // Opening a tab in the background counts as an access, so what was seen in front goes before that.
  const tab =
    others.find(({ id }) => id === front?.id) ?? others.find(({ id }) => id === viewedTab.value?.chromeId) ?? others[0]
  if (tab?.id === undefined) return undefined
  return { chromeId: tab.id, title: tab.title || tab.url || '', isWeb: isWebUrl(tab.url ?? '') }
}

export function followViewedTab(): void {
  let looking = Promise.resolve()
  const look = (): void => {
    looking = looking.then(findViewedTab).then(
      (tab) => viewedTab.set(tab),
      () => viewedTab.set(undefined),
    )
  }
  chrome.tabs.onActivated.addListener(look)
  chrome.tabs.onRemoved.addListener(look)
  chrome.windows.onFocusChanged.addListener(look)
  chrome.tabs.onUpdated.addListener((id, _change, tab) => (tab.active || id === viewedTab.value?.chromeId) && look())
  look()
}
