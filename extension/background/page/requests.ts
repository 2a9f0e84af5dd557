import type { Emitter } from '../../../protocol/emitter.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { Redactor } from '../../../protocol/redact.ts'
import type { RequestLog, RequestRecord } from '../cdp/request-log.ts'
import type { Documents } from './documents.ts'
import { isWrite, type Request, RequestWatch } from './request-watch.ts'

type Details = {
  requestId: string
  url: string
  method: string
  type: string
  tabId: number
  frameId: number
  initiator?: string
  timeStamp: number
}
type Ended = Details & { statusCode?: number; error?: string; responseHeaders?: chrome.webRequest.HttpHeader[] }
type DocumentResponse = { url: string; status: number; contentType?: string }
type RequestsDeps = {
  chromeId: number
  log: RequestLog
  /** In a developer tab the debugger fills the log. */
  isLoggedElsewhere(): boolean
  documents: Documents
  redactor: Redactor
  changed: Emitter
  onBlockedWrite(method: string, url: string, sources: string[]): void
}

/** What a page waits for before it draws. Images, beacons and media are not among them. */
const AWAITED_TYPES = ['xmlhttprequest', 'script', 'stylesheet']
const WEB_URLS = ['http://*/*', 'https://*/*']
const SOCKET_URLS = ['ws://*/*', 'wss://*/*']
const KINDS: Record<string, RequestRecord['kind']> = {
  main_frame: 'page',
  sub_frame: 'page',
  xmlhttprequest: 'data',
  ping: 'data',
  websocket: 'socket',
}
const POLLING_MS = 10_000
const REMEMBERED_KINDS = 200
const REMEMBERED_WRITES = 20

function headerIn(headers: chrome.webRequest.HttpHeader[] | undefined, wanted: string): string | undefined {
  return headers?.find(({ name }) => name.toLowerCase() === wanted)?.value
}

/** One tab's requests, seen through webRequest, which unlike the debugger's Network domain does not slow loading. */
export class Requests {
  /** The answer to the top frame's latest navigation. */
  lastResponse: DocumentResponse | undefined
  /** The note on what the latest action sent, for its result in case that has nothing else to show. */
  unnoted: { opId: symbol; note: string } | undefined
  readonly stop: () => void
  readonly #deps: RequestsDeps
  readonly #open = new Map<string, Request>()
  /** When each kind of request began with no action under way, the last two times. */
  readonly #unprompted = new Map<string, { request: Request; last: number; before: number }>()
  /** The latest form that was sent, which may lead to no new page. */
  #form: { requestId: string; request: Request } | undefined
  #lastWrites: { request: Request; isForm: boolean }[] = []
  readonly #watches = new Set<RequestWatch>()

  constructor(deps: RequestsDeps) {
    this.#deps = deps
    const { onSendHeaders, onHeadersReceived, onResponseStarted } = chrome.webRequest
    const send = (details: chrome.webRequest.OnSendHeadersDetails): void => {
      const isStream = details.method === 'GET' && headerIn(details.requestHeaders, 'accept') === 'text/event-stream'
      if (isStream) this.#forget(details, false)
    }
    const respond = ({ url, statusCode, responseHeaders }: chrome.webRequest.OnResponseStartedDetails): void => {
      const contentType = headerIn(responseHeaders, 'content-type')?.split(';')[0]?.trim()
      this.lastResponse = { url, status: statusCode, contentType }
    }
    // A request may end as aborted although the server has answered, as a form does that gets a 204.
    const noteStatus = ({ requestId, statusCode }: chrome.webRequest.OnHeadersReceivedDetails): undefined => {
      const request = this.#form?.requestId === requestId ? this.#form.request : this.#open.get(requestId)
      if (request) request.outcome = `${statusCode}`
      const record = statusCode < 300 && !deps.isLoggedElsewhere() ? deps.log.withId(requestId) : undefined
      if (record) record.status = statusCode
    }
    const filter = { tabId: deps.chromeId, urls: WEB_URLS }
    const stopFollowing = this.#follow({ ...filter, urls: [...WEB_URLS, ...SOCKET_URLS] }, () => true)
    onSendHeaders.addListener(send, { ...filter, types: ['xmlhttprequest'] }, ['requestHeaders'])
    onResponseStarted.addListener(respond, { ...filter, types: ['main_frame'] }, ['responseHeaders'])
    onHeadersReceived.addListener(noteStatus, { ...filter, types: ['xmlhttprequest', 'main_frame', 'sub_frame'] })
    this.stop = () => {
      stopFollowing()
      onSendHeaders.removeListener(send)
      onHeadersReceived.removeListener(noteStatus)
      onResponseStarted.removeListener(respond)
    }
  }

