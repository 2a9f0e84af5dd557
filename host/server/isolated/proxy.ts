import { randomBytes, timingSafeEqual } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse, request as sendRequest } from 'node:http'
import type { AddressInfo, Socket } from 'node:net'
import { pipeline } from 'node:stream/promises'
import { LIMITS } from '../../../protocol/limits.ts'
import { type ConnectionOptions, connectPinned } from './pinned-connection.ts'

export type ProxyOptions = ConnectionOptions & { mostSockets?: number; idleMs?: number }
export type RunningProxy = { port: number; username: string; password: string; close(): Promise<void> }

/** What Chrome itself accepts. Node's default would fail sites with many cookies or a long policy header. */
const HEADER_BYTES = 262_144
const USERNAME = 'tabreins'
const CHALLENGE = { 'Proxy-Authenticate': 'Basic realm="tabreins"', 'Content-Length': '0' }
const HOP_BY_HOP = /^(connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade)$/

type Header = [name: string, value: string]

/** The headers meant for the other end, in their own order and spelling. */
function endToEndHeaders({ rawHeaders, headers }: IncomingMessage): Header[] {
  const named = (headers.connection ?? '').toLowerCase().split(/\s*,\s*/)
  const all = rawHeaders.flatMap((name, at): Header[] => (at % 2 === 0 ? [[name, rawHeaders[at + 1] ?? '']] : []))
  const isForThisHop = (name: string): boolean =>
    HOP_BY_HOP.test(name) || (named.includes(name) && name !== 'content-length')
  return all.filter(([name]) => !isForThisHop(name.toLowerCase()))
}

/** `Host` is the name that was checked, whatever the client's own header says. */
function requestHeaders(request: IncomingMessage, url: URL): Header[] {
  return [['Host', url.host], ...endToEndHeaders(request).filter(([name]) => name.toLowerCase() !== 'host')]
}

function messageHead(firstLine: string, headers: Header[]): Buffer {
  const lines = [firstLine, ...headers.map(([name, value]) => `${name}: ${value}`)]
  return Buffer.from(`${lines.join('\r\n')}\r\n\r\n`, 'latin1')
}

/** Throws unless the request names a target as a proxy's client should. */
function targetOf({ method, url = '' }: IncomingMessage): URL {
  if (method === 'CONNECT' && /^[^/\\?#@]+:\d+$/.test(url)) {
    // The scheme only decides which port goes unsaid in a refusal.
    return new URL(`${url.endsWith(':80') ? 'http' : 'https'}://${url}`)
  }
  if (method !== 'CONNECT' && /^(http|ws):\/\//i.test(url)) return new URL(url)
  throw new Error('The request names no target.')
}

/** The path as the browser wrote it, which `URL` would encode differently. */
function pathOf({ url = '' }: IncomingMessage): string {
  return url.replace(/^\w+:\/\/[^/?]*\/?/, '/')
}

/** Opens the connection that a request asks for. It ends with `owner`, at the latest. */
async function connectFor(url: URL, owner: Socket | ServerResponse, options: ProxyOptions): Promise<Socket> {
  const gone = new AbortController()
  owner.once('close', () => gone.abort())
  const upstream = await connectPinned(url, options, gone.signal)
  // The client's socket keeps the idle time for both, and a failure reaches whoever reads this one.
  upstream.setTimeout(0).on('error', () => {})
  if (gone.signal.aborted) upstream.destroy()
  gone.signal.throwIfAborted()
  owner.once('close', () => upstream.destroy())
  return upstream
}

async function forward(request: IncomingMessage, response: ServerResponse, options: ProxyOptions): Promise<void> {
  const url = targetOf(request)
  const upstream = await connectFor(url, response, options)
  const framing = request.headers['transfer-encoding'] ? ['Transfer-Encoding', 'chunked'] : []
  const outgoing = sendRequest({
    createConnection: () => upstream,
    method: request.method,
    path: pathOf(request),
    headers: [...requestHeaders(request, url).flat(), ...framing],
    maxHeaderSize: HEADER_BYTES,
    // Browsers accept sloppy answers. This connection carries one, and it is framed anew for the client.
    insecureHTTPParser: true,
  })
  request.pipe(outgoing.on('error', () => {}))
  const [answer] = (await once(outgoing, 'response')) as [IncomingMessage]
  if (answer.statusCode === 407) throw new Error('A site may not ask for the credentials of the proxy.')
  response.sendDate = false
  response.writeHead(answer.statusCode ?? 502, answer.statusMessage, endToEndHeaders(answer).flat())
  response.flushHeaders()
  await pipeline(answer, response)
}

/** CONNECT and upgrades. The bytes pass untouched, so TLS and its SNI stay between the browser and the site. */
async function tunnel(request: IncomingMessage, client: Socket, early: Buffer, options: ProxyOptions): Promise<void> {
  const url = targetOf(request)
  const upstream = await connectFor(url, client, options)
  if (request.method === 'CONNECT') {
    client.write(messageHead('HTTP/1.1 200 Connection Established', []))
  } else {
    const headers = requestHeaders(request, url)
    headers.push(['Connection', 'Upgrade'], ['Upgrade', request.headers.upgrade ?? ''])
    upstream.write(messageHead(`${request.method} ${pathOf(request)} HTTP/1.1`, headers))
  }
  upstream.write(early)
  upstream.on('error', () => client.destroy())
  client.pipe(upstream).pipe(client)
}

/**
 * The only way out of one isolated context. What is refused or fails loses its socket with no answer, because Chrome
 * would show any answer as a page that loaded.
 */
export async function startProxy(options: ProxyOptions): Promise<RunningProxy> {
  const password = randomBytes(24).toString('hex')
  const expected = Buffer.from(`Basic ${btoa(`${USERNAME}:${password}`)}`)
  const hasCredentials = (request: IncomingMessage): boolean => {
    const given = Buffer.from(request.headers['proxy-authorization'] ?? '')
    return given.length === expected.length && timingSafeEqual(given, expected)
  }
  const onTunnel = (request: IncomingMessage, client: Socket, early: Buffer): void => {
    if (hasCredentials(request)) return void tunnel(request, client, early, options).catch(() => client.destroy())
    const headers: Header[] = [...Object.entries(CHALLENGE), ['Connection', 'close']]
    client.end(messageHead('HTTP/1.1 407 Proxy Authentication Required', headers), () => client.destroy())
  }

  const clients = new Set<Socket>()
  const server = createServer({ maxHeaderSize: HEADER_BYTES, requestTimeout: 0, keepAliveTimeout: 0 })
  server.maxConnections = options.mostSockets ?? LIMITS.proxySockets
  server.on('connection', (client) => {
    clients.add(client)
    client.setTimeout(options.idleMs ?? LIMITS.proxyIdleMs, () => client.destroy())
    client.on('error', () => client.destroy()).on('close', () => clients.delete(client))
  })
  server.on('request', (request, response) => {
    if (hasCredentials(request)) forward(request, response, options).catch(() => response.destroy())
    else response.writeHead(407, CHALLENGE).end()
  })
  server.on('connect', onTunnel).on('upgrade', onTunnel)
  server.on('clientError', (_error, client) => client.destroy())
  await once(server.listen(0, '127.0.0.1'), 'listening')

  const close = (): Promise<void> =>
    new Promise((resolve) => {
      server.close(() => resolve())
      for (const client of clients) client.destroy()
    })
  return { port: (server.address() as AddressInfo).port, username: USERNAME, password, close }
}
