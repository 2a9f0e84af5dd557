import { getEventListeners } from 'node:events'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { Journal } from '../../host/journal/journal.ts'
import { ExtensionLink } from '../../host/server/conversations/extension-link.ts'
import { Conversations } from '../../host/server/conversations/registry.ts'
import { parseCall } from '../../protocol/tools/parse-call.ts'
import { FarEnd } from './support/far-end.ts'
import { scratchFolder } from './support/scratch.ts'

beforeEach(() => vi.useFakeTimers())
afterEach(() => vi.useRealTimers())

const pass = (ms = 0) => vi.advanceTimersByTimeAsync(ms)
const CLICKS = { tabId: 't1', selector: 'e1', count: 5 }

function start() {
  const link = new ExtensionLink(
    (message) => far.peer.receive(message),
    {},
    () => {},
  )
  const far = new FarEnd((message) => link.receive(message))
  const deps = { settings: { check() {} }, log() {}, journal: new Journal(), home: {} }
  const conversations = new Conversations(() => link, deps)
  const join = (more = {}) => conversations.join({ label: 'test', projectIsChosen: false, ...more })
  return { link, far, conversations, join, conversation: join() }
}

function call(conversation, tool, args = {}, options = {}) {
  const stop = new AbortController()
  const state = { cancel: () => stop.abort(), result: undefined }
  conversation.call({ call: parseCall(tool, args), options, signal: stop.signal, onProgress() {} }).then((reply) => {
    state.result = reply.result
  })
  return state
}

test('a silent extension costs a TIMEOUT at the deadline, with the last known count', async () => {
  const { far, conversation } = start()
  const clicks = call(conversation, 'click', CLICKS)
  await pass()
  far.runs[0].report({ dispatched: true, completed: 2 })
  await pass(16_999)
  expect(clicks.result).toBeUndefined()
  await pass(1)
  expect(clicks.result).toMatchObject({ error: { code: 'TIMEOUT' }, dispatched: true, completed: 2, requested: 5 })
  expect(far.runs[0].deadline).toBe(Date.now())
  expect(far.runs[0].signal.aborted).toBe(true)
})

test('the deadline counts from leaving the queue, and another conversation does not wait', async () => {
  const { far, conversation, join } = start()
  call(conversation, 'inspect', { tabId: 't1' })
  call(conversation, 'list_tabs')
  call(join(), 'list_frames', { tabId: 't2' })
  await pass()
  expect(far.runs.map(({ tool }) => tool)).toEqual(['inspect', 'list_frames'])
  await pass(15_000)
  expect(far.runs[2]).toMatchObject({ tool: 'list_tabs', deadline: Date.now() + 15_000 })
})

test('a cancelled call holds the queue until it has stopped, and the next result tells how far it got', async () => {
  const { far, conversation } = start()
  const clicks = call(conversation, 'click', CLICKS)
  const next = call(conversation, 'list_tabs')
  await pass()
  clicks.cancel()
  await pass(900)
  expect(far.runs).toHaveLength(1)
  const events = [{ kind: 'dialog', text: 'Dismissed' }]
  far.runs[0].answer({ ok: false, error: { code: 'CANCELLED', message: '' }, dispatched: true, completed: 3, events })
  await pass()
  far.runs[1].answer({ ok: true })
  await pass()
  expect(next.result.events).toMatchObject([{ kind: 'dialog' }, { kind: 'cancelled', completed: 3 }])

  const later = call(conversation, 'list_tabs')
  await pass()
  far.runs[2].answer({ ok: true })
  await pass()
  expect(later.result).toEqual({ ok: true })
})

test('the queue moves on a second after a cancellation that gets no answer, and late events are kept', async () => {
  const { far, conversation } = start()
  const clicks = call(conversation, 'click', CLICKS)
  const next = call(conversation, 'list_tabs')
  await pass()
  far.runs[0].report({ dispatched: true, completed: 1 })
  clicks.cancel()
  await pass(1_000)
  expect(clicks.result).toMatchObject({ error: { code: 'CANCELLED' }, completed: 1 })
  far.runs[0].answer({ ok: true, events: [{ kind: 'popup', text: 'Blocked' }] })
  await pass()
  far.runs[1].answer({ ok: true })
  await pass()
  expect(next.result.events.map(({ kind }) => kind)).toEqual(['cancelled', 'popup'])
})

