import { once } from 'node:events'
import { createServer } from 'node:http'
import { test as base, expect, vi } from 'vitest'
import { ModelAgent } from '../../host/server/chat/loop/model-agent.ts'
import { LIMITS } from '../../protocol/limits.ts'
import { Redactor } from '../../protocol/redact.ts'
import { Model } from '../support/model.ts'

const KEY = 'sk-live-0123456789abcdef'
const CLICK = ['click', { tabId: 't1', selector: 'e1' }]
const INSPECT = ['inspect', { tabId: 't1' }]

const test = base.extend({
  model: async ({}, use) => {
    const model = await Model.start()
    await use(model)
    await model.close()
  },
})

/** An agent whose calls get their results from `answer`, and all that it did and showed. */
function chat(settings, { answer = () => ({}), silenceMs = undefined } = {}) {
  const [calls, shown, written] = [[], [], { answer: '', thought: '' }]
  const call = async (request) => {
    calls.push({ ...request.call, ...request.options })
    const { imageData, ...result } = answer(request.call)
    return { result: { ok: true, ...result }, imageData }
  }
  const agent = new ModelAgent(settings, { call, previewTabs: async () => [] }, silenceMs)
  const write = (kind, text) => {
    written[kind] += text
  }
  const send = (prompt = 'Go', { signal = new AbortController().signal, history = [] } = {}) =>
    agent.run({ prompt, history, signal, redactor: new Redactor(), write, show: (_key, body) => shown.push(body) })
  return { send, calls, shown, written }
}

const rolesOf = (request) => request.messages.map(({ role }) => role).join(' ')
const viewOf = (text) => ({ tabId: 't1', page: { text, controls: [], frames: [], viewport: {} } })

test('malformed calls go back as errors, in a list that a strict server takes', async ({ model }) => {
  const { send, calls, shown } = chat(model.settings())
  const withoutId = { tool_calls: [{ index: 9, function: { name: 'list_tabs' } }] }
  const written = [['inspect', '{"tabId": "t1'], ['take photo'], ['read', '[1]'], ['logs', '"{\\"tabId\\":\\"t1\\"}"']]
  model.script({ calls: written, deltas: [withoutId] }, 'Done')
  await send()
  expect(model.requests[1].results).toEqual([
    expect.stringMatching(/^INVALID_ARGUMENT.*not valid JSON/),
    expect.stringMatching(/^INVALID_ARGUMENT.*no tool "take photo"/),
    expect.stringMatching(/^INVALID_ARGUMENT.*one object/),
    expect.stringMatching(/^ok/),
    expect.stringMatching(/^ok/),
  ])
  expect(model.requests[1].messages.at(-1).tool_call_id).toMatch(/^\w{9}$/)
  expect(calls.map(({ tool }) => tool)).toEqual(['logs', 'list_tabs'])
  expect(shown.map(({ status }) => status)).toEqual(['failed', 'failed', 'failed'])
})

test('after a failed action, the same reply may look but not act', async ({ model }) => {
  const answer = ({ tool }) => (tool === 'fill' ? { ok: false, error: { code: 'NOT_FOUND', message: 'No.' } } : {})
  const { send, calls } = chat(model.settings(), { answer })
  model.script({ calls: [['fill', { tabId: 't1', selector: 'e9', value: 'x' }], CLICK, INSPECT] }, 'Done')
  await send()
  expect(calls.map(({ tool }) => tool)).toEqual(['fill', 'inspect'])
  expect(model.requests[1].results[1]).toContain('Not run')
})

test('Stop between two calls runs no more, keeps no image, and the conversation goes on', async ({ model }) => {
  const stop = new AbortController()
  const answer = () => {
    stop.abort()
    return { image: { width: 1, height: 1, mimeType: 'image/png' }, imageData: 'AAAA' }
  }
  const { send, calls } = chat(model.settings({ vision: true }), { answer })
  model.script({ calls: [['screenshot', { tabId: 't1' }], CLICK] }, { calls: [['take photo']] }, 'Done')
  await expect(send('Go', { signal: stop.signal })).rejects.toThrow()
  await send('Again')
  expect(calls).toHaveLength(1)
  expect(rolesOf(model.requests[1])).toBe('system user assistant tool tool assistant user')
  expect(model.requests[1].results[1]).toContain('before this call ran')
  expect(model.requests[2].images).toEqual([])
})

