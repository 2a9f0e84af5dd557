import { pageNoticeSchema } from '../../../protocol/page-api.ts'
import { followDebugger } from '../browser/debugger.ts'
import { followGroupChange, followReplacement, forgetClosed } from './ownership.ts'
import { onPageNotice, onPopup } from './popups.ts'
import { ownedTabs, registryChanged, restored, save } from './registry.ts'
import { followSelection } from './selection.ts'
import type { Tab } from './tab.ts'

/** An event may be what woke the worker, and then the registry is not back yet. Events keep their order either way. */
function withTab(chromeId: number | undefined, handle: (tab: Tab) => unknown): void {
  void restored.then(() => {
    const tab = ownedTabs.get(chromeId ?? chrome.tabs.TAB_ID_NONE)
    return tab && handle(tab)
  })
}

function routeNavigation(): void {
  const { webNavigation } = chrome
  webNavigation.onBeforeNavigate.addListener((frame) => withTab(frame.tabId, (tab) => tab.documents.onStart(frame)))
  webNavigation.onCommitted.addListener((frame) => withTab(frame.tabId, (tab) => tab.onCommit(frame)))
  webNavigation.onErrorOccurred.addListener((frame) => withTab(frame.tabId, (tab) => tab.onError(frame)))
  webNavigation.onDOMContentLoaded.addListener((frame) =>
    withTab(frame.tabId, (tab) => tab.documents.onStage(frame, 'parsed')),
  )
  webNavigation.onCompleted.addListener((frame) =>
    withTab(frame.tabId, (tab) => tab.documents.onStage(frame, 'loaded')),
  )
  for (const event of [webNavigation.onHistoryStateUpdated, webNavigation.onReferenceFragmentUpdated]) {
    event.addListener((frame) => withTab(frame.tabId, (tab) => tab.documents.onSameDocument(frame)))
  }
  webNavigation.onCreatedNavigationTarget.addListener((popup) =>
    withTab(popup.sourceTabId, (tab) => onPopup(tab, popup)),
  )
}

/** Hands each of the browser's events to the owned tab that it concerns, and drops those about the user's tabs. */
export function routeBrowserEvents(onClosed: (tab: Tab) => void): void {
  routeNavigation()
  followDebugger((chromeId, handle) => withTab(chromeId, (tab) => handle(tab.debugger)))
  followSelection((chromeId) => {
    registryChanged.beat()
    withTab(chromeId, (tab) => {
      tab.record.stays = true
      save()
    })
  })
  chrome.tabs.onCreated.addListener(({ id, groupId }) => id && groupId >= 0 && followGroupChange(id))
  chrome.tabs.onUpdated.addListener((chromeId, change) => {
    if (change.groupId !== undefined) followGroupChange(chromeId)
    if (change.status === 'complete') withTab(chromeId, (tab) => tab.documents.onIdle())
    withTab(chromeId, () => registryChanged.beat())
  })
  chrome.tabs.onReplaced.addListener((added, removed) => withTab(removed, (tab) => followReplacement(tab, added)))
  chrome.tabs.onRemoved.addListener((chromeId) =>
    withTab(chromeId, (tab) => {
      forgetClosed(tab)
      onClosed(tab)
    }),
  )
  chrome.runtime.onMessage.addListener((message, sender) => {
    const notice = pageNoticeSchema.safeParse(message).data
    if (notice) withTab(sender.tab?.id, (tab) => onPageNotice(tab, notice))
  })
}
