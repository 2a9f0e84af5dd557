import type { Protocol } from 'devtools-protocol'
import { LIMITS } from '../../../protocol/limits.ts'
import { RequestLog } from './request-log.ts'
import type { DebuggerSession, EventParams } from './session.ts'

export type PausedRequest = EventParams<'Fetch.requestPaused'>

export type Decision =
  { fail: Protocol.Network.ErrorReason } | { answer: Omit<Protocol.Fetch.FulfillRequestRequest, 'requestId'> }

export type Route = {
  /** The requests that it wants to see. Without it, all. */
  resourceType?: Protocol.Network.ResourceType
  /** It sees a request once the headers of its response have come. */
  takesResponses?: true
  /** It also sees the requests of frames that have a process of their own. */
  coversFrames?: true
  /** What it holds must not reach the server, as it would if the interception ended first. */
  mustAnswer?: true
  /** Undefined leaves the request to the next route. `child` is the session of such a frame. */
  decide(request: PausedRequest, child?: string): Promise<Decision | undefined>
}

/** What a feature needs of the Network domain. */
type NetworkNeeds = {
  disableCache?: boolean
  bypassServiceWorker?: boolean
  /** Chrome keeps bodies for a moment, until `Traffic` has taken their start. */
  bodies?: boolean
  connection?: 'offline' | 'slow'
}

const NO_BUFFERS = { maxTotalBufferSize: 1, maxResourceBufferSize: 1 }
const BUFFERS = { maxTotalBufferSize: 20_000_000, maxResourceBufferSize: 5_000_000, maxPostDataSize: LIMITS.valueBytes }
const ONLINE = { offline: false, latency: 0, downloadThroughput: -1, uploadThroughput: -1 }
const CONNECTIONS = {
  offline: { ...ONLINE, offline: true },
  /** A poor mobile line, in milliseconds and bytes a second. */
  slow: { offline: false, latency: 560, downloadThroughput: 180_000, uploadThroughput: 85_000 },
}

/**
 * The one owner of the debugger's Network and Fetch domains in a tab. Both slow page loads, so each is on only while
 * something needs it. Chrome keeps one set of Fetch patterns, and a paused request takes one answer.
 */
export class NetworkManager {
  readonly requests = new RequestLog()
  readonly #session: DebuggerSession
  readonly #routes = new Set<Route>()
  readonly #needs = new Set<NetworkNeeds>()
  readonly #answering = new Set<Promise<unknown>>()
  #isCacheDisabled = false
  #hasThrottled = false
  #applied: Promise<unknown> = Promise.resolve()

  constructor(session: DebuggerSession) {
    this.#session = session
    session.onAttach((child) =>
      Promise.all([this.#routes.size > 0 && this.#applyRoutes(child), this.#needs.size > 0 && this.#applyNeeds(child)]),
    )
    // A request that the page has withdrawn meanwhile can no longer be answered.
    session.on('Fetch.requestPaused', (paused, child) => {
      const answered = this.#answer(paused, child).catch(() => {})
      this.#answering.add(answered)
      void answered.then(() => this.#answering.delete(answered))
    })
    session.on('Target.attachedToTarget', ({ sessionId, targetInfo }) => {
      if (targetInfo.type === 'worker' && this.keepsBodies)
        session.send('Network.enable', BUFFERS, sessionId).catch(() => {})
    })
    session.on('Inspector.detached', () => {
      this.#isCacheDisabled = false
    })
  }

  /** As far as the browser has agreed. */
  get isCacheDisabled(): boolean {
    return this.#isCacheDisabled
  }

  /** Whether the debugger tells of every request now. */
  get keepsBodies(): boolean {
    return this.#session.isAttached && [...this.#needs].some(({ bodies }) => bodies)
  }

  /** Resolves once the tab has taken the latest change. */
  get applied(): Promise<unknown> {
    return this.#applied
  }

  /** Routes are asked in the order of adding, and the first to decide wins. Returns the function that removes it. */
  addRoute(route: Route): () => void {
    return this.#hold(this.#routes, route, () => {
      const isAfterAnswers = route.mustAnswer && !this.#routes.has(route)
      const sessions = [undefined, ...(route.coversFrames ? this.#session.children : [])]
      return sessions.map((child) => this.#applyRoutes(child, isAfterAnswers))
    })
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
    const update = (): void => {
      // A frame may hang, so only the tab itself is waited for.
      const [own] = this.#session.isAttached ? apply().map((sent) => sent.catch(() => {})) : []
      this.#applied = Promise.all([this.#applied, own]).then(() => {})
    }
    items.add(item)
    update()
    return () => {
      release()
      if (items.delete(item)) update()
    }
  }

  async #applyRoutes(child: string | undefined, isAfterAnswers: boolean = false): Promise<unknown> {
    if (isAfterAnswers) await Promise.all(this.#answering)
    const patterns = [...this.#routes]
      .filter(({ coversFrames }) => coversFrames || !child)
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
    const connection = needs.find((need) => need.connection)?.connection
    this.#hasThrottled ||= connection !== undefined
    await Promise.all([
      // Without the domain, Chrome agrees to the other commands and ignores them.
      needs.length > 0 &&
        session.send('Network.enable', needs.some(({ bodies }) => bodies) ? BUFFERS : NO_BUFFERS, child),
      this.#hasThrottled &&
        session.send('Network.emulateNetworkConditions', connection ? CONNECTIONS[connection] : ONLINE, child),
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
      if (decision && 'answer' in decision)
        return this.#session.send('Fetch.fulfillRequest', { requestId, ...decision.answer }, child)
      if (decision) return this.#session.send('Fetch.failRequest', { requestId, errorReason: decision.fail }, child)
    }
    return this.#session.send('Fetch.continueRequest', { requestId }, child)
  }
}