test.for([
  [{ status: 401, error: `Wrong key ${KEY}, or sk-live-****cdef` }, /refused the key.*apiKey/],
  [{ status: 404 }, /no model "scripted".*ollama pull/],
  [{ status: 429, headers: { 'retry-after': '7' } }, /Wait 7 s/],
  [{ status: 400, error: 'the request exceeds the available context size' }, /is full.*new conversation/],
  [{ status: 400, error: 'scripted does not support tools' }, /can call tools.*does not support tools/],
  [{ status: 307, headers: { location: '/v1/chat/completions' } }, /redirects/],
  [{ status: 503 }, /failed. Press Retry/],
  [{ status: 200 }, /gave no answer/],
  [{ calls: [CLICK], end: 'drop' }, /broke off/],
  [{ calls: [CLICK], end: 'hang' }, /sent nothing/],
])('%j says what to do, is not repeated, and can be retried', async ([failure, advice], { model }) => {
  const silenceMs = failure.end === 'hang' ? 1_000 : undefined
  const { send, calls, written } = chat(model.settings({ apiKey: KEY }), { silenceMs })
  model.script(failure, 'Done')
  const { message } = await send().catch((error) => error)
  expect(message).toMatch(advice)
  expect(message).not.toMatch(/sk-live|cdef/)
  expect([model.requests.length, calls.length]).toEqual([1, 0])
  await send()
  expect(written.answer).toBe('Done')
})

test('a server that is down is named', async () => {
  const model = await Model.start()
  const settings = model.settings()
  await model.close()
  await expect(chat(settings).send()).rejects.toThrow(`Cannot reach ${settings.baseUrl}. Start the server`)
})

test('only the key in the settings is ever sent', async ({ model, onTestFinished }) => {
  onTestFinished(() => vi.unstubAllEnvs())
  for (const name of ['API_KEY', 'ADMIN_KEY', 'ORG_ID', 'PROJECT_ID']) vi.stubEnv(`OPENAI_${name}`, 'ambient')
  vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'X-Key: ambient')
  model.otherwise = 'Done'
  await chat(model.settings()).send()
  await chat({ ...model.settings({ apiKey: ` ${KEY}\n` }), baseUrl: `${model.baseUrl}/chat/completions/` }).send()
  expect(model.requests.map(({ headers }) => headers.authorization)).toEqual([undefined, `Bearer ${KEY}`])
  expect(JSON.stringify(model.requests)).not.toContain('ambient')
})

test.for([
  [undefined, undefined, true],
  [undefined, ['tools'], true],
  [undefined, ['tools', 'vision'], false],
  [false, ['vision'], true],
  [true, undefined, false],
])('vision %s with capabilities %j', async ([vision, capabilities, noImages], { model }) => {
  const { send, calls } = chat(model.settings({ vision }))
  model.capabilities = capabilities
  model.script({ calls: [['screenshot', { tabId: 't1' }]] }, 'Done')
  await send()
  expect(calls).toMatchObject([{ noImages }])
})

test('a full context drops what earlier pages showed, and asks once more', async ({ model }) => {
  const answer = ({ tool }) => (tool === 'read' ? { text: 'An article' } : viewOf('A form'))
  const { send, shown } = chat(model.settings(), { answer })
  model.script({ calls: [['read', { tabId: 't1' }], INSPECT] }, { status: 400, error: 'prompt is too long' }, 'Done')
  await send()
  expect(model.requests[1].text).toContain('An article')
  expect(model.requests[2].text).not.toContain('An article')
  expect(model.requests[2].last).toContain('A form')
  expect(shown).toMatchObject([{ text: expect.stringContaining('context was full') }])
})

test('a model that never finishes is stopped with a notice', async ({ model }) => {
  const { send, calls, shown } = chat(model.settings())
  model.otherwise = { calls: [CLICK] }
  await send()
  expect(calls).toHaveLength(LIMITS.modelRequests)
  expect(shown).toMatchObject([{ kind: 'notice', text: expect.stringContaining(`${LIMITS.modelRequests} steps`) }])
})

test('reasoning is a thought, a cut answer says so, and history is restored once', async ({ model }) => {
  const { send, written, shown } = chat(model.settings())
  const history = [
    { role: 'user', text: 'Earlier' },
    { role: 'assistant', text: 'Yes' },
  ]
  model.script({ thought: 'a', deltas: [{ reasoning: 'b' }, { content: 'One' }] })
  model.script({ text: '<think>c</think>Two', finishReason: 'length' })
  await send('Go', { history })
  await send('More', { history })
  expect(written).toEqual({ thought: 'abc', answer: 'OneTwo' })
  expect(shown).toMatchObject([{ text: expect.stringContaining('cut off') }])
  expect(model.requests[1].messages.slice(1).map(({ content }) => content)).toEqual([
    'Earlier',
    'Yes',
    'Go',
    'One',
    'More',
  ])
})

test('a short key, and one in the address, are masked where the server repeats them', async ({ onTestFinished }) => {
  const server = createServer(({ url, headers }, response) =>
    response.writeHead(400).end(`${url} ${headers.authorization}`),
  )
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  const { send } = chat({
    baseUrl: `http://127.0.0.1:${server.address().port}/v1?key=query-0123`,
    model: 'm',
    apiKey: 'k3y',
  })
  await expect(send()).rejects.toThrow('?key=•••• Bearer ••••')
})
