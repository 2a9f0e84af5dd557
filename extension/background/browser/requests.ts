import type { Pulse } from '../pulse.ts'
import type { LogBook } from './log-book.ts'

type Request = { kind: string; isRead: boolean; startedAt: number }
type Details = { requestId: string; url: string; method: string; type: string }
export type DocumentResponse = { url: string; status: number; contentType?: string }

/** What a page waits for before it draws. Images, beacons and media are not among them. */
const AWAITED_TYPES = ['xmlhttprequest', 'script', 'stylesheet']
const POLLING_MS = 10_000
const REMEMBERED_KINDS = 200

function kindOf({ method, url }: Details): string {
  return `${method} ${url.replace(/[?#].*/, '')}`
}

function headerIn(headers: chrome.webRequest.HttpHeader[] | undefined, wanted: string): string | undefined {
  return headers?.find(({ name }) => name.toLowerCase() === wanted)?.value
}

/** One tab's requests, seen through webRequest, which unlike the debugger's Network domain does not slow loading. */
export class Requests {
  /** The answer to the top frame's latest navigation. */
  lastResponse: DocumentResponse | undefined
  readonly stop: () => void
  readonly #open = new Map<string, Request>()
  /** When each kind of request began with no action under way, the last two times. */
  readonly #unprompted = new Map<string, number[]>()
  #watchers = 0

  constructor(tabId: number, logs: LogBook, changed: Pulse) {
    const { onBeforeRequest, onSendHeaders, onResponseStarted, onCompleted, onErrorOccurred } = chrome.webRequest
    const forget = ({ requestId }: Details): void => void (this.#open.delete(requestId) && changed.beat())
    const begin = (details: Details): undefined => void this.#begin(details)
    const send = (details: chrome.webRequest.OnSendHeadersDetails): void => {
      if (headerIn(details.requestHeaders, 'accept') === 'text/event-stream' && details.method === 'GET')
        forget(details)
    }
    const respond = ({ url, statusCode, responseHeaders }: chrome.webRequest.OnResponseStartedDetails): void => {
      this.lastResponse = {
        url,
        status: statusCode,
        contentType: headerIn(responseHeaders, 'content-type')?.split(';')[0]?.trim(),
      }
    }
    const end = (details: Details & { statusCode?: number; error?: string }): void => {
      logs.addRequest(details)
      forget(details)
    }
    const filter = { tabId, urls: ['http://*/*', 'https://*/*'] }
    onBeforeRequest.addListener(begin, filter)
    onSendHeaders.addListener(send, { ...filter, types: ['xmlhttprequest'] }, ['requestHeaders'])
    onResponseStarted.addListener(respond, { ...filter, types: ['main_frame'] }, ['responseHeaders'])
    onCompleted.addListener(end, filter)
    onErrorOccurred.addListener(end, filter)
    this.stop = () => {
      onBeforeRequest.removeListener(begin)
      onSendHeaders.removeListener(send)
      onResponseStarted.removeListener(respond)
      onCompleted.removeListener(end)
      onErrorOccurred.removeListener(end)
    }
  }

  /**
   * Follows the requests that an action sets off from now on. Kinds that the page was making by itself are polling,
   * and are left out. A POST to such an address still counts if it is the direct answer to the input, because some
   * sites send everything to one address.
   */
  watch(): { isBusy(): boolean; endDirectAnswer(): void; stop(): void } {
    const since = Date.now()
    const earlier = new Set(this.#open.values())
    const polling = new Set([...earlier].map(({ kind }) => kind))
    for (const [kind, [, before = 0]] of this.#unprompted) if (since - before < POLLING_MS) polling.add(kind)
    let directUntil = Number.POSITIVE_INFINITY
    const counts = (request: Request): boolean =>
      !earlier.has(request) && (!polling.has(request.kind) || (!request.isRead && request.startedAt <= directUntil))
    this.#watchers++
    return {
      isBusy: () => [...this.#open.values()].some(counts),
      endDirectAnswer: () => {
        directUntil = Math.min(directUntil, Date.now())
      },
      stop: () => void this.#watchers--,
    }
  }

  #begin(details: Details): void {
    if (details.type === 'main_frame') this.lastResponse = undefined
    if (!AWAITED_TYPES.includes(details.type) || this.#open.has(details.requestId)) return
    const [kind, startedAt] = [kindOf(details), Date.now()]
    this.#open.set(details.requestId, { kind, isRead: details.method === 'GET', startedAt })
    if (this.#watchers > 0) return
    if (this.#unprompted.size > REMEMBERED_KINDS) this.#unprompted.clear()
    this.#unprompted.set(kind, [startedAt, this.#unprompted.get(kind)?.[0] ?? 0])
  }
}
