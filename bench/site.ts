import { EventEmitter, once } from 'node:events'
import { createServer, type Server, type ServerResponse } from 'node:http'
import { z } from 'zod'
import { counterPage, FETCH_MS, formPage, heavyPage, manualPage, tablePage } from './pages.ts'

const PAGES = {
  counter: counterPage(),
  form: formPage(),
  table: tablePage(2_000),
  hugeTable: tablePage(20_000),
  manual: manualPage(),
  heavy: heavyPage(),
}
export type PageName = keyof typeof PAGES

function send(response: ServerResponse, type: string, body: string): void {
  response.writeHead(200, { 'content-type': type, 'cache-control': 'no-store' }).end(body)
}

/** The benchmark's pages, on loopback. */
export class Site {
  readonly #loads = new EventEmitter()
  readonly #server: Server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? '/', 'http://localhost')
    const page = Object.entries(PAGES).find(([name]) => pathname === `/${name}`)?.[1]
    if (pathname === '/loaded') this.#loads.emit('load', Number(searchParams.get('ms')))
    if (page) send(response, 'text/html', page)
    else if (pathname === '/slow') setTimeout(() => send(response, 'text/plain', 'done'), FETCH_MS)
    else if (pathname.endsWith('.svg')) send(response, 'image/svg+xml', '<svg xmlns="http://www.w3.org/2000/svg"/>')
    else send(response, 'text/javascript', '')
  })

  async start(): Promise<void> {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening')
  }

  urlOf(page: PageName): string {
    return `http://127.0.0.1:${z.object({ port: z.number() }).parse(this.#server.address()).port}/${page}`
  }

  /** How long the next load of the heavy page takes, in milliseconds. */
  async nextLoad(): Promise<number> {
    return z.tuple([z.number()]).parse(await once(this.#loads, 'load'))[0]
  }

  close(): void {
    this.#server.close().closeAllConnections()
  }
}
