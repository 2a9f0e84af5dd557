import { z } from 'zod'
import { LIFELINE_PORT } from '../../../protocol/identity.ts'
import { pageNoticeSchema, type Standing } from '../../../protocol/page-api.ts'
import { followDebugger } from '../cdp/session.ts'
import { onPageNotice } from '../tabs/page-notices.ts'
import type { Tab } from '../tabs/tab.ts'
import type { Ownership } from './ownership.ts'
import { onPopup } from './popups.ts'
import type { Registry } from './registry.ts'
import type { RequestRules } from './request-rules.ts'
import type { Selection } from './selection.ts'

type RoutingDeps = {
  registry: Registry
  ownership: Ownership
  selection: Selection
  requestRules: RequestRules
  onClosed(tab: Tab): void
}
type WithTab = (chromeId: number | undefined, handle: (tab: Tab) => unknown) => void

function routeNavigation(deps: RoutingDeps, withTab: WithTab): void {
  const { webNavigation } = chrome
  // The rules against writes depend on where a tab is, and on where it is going.
  const onMove = ({ tabId, frameId }: { tabId: number; frameId: number }, handle: (tab: Tab) => void): void =>
    withTab(tabId, (tab) => {
      handle(tab)
      if (frameId === 0) void deps.requestRules.inPlace()
    })
  webNavigation.onBeforeNavigate.addListener((frame) => onMove(frame, (tab) => tab.documents.onStart(frame)))
  webNavigation.onCommitted.addListener((frame) => onMove(frame, (tab) => tab.onCommit(frame)))
  webNavigation.onErrorOccurred.addListener((frame) => onMove(frame, (tab) => tab.onError(frame)))
  webNavigation.onDOMContentLoaded.addListener((frame) =>
    withTab(frame.tabId, (tab) => tab.documents.onStage(frame, 'parsed')),
  )
  webNavigation.onCompleted.addListener((frame) =>
    withTab(frame.tabId, (tab) => tab.documents.onStage(frame, 'loaded')),
  )
  for (const event of [webNavigation.onHistoryStateUpdated, webNavigation.onReferenceFragmentUpdated]) {
    event.addListener((frame) => withTab(frame.tabId, (tab) => tab.onSameDocument(frame)))
  }
  webNavigation.onCreatedNavigationTarget.addListener((popup) =>
    withTab(popup.sourceTabId, (tab) => onPopup(deps, tab, popup)),
  )
}

function routeTabs({ registry, ownership, selection, onClosed }: RoutingDeps, withTab: WithTab): void {
  selection.follow()
  selection.selected.listen((chromeId) => {
    registry.changed.emit()
    withTab(chromeId, (tab) => tab.keep())
  })
  chrome.tabs.onCreated.addListener(({ id, groupId }) => id && groupId >= 0 && ownership.followGroupChange(id))
  chrome.tabs.onUpdated.addListener((chromeId, change) => {
    if (change.groupId !== undefined) ownership.followGroupChange(chromeId)
    if (change.splitViewId !== undefined) ownership.followSplitChange(chromeId)
    if (change.status === 'complete') withTab(chromeId, (tab) => tab.documents.onIdle())
    withTab(chromeId, () => registry.changed.emit())
  })
  chrome.tabs.onReplaced.addListener((added, removed) =>
    withTab(removed, (tab) => ownership.followReplacement(tab, added)),
  )
  chrome.tabs.onRemoved.addListener((chromeId) =>
    withTab(chromeId, (tab) => {
      ownership.forgetClosed(tab)
      onClosed(tab)
    }),
  )
}

async function standingOf(registry: Registry, chromeId: number | undefined): Promise<Standing | null> {
  await registry.restored
  const tab = registry.tabAt(chromeId)
  return tab ? { channel: tab.record.channel, isAgentsTurn: tab.driver.isAgent } : null
}

function routePageMessages({ registry }: RoutingDeps, withTab: WithTab): void {
  chrome.runtime.onMessage.addListener((message, sender, reply) => {
    const notice = pageNoticeSchema.safeParse(message).data
    if (notice?.kind === 'returned') void standingOf(registry, sender.tab?.id).then(reply)
    else if (notice) withTab(sender.tab?.id, (tab) => onPageNotice(tab, notice, sender))
    // True tells Chrome that a reply is to come.
    return notice?.kind === 'returned'
  })
  chrome.runtime.onConnect.addListener((port) => {
    if (port.name !== LIFELINE_PORT) return
    const { tab: sender, documentId = '' } = port.sender ?? {}
    port.onMessage.addListener((message: unknown) => {
      const arrivedAt = z.number().safeParse(message).data ?? 0
      withTab(sender?.id, (tab) => tab.receipts.onReceipt(documentId, arrivedAt))
    })
    // Reading the error keeps it off the extension's error list: Chrome breaks the line of a page that it caches.
    port.onDisconnect.addListener(() => chrome.runtime.lastError)
  })
}

/** Hands each of the browser's events to the owned tab that it concerns, and drops those about the user's tabs. */
export function routeBrowserEvents(deps: RoutingDeps): void {
  const { registry } = deps
  // An event may be what woke the worker, and then the registry is not back yet. Events keep their order either way.
  const withTab: WithTab = (chromeId, handle) =>
    void registry.restored.then(() => {
      const tab = registry.tabAt(chromeId)
      return tab && handle(tab)
    })
  routeNavigation(deps, withTab)
  routeTabs(deps, withTab)
  routePageMessages(deps, withTab)
  followDebugger((chromeId, handle) => withTab(chromeId, (tab) => handle(tab.debugger)))
}
