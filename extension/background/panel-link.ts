import { PANEL_METHODS, PANEL_PORT, type PanelState, WORKER_METHODS } from '../../protocol/panel-link.ts'
import { Peer } from '../../protocol/rpc.ts'
import type { HostLink } from './host-link.ts'
import { describeTabs } from './tabs/listing.ts'
import { conversations, registryChanged, restored } from './tabs/registry.ts'

async function stateOf(host: HostLink): Promise<PanelState> {
  await restored
  const described = [...conversations.values()].map(async (conversation) => ({
    id: conversation.info.id,
    label: conversation.info.label,
    color: conversation.color,
    tabs: await describeTabs(conversation),
  }))
  return { conversations: await Promise.all(described), connection: host.connection }
}

/** Content scripts can open ports too, and they run beside pages. */
function isOwnPage({ sender }: chrome.runtime.Port): boolean {
  return sender?.origin === location.origin
}

export function servePanels(host: HostLink): void {
  chrome.runtime.onConnect.addListener((port) => {
    if (port.name !== PANEL_PORT || !isOwnPage(port)) return port.disconnect()
    const peer = new Peer({
      local: WORKER_METHODS,
      remote: PANEL_METHODS,
      handlers: { reconnect: () => host.connect() },
      send: (message) => port.postMessage(message),
    })
    let sending = Promise.resolve()
    let isDue = false
    const update = (): void => {
      if (isDue) return
      isDue = true
      sending = sending.then(async () => {
        isDue = false
        peer.notify('state', await stateOf(host))
      })
    }
    const stops = [host.changed.listen(update), registryChanged.listen(update)]
    port.onMessage.addListener((message) => peer.receive(message))
    port.onDisconnect.addListener(() => {
      for (const stop of stops) stop()
      peer.close(new Error('The panel closed.'))
    })
    update()
  })
}
