import { randomInt } from 'node:crypto'
import { once } from 'node:events'
import { readFile } from 'node:fs/promises'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'

type Booking = { ticket: string; fields: Record<string, string> }
export type Workshop = { url: string; bookings: Booking[]; close(): void }

/** The sample app: a form, and a server that keeps what was booked. */
export async function startWorkshop(): Promise<Workshop> {
  const page = await readFile(new URL('index.html', import.meta.url))
  const bookings: Booking[] = []
  const server = createServer(async (request, response): Promise<void> => {
    if (request.method === 'POST' && request.url === '/bookings') {
      const ticket = `R-${randomInt(1000, 10_000)}`
      bookings.push({ ticket, fields: Object.fromEntries(new URLSearchParams(await text(request))) })
      response.writeHead(201, { 'content-type': 'text/plain' }).end(`Booked. Your ticket is ${ticket}.`)
    } else {
      response.writeHead(200, { 'content-type': 'text/html' }).end(page)
    }
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const { port } = server.address() as AddressInfo
  return { url: `http://localhost:${port}/`, bookings, close: (): void => server.close().closeAllConnections() }
}
