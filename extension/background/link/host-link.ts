import { EXTENSION_METHODS, HOST_METHODS } from '../../../protocol/browser-link.ts'
import { Emitter } from '../../../protocol/emitter.ts'
import { describeError, messageOf, ToolError } from '../../../protocol/errors.ts'
import { LINK_VERSION } from '../../../protocol/identity.ts'
import type { Connection, Problems } from '../../../protocol/panel-link.ts'
import { type Handlers, Peer } from '../../../protocol/rpc.ts'
import type { Versions } from '../../../protocol/versions.ts'
import type { Environment } from '../base/environment.ts'
import type { PolicyStore } from '../policy/policy-store.ts'
import type { Registry } from '../registry/registry.ts'
import { type KeyKeeper, reloadIfReplaced, takeHandedSecrets } from '../storage/upgrade.ts'
import { explainLoss, explainRefusal } from './host-loss.ts'
import { openHostPort } from './host-port.ts'
import { signInToProxy } from './proxy-sign-in.ts'
import { followRequestedOrigins } from './requested-origins.ts'

export type HostPeer = Peer<typeof EXTENSION_METHODS, typeof HOST_METHODS>

type HostLinkDeps = {
  environment: Environment
  registry: Registry
  policy: PolicyStore
  handlersFor(peer: () => HostPeer): Handlers<typeof EXTENSION_METHODS>
}

const FIRST_RETRY_MS = 100
const LONGEST_RETRY_MS = 5_000

function browserName(): string {
  const { userAgentData } = navigator as { userAgentData?: { brands: { brand: string }[] } }
  return userAgentData?.brands.find(({ brand }) => !/^Chromium$|^Not.A.Brand$/i.test(brand))?.brand ?? 'Chromium'
}

export function ownVersions(): Versions {
  return { linkVersion: LINK_VERSION, version: chrome.runtime.getManifest().version }
}

/** A notice has nobody to refuse it to, so its failure goes to the worker's console. */
export function logLinkError(error: unknown, method: string = 'message'): void {
  console.warn(`A ${method} notice was dropped: ${describeError(error).code}`)
}

/** The link to the host. It comes back by itself, and while it is open Chrome keeps this worker alive. */
export class HostLink {
  readonly changed = new Emitter()
  connection: Connection = { state: 'connecting' }
  peer: HostPeer | undefined
  readonly #deps: HostLinkDeps
  #retryMs = FIRST_RETRY_MS
  #retry: number | undefined

  constructor(deps: HostLinkDeps) {
    this.#deps = deps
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
      handlers: this.#deps.handlersFor(() => peer),
      send: port.send,
      onError: logLinkError,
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

  setProblems(problems: Problems): void {
    this.#become({ ...this.connection, problems })
  }

  async #greet(peer: HostPeer): Promise<void> {
    const { environment, registry, policy } = this.#deps
    await registry.restored
    if (!environment.isIsolated && (await this.#upgrade(peer))) return
    const welcome = await peer.request('hello', {
      ...ownVersions(),
      profileId: registry.profileId,
      browser: browserName(),
      conversations: registry.conversations.map(({ info }) => info),
      endedByUser: registry.conversations.flatMap(({ info, record }) => (record.isEndedByUser ? info.id : [])),
    })
    policy.set(welcome.policy)
    if (welcome.context) {
      registry.inherit(welcome.context)
      signInToProxy(welcome.context)
      followRequestedOrigins((origin) => peer.notify('requested', { origin }))
    }
    this.#retryMs = FIRST_RETRY_MS
    const { browserName: name, clientLines, problems } = welcome
    this.#become({ state: 'connected', browserName: name, clientLines, problems })
  }

  /** Takes up the secrets that the build before this one left. True if the extension is reloading into a newer one. */
  async #upgrade(peer: HostPeer): Promise<boolean> {
    const { registry } = this.#deps
    const { profileId } = registry
    const keys: KeyKeeper = {
      keep: (key) => peer.request('keepHandoverKey', { profileId, key }),
      take: () => peer.request('takeHandoverKey', { profileId }),
    }
    const secrets = await takeHandedSecrets(keys)
    if (secrets) registry.addSecrets(secrets)
    return reloadIfReplaced(keys)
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
    this.changed.emit()
  }
}