test('a flood of cancelled waiting calls starts none, and does not bury the count of the one that ran', async () => {
  const { far, conversation } = start()
  const calls = Array.from({ length: 60 }, () => call(conversation, 'click', CLICKS))
  await pass()
  far.runs[0].report({ dispatched: true, completed: 4 })
  for (const one of calls) one.cancel()
  const next = call(conversation, 'list_tabs')
  await pass(1_000)
  far.runs[1].answer({ ok: true })
  await pass()
  expect(far.runs.map(({ tool }) => tool)).toEqual(['click', 'list_tabs'])
  expect(next.result.events.length).toBeLessThanOrEqual(20)
  expect(next.result.events).toContainEqual(expect.objectContaining({ completed: 4 }))
})

test('losing the link tells the running call from the waiting one', async () => {
  const { far, link, conversation } = start()
  const [running, waiting] = [call(conversation, 'click', CLICKS), call(conversation, 'click', CLICKS)]
  await pass()
  far.runs[0].report({ dispatched: true, completed: 2 })
  link.close()
  await pass()
  expect(running.result).toMatchObject({ error: { code: 'CONNECTION_LOST' }, dispatched: true, completed: 2 })
  expect(waiting.result).toMatchObject({ error: { code: 'CONNECTION_LOST' }, dispatched: false, completed: 0 })
})

test('a model without vision gets NO_VISION and nothing is captured', async () => {
  const { far, conversation } = start()
  const shot = call(conversation, 'screenshot', { tabId: 't1' }, { noImages: true })
  await pass()
  expect(shot.result.error.code).toBe('NO_VISION')
  expect(far.runs).toEqual([])
})

test('after a restart, only the unnamed conversations that nobody reclaims are ended', async () => {
  const { far, conversations, join } = start()
  conversations.restore([
    { id: 'named', name: 'work', label: 'work', project: '/a' },
    { id: 'reclaimed', label: '' },
    { id: 'orphan', label: '' },
  ])
  expect(join({ reclaim: 'reclaimed' }).info.id).toBe('reclaimed')
  expect(join({ reclaim: 'reclaimed' }).info.id).not.toBe('reclaimed')
  expect(join({ reclaim: 'named' }).info.id).not.toBe('named')
  await pass(10_000)
  expect(far.ended).toEqual(['orphan'])
  expect(join({ name: 'work', project: '/b' }).info).toMatchObject({ id: 'named', project: '/a' })
  expect(() => join({ name: 'work', project: '/b', projectIsChosen: true })).toThrow(/started with the project \/a/)
})

test('a call whose signal has aborted already does not run', async () => {
  const { far, conversation } = start()
  const request = { call: parseCall('reload', { tabId: 't1' }), options: {}, onProgress() {} }
  const reply = conversation.call({ ...request, signal: AbortSignal.abort() })
  await pass()
  expect(far.runs).toEqual([])
  expect((await reply).result).toMatchObject({ error: { code: 'CANCELLED' }, dispatched: false })
})

test('a finished call leaves no listener on its signal', async () => {
  const { far, conversation } = start()
  const { signal } = new AbortController()
  const reply = conversation.call({ call: parseCall('list_tabs', {}), options: {}, signal, onProgress() {} })
  await pass()
  far.runs[0].answer({ ok: true })
  await reply
  expect(getEventListeners(signal, 'abort')).toEqual([])
})

test.each([
  ['in time', 0],
  ['after the host gave up', 20_000],
])("secrets in an older extension's reply that comes %s are kept, and reach no client", async (_when, ms) => {
  const { far, conversations, conversation } = start()
  const { signal } = new AbortController()
  const reply = conversation.call({ call: parseCall('list_tabs', {}), options: {}, signal, onProgress() {} })
  await pass(ms)
  far.runs[0].reply({ result: { ok: true }, newSecrets: ['hunter2-x'] })
  await pass()
  expect(JSON.stringify(await reply)).not.toContain('hunter2')
  expect(conversations.secretsOf(conversation.info.id).all).toEqual([{ text: 'hunter2-x' }])
})

test('secrets are forgotten at the end of their conversation, also of one that the host has not met', async () => {
  const { conversations, conversation } = start()
  for (const id of [conversation.info.id, 'unmet']) {
    conversations.secretsOf(id).replace([{ text: 'hunter2-x' }])
    await conversations.endById(id)
    expect(conversations.secretsOf(id).all).toEqual([])
  }
})

test("a call is not ok if a cancel came between the worker's part and the host's", async () => {
  vi.useRealTimers()
  const { far, join } = start()
  const shot = call(join({ project: scratchFolder() }), 'screenshot', { tabId: 't1', saveAs: 'page.png' })
  await expect.poll(() => far.runs.length).toBe(1)
  shot.cancel()
  far.runs[0].answer({ ok: true })
  await expect.poll(() => shot.result).toBeDefined()
  expect(shot.result).toMatchObject({ ok: false, error: { code: 'CANCELLED' } })
})
