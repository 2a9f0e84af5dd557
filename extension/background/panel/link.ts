import { LIFELINE_PORT } from '../../../protocol/identity.ts'
import { PANEL_METHODS, PANEL_PAGE, PANEL_PORT, WORKER_METHODS } from '../../../protocol/panel-link.ts'
import { Peer } from '../../../protocol/rpc.ts'
import { hearLifeline } from '../browser/receipts.ts'
import type { HostLink } from '../host-link.ts'
import { policyChanged } from '../policy.ts'
import { followSteps } from '../tabs/conversation.ts'
import { ownedTabs, registryChanged, restored } from '../tabs/registry.ts'
import { type EntryListener, entryListeners } from './chat.ts'
import { commandsFor } from './commands.ts'
import { panelState } from './state.ts'

/** A busy agent changes the state hundreds of times a second, and nobody reads that fast. */
const UPDATE_GAP_MS = 40
/** Nothing tells us when a previewed file changes on disk. */
const PREVIEW_POLL_MS = 1_000

/** Content scripts can open ports too, and they run beside pages. */
function isOwnPage({ sender }: chrome.runtime.Port): boolean {
  return sender?.origin === location.origin
}

function serve(port: chrome.runtime.Port, host: HostLink): void {
  const peer = new Peer({
    local: WORKER_METHODS,
    remote: PANEL_METHODS,
    handlers: commandsFor(host),
    send: (message) => port.postMessage(message),
  })
  let sending: Promise<unknown> = Promise.resolve()
  let isDue = false
  const update = (): void => {
    if (isDue) return
    isDue = true
    sending = sending
      .then(async () => {
        isDue = false
        peer.notify('state', await panelState(host))
        await new Promise((resolve) => setTimeout(resolve, UPDATE_GAP_MS))
      })
      .catch(() => {})
  }
  const poll = setInterval(() => [...ownedTabs.values()].some(({ preview }) => preview) && update(), PREVIEW_POLL_MS)
  const passEntry: EntryListener = (notice) => peer.notify('chatEntry', notice)
  entryListeners.add(passEntry)
  const stops = [
    () => entryListeners.delete(passEntry),
    host.changed.listen(update),
    registryChanged.listen(update),
    policyChanged.listen(() => peer.notify('settingsChanged', null)),
    followSteps((conversationId, step) => peer.notify('step', { conversationId, step })),
    () => clearInterval(poll),
  ]
  port.onMessage.addListener((message) => restored.then(() => peer.receive(message)))
  port.onDisconnect.addListener(() => {
    for (const stop of stops) stop()
    peer.close(new Error('The panel closed.'))
  })
  update()
}

/** Without a side panel, the toolbar button opens the same page in a tab. */
async function openInTab(): Promise<void> {
  const url = chrome.runtime.getURL(PANEL_PAGE)
  const [open] = await chrome.tabs.query({ url })
  await (open?.id ? chrome.tabs.update(open.id, { active: true }) : chrome.tabs.create({ url }))
}

export function servePanels(host: HostLink): void {
  chrome.runtime.onConnect.addListener((port) => {
    if (port.name === PANEL_PORT && isOwnPage(port)) serve(port, host)
    else if (port.name === LIFELINE_PORT) hearLifeline(port)
    else port.disconnect()
  })
  chrome.action.onClicked.addListener(openInTab)
  // Some browsers accept the side panel's calls and show nothing, so the button's menu offers the tab too.
  chrome.runtime.onInstalled.addListener(() =>
    chrome.contextMenus.create({ id: 'open-in-tab', title: 'Open in a tab', contexts: ['action'] }),
  )
  chrome.contextMenus.onClicked.addListener(openInTab)
  void chrome.sidePanel?.setPanelBehavior({ openPanelOnActionClick: true })
}
