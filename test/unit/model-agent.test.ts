import { once } from 'node:events'
import { createServer } from 'node:http'
import { test as base, expect, vi } from 'vitest'
import { LIMITS } from '../../protocol/limits.ts'
import { Model } from '../support/model.ts'
import { AT_ONCE, CLICK, chat, INSPECT, PICTURE, SCREENSHOT, startModel, viewOf } from './support/model-chat.ts'

const KEY = 'sk-live-0123456789abcdef'

const test = base.extend({ model: async ({}, use) => use(await startModel()) })

const rolesOf = (request) => request.messages.map(({ role }) => role).join(' ')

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
  expect(model.requests[1].messages.at(-1).tool_call_id).toMatch(/^\w+$/)
  expect(calls.map(({ tool }) => tool)).toEqual(['logs', 'list_tabs'])
  expect(shown).toMatchObject(
    [/not valid JSON/, /no tool/, /one object/].map((why) => ({ status: 'failed', title: expect.stringMatching(why) })),
  )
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
    return PICTURE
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
  [{ status: 401, error: `Wrong key ${KEY}, or sk-live-****cdef` }, /refused the key.*under Agents/],
  [{ status: 400, error: 'API key not valid. Please pass a valid API key.' }, /refused the key/],
  [{ status: 402, error: 'Insufficient Balance' }, /no credit left.*Insufficient Balance/],
  [{ status: 429, body: '{"error":{"message":"Over quota","code":"insufficient_quota"}}' }, /no credit left/],
  [{ status: 404 }, /no model "scripted".*ends in \/v1/],
  [{ status: 429, headers: { 'retry-after': '700' } }, /Wait 700 s/],
  [{ status: 429, body: '[{"error":{"message":"Slow","details":[{"retryDelay":"95s"}]}}]' }, /Wait 95 s.*Slow/],
  [{ status: 400, error: 'the request exceeds the available context size' }, /is full.*new conversation/],
  [{ status: 400, error: 'scripted does not support tools' }, /can call tools.*does not support tools/],
  [{ status: 307, headers: { location: '/v1/chat/completions' } }, /redirects/],
  [{ status: 200 }, /broke off.*Scripted failure/],
  [{ thought: 'Only that' }, /gave no answer/],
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

test('a server that stays busy is given up on, and its page is not printed', async ({ model }) => {
  const body = '<html><head><title>502 Bad Gateway</title></head><body><h1>Oops</h1></body></html>'
  model.otherwise = { status: 502, headers: { 'retry-after': new Date(0).toUTCString() }, body }
  await expect(chat(model.settings()).send()).rejects.toThrow(/failed\. .*Retry\. \(502 Bad Gateway\)$/)
  expect(model.requests).toHaveLength(1 + LIMITS.modelRetries)
})

test('the wait that a server asks for is kept, and Stop ends it', async ({ model }) => {
  const stop = new AbortController()
  const { send, shown } = chat(model.settings())
  model.script({ status: 429, headers: { 'retry-after': '45' } })
  const turn = send('Go', { signal: stop.signal })
  await expect.poll(() => shown[0]?.text).toContain('after 45 s')
  stop.abort()
  await expect(turn).rejects.toThrow()
  expect(model.requests).toHaveLength(1)
})

test('a failure within a stream is repeated only if nothing has been shown', async ({ model }) => {
  const { send, written } = chat(model.settings())
  const overloaded = { end: 'error', error: 'Overloaded' }
  model.script(overloaded, { status: 500, headers: AT_ONCE }, { ...overloaded, text: 'Once' })
  await expect(send()).rejects.toThrow('Overloaded')
  expect([model.requests.length, written.answer]).toEqual([3, 'Once'])
})

test.for([
  ['malformed calls', (number) => ['click', { [`tab${number}`]: 't1' }], /tabId/],
  ['one call that fails', () => CLICK, /Nothing matches/],
])('a model that repeats %s is stopped after three, with the cause', async ([, callFor, cause], { model }) => {
  const answer = () => ({ ok: false, error: { code: 'NOT_FOUND', message: 'Nothing matches.' } })
  model.otherwise = () => ({ calls: [callFor(model.requests.length)] })
  const { message } = await chat(model.settings(), { answer })
    .send()
    .catch((error) => error)
  expect(message).toMatch(/3 times in a row/)
  expect(message).toMatch(cause)
  expect(model.requests).toHaveLength(3)
})

test('a model that waits, or tries other ways, goes on', async ({ model }) => {
  const answer = ({ tool }) => ({
    ok: false,
    error: { code: tool === 'click' ? 'NOT_FOUND' : 'TIMEOUT', message: 'No.' },
  })
  const { send, written } = chat(model.settings(), { answer })
  model.script(...Array(4).fill({ calls: [['wait_for', { tabId: 't1', text: 'Paid' }]] }))
  model.script(...['a', 'b', 'c', 'd'].map((selector) => ({ calls: [['click', { tabId: 't1', selector }]] })), 'Done')
  await send()
  expect(written.answer).toBe('Done')
})

test.for([
  ['one index', (call) => ({ ...call, index: 0 })],
  ['no index', (call) => call],
  ['no ID', (call, index) => ({ ...call, index, id: undefined })],
  ['one ID', (call, index) => ({ ...call, index, id: 'same' })],
])('calls with %s stay apart', async ([, asSent], { model }) => {
  const { send, calls } = chat(model.settings())
  const written = ['e1', 'e2'].map((selector) => ({
    id: selector,
    function: { name: 'click', arguments: JSON.stringify({ tabId: 't1', selector }) },
  }))
  model.script({ deltas: written.map((call, index) => ({ tool_calls: [asSent(call, index)] })) }, 'Done')
  await send()
  expect(calls.map(({ args }) => args.selector)).toEqual(['e1', 'e2'])
  expect(new Set(model.requests[1].messages[2].tool_calls.map(({ id }) => id)).size).toBe(2)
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
  await chat(model.settings({ provider: 'openai' }))
    .send()
    .catch(() => {})
  await chat({ ...model.settings({ apiKey: ` ${KEY}\n` }), baseUrl: `${model.baseUrl}/chat/completions/` }).send()
  expect(model.requests.map(({ headers }) => headers.authorization)).toEqual([undefined, `Bearer ${KEY}`])
  expect(model.lookups).toHaveLength(1)
  expect(JSON.stringify([...model.requests, ...model.lookups].map(({ headers }) => headers))).not.toContain('ambient')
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
  model.script({ calls: [SCREENSHOT] }, { calls: [SCREENSHOT] }, 'Done')
  await send()
  expect(calls).toMatchObject([{ noImages }, { noImages }])
  expect(model.lookups).toHaveLength(vision === undefined ? 1 : 0)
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
