import browser from 'webextension-polyfill'
import { PANEL_METHODS, PANEL_PORT, type PanelState, WORKER_METHODS } from '../../protocol/panel-link.ts'
import { Peer } from '../../protocol/rpc.ts'

/** Keeps a worker that fails as it starts from being restarted in a tight loop. */
const RECONNECT_MS = 250

export type WorkerLink = { reconnectHost(): void }

/** Reports the worker's state and every change to it. Connecting again also wakes a worker that Chrome stopped. */
export function linkToWorker(onState: (state: PanelState) => void): WorkerLink {
  let peer = connect()

  function connect(): Peer<typeof PANEL_METHODS, typeof WORKER_METHODS> {
    const port = browser.runtime.connect({ name: PANEL_PORT })
    const link = new Peer({
      local: PANEL_METHODS,
      remote: WORKER_METHODS,
      handlers: { state: onState, step: () => {}, settingsChanged: () => {} },
      send: (message): void => port.postMessage(message),
    })
    port.onMessage.addListener((message: unknown): void => link.receive(message))
    port.onDisconnect.addListener((): void => {
      link.close(new Error('The service worker stopped.'))
      onState({ connection: { state: 'connecting' }, conversations: [] })
      setTimeout((): void => {
        peer = connect()
      }, RECONNECT_MS)
    })
    return link
  }

  return { reconnectHost: (): void => peer.notify('reconnect', null) }
}
