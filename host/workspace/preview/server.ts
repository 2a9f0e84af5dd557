import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import type { Disk } from '../files/disk.ts'
import { respond } from './respond.ts'

/** Serves one project at one origin that nobody can guess. */
export class PreviewServer {
  origin = ''
  readonly #disk: () => Disk
  readonly #listeners: Server[] = []

  private constructor(disk: () => Disk) {
    this.#disk = disk
  }

  /** Takes up the `earlier` origin again, if its port is still free. */
  static async start(disk: () => Disk, earlier?: string): Promise<PreviewServer> {
    const server = new PreviewServer(disk)
    const kept = earlier && (await server.#listen('127.0.0.1', Number(new URL(earlier).port)).catch(() => undefined))
    const port = kept || (await server.#listen('127.0.0.1', 0))
    // Chrome tries IPv6 first, so another program listening there would be told the name. A machine may have no IPv6.
    await server.#listen('::1', port).catch(() => {})
    server.origin = kept ? earlier : `http://${randomBytes(12).toString('hex')}.localhost:${port}`
    return server
  }

  close(): void {
    for (const listener of this.#listeners) listener.close().closeAllConnections()
  }

  async #listen(address: string, port: number): Promise<number> {
    const listener = createServer((request, response) => {
      respond(request, response, { origin: this.origin, disk: this.#disk() }).catch(() => {
        if (response.headersSent) response.destroy()
        else response.writeHead(500, { 'content-type': 'text/plain' }).end('The file could not be read.')
      })
    })
    await once(listener.listen(port, address).unref(), 'listening')
    this.#listeners.push(listener)
    return (listener.address() as AddressInfo).port
  }
}
