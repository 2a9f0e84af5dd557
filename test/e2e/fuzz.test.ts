import { once } from 'node:events'
import { connect } from 'node:net'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { WebSocket } from 'ws'
import { INCOMING_BYTES } from '../../host/native-bridge.ts'
import { HOST_CHAT_METHODS, HOST_METHODS } from '../../protocol/browser-link.ts'
import { CLIENT_MESSAGE_BYTES } from '../../protocol/client-link.ts'
import { startBareHost } from '../support/bare-host.ts'
import { until } from '../support/until.ts'
import { check } from '../unit/support/property.ts'

const request = (id, method, params) => ({ type: 'request', id, method, params })
const JOIN = request(1, 'join', { label: 'fuzz', projectIsChosen: false })
const CLICK = request(2, 'call', { callId: 1, tool: 'click', args: { tabId: 't1', selector: 'e1' } })
const NESTED = '['.repeat(20_000) + ']'.repeat(20_000)

const bytes = fc.uint8Array({ maxLength: 200 }).map((array) => Buffer.from(array))
const pieceSizes = fc.array(fc.integer({ min: 1, max: 60 }), { maxLength: 8 })
const oddName = fc.constantFrom('', '__proto__', 'constructor', 'toString', 'CALL')

function pathsIn(value, path = []) {
  const inner = typeof value === 'object' ? Object.entries(value) : []
  return [path, ...inner.flatMap(([key, child]) => pathsIn(child, [...path, key]))]
}

function withHole(value, [key, ...rest]) {
  return key === undefined ? 'HOLE' : { ...value, [key]: withHole(value[key], rest) }
}

/** A good message made bad: cut short, or with any one part replaced by something that fits nowhere. */
function spoiled(message) {
  const json = JSON.stringify(message)
  const misfit = fc.oneof(
    fc.constantFrom('null', 'true', '{}', NESTED),
    fc.json().map((text) => `[[${text}]]`),
  )
  return fc.oneof(
    fc.nat(json.length - 1).map((length) => json.slice(0, length)),
    fc
      .tuple(fc.constantFrom(...pathsIn(message)), misfit)
      // A boolean where text belongs is forgiven, as models send it.
      .filter(([path, text]) => text !== 'true' || path.length < 3)
      .map(([path, text]) => JSON.stringify(withHole(message, path)).replace('"HOLE"', () => text)),
    oddName.map((method) => JSON.stringify({ ...message, method })),
    fc.constant(JSON.stringify({ ...message, type: 'notice' })),
  )
}

async function writeInPieces(stream, data, sizes) {
  let at = 0
  for (const size of [...sizes, data.length]) {
    await new Promise((resolve) => stream.write(data.subarray(at, at + size), resolve))
    at += size
  }
}

const framed = (body) => Buffer.concat([Buffer.from(Uint32Array.of(Buffer.byteLength(body)).buffer), Buffer.from(body)])

/** A short WebSocket text frame, masked with zeros. */
const wsFrame = (json) => Buffer.concat([Buffer.of(0x81, 0x80 + json.length, 0, 0, 0, 0), Buffer.from(json)])
const JOIN_AND_CLICK = Buffer.concat([JOIN, CLICK].map((message) => wsFrame(JSON.stringify(message))))

function handshake(lines, path = '/') {
  const upgrade = ['Host: localhost', 'Connection: Upgrade', 'Upgrade: websocket', 'Sec-WebSocket-Version: 13']
  const key = `Sec-WebSocket-Key: ${Buffer.alloc(16).toString('base64')}`
  return Buffer.from([`GET ${path} HTTP/1.1`, ...upgrade, key, ...lines, '', ''].join('\r\n'))
}

/** Sends raw bytes to the host's socket, and gives all that came back before it closed. */
async function exchange({ advert }, data, sizes = [], beforeEnd = () => {}) {
  const socket = connect(advert.socket).on('error', () => {})
  let answer = ''
  socket.on('data', (chunk) => {
    answer += chunk
  })
  const closed = new Promise((resolve) => socket.on('close', resolve))
  await writeInPieces(socket, data, sizes)
  await beforeEnd()
  socket.end()
  await closed
  return answer
}

async function openSocket({ advert }) {
  const headers = { authorization: `Bearer ${advert.token}` }
  const socket = new WebSocket('ws://localhost/', { createConnection: () => connect(advert.socket), headers })
  await once(
    socket.on('error', () => {}),
    'open',
  )
  socket.send(JSON.stringify(JOIN))
  await once(socket, 'message')
  return socket
}

/** The host lives and nothing has reached a tab, while the same bytes with the right token do. */
async function expectUnharmed(host, sizes = []) {
  await host.ping()
  expect(host.far.runs).toEqual([])
  const data = Buffer.concat([handshake([`Authorization: Bearer ${host.advert.token}`]), JOIN_AND_CLICK])
  await exchange(host, data, sizes, () => until('the click', () => host.far.runs.length))
  const [run, ...more] = host.far.runs.splice(0)
  run.answer({ ok: true })
  expect([run, ...more]).toMatchObject([{ tool: 'click', args: CLICK.params.args }])
}

