import { describeEmulation, type Emulation } from '../../../protocol/emulation.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { Redactor } from '../../../protocol/redact.ts'
import type { Mock } from '../../../protocol/tools/developer-tools.ts'
import { withoutCredentials } from '../../../protocol/urls.ts'
import type { EmulationManager } from '../cdp/emulation.ts'
import { mockRoute } from '../cdp/mocks.ts'
import type { NetworkManager, PausedRequest } from '../cdp/network.ts'
import type { TabRecord } from '../storage/records.ts'

type OverridesDeps = {
  record: Pick<TabRecord, 'emulation' | 'mocks'>
  emulation: EmulationManager
  network: NetworkManager
  redactor: Redactor
  mayMock(frameId: string): boolean
  commit(): void
}

const NAMED_REQUESTS = 3

function effectOf({ status, body, delayMs, fail }: Mock): string {
  const answer = fail ? 'failed' : (status ?? (body === undefined ? undefined : 200))
  return [delayMs && `delayed ${delayMs} ms`, answer].filter(Boolean).join(', ')
}

/** What `resize` and `mock` have in force in a tab. It is in the tab's record, so the next worker takes it up. */
export class Overrides {
  readonly #deps: OverridesDeps
  /** The mocked requests that no result has told of yet. */
  readonly #untold = new Set<string>()
  #endConnection: (() => void) | undefined
  #endMocking: (() => void) | undefined

  constructor(deps: OverridesDeps) {
    this.#deps = deps
    this.#applyConnection()
    this.#applyMocks()
  }

  get mocks(): Mock[] {
    return this.#deps.record.mocks ?? []
  }

  /** For every result. Undefined if there is none. */
  get summary(): string[] | undefined {
    const { length } = this.mocks
    const words = describeEmulation(this.#deps.record.emulation)
    if (length > 0) words.push(length === 1 ? '1 mock' : `${length} mocks`)
    return words.length > 0 ? words : undefined
  }

  get mockLines(): string[] {
    return this.mocks.map((mock) => {
      const part = this.#deps.redactor.clip(withoutCredentials(mock.url ?? 'every fetch'), LIMITS.nameChars)
      return `${mock.method?.toUpperCase() ?? ''} ${part}: ${effectOf(mock)}`.trim()
    })
  }

  async emulate(emulation: Emulation | undefined): Promise<void> {
    const { record, network, commit } = this.#deps
    record.emulation = emulation
    commit()
    this.#applyConnection()
    await Promise.all([this.#deps.emulation.override(emulation), network.applied])
  }

  async setMocks(mocks: Mock[]): Promise<void> {
    const { record, network, commit } = this.#deps
    record.mocks = mocks.length > 0 ? mocks : undefined
    commit()
    this.#applyMocks()
    await network.applied
  }

  /** A note on the requests that were mocked since the last one. */
  takeNote(): string | undefined {
    const requests = [...this.#untold]
    this.#untold.clear()
    const more = requests.length > NAMED_REQUESTS ? ', and more' : ''
    return requests.length > 0 ? `Mocked: ${requests.slice(0, NAMED_REQUESTS).join(', ')}${more}.` : undefined
  }

  /** Chrome sends a held request to the server when the debugger leaves, so each gets its mock's answer first. */
  async stop(): Promise<void> {
    this.#endMocking?.()
    await this.#deps.network.applied
  }

  #applyConnection(): void {
    const { record, network } = this.#deps
    const connection = record.emulation?.network
    const endEarlier = this.#endConnection
    this.#endConnection = connection && connection !== 'online' ? network.need({ connection }) : undefined
    endEarlier?.()
  }

  #applyMocks(): void {
    if (this.mocks.length === 0) this.#endMocking?.()
    if (this.mocks.length === 0 || this.#endMocking) return
    const { network, mayMock } = this.#deps
    const ending = new AbortController()
    const route = mockRoute({
      mocks: () => this.mocks,
      covers: mayMock,
      ended: ending.signal,
      onMocked: (paused, mock) => this.#onMocked(paused, mock),
    })
    // Neither a service worker nor the cache may answer first.
    const ends = [network.need({ bypassServiceWorker: true, disableCache: true }), network.addRoute(route)]
    this.#endMocking = () => {
      this.#endMocking = undefined
      ending.abort()
      for (const end of ends) end()
    }
  }

  #onMocked({ request, networkId = '' }: PausedRequest, mock: Mock): void {
    const { network, redactor } = this.#deps
    network.requests.markMocked(networkId, mock.status !== undefined || mock.body !== undefined || mock.fail === true)
    const name = redactor.quote(`${request.method} ${new URL(request.url).pathname}`)
    if (this.#untold.size <= NAMED_REQUESTS) this.#untold.add(`${name} (${effectOf(mock)})`)
  }
}
