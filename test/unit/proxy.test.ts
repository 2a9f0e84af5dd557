import { once } from 'node:events'
import { createServer, request } from 'node:http'
import { connect } from 'node:net'
import { text } from 'node:stream/consumers'
import { connect as connectTls, createServer as createTlsServer } from 'node:tls'
import { expect, onTestFinished, test } from 'vitest'
import { startProxy } from '../../host/server/isolated/proxy.ts'

const PUBLIC = '93.184.216.34'

/** A proxy that allows shop.example, and whose dialer leads to `server` whatever address it is given. */
async function proxyTo(server, options = {}) {
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const [steps, upstreams] = [[], []]
  const proxy = await startProxy({
    policy: { headless: true, allow: ['shop.example'], deny: [], privateNetwork: false },
    grantedOrigins: () => [],
    onRefusal: ({ host, port }) => steps.push(`refuse ${host} ${port}`),
    resolve: async (name) => steps.push(`resolve ${name}`) && [PUBLIC],
    async dial(address, port) {
      steps.push(`dial ${address} ${port}`)
      upstreams.push(connect(server.address().port, '127.0.0.1'))
      return upstreams.at(-1)
    },
    ...options,
  })
  onTestFinished(() => Promise.all([proxy.close(), server.close()]))
  const credentials = `Basic ${btoa(`${proxy.username}:${proxy.password}`)}`
  const open = () => connect(proxy.port, '127.0.0.1').on('error', () => {})
  const send = (line, headers = '', authorization = `Proxy-Authorization: ${credentials}\r\n`) => {
    const socket = open()
    socket.write(`${line} HTTP/1.1\r\nHost: other.example\r\n${authorization}${headers}\r\n`)
    return socket
  }
  return { ...proxy, steps, upstreams, credentials, open, send }
}

const UPGRADE = 'Connection: Upgrade\r\nUpgrade: websocket\r\n'
const everyKind = (host) => [
  [`GET http://${host}/`, 'Connection: close\r\n'],
  [`CONNECT ${host}:443`, ''],
  [`GET http://${host}/`, UPGRADE],
]
const firstData = async (socket) => String((await once(socket, 'data'))[0])

test('a client without the credentials gets a challenge and nothing else', async () => {
  const proxy = await proxyTo(createServer())
  const wrong = `Proxy-Authorization: Basic ${btoa(`${proxy.username}:${'0'.repeat(proxy.password.length)}`)}\r\n`
  for (const [line, headers] of everyKind('shop.example'))
    for (const authorization of ['', wrong])
      expect(await text(proxy.send(line, headers, authorization))).toMatch(/^HTTP\/1.1 407 .*Proxy-Authenticate/s)
  expect(proxy.steps).toEqual([])
})

test('what is refused, malformed or fails gets no answer at all', async () => {
  const proxy = await proxyTo(createServer((_request, response) => response.writeHead(407).end()))
  const malformed = [['GET /'], ['GET ftp://shop.example/'], ['CONNECT shop.example'], ['CONNECT a@shop.example:1']]
  for (const [line, headers] of [...everyKind('bank.example'), ...malformed, ['nonsense']])
    expect(await text(proxy.send(line, headers)), line).toBe('')
  expect(proxy.steps).toEqual(['refuse bank.example 80', 'refuse bank.example 443', 'refuse bank.example 80'])
  expect(await text(proxy.send('GET http://shop.example/asks-for-proxy-credentials'))).toBe('')
  const failing = await proxyTo(createServer(), { dial: () => Promise.reject(new Error('refused')) })
  for (const [line, headers] of everyKind('shop.example')) expect(await text(failing.send(line, headers))).toBe('')
})

