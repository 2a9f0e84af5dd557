import { once } from 'node:events'
import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs'
import { connect } from 'node:net'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { WebSocket } from 'ws'
import { Client } from '../../host/client/client.ts'
import { ProfileHost } from '../../host/server/profile-host.ts'
import { homeAt } from '../../host/shared/home.ts'
import { readHostRecords } from '../../host/shared/host-records.ts'
import { LINK_VERSION } from '../../protocol/identity.ts'
import { FarEnd } from './support/far-end.ts'
import { scratchFolder } from './support/scratch.ts'

const eventually = (probe) => vi.waitFor(probe, { timeout: 10_000, interval: 5 })

async function startHost(home, hello = {}) {
  const host = new ProfileHost({ home, log() {}, clientLines: () => [], send: (message) => far.peer.receive(message) })
  const far = new FarEnd((message) => host.receive(message))
  onTestFinished(() => host.close())
  const defaults = { linkVersion: LINK_VERSION, version: '0', profileId: 'one', browser: 'Chromium', conversations: [] }
  await far.peer.request('hello', { ...defaults, ...hello })
  return { host, far }
}

function startClient(home, options = {}) {
  const client = new Client({ home, clientName: () => 'test', ...options })
  onTestFinished(() => client.close())
  return client
}

/** Makes one call, answers it, and returns the run as the far end saw it. */
async function roundTrip(client, far) {
  const count = far.runs.length
  const reply = client.call('list_tabs', {})
  await eventually(() => expect(far.runs).toHaveLength(count + 1))
  far.runs[count].answer({ ok: true })
  expect((await reply).result.ok).toBe(true)
  return far.runs[count]
}

function rawSocket({ socket }, token) {
  const headers = token ? { authorization: `Bearer ${token}` } : {}
  return new WebSocket('ws://localhost/', { createConnection: () => connect(socket), headers })
}

test('only a client with the token gets in, and only its owner can read the token', async () => {
  const home = homeAt(scratchFolder())
  await startHost(home)
  const [record] = await readHostRecords(home)
  expect(statSync(record.file).mode & 0o777).toBe(0o600)
  expect(statSync(dirname(record.socket)).mode & 0o777).toBe(0o700)
  for (const token of [undefined, 'wrong', record.token.slice(1)]) {
    await expect(once(rawSocket(record, token), 'open')).rejects.toThrow(/401/)
  }
})

test('malformed and oversized messages cost their sender the connection at most', async () => {
  const home = homeAt(scratchFolder())
  const { far } = await startHost(home)
  const [record] = await readHostRecords(home)
  const socket = rawSocket(record, record.token)
  await once(socket, 'open')
  for (const junk of ['', '{', 'null', '[]', Buffer.from([255, 0]), '{"type":"notice","method":"__proto__"}'])
    socket.send(junk)
  socket.send(
    JSON.stringify({ type: 'request', id: 1, method: 'call', params: { callId: 1, tool: 'list_tabs', args: {} } }),
  )
  expect(JSON.parse((await once(socket, 'message'))[0])).toMatchObject({ type: 'refusal', id: 1 })
  socket.send('a'.repeat(5_000_000))
  expect((await once(socket, 'close'))[0]).toBe(1009)
  await once(connect(record.socket).end('not http\r\n\r\n').resume(), 'close')
  await roundTrip(startClient(home), far)
})

test('a long home path with odd characters works, and closing leaves nothing behind', async () => {
  const home = homeAt(join(scratchFolder(), `a: b#ü'${'x'.repeat(150)}`))
  const { host, far } = await startHost(home)
  await roundTrip(startClient(home), far)
  const [record] = await readHostRecords(home)
  await host.close()
  expect(readdirSync(home.run)).toEqual([])
  expect(existsSync(dirname(record.socket))).toBe(false)
})

test("a dead host's record is no browser, and the next host clears it away", async () => {
  const home = homeAt(scratchFolder())
  mkdirSync(home.run)
  const socket = join(home.run, 'dead.sock')
  writeFileSync(socket, '')
  const record = { version: 1, linkVersion: LINK_VERSION, name: 'dead', profileId: 'one', pid: 1, socket, token: '' }
  writeFileSync(join(home.run, 'dead.json'), JSON.stringify(record))
  const client = startClient(home)
  expect((await client.call('list_tabs', {})).result.error.code).toBe('NOT_CONNECTED')
  await roundTrip(client, (await startHost(home)).far)
  expect(readdirSync(home.run).filter((name) => name.startsWith('dead'))).toEqual([])
})

