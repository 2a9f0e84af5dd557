import { EXTENSION_METHODS, HOST_METHODS } from '../../protocol/browser-link.ts'
import { messageOf, ToolError } from '../../protocol/errors.ts'
import { LINK_VERSION } from '../../protocol/identity.ts'
import type { Connection } from '../../protocol/panel-link.ts'
import { type Handlers, Peer } from '../../protocol/rpc.ts'
import type { Versions } from '../../protocol/versions.ts'
import { explainLoss, explainRefusal } from './host-loss.ts'
import { openHostPort } from './host-port.ts'
import { enterContext } from './isolation.ts'
import { setPolicy } from './policy.ts'
import { Pulse } from './pulse.ts'
import { conversations, profile, restored } from './tabs/registry.ts'
import { reloadIfReplaced } from './upgrade.ts'

export type HostPeer = Peer<typeof EXTENSION_METHODS, typeof HOST_METHODS>

const FIRST_RETRY_MS = 100
const LONGEST_RETRY_MS = 5_000

function browserName(): string {
  const { userAgentData } = navigator as { userAgentData?: { brands: { brand: string }[] } }
  return userAgentData?.brands.find(({ brand }) => !/^Chromium$|^Not.A.Brand$/i.test(brand))?.brand ?? 'Chromium'
}

export function ownVersions(): Versions {
  return { linkVersion: LINK_VERSION, version: chrome.runtime.getManifest().version }
}

/** The link to the host. It comes back by itself, and while it is open Chrome keeps this worker alive. */
export class HostLink {
  readonly changed = new Pulse()
  connection: Connection = { state: 'connecting' }
  peer: HostPeer | undefined
  readonly #handlersFor: (peer: () => HostPeer) => Handlers<typeof EXTENSION_METHODS>
  #retryMs = FIRST_RETRY_MS
  #retry: number | undefined

  constructor(handlersFor: (peer: () => HostPeer) => Handlers<typeof EXTENSION_METHODS>) {
    this.#handlersFor = handlersFor
  }

  get connected(): HostPeer {
    if (this.peer && this.connection.state === 'connected') return this.peer
    const { detail, command } = this.connection
    const advice = detail ? `${detail} Run \`${command}\`.` : 'It is starting: try again.'
    throw new ToolError('NOT_CONNECTED', `The host is not running. ${advice}`)
  }

  connect(): void {
    if (this.peer) return
    clearTimeout(this.#retry)
    const port = openHostPort({
      onMessage: (message) => peer.receive(message),
      onClose: (detail) => this.#lose(peer, explainLoss(detail, this.connection.state === 'connected')),
    })
    const peer: HostPeer = new Peer({
      local: EXTENSION_METHODS,
      remote: HOST_METHODS,
      handlers: this.#handlersFor(() => peer),
      send: port.send,
    })
    this.peer = peer
    this.#greet(peer).catch((error: unknown) => {
      port.close()
      this.#lose(peer, explainRefusal(messageOf(error)))
    })
  }

  async renameBrowser(name: string): Promise<void> {
    const browserName = await this.connected.request('renameBrowser', { name })
    this.#become({ ...this.connection, browserName })
  }

  async #greet(peer: HostPeer): Promise<void> {
    await restored
    if (await reloadIfReplaced()) return
    const welcome = await peer.request('hello', {
      ...ownVersions(),
      profileId: profile.id,
      browser: browserName(),
      conversations: [...conversations.values()].map(({ info }) => info),
    })
    setPolicy(welcome.policy)
    if (welcome.context) enterContext(welcome.context)
    this.#retryMs = FIRST_RETRY_MS
    this.#become({ state: 'connected', browserName: welcome.browserName, clientLines: welcome.clientLines })
  }

  #lose(peer: HostPeer, loss: Connection): void {
    if (this.peer !== peer) return
    this.peer = undefined
    peer.close(new ToolError('CONNECTION_LOST', 'The connection to the host broke.'))
    this.#become(loss)
    this.#retry = setTimeout(() => this.connect(), this.#retryMs)
    this.#retryMs = Math.min(this.#retryMs * 2, LONGEST_RETRY_MS)
  }

  #become(connection: Connection): void {
    this.connection = connection
    this.changed.beat()
  }
}
