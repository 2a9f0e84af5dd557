import { once } from 'node:events'
import { createServer, type IncomingMessage, type Server } from 'node:http'
import { text } from 'node:stream/consumers'
import { setTimeout as delay } from 'node:timers/promises'
import { z } from 'zod'
import type { Redesign } from './changes.ts'
import { ADDRESS, CUSTOMER, DeskPages } from './desk-pages.ts'

type Args = Record<string, unknown>

/** A job that an agent does once with `saved`. Replays are given `replayed`, and may cause only `write`. */
export type Job = { name: string; path: string; steps: Args[]; saved: string[]; replayed: string[]; write: string }

const SLOW_MS = 700

export const JOBS: Job[] = [
  {
    name: 'refund',
    path: '/orders',
    steps: [
      { tool: 'click', selector: '[data-js=refund][data-record="Mary Vale"]' },
      { tool: 'fill', selector: '[data-js=reason]', value: 'Broken lid' },
      { tool: 'select', selector: '[data-js=method]', value: 'Voucher' },
      { tool: 'click', selector: '[data-js=confirm]' },
    ],
    saved: ['customer=Mary Vale', 'reason=Broken lid'],
    replayed: [`customer=${CUSTOMER}`, 'reason=Came late'],
    write: `/api/refund {"customer":"${CUSTOMER}","reason":"Came late","method":"Voucher"}`,
  },
  {
    name: 'address',
    path: '/addresses',
    steps: [
      { tool: 'fill', selector: 'section:nth-of-type(2) [data-js=street]', value: 'Mill Lane' },
      { tool: 'fill', selector: 'section:nth-of-type(2) [data-js=default]', value: 'true' },
      { tool: 'click', selector: 'section:nth-of-type(2) [data-js=save]' },
    ],
    saved: ['street=Mill Lane'],
    replayed: ['street=Quay Road'],
    write: `/api/address {"address":"${ADDRESS}","street":"Quay Road","isDefault":true}`,
  },
]

/** Serves the help desk on loopback, and keeps what it was told to change. */
export class Desk {
  writes: string[] = []
  #pages = new DeskPages({ seed: 0, changes: [] })
  readonly #server: Server = createServer(async (request, response) => {
    const [status, body] = await this.#answer(request)
    response.writeHead(status, { 'content-type': 'text/html; charset=utf-8' }).end(body)
  })

  static async start(): Promise<Desk> {
    const desk = new Desk()
    await once(desk.#server.listen(0, '127.0.0.1'), 'listening')
    return desk
  }

  get url(): string {
    return `http://localhost:${z.object({ port: z.number() }).parse(this.#server.address()).port}`
  }

  /** Also forgets the writes. */
  redesign(redesign: Redesign): void {
    this.#pages = new DeskPages(redesign)
    this.writes = []
  }

  /** Does a job through `call`, and saves it. Gives the flow's path. */
  async record(
    { name, path, steps, saved }: Job,
    call: (tool: string, args: Args) => Promise<{ tabId?: string }>,
  ): Promise<string> {
    const { tabId } = await call('open', { url: this.url + path })
    for (const { tool, ...args } of steps) await call(String(tool), { tabId, ...args })
    await call('save_flow', { tabId, path: `${name}.flow.json`, inputs: saved })
    await call('close_tab', { tabId })
    this.writes = []
    return `${name}.flow.json`
  }

  close(): void {
    this.#server.close().closeAllConnections()
  }

  async #answer(request: IncomingMessage): Promise<[number, string]> {
    const pages = this.#pages
    if (request.method === 'POST') {
      this.writes.push(`${request.url} ${await text(request)}`)
      if (pages.has('a slow save')) await delay(SLOW_MS)
      if (pages.has('a failing save')) return [500, '']
      if (pages.has('a save that is refused in words')) return [200, 'The change was not saved.']
      return [
        200,
        request.url === '/api/clear' ? 'The address was cleared.' : `Change ${1_000 + (Date.now() % 9_000)} was saved.`,
      ]
    }
    if (request.url !== '/list') return [200, request.url === '/orders' ? pages.orders() : pages.addresses()]
    if (pages.has('a slow list')) await delay(SLOW_MS)
    return [200, pages.list()]
  }
}