  /** A page that comes back from the back-forward cache gets no response, and the last one was another page's. */
  onCommit(url: string): void {
    for (const watch of this.#watches) watch.onNewPage()
    if (this.lastResponse?.url.split('#')[0] !== url.split('#')[0]) this.lastResponse = undefined
  }

  /**
   * Follows what begins from now on, and the writes that have begun `since` a moment that has just passed.
   * A service worker's requests belong to no tab, and are known by its origin.
   */
  watch(workerOrigin?: string, since: number = Number.POSITIVE_INFINITY): RequestWatch {
    const repeated = [...this.#unprompted.values()].filter(({ before }) => Date.now() - before < POLLING_MS)
    const polls = [...this.#open.values(), ...repeated.map(({ request }) => request)].filter(({ at }) => at < since)
    const isWorkers = ({ tabId, initiator }: Details): boolean =>
      tabId === chrome.tabs.TAB_ID_NONE && initiator === workerOrigin
    const stopFollowing = workerOrigin ? this.#follow({ urls: WEB_URLS }, isWorkers) : undefined
    const watch = new RequestWatch(polls, () => this.#watches.delete(watch) && stopFollowing?.())
    for (const { request, isForm } of this.#lastWrites.filter(({ request }) => request.at >= since))
      if (isForm) watch.onFormSent(request)
      else watch.onBegin(request)
    this.#watches.add(watch)
    return watch
  }

  /** Returns the function that stops. */
  #follow(filter: chrome.webRequest.RequestFilter, isOurs: (details: Details) => boolean): () => void {
    const { onBeforeRequest, onCompleted, onErrorOccurred } = chrome.webRequest
    const unfinished = new Map<string, RequestRecord | undefined>()
    const begin = (details: Details): undefined => {
      if (!isOurs(details)) return
      unfinished.set(details.requestId, this.#log(details, unfinished.get(details.requestId)))
      this.#begin(details)
    }
    const end = (details: Ended): void => {
      if (!isOurs(details)) return
      this.#conclude(details, unfinished.get(details.requestId) ?? this.#log(details))
      unfinished.delete(details.requestId)
      this.#forget(details, true)
    }
    onBeforeRequest.addListener(begin, filter)
    onCompleted.addListener(end, filter, ['responseHeaders'])
    onErrorOccurred.addListener(end, filter)
    return () => {
      onBeforeRequest.removeListener(begin)
      onCompleted.removeListener(end)
      onErrorOccurred.removeListener(end)
      for (const requestId of unfinished.keys()) this.#open.delete(requestId)
    }
  }

  #begin(details: Details): void {
    const { requestId, type, method, url, timeStamp: at } = details
    if (type === 'main_frame') this.lastResponse = undefined
    const isForm = type.endsWith('_frame') && method === 'POST' && this.#form?.requestId !== requestId
    if (!(isForm || AWAITED_TYPES.includes(type)) || this.#open.has(requestId)) return
    const kind = `${method} ${url.replace(/[?#].*/, '')}`
    const request = { method, url, kind, isRead: method === 'GET', at, sources: this.#sourcesOf(details) }
    if (isWrite(method)) this.#lastWrites = [...this.#lastWrites, { request, isForm }].slice(-REMEMBERED_WRITES)
    if (isForm) {
      this.#form = { requestId, request }
      for (const watch of this.#watches) watch.onFormSent(request)
      return
    }
    this.#open.set(requestId, request)
    for (const watch of this.#watches) watch.onBegin(request)
    this.#deps.changed.emit()
    if (this.#watches.size > 0) return
    if (this.#unprompted.size > REMEMBERED_KINDS) this.#unprompted.clear()
    this.#unprompted.set(request.kind, {
      request,
      last: Date.now(),
      before: this.#unprompted.get(request.kind)?.last ?? 0,
    })
  }

  #sourcesOf({ type, frameId, initiator = '' }: Details): string[] {
    const { known } = this.#deps.documents
    const sender = type === 'main_frame' ? undefined : known.find(({ address }) => address.frameId === frameId)
    return [initiator, ...(sender?.addresses ?? [])]
  }

  /** A request that was `redirected` keeps its one record. */
  #log(details: Details, redirected?: RequestRecord): RequestRecord | undefined {
    const { requestId: id, method, type, timeStamp } = details
    const { log, redactor, isLoggedElsewhere } = this.#deps
    const kind = KINDS[type] ?? 'asset'
    // A socket's address often has the sign-in in its query.
    const url = redactor.clip(kind === 'socket' ? details.url.replace(/\?.*/, '') : details.url, LIMITS.urlChars)
    if (redirected) return Object.assign(redirected, { method, url })
    if (isLoggedElsewhere()) return undefined
    return log.begin({ id, at: Math.round(timeStamp), kind, method, url, sources: this.#sourcesOf(details) })
  }

  #conclude(details: Ended, record: RequestRecord | undefined): void {
    const { requestId, method, url, statusCode, error, timeStamp, responseHeaders } = details
    const sources = this.#sourcesOf(details)
    const request = this.#form?.requestId === requestId ? this.#form.request : this.#open.get(requestId)
    if (request) request.outcome ??= `${statusCode ?? error}`
    if (error === 'net::ERR_BLOCKED_BY_CLIENT' && isWrite(method)) this.#deps.onBlockedWrite(method, url, sources)
    if (!record) return
    const length = Number(headerIn(responseHeaders, 'content-length'))
    const ms = Math.max(0, Math.round(timeStamp - record.at))
    Object.assign(record, { status: statusCode, error, ms, bytes: Number.isFinite(length) ? length : undefined })
    record.sources = [...new Set([...record.sources, ...sources])]
  }

  #forget({ requestId }: Details, isAnswered: boolean): void {
    const request = this.#open.get(requestId)
    if (!request) return
    this.#open.delete(requestId)
    for (const watch of this.#watches) watch.onEnd(request, isAnswered)
    this.#deps.changed.emit()
  }
}
