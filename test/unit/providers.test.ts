import { describe, expect, test } from 'vitest'
import { tryListing } from '../../host/server/chat/loop/trials.ts'
import { addressOf } from '../../host/server/chat/models/address.ts'
import { anthropic } from '../support/providers/anthropic.ts'
import * as completions from '../support/providers/chat-completions.ts'
import { gemini } from '../support/providers/gemini.ts'
import { ollama } from '../support/providers/ollama.ts'
import { openai } from '../support/providers/responses.ts'
import { AT_ONCE, CLICK, chat, INSPECT, PICTURE, SCREENSHOT, startModel, viewOf } from './support/model-chat.ts'

const KEY = 'made-up-0123456789'

// The last three are settings of the first release, with a gateway in front of another provider.
const SERVERS = [
  ['OpenAI', openai, { provider: 'openai', model: 'gpt-6-astra' }],
  ['Anthropic', anthropic, { provider: 'anthropic', model: 'claude-sonnet-5-5' }],
  ['Gemini', gemini, { provider: 'gemini', model: 'gemini-3-pro' }],
  ['OpenRouter', completions.openrouter, { provider: 'openrouter', model: 'google/gemini-3-pro' }],
  ['DeepSeek', completions.deepseek, { provider: 'deepseek', model: 'deepseek-reasoner', vision: true }],
  ['Mistral', completions.mistral, { provider: 'mistral', model: 'magistral-medium' }],
  ['Ollama', ollama, { provider: 'ollama', model: 'qwen3' }],
  ['a server like Groq', completions.compatibleWithReasoning, { model: 'any', vision: true }],
  ['a server like DeepSeek', completions.deepseek, { model: 'any', vision: true }],
  ['a server like Gemini', completions.geminiCompatible, { model: 'any', vision: true }],
]

const answer = ({ tool }) => (tool === 'screenshot' ? PICTURE : viewOf('A basket. '.repeat(300)))

describe.for(SERVERS)('%s', ([, dialect, own]) => {
  async function start() {
    const model = await startModel(dialect)
    Object.assign(model, { models: [own.model], key: dialect.keyOf && KEY })
    const settings = model.settings({ ...own, apiKey: KEY })
    return { model, settings, ...chat(settings, { answer }) }
  }

  test('takes tools, reasoning, an image and a second message', async () => {
    const { model, send, calls, written, counted } = await start()
    model.script(
      { thought: 'First look. ', text: 'Looking. ', calls: [INSPECT, ['list_tabs']] },
      { calls: [SCREENSHOT, CLICK] },
      { thought: 'It is white. ', calls: [['take photo'], CLICK] },
      { thought: 'So.', text: 'White. ' },
      { calls: [CLICK] },
      'Again.',
    )
    await send('What colour?')
    await send('Click it')
    expect(written).toEqual({ thought: 'First look. It is white. So.', answer: 'Looking. White. Again.' })
    expect(calls.map(({ tool }) => tool)).toEqual(['inspect', 'list_tabs', 'screenshot', 'click', 'click', 'click'])
    const image = `data:image/png;base64,${PICTURE.imageData}`
    expect(model.requests.map(({ images }) => images)).toEqual([[], [], [image], [image], [], []])
    expect(model.requests[5].text).toMatch(/real browser.*What colour\?.*A basket.*White\..*Click it/s)
    expect(JSON.stringify(model.requests[5].body)).toContain(
      dialect === completions.geminiCompatible ? 'signature' : 'First look',
    )
    expect(counted).toMatchObject(Array(6).fill({ input: 1_000, output: 20 }))
    // Only the end of the turn, which takes the image away, costs the cache. Ollama does not say what it has cached.
    if (dialect !== ollama)
      expect(counted.map(({ cached }) => cached > 0)).toEqual([false, true, true, true, false, true])
  })

  test('takes a chat that is restored, or stopped between two calls', async () => {
    const { model, settings } = await start()
    const stop = new AbortController()
    const { send, written } = chat(settings, { answer: () => stop.abort() ?? {} })
    const history = ['user', 'user', 'assistant'].map((role) => ({ role, text: 'Earlier' }))
    model.script({ thought: 'Twice', calls: [CLICK, CLICK] }, 'Done')
    await expect(send('Go', { history, signal: stop.signal })).rejects.toThrow()
    await send('Again')
    expect(written.answer).toBe('Done')
  })

  test.for(['close', 'drop'])('has an answer that ends with %s taken as broken off', async (end) => {
    const { model, send, written } = await start()
    model.script({ text: 'You owe 1', end })
    await expect(send()).rejects.toThrow('broke off')
    expect([written.answer, model.requests.length]).toEqual(['You owe 1', 1])
  })

  test('has its own words shown, before and within an answer', async () => {
    const { model, send, written } = await start()
    model.script({ status: 400, error: 'No such knob' }, { text: 'So', end: 'error', error: 'Out of juice' })
    await expect(send()).rejects.toThrow(/refused the request.*\(400: No such knob\)$/)
    await expect(send()).rejects.toThrow(/\(.*Out of juice\)$/)
    expect(written.answer).toBe('So')
  })

  test('is asked again while it is busy, and says when an answer is cut off', async () => {
    const { model, send, written, shown } = await start()
    model.script(
      { status: 429, headers: AT_ONCE },
      { status: 503, headers: AT_ONCE },
      { text: 'Do', finishReason: 'length' },
    )
    await send()
    expect(written.answer).toBe('Do')
    expect(shown.map(({ text }) => /busy|cut off/.exec(text)[0])).toEqual(['busy', 'busy', 'cut off'])
  })

  test('lists the models that call tools, and a wrong key is called that', async () => {
    const { model, settings } = await start()
    const { signal } = new AbortController()
    expect(await tryListing(settings, {}, signal)).toEqual([own.model])
    model.key = 'another'
    await expect(tryListing(settings, {}, signal)).rejects.toThrow(/refused the key.*not valid/)
    await expect(chat(settings).send()).rejects.toThrow(/refused the key.*not valid/)
  })
})

