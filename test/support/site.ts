import { once } from 'node:events'
import { readFile } from 'node:fs/promises'
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http'
import { extname, join } from 'node:path'
import type { Duplex } from 'node:stream'
import { buffer } from 'node:stream/consumers'
import { WebSocketServer } from 'ws'
import { ROOT } from '../../scripts/lib/root.ts'
import { until } from './until.ts'

export type SiteRequest = { method: string; host: string; path: string; headers: IncomingHttpHeaders; body: string }
type Handler = (request: IncomingMessage, response: ServerResponse, body: Buffer) => unknown
/** `localhost`, `127.0.0.1` and each `NAME.localhost` are all cross-site to one another. */
type Where = { host?: string }

const TYPES = { '.js': 'text/javascript', '.mjs': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' }

// The request is synchronous, so the server has the value before the page's handler returns, whatever an action waits
// for. Chrome forbids that while a page unloads; there it is a beacon, which `untilSeen` waits for.
const PRELUDE = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><script>
window.saw = (value) => {
  const [url, body] = [new URL('/__saw', location.href), JSON.stringify(value ?? null)]
  try {
    const request = new XMLHttpRequest()
    request.open('POST', url, false)
    request.send(body)
  } catch {
    navigator.sendBeacon(url, body)
  }
}
document.currentScript.remove()
</script>`

/** A browser keeps storage and cache by origin, so none may meet the same port in two tests. */
const usedPorts = new Set<number>()

/** A web server on loopback for one test. It also serves `/node_modules/...`. */
export class Site {
  /** Every request so far, but for those of `saw`. */
  readonly requests: SiteRequest[] = []
  readonly server = createServer((request, response) => {
    this.#answer(request, response).catch((error) => response.destroy(error))
  })
  readonly #routes = new Map<string, Handler>()
  readonly #seen: unknown[] = []
  readonly #upgraded = new Set<Duplex>()

  static async start() {
    const site = new Site()
    await once(site.server.listen(0, '127.0.0.1'), 'listening')
    if (usedPorts.has(site.port)) return Site.start().finally(() => site.close())
    usedPorts.add(site.port)
    return site
  }

  get port(): number {
    return this.server.address().port
  }

  url(path = '/', { host = 'localhost' }: Where = {}) {
    return `http://${host}:${this.port}${path}`
  }

  /** Serves HTML in which `saw(value)` records a value, and returns its URL. */
  page(html: string, options: Where & { path?: string; status?: number; headers?: object } = {}) {
    const { path = `/page-${this.#routes.size + 1}`, status = 200, headers } = options
    const send: Handler = (_request, response) =>
      response.writeHead(status, { 'content-type': 'text/html; charset=utf-8', ...headers }).end(PRELUDE + html)
    return this.route(path, send, options)
  }

  /** Answers `path`, with any query, by a Node request handler. Returns its URL. */
  route(path: string, handler: Handler, where: Where = {}) {
    this.#routes.set(path, handler)
    return this.url(path, where)
  }

  redirect(path: string, location: string) {
    return this.route(path, (_request, response) => response.writeHead(302, { location }).end())
  }

  /** Accepts WebSockets at any path. */
  acceptSockets() {
    this.server.on('upgrade', (_request, socket) => this.#upgraded.add(socket))
    return new WebSocketServer({ server: this.server })
  }

  /** A route that answers only after `release`, to make something slow without a timer. */
  gate(path: string, body = '', type = 'text/html') {
    let release: () => void
    const released = new Promise<void>((resolve) => {
      release = resolve
    })
    const url = this.route(path, async (_request, response) => {
      await released
      response.writeHead(200, { 'content-type': type }).end(body)
    })
    return { url, release, reached: () => until(`a request for ${path}`, () => this.requestsTo(path).length) }
  }

  /** `script` is a statement that hangs the page's main thread until `release`, without using the processor. */
  hang() {
    const path = `/hang-${this.#routes.size + 1}`
    const script = `{ const request = new XMLHttpRequest(); request.open('GET', '${path}', false); request.send() }`
    return { ...this.gate(path), script }
  }

  /** Bundles a module that imports packages (React's JSX and CSS too). Returns a URL for `<script src>`. */
  async script(source: string) {
    const { bundleScript } = await import('./library.ts')
    const code = await bundleScript(source)
    return this.route(`/script-${this.#routes.size + 1}.js`, (_request, response) =>
      response.writeHead(200, { 'content-type': 'text/javascript; charset=utf-8' }).end(code),
    )
  }

  requestsTo(path: string) {
    return this.requests.filter((request) => request.path.split('?')[0] === path)
  }

  /** What this site's pages have passed to `saw`, in order. */
  async seen() {
    return [...this.#seen]
  }

  /** Waits until a page has passed `value` to `saw`, `times` times in all. */
  async untilSeen(value: unknown, times = 1) {
    const json = JSON.stringify(value)
    await until(`a page to see ${json}`, () => this.#seen.filter((one) => JSON.stringify(one) === json).length >= times)
  }

  async close() {
    const closed = once(this.server.close(), 'close')
    this.server.closeAllConnections()
    for (const socket of this.#upgraded) socket.destroy()
    await closed
  }

  async #answer(request: IncomingMessage, response: ServerResponse) {
    const { method, url: path, headers } = request
    const { pathname } = new URL(path, 'http://localhost')
    const body = await buffer(request)
    if (pathname === '/__saw') {
      this.#seen.push(JSON.parse(String(body)))
      // Sandboxed frames have an opaque origin.
      return response.writeHead(204, { 'access-control-allow-origin': '*' }).end()
    }
    this.requests.push({ method, host: headers.host, path, headers, body: String(body) })
    const handler = this.#routes.get(pathname)
    if (handler) return handler(request, response, body)
    const file = pathname.startsWith('/node_modules/') && (await readFile(join(ROOT, pathname)).catch(() => undefined))
    if (!file) return response.writeHead(pathname === '/favicon.ico' ? 204 : 404).end()
    return response.writeHead(200, { 'content-type': TYPES[extname(pathname)] ?? 'application/octet-stream' }).end(file)
  }
}
