import type { Protocol } from 'devtools-protocol'
import { RequestLog } from './request-log.ts'
import type { DebuggerSession, EventParams } from './session.ts'

export type PausedRequest = EventParams<'Fetch.requestPaused'>

export type Route = {
  /** The requests that it wants to see. Without it, all. */
  resourceType?: Protocol.Network.ResourceType
  /** It sees a request once the headers of its response have come, also in frames that have a process of their own. */
  takesResponses?: true
  /** Undefined leaves the request to the next route. `child` is the session of such a frame. */
  decide(request: PausedRequest, child?: string): Promise<{ fail: Protocol.Network.ErrorReason } | undefined>
}

/** What a feature needs of the Network domain. */
type NetworkNeeds = { disableCache?: boolean; bypassServiceWorker?: boolean }

/**
 * The one owner of the debugger's Network and Fetch domains in a tab. Both slow page loads, so each is on only while
 * something needs it. Chrome keeps one set of Fetch patterns, and a paused request takes one answer.
 */
export class NetworkManager {
  readonly requests = new RequestLog()
  readonly #session: DebuggerSession
  readonly #routes = new Set<Route>()
  readonly #needs = new Set<NetworkNeeds>()
  #isCacheDisabled = false

  constructor(session: DebuggerSession) {
    this.#session = session
    session.onAttach((child) =>
      Promise.all([this.#routes.size > 0 && this.#applyRoutes(child), this.#needs.size > 0 && this.#applyNeeds(child)]),
    )
    // A request that the page has withdrawn meanwhile can no longer be answered.
    session.on('Fetch.requestPaused', (paused, child) => void this.#answer(paused, child).catch(() => {}))
    session.on('Inspector.detached', () => {
      this.#isCacheDisabled = false
    })
  }

  /** As far as the browser has agreed. */
  get isCacheDisabled(): boolean {
    return this.#isCacheDisabled
  }

  /** Routes are asked in the order of adding, and the first to decide wins. Returns the function that removes it. */
  addRoute(route: Route): () => void {
    return this.#hold(this.#routes, route, () =>
      [undefined, ...(route.takesResponses ? this.#session.children : [])].map((child) => this.#applyRoutes(child)),
    )
  }

  /** A setting is on while anyone needs it. Returns the function that ends this need. */
  need(needs: NetworkNeeds): () => void {
    return this.#hold(this.#needs, { ...needs }, () =>
      [undefined, ...this.#session.children].map((child) => this.#applyNeeds(child)),
    )
  }

  #hold<Item>(items: Set<Item>, item: Item, apply: () => Promise<unknown>[]): () => void {
    const release = this.#session.retain()
    // Without the debugger, the next attachment applies it.
    const update = (): void => void (this.#session.isAttached && Promise.allSettled(apply()))
    items.add(item)
    update()
    return () => {
      release()
      if (items.delete(item)) update()
    }
  }

  #applyRoutes(child: string | undefined): Promise<unknown> {
    const patterns = [...this.#routes]
      .filter(({ takesResponses }) => takesResponses || !child)
      .map(({ resourceType, takesResponses }) => ({
        resourceType,
        ...(takesResponses && { requestStage: 'Response' as const }),
      }))
    if (patterns.length === 0) return this.#session.send('Fetch.disable', undefined, child)
    return this.#session.send('Fetch.enable', { patterns }, child)
  }

  async #applyNeeds(child: string | undefined): Promise<void> {
    const session = this.#session
    const needs = [...this.#needs]
    const cacheDisabled = needs.some(({ disableCache }) => disableCache)
    const bypass = needs.some(({ bypassServiceWorker }) => bypassServiceWorker)
    await Promise.all([
      // Without the domain, Chrome agrees to the other commands and ignores them. No bodies need to be kept.
      needs.length > 0 && session.send('Network.enable', { maxTotalBufferSize: 1, maxResourceBufferSize: 1 }, child),
      session.send('Network.setCacheDisabled', { cacheDisabled }, child),
      session.send('Network.setBypassServiceWorker', { bypass }, child),
      needs.length === 0 && session.send('Network.disable', undefined, child),
    ])
    if (!child) this.#isCacheDisabled = cacheDisabled
  }

  async #answer(paused: PausedRequest, child: string | undefined): Promise<unknown> {
    const { requestId } = paused
    const isResponse = (paused.responseStatusCode ?? paused.responseErrorReason) !== undefined
    for (const { resourceType = paused.resourceType, takesResponses = false, decide } of [...this.#routes]) {
      const isWanted = resourceType === paused.resourceType && takesResponses === isResponse
      const decision = isWanted ? await decide(paused, child) : undefined
      if (decision) return this.#session.send('Fetch.failRequest', { requestId, errorReason: decision.fail }, child)
    }
    return this.#session.send('Fetch.continueRequest', { requestId }, child)
  }
}
