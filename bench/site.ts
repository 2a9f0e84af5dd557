import { EventEmitter, once } from 'node:events'
import { createServer, type Server, type ServerResponse } from 'node:http'
import { Readable } from 'node:stream'
import { z } from 'zod'
import {
  counterPage,
  FETCH_MS,
  floodPage,
  formPage,
  heavyPage,
  manualPage,
  nodesPage,
  PLAIN_ROWS,
  plainPage,
  tablePage,
} from './pages.ts'

const PAGES = {
  counter: counterPage(),
  form: formPage(),
  table: tablePage(2_000),
  hugeTable: tablePage(20_000),
  plainTable: plainPage(PLAIN_ROWS),
  manual: manualPage(),
  heavy: heavyPage(),
  flood: floodPage(),
  nodes50k: nodesPage(50_000),
  nodes200k: nodesPage(200_000),
}
export type PageName = keyof typeof PAGES

export const ROWS_A_PAGE: number = 200
export const LARGE_FILE_MB: number = 500

function sendLargeFile(response: ServerResponse): void {
  const megabyte = Buffer.alloc(2 ** 20, 'INV-00001,Paid,12.50\n')
  response.writeHead(200, { 'content-type': 'text/csv', 'content-length': LARGE_FILE_MB * megabyte.length })
  Readable.from(Array.from({ length: LARGE_FILE_MB }, () => megabyte)).pipe(response)
}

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
    else if (pathname === '/paged')
      send(response, 'text/html', plainPage(ROWS_A_PAGE, Number(searchParams.get('first'))))
    else if (pathname === '/large.csv') sendLargeFile(response)
    else if (pathname === '/slow') setTimeout(() => send(response, 'text/plain', 'done'), FETCH_MS)
    else if (pathname.endsWith('.svg')) send(response, 'image/svg+xml', '<svg xmlns="http://www.w3.org/2000/svg"/>')
    else send(response, 'text/javascript', '')
  })

  async start(): Promise<void> {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening')
  }

  urlOf(page: PageName | 'paged' | 'large.csv'): string {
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
