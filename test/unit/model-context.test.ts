import { expect, test } from 'vitest'
import { anthropic } from '../support/providers/anthropic.ts'
import { chat, INSPECT, PICTURE, SCREENSHOT, startModel, viewOf } from './support/model-chat.ts'

const words = (tokens) => ' word'.repeat(tokens)

test('a long chat only grows, but for a few large steps, which Claude takes too', async () => {
  const model = await startModel(anthropic)
  let page = 0
  const answer = () => viewOf(`Page ${++page}.${words(2_000)}`, { url: `/${page}` })
  const { send, counted } = chat(model.settings({ provider: 'anthropic', contextTokens: 50_000 }), { answer })
  model.script(...Array(45).fill({ thought: 'Next', calls: [INSPECT] }), 'Done')
  await send('Read them all')
  expect(counted.slice(1).filter(({ cached }) => cached === 0)).toHaveLength(2)
  for (const [index, { text }] of model.requests.entries()) {
    expect(text.split(' word').length).toBeLessThan(40_000)
    expect(text).toContain(index === 0 ? 'Read them all' : `Page ${index}.`)
  }
})

test('superseded views go first, and the latest page last', async () => {
  const model = await startModel()
  const texts = ['An article', `Old view${words(3_000)}`, `Newer view${words(3_000)}`, 'Newest view']
  const answer = ({ tool }) => (tool === 'read' ? { text: texts.shift() } : viewOf(texts.shift()))
  const { send } = chat(model.settings(), { answer })
  model.script({ calls: [['read', { tabId: 't1' }], INSPECT, INSPECT, INSPECT] }, { status: 413 }, 'Done')
  await send()
  const kept = model.requests.slice(1).map(({ text }) => text.match(/An article|\w+ view(?= word|\n)/g))
  expect(kept).toEqual([
    ['An article', 'Old view', 'Newer view', 'Newest view'],
    ['An article', 'Newest view'],
  ])
})

test('whole turns go once there are no pages left to drop, and never the present one', async () => {
  const model = await startModel()
  const { send } = chat(model.settings({ contextTokens: 16_000 }))
  model.otherwise = 'Noted'
  for (const number of [1, 2, 3, 4]) await send(`Message ${number}${words(2_500)}`)
  expect(model.requests.map(({ text }) => text.match(/(?<=Message )\d/g).join(''))).toEqual(['1', '12', '123', '4'])
})

test('the task outlasts the steps that were taken for it', async () => {
  const model = await startModel()
  const { send } = chat(model.settings({ contextTokens: 16_000 }), { answer: () => viewOf('A page') })
  const steps = Array(3).fill({ text: words(2_000), calls: [INSPECT] })
  model.script(...steps, 'Half done', ...steps, 'Done')
  await send('Rename every file')
  await send('continue')
  const { text } = model.requests.at(-1)
  expect(text).toMatch(/Rename every file.*Half done.*continue/s)
  expect(text.split(' word').length).toBeLessThan(6_100)
})

test('a context that was too short for the first message does not shorten the chat for good', async () => {
  const model = await startModel()
  const { send } = chat(model.settings())
  model.script({ status: 413 }, 'Noted', '42')
  await expect(send('Hi')).rejects.toThrow('is full')
  await send('My order is 42')
  await send('Which order?')
  expect(model.requests.at(-1).text).toContain('My order is 42')
})

test('screenshots make way several at a time', async () => {
  const model = await startModel()
  model.script(...Array(7).fill({ calls: [SCREENSHOT] }), 'Done')
  await chat(model.settings({ vision: true }), { answer: () => PICTURE }).send()
  expect(model.requests.map(({ images }) => images.length)).toEqual([0, 1, 2, 3, 4, 5, 2, 3])
})