test('malformed native messages, cut anywhere, are dropped and the next one is answered', async () => {
  const host = await startBareHost()
  const methods = Object.keys(HOST_METHODS).filter((name) => !(name in HOST_CHAT_METHODS))
  const id = fc.constantFrom('x', 1, -1, 1e308, null)
  const envelope = fc.record({
    type: fc.constantFrom('request', 'notice', 'cancel', 'answer', 'refusal'),
    id: fc.integer({ min: -9, max: -1 }),
    method: fc.oneof(fc.constantFrom(...methods), oddName),
    params: fc.oneof(fc.jsonValue(), fc.record({ conversationId: id, runId: id, tabId: id, file: id, offset: id })),
    error: fc.jsonValue(),
  })
  const stop = { type: 'notice', method: 'stop', params: { conversationId: 'x', code: 'CANCELLED', message: '' } }
  const body = fc.oneof(bytes, fc.json(), spoiled(stop), { arbitrary: envelope.map(JSON.stringify), weight: 3 })
  await check(
    fc.asyncProperty(fc.array(body), pieceSizes, async (bodies, sizes) => {
      await writeInPieces(host.input, Buffer.concat(bodies.map(framed)), sizes)
      await host.ping()
    }),
    200,
  )
  await expectUnharmed(host)
})

test('a native message past the limit is skipped, and a stream that ends inside one ends the host tidily', async () => {
  const host = await startBareHost()
  host.input.write(framed(Buffer.alloc(INCOMING_BYTES + 1, '[')))
  await expectUnharmed(host)

  host.input.end(Buffer.of(255, 255, 255, 255, 123))

  expect(await host.exited).toEqual([0, null])
  expect(await host.adverts()).toEqual([])
})

test('without the exact token a call sent behind the handshake reaches nothing', async () => {
  const host = await startBareHost()
  const { token } = host.advert
  const wrong = fc.oneof(
    fc.string(),
    fc.nat(token.length - 1).map((length) => token.slice(0, length)),
    fc.nat(token.length - 1).map((at) => `${token.slice(0, at)}x${token.slice(at + 1)}`),
    fc.constantFrom(`${token}0`, 'undefined', 'é'.repeat(32), 'a'.repeat(20_000)),
  )
  const opening = fc.oneof(
    { arbitrary: wrong.map((text) => handshake([`Authorization: Bearer ${text}`])), weight: 5 },
    fc.constantFrom(
      handshake([]),
      handshake([`Authorization: ${token}`]),
      handshake([`Cookie: Bearer ${token}`], `/?token=${token}`),
    ),
    bytes,
  )
  await check(
    fc.asyncProperty(opening, pieceSizes, async (start, sizes) => {
      const answer = await exchange(host, Buffer.concat([start, JOIN_AND_CLICK]), sizes)
      expect(answer).toMatch(/^$|^HTTP\/1.1 4\d\d /)
    }),
    200,
  )
  await expectUnharmed(host)
})

test('with the token, random bytes cost only that connection, and a good call arrives however it is cut', async () => {
  const host = await startBareHost()
  const opening = handshake([`Authorization: Bearer ${host.advert.token}`])
  await check(
    fc.asyncProperty(bytes, pieceSizes, async (junk, sizes) => {
      expect(await exchange(host, Buffer.concat([opening, junk]), sizes)).toMatch(/^HTTP\/1.1 101 /)
    }),
    150,
  )
  const cuts = fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 25, maxLength: 40 })
  await check(
    fc.asyncProperty(cuts, (sizes) => expectUnharmed(host, sizes)),
    15,
  )
})

test('a spoiled or oversized call reaches no tab, and other connections go on', async () => {
  const host = await startBareHost()
  const socket = await openSocket(host)
  const roundTrip = () =>
    new Promise((resolve, reject) => {
      socket.removeAllListeners('message').removeAllListeners('close').on('close', reject)
      socket.on('message', (data) => JSON.parse(data).id === 9 && resolve()).send(JSON.stringify(request(9, 'has', {})))
    })
  await check(
    fc.asyncProperty(fc.oneof(spoiled(CLICK), bytes, fc.json()), async (message) => {
      socket.send(message)
      await roundTrip()
      await host.ping()
      expect(host.far.runs).toEqual([])
    }),
    400,
  )
  await check(
    fc.asyncProperty(fc.integer({ min: 1, max: 100_000 }), fc.nat(CLIENT_MESSAGE_BYTES), async (excess, cut) => {
      const sender = await openSocket(host)
      const padded = JSON.stringify(CLICK).padEnd(CLIENT_MESSAGE_BYTES + excess)
      sender.send(padded.slice(0, cut), { fin: false })
      sender.send(padded.slice(cut))
      expect((await once(sender, 'close'))[0]).toBe(1009)
    }),
    5,
  )
  await roundTrip()
  socket.terminate()
  await expectUnharmed(host)
})
