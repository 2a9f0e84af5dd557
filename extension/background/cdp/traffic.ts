import type { Protocol } from 'devtools-protocol'
import { LIMITS } from '../../../protocol/limits.ts'
import type { Redactor } from '../../../protocol/redact.ts'
import { isWebUrl } from '../../../protocol/urls.ts'
import type { LogSources } from './log-sources.ts'
import type { NetworkManager } from './network.ts'
import {
  type Body,
  type Exchange,
  type Headers,
  hasFailed,
  type RequestLog,
  type RequestRecord,
} from './request-log.ts'
import type { DebuggerSession, EventParams } from './session.ts'
import { textOfBase64 } from './streams.ts'

type TrafficDeps = { session: DebuggerSession; log: RequestLog; sources: LogSources; redactor: Redactor }
/** The headers as they were on the wire, hop by hop. Chrome tells of them before or after the request itself. */
type Wire = {
  sent: Headers[]
  received: Headers[]
  hops: number
  beganAt: number
  status?: number
  isWorkerScript?: boolean
}

const KINDS: Partial<Record<Protocol.Network.ResourceType, RequestRecord['kind']>> = {
  Document: 'page',
  XHR: 'data',
  Fetch: 'data',
  EventSource: 'data',
  Ping: 'data',
}
const TEXT_TYPE = /^$|^text\/|json|xml|javascript|urlencoded|graphql/
const CALLER_FRAMES = 12
const SOCKET_MESSAGES = 20

class Traffic {
  readonly #deps: TrafficDeps
  readonly #wires = new Map<string, Wire>()