test('a server like Mistral, which refuses to count tokens, is not asked to again', async () => {
  const model = await startModel(completions.mistral)
  const { send, written } = chat(model.settings({ vision: true }), { answer })
  model.script({ thought: 'Hm', calls: [SCREENSHOT] }, 'White')
  await send()
  expect(written).toEqual({ thought: 'Hm', answer: 'White' })
  expect(model.requests.map(({ body }) => 'stream_options' in body)).toEqual([true, false, false])
})

test('Claude through OpenRouter is asked to cache', async () => {
  const model = await startModel(completions.openrouter)
  model.script('Done')
  await chat(model.settings({ model: 'anthropic/claude-sonnet-5', apiKey: 'sk-or-made-up' })).send()
  expect(model.requests[0].body.cache_control).toEqual({ type: 'ephemeral' })
})

test.for([
  [{}, 32_768],
  [{ contextTokens: 65_536 }, 65_536],
])('Ollama with %j is given a context of %i', async ([more, tokens]) => {
  const model = await startModel(ollama)
  model.script('Done')
  await chat({ provider: 'ollama', baseUrl: `${model.origin}/v1`, model: 'qwen3', ...more }).send()
  expect(model.requests[0].body.options).toEqual({ num_ctx: tokens })
})

test.for([
  ['https://api.openai.com/v1/chat/completions', 'openai', 'https://api.openai.com/v1'],
  ['https://api.anthropic.com', 'anthropic', 'https://api.anthropic.com/v1'],
  [
    'https://generativelanguage.googleapis.com/v1beta/openai/',
    'gemini',
    'https://generativelanguage.googleapis.com/v1beta',
  ],
  ['https://openrouter.ai/api/v1/', 'openrouter', 'https://openrouter.ai/api/v1'],
  ['https://api.deepseek.com/v1', 'deepseek', 'https://api.deepseek.com/v1'],
  ['https://api.mistral.ai/v1', 'mistral', 'https://api.mistral.ai/v1'],
  ['http://localhost:11434/v1', 'ollama', 'http://localhost:11434'],
  ['https://shop.openai.azure.com/openai/v1/', 'openai', 'https://shop.openai.azure.com/openai/v1'],
  [
    'https://shop.openai.azure.com/openai/deployments/a?api-version=1',
    'compatible',
    'https://shop.openai.azure.com/openai/deployments/a',
  ],
  ['https://api.openai.com.example.test/v1', 'compatible', 'https://api.openai.com.example.test/v1'],
  ['http://localhost:1234', 'compatible', 'http://localhost:1234'],
])('the address %s alone means %s', ([baseUrl, provider, root]) => {
  expect(addressOf({ baseUrl })).toMatchObject({ provider, root })
})
