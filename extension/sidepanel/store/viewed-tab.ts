import { computed, type ReadonlySignal, signal } from '@preact/signals'
import pLimit from 'p-limit'
import { PANEL_PAGE, type PanelState } from '../../../protocol/panel-link.ts'
import { isWebUrl, withoutCredentials } from '../../../protocol/urls.ts'

export type ViewedTab = { chromeId: number; url: string; title: string; isWeb: boolean }

function isPanel(tab: chrome.tabs.Tab): boolean {
  return (tab.url || tab.pendingUrl || '').startsWith(chrome.runtime.getURL(PANEL_PAGE))
}

/** The tab beside the side panel. When this page is in a tab itself, the last other tab viewed. */
export async function findViewedTab(last: ViewedTab | undefined): Promise<ViewedTab | undefined> {
  const isInTab = (await chrome.tabs.getCurrent()) !== undefined
  const tabs = await chrome.tabs.query(isInTab ? {} : { currentWindow: true })
  const [front] = await chrome.tabs.query({
    active: true,
    ...(isInTab ? { lastFocusedWindow: true } : { currentWindow: true }),
  })
  const others = tabs.filter((tab) => !isPanel(tab)).sort((a, b) => (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0))
  // Opening a tab in the background counts as an access, so what was seen in front goes before that.
  const tab = others.find(({ id }) => id === front?.id) ?? others.find(({ id }) => id === last?.chromeId) ?? others[0]
  if (tab?.id === undefined) return undefined
  return {
    chromeId: tab.id,
    url: tab.url ?? '',
    title: withoutCredentials(tab.title || tab.url || ''),
    isWeb: isWebUrl(tab.url ?? ''),
  }
}

export function followViewedTab(): ReadonlySignal<ViewedTab | undefined> {
  const viewedTab = signal<ViewedTab>()
  const inOrder = pLimit(1)
  const look = (): void =>
    void inOrder(async () => {
      viewedTab.value = await findViewedTab(viewedTab.value).catch(() => undefined)
    })
  chrome.tabs.onActivated.addListener(look)
  chrome.tabs.onRemoved.addListener(look)
  chrome.windows.onFocusChanged.addListener(look)
  chrome.tabs.onUpdated.addListener((id, _change, tab) => (tab.active || id === viewedTab.value?.chromeId) && look())
  look()
  return viewedTab
}

/** An agent's tab is shown under the title that the worker gives it, in which the conversation's secrets are masked. */
export function withMaskedTitle(
  viewedTab: ReadonlySignal<ViewedTab | undefined>,
  state: ReadonlySignal<PanelState>,
): ReadonlySignal<ViewedTab | undefined> {
  return computed(() => {
    const viewed = viewedTab.value
    const owned = state.value.conversations
      .flatMap(({ tabs }) => tabs)
      .find(({ chromeId }) => chromeId === viewed?.chromeId)
    return viewed && owned ? { ...viewed, title: owned.title || owned.url } : viewed
  })
}