test('a request keeps its host, path and body, and loses what was meant for the proxy', async () => {
  const proxy = await proxyTo(
    createServer(async (incoming, response) => {
      const { url, headers } = incoming
      response.writeHead(201, { 'set-cookie': ['a=1', 'b=2'], connection: 'x-hop', 'x-hop': '1' })
      response.end(JSON.stringify({ url, headers, body: await text(incoming) }))
    }),
  )
  const headers = { 'proxy-authorization': proxy.credentials, connection: 'x-hop', 'x-hop': '1', cookie: 'c=3' }
  const path = "http://shop.example:8080//a?b='c'"
  const sent = request({ host: '127.0.0.1', port: proxy.port, method: 'POST', path, headers })
  sent.write('in ')
  const [answer] = await once(sent.end('chunks'), 'response')
  const seen = JSON.parse(await text(answer))
  expect(seen).toMatchObject({ url: "//a?b='c'", body: 'in chunks', headers: { host: 'shop.example:8080' } })
  expect(Object.keys(seen.headers).sort()).toEqual(['connection', 'cookie', 'host', 'transfer-encoding'])
  expect([answer.statusCode, answer.headers['set-cookie']]).toEqual([201, ['a=1', 'b=2']])
  expect(answer.headers).not.toHaveProperty('x-hop')
  expect(proxy.steps).toEqual(['resolve shop.example', `dial ${PUBLIC} 8080`])
})

test('each request on one client socket is checked anew, so a name that turns private is refused', async () => {
  const answers = [[PUBLIC], ['10.0.0.1']]
  const server = createServer((_request, response) => response.end())
  const proxy = await proxyTo(server, { resolve: async () => answers.shift() })
  const socket = proxy.send('GET http://shop.example/')
  expect(await firstData(socket)).toMatch(/^HTTP\/1.1 200/)
  socket.write(`GET http://shop.example/ HTTP/1.1\r\nHost: a\r\nProxy-Authorization: ${proxy.credentials}\r\n\r\n`)
  await once(socket, 'close')
  expect(proxy.steps).toEqual([`dial ${PUBLIC} 80`, 'refuse shop.example 80'])
})

test('a tunnel keeps the name in the TLS handshake', async () => {
  const names = []
  const SNICallback = (name, done) => names.push(name) && done(new Error('This server has no certificate.'))
  const proxy = await proxyTo(createTlsServer({ SNICallback }))
  const socket = proxy.send('CONNECT shop.example:443')
  expect(await firstData(socket)).toMatch(/^HTTP\/1.1 200/)
  await once(connectTls({ socket, servername: 'shop.example' }), 'error')
  expect(names).toEqual(['shop.example'])
  expect(proxy.steps).toEqual(['resolve shop.example', `dial ${PUBLIC} 443`])
})

test('an upgrade carries bytes both ways until the proxy closes, which ends both sockets', async () => {
  const server = createServer().on('upgrade', ({ headers }, socket) => {
    socket.write(JSON.stringify(headers))
    socket.on('error', () => {}).pipe(socket)
  })
  const proxy = await proxyTo(server)
  const socket = proxy.send('GET http://shop.example/live', UPGRADE)
  const seen = JSON.parse(await firstData(socket))
  expect(seen).toEqual({ host: 'shop.example', connection: 'Upgrade', upgrade: 'websocket' })
  socket.write('echo')
  expect(await firstData(socket)).toBe('echo')
  await Promise.all([once(socket, 'close'), once(proxy.upstreams[0], 'close'), proxy.close()])
})

test('sockets are bounded in number and in idle time', async () => {
  const few = await proxyTo(createServer(), { mostSockets: 1 })
  expect(await firstData(few.send('CONNECT shop.example:443'))).toMatch(/^HTTP\/1.1 200/)
  expect(await text(few.open())).toBe('')
  const impatient = await proxyTo(createServer(), { idleMs: 200 })
  for (const [line, headers] of everyKind('shop.example')) await text(impatient.send(line, headers))
  await expect.poll(() => impatient.upstreams.every((upstream) => upstream.destroyed)).toBe(true)
})