  constructor(deps: TrafficDeps) {
    this.#deps = deps
    const { session } = deps
    session.on('Network.requestWillBeSent', (event, child) => this.#begin(event, child))
    session.on('Network.requestWillBeSentExtraInfo', ({ requestId, headers }) =>
      this.#wire(requestId).sent.push(headers),
    )
    session.on('Network.responseReceivedExtraInfo', ({ requestId, headers, statusCode }) => {
      Object.assign(this.#wire(requestId), { status: statusCode }).received.push(headers)
      this.#concludeWorkerScript(requestId)
    })
    this.#follow('Network.responseReceived', (record, { response, timestamp }) =>
      this.#answer(record, response, timestamp),
    )
    // Chrome never says that an answer has ended if the page does not read it, which is usual after a failure.
    this.#follow('Network.dataReceived', (record, _event, child) => {
      if (hasFailed(record) && !record.exchange?.bodyKept) this.#keepBody(record, child)
    })
    this.#follow('Network.loadingFinished', (record, { encodedDataLength, timestamp }, child) => {
      Object.assign(record, { bytes: encodedDataLength, ms: this.#msUntil(record, timestamp) })
      if (record.kind === 'data' || hasFailed(record)) this.#keepBody(record, child)
    })
    this.#follow('Network.loadingFailed', (record, { errorText, corsErrorStatus, blockedReason, timestamp }) => {
      const reason = corsErrorStatus ? `CORS: ${corsErrorStatus.corsError}` : blockedReason
      record.error = reason ? `${errorText} (${reason})`.trim() : errorText
      record.ms ??= this.#msUntil(record, timestamp)
    })
    this.#followSockets()
  }

  #follow<Name extends `Network.${string}` & Parameters<DebuggerSession['on']>[0]>(
    name: Name,
    update: (record: RequestRecord, event: EventParams<Name>, child: string | undefined) => void,
  ): void {
    this.#deps.session.on(name, (event, child) => {
      const record = event && 'requestId' in event ? this.#deps.log.withId(event.requestId) : undefined
      if (record) update(record, event, child)
    })
  }

  #wire(id: string): Wire {
    const wire = this.#wires.get(id) ?? { sent: [], received: [], hops: 0, beganAt: 0 }
    this.#wires.set(id, wire)
    if (this.#wires.size > 2 * LIMITS.logEntries) this.#wires.delete(this.#wires.keys().next().value ?? '')
    return wire
  }

  #msUntil({ id, at }: RequestRecord, timestamp: number): number {
    const beganAt = this.#wires.get(id)?.beganAt
    return Math.max(0, Math.round(beganAt ? (timestamp - beganAt) * 1000 : Date.now() - at))
  }

  #body(text: string): Body {
    return { text: this.#deps.redactor.clip(text, LIMITS.bodyChars), isCut: text.length > LIMITS.bodyChars }
  }

  #begin(event: EventParams<'Network.requestWillBeSent'>, child: string | undefined): void {
    const { log, sources, redactor } = this.#deps
    const { requestId: id, request, redirectResponse, initiator, type = 'Other' } = event
    const earlier = redirectResponse && log.withId(id)
    if (earlier) this.#answer(earlier, redirectResponse, event.timestamp)
    if (!isWebUrl(request.url)) return
    const wire = Object.assign(this.#wire(id), {
      beganAt: event.timestamp,
      isWorkerScript: type === 'Script' && !event.loaderId,
    })
    const hop = wire.hops++
    const kind = KINDS[type] ?? 'asset'
    const frames = kind === 'data' ? initiator.stack?.callFrames.slice(0, CALLER_FRAMES) : undefined
    const { headers, hasPostData = false, postData } = request
    const exchange: Exchange = {
      requestHeaders: () => wire.sent[hop] ?? headers,
      responseHeaders: () => wire.received[hop] ?? {},
      hasRequestBody: hasPostData,
      requestBody: postData === undefined ? undefined : this.#body(postData),
      caller: frames && { frames, child },
    }
    const url = redactor.clip(request.url, LIMITS.urlChars)
    const from = [...sources.of(child), kind === 'page' ? '' : event.documentURL]
    log.begin({ id, at: Math.round(event.wallTime * 1000), kind, method: request.method, url, sources: from, exchange })
    if (postData) this.#keepWithinBudget()
    this.#concludeWorkerScript(id)
  }

  /** The end of a worker's script is told to that worker alone. The page hears only of its headers. */
  #concludeWorkerScript(id: string): void {
    const [{ isWorkerScript, status }, record] = [this.#wire(id), this.#deps.log.withId(id)]
    if (record && isWorkerScript && status) Object.assign(record, { status, ms: Math.max(0, Date.now() - record.at) })
  }

  #answer(record: RequestRecord, response: Protocol.Network.Response, timestamp: number): void {
    Object.assign(record, { status: response.status, ms: this.#msUntil(record, timestamp) })
    const { exchange } = record
    if (!exchange) return
    const [onWire, { headers }] = [exchange.responseHeaders, response]
    exchange.responseHeaders = () => (Object.keys(onWire()).length > 0 ? onWire() : headers)
    exchange.mimeType = response.mimeType
    exchange.isFromServiceWorker = response.fromServiceWorker
  }

  /** Chrome drops its own copy when the page navigates. */
  #keepBody(record: RequestRecord, child: string | undefined): void {
    const { exchange, id: requestId } = record
    if (!exchange || !TEXT_TYPE.test(exchange.mimeType ?? '')) return
    const { session } = this.#deps
    const whole = async (): Promise<string> => {
      const { body, base64Encoded } = await session.send('Network.getResponseBody', { requestId }, child)
      return base64Encoded ? textOfBase64(body) : body
    }
    const soFar = async (): Promise<string> =>
      textOfBase64((await session.send('Network.streamResourceContent', { requestId }, child)).bufferedData)
    const keep = (text: string): void => {
      exchange.responseBody = this.#body(text)
      this.#keepWithinBudget()
    }
    exchange.bodyKept = (record.bytes === undefined ? soFar().catch(whole) : whole()).then(keep, () => {})
  }

  #keepWithinBudget(): void {
    let chars = 0
    for (const { exchange } of this.#deps.log.records.toReversed()) {
      if (!exchange) continue
      chars += (exchange.requestBody?.text.length ?? 0) + (exchange.responseBody?.text.length ?? 0)
      if (chars > LIMITS.keptBodyChars) exchange.requestBody = exchange.responseBody = undefined
    }
  }

  #followSockets(): void {
    const { session, log, sources, redactor } = this.#deps
    session.on('Network.webSocketCreated', ({ requestId: id, url, initiator }, child) => {
      const exchange = { requestHeaders: () => ({}), responseHeaders: () => ({}), hasRequestBody: false, messages: [] }
      const from = [...sources.of(child), initiator?.url ?? initiator?.stack?.callFrames[0]?.url ?? '']
      const address = redactor.clip(url, LIMITS.urlChars)
      log.begin({ id, at: Date.now(), kind: 'socket', method: 'GET', url: address, sources: from, exchange })
    })
    this.#follow('Network.webSocketHandshakeResponseReceived', (record, { response }) => {
      Object.assign(record, { status: response.status, ms: Date.now() - record.at })
      const { requestHeaders = {}, headers } = response
      Object.assign(record.exchange ?? {}, { requestHeaders: () => requestHeaders, responseHeaders: () => headers })
    })
    const keep = ({ exchange }: RequestRecord, way: string, frame: Protocol.Network.WebSocketFrame): void => {
      const text = frame.opcode === 1 ? redactor.clip(frame.payloadData, LIMITS.messageChars) : '(binary)'
      if (exchange?.messages && exchange.messages.push(`${way} ${text}`) > SOCKET_MESSAGES) exchange.messages.shift()
    }
    this.#follow('Network.webSocketFrameSent', (record, { response }) => keep(record, 'sent', response))
    this.#follow('Network.webSocketFrameReceived', (record, { response }) => keep(record, 'got', response))
    this.#follow('Network.webSocketFrameError', (record, { errorMessage }) => {
      record.error = redactor.clip(errorMessage, LIMITS.messageChars)
    })
    this.#follow('Network.webSocketClosed', (record) => {
      record.isClosed = true
      record.ms ??= Date.now() - record.at
    })
  }
}

/** Fills a developer tab's request log from the debugger, which unlike webRequest gives headers and bodies. */
export function recordTraffic({ network, ...deps }: Omit<TrafficDeps, 'log'> & { network: NetworkManager }): void {
  network.need({ bodies: true })
  new Traffic({ ...deps, log: network.requests })
}
