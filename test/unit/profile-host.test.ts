import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { readdirSync, statSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { ProfileHost } from '../../host/server/profile-host.ts'
import { homeAt } from '../../host/shared/home.ts'
import { FarEnd } from './support/far-end.ts'
import { scratchFolder } from './support/scratch.ts'

function startHost(home = homeAt(scratchFolder())) {
  const logged = []
  const host = new ProfileHost({
    home,
    log: (event) => logged.push(event),
    send: (message) => far.peer.receive(message),
  })
  const far = new FarEnd((message) => host.receive(message))
  onTestFinished(() => host.close())
  return { home, far, logged, peer: far.peer }
}

test('a handover key outlives its host, is private, and is given once and to its own profile', async () => {
  const { home, peer } = startHost()
  await peer.request('keepHandoverKey', { profileId: '../one', key: 'k' })
  expect(readdirSync(home.run).map((name) => statSync(join(home.run, name)).mode & 0o777)).toEqual([0o600])
  const next = startHost(home).peer
  const take = (profileId) => next.request('takeHandoverKey', { profileId })
  expect([await take('two'), await take('../one'), await take('../one')]).toEqual([null, 'k', null])
  expect(readdirSync(home.run)).toEqual([])
})

test('a handover key that is over a minute old is removed, and not given', async () => {
  const { home, peer } = startHost()
  await peer.request('keepHandoverKey', { profileId: 'one', key: 'k' })
  vi.setSystemTime(Date.now() + 60_001)
  onTestFinished(() => void vi.useRealTimers())
  expect(await peer.request('takeHandoverKey', { profileId: 'one' })).toBeNull()
  expect(readdirSync(home.run)).toEqual([])
})

test('a notice that the host drops is logged, without its content', async () => {
  const { peer, logged } = startHost()
  peer.notify('secrets', { secrets: 'hunter2-x' })
  await expect.poll(() => logged).toEqual([{ event: 'dropped', method: 'secrets', code: 'INVALID_ARGUMENT' }])
})

test.each([
  ['in pieces', true, ['Key=', '••••.']],
  ['whole, to an older extension', false, ['Key=', 'Key=••••.']],
])(
  'an answer is sent %s, masked by secrets that came before the host met the chat',
  async (_how, takesPieces, texts) => {
    const server = createServer()
    await once(server.listen(0, '127.0.0.1'), 'listening')
    onTestFinished(() => server.close().closeAllConnections())
    const { home, far, peer } = startHost()
    const agent = { baseUrl: `http://127.0.0.1:${server.address().port}`, model: 'm' }
    writeFileSync(home.config, JSON.stringify({ agents: { agent } }))
    const conversation = { id: randomUUID(), label: 'Chat', fromPanel: true }
    peer.notify('secrets', { conversationId: conversation.id, secrets: [{ text: 'hunter2-x' }] })
    await peer.request('entries', { conversationId: conversation.id, takesPieces })
    const asked = once(server, 'request')
    await peer.request('startTurn', { conversation, agentId: 'agent', message: { text: 'Go' }, tabIds: [] })

    const [, response] = await asked
    const answers = () => far.entries.flatMap(({ entry: { body } }) => (body.kind === 'answer' ? body.text : []))
    for (const [index, content] of ['Key=hunt', 'er2-x.'].entries()) {
      response.write(`data: ${JSON.stringify({ choices: [{ delta: { content } }] })}\n\n`)
      await expect.poll(answers, { timeout: 10_000 }).toEqual(texts.slice(0, index + 1))
    }
  },
)