test('with two browsers a client must pick one, unless its named conversation is in one already', async () => {
  const home = homeAt(scratchFolder())
  await startHost(home)
  const edge = await startHost(home, { profileId: 'two', browser: 'Microsoft Edge' })
  const errorOf = async (options) => (await startClient(home, options).call('list_tabs', {})).result.error
  expect(await errorOf({})).toMatchObject({
    code: 'AMBIGUOUS_BROWSER',
    message: expect.stringMatching(/microsoft-edge-/),
  })
  expect((await errorOf({ browser: 'arc' })).code).toBe('NOT_CONNECTED')
  await roundTrip(startClient(home, { browser: 'Microsoft-Edge', conversation: 'work' }), edge.far)
  await roundTrip(startClient(home, { conversation: 'work' }), edge.far)
  expect((await errorOf({ conversation: 'work', browser: 'chromium' })).code).toBe('INVALID_ARGUMENT')
})

test('calls made before the connection is up keep their order', async () => {
  const home = homeAt(scratchFolder())
  const { far } = await startHost(home)
  const client = startClient(home)
  const replies = ['a', 'b', 'c'].map((tabId) => client.call('inspect', { tabId }))
  for (const index of replies.keys()) {
    await eventually(() => expect(far.runs).toHaveLength(index + 1))
    far.runs[index].answer({ ok: true })
  }
  await Promise.all(replies)
  expect(far.runs.map(({ args }) => args.tabId)).toEqual(['a', 'b', 'c'])
})

test('a call in flight when the host goes is not replayed, and the client gets its conversation back', async () => {
  const home = homeAt(scratchFolder())
  const first = await startHost(home)
  const client = startClient(home)
  const lost = client.call('click', { tabId: 't1', selector: 'e1' })
  await eventually(() => expect(first.far.runs).toHaveLength(1))
  await first.host.close()
  expect((await lost).result).toMatchObject({ error: { code: 'CONNECTION_LOST' }, dispatched: true })
  expect(first.far.ended).toEqual([])

  const { conversation } = first.far.runs[0]
  const { far } = await startHost(home, { conversations: [conversation] })
  expect(await roundTrip(client, far)).toMatchObject({ tool: 'list_tabs', conversation })
  await client.close()
  expect(far.ended).toEqual([conversation.id])
})

test('a cancellation that crosses the answer is still reported with the next result', async () => {
  const home = homeAt(scratchFolder())
  const { far } = await startHost(home)
  const client = startClient(home)
  const stop = new AbortController()
  const click = client.call('click', { tabId: 't1', selector: 'e1' }, { signal: stop.signal })
  await eventually(() => expect(far.runs).toHaveLength(1))
  far.runs[0].answer({ ok: true })
  stop.abort()
  await click
  const next = client.call('list_tabs', {})
  await eventually(() => expect(far.runs).toHaveLength(2))
  far.runs[1].answer({ ok: true })
  expect((await next).result.events).toMatchObject([{ kind: 'cancelled', completed: 1 }])
})

test('an extension of another version is told what to do, and is not offered to clients', async () => {
  const home = homeAt(scratchFolder())
  await expect(startHost(home, { linkVersion: LINK_VERSION + 1 })).rejects.toThrow(
    /Update the host: run `tabreins setup`/,
  )
  expect(await readHostRecords(home)).toEqual([])
})

test.each([
  [-1, 'host'],
  [1, 'client'],
])('a host whose link version is %i from the client gets no call, and the %s is to be updated', async (step, older) => {
  const home = homeAt(scratchFolder())
  const { far } = await startHost(home)
  const [{ file, ...record }] = await readHostRecords(home)
  writeFileSync(file, JSON.stringify({ ...record, linkVersion: LINK_VERSION + step }))
  const { error } = (await startClient(home).call('list_tabs', {})).result
  expect(error).toMatchObject({ code: 'NOT_CONNECTED', message: expect.stringContaining(`Update the ${older}`) })
  expect(far.runs).toEqual([])
})
