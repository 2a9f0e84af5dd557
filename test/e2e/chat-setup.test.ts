import { readFile, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { Chat, KEY } from '../support/chat.ts'
import { browserTest, expect } from '../support/index.ts'
import { Model } from '../support/model.ts'
import { expectAccessible, focused, texts } from '../support/panel-checks.ts'
import { anthropic } from '../support/providers/anthropic.ts'
import { ollama } from '../support/providers/ollama.ts'

const test = browserTest({ fresh: true }).extend({
  panel: async ({ user }, use) => {
    const panel = new Chat(await user.openPanel())
    await panel.shows('Connected')
    await use(panel)
  },
})

async function startModel(dialect = undefined, more = {}) {
  const model = Object.assign(await Model.start(dialect), more)
  onTestFinished(() => model.close())
  return model
}

const settingsFile = (home) => join(home.path, 'config.json')
const agentsIn = async (home) => JSON.parse(await readFile(settingsFile(home), 'utf8')).agents
const paste = (panel, text) => panel.page.keyboard.sendCharacter(text)

test('five actions lead from a fresh install to an answer from a model that needs a key', async ({ home, panel }) => {
  const model = await startModel(anthropic, { key: KEY, models: ['claude-large', 'claude-small'] })
  model.script('OK', 'Hello, Ada.')

  await panel.press('Anthropic')
  await expect.poll(() => panel.page.evaluate('document.activeElement.type')).toBe('password')
  // A test cannot reach the provider's own address.
  await panel.enter('Server address', model.baseUrl)
  await panel.page.focus('[type=password]')
  await paste(panel, ` ${KEY} `)
  await panel.shows('claude-small')
  await expectAccessible(panel.page)
  await panel.press('Use claude-small')
  await panel.shows('claude-small (anthropic) passed its test')
  expect(await texts(panel.page, '.suggestions button')()).toHaveLength(3)
  expect(await focused(panel.page)()).toBe('Message')
  await panel.page.keyboard.type('Hi')
  await panel.page.keyboard.press('Enter')

  await panel.ends('Hello, Ada.')
  expect(model.requests.map(({ body }) => [body.model, body.tools.length > 20])).toEqual(
    Array(2).fill(['claude-small', true]),
  )
  expect(await agentsIn(home)).toEqual({
    anthropic: { provider: 'anthropic', baseUrl: model.baseUrl, model: 'claude-small', apiKey: KEY },
  })
  expect((await stat(settingsFile(home))).mode & 0o777).toBe(0o600)

  // The chat still names the removed agent, so a new one must not get its name.
  await panel.press('Agents')
  await panel.press('Remove claude-small (anthropic)')
  await panel.press('Remove for good')
  await panel.press('Anthropic')
  await panel.enter('Server address', model.baseUrl)
  await panel.enter('API key', KEY)
  model.script('OK')
  await panel.press('Use claude-large')
  await expect.poll(async () => Object.keys(await agentsIn(home))).toEqual(['anthropic-2'])
})

test('a wrong key and a failed test say why and save nothing, and a second agent joins the first', async ({
  home,
  panel,
}) => {
  const [hosted, local] = [
    await startModel(undefined, { key: KEY }),
    await startModel(ollama, { models: ['small3.1:8b'] }),
  ]
  await panel.send('Hello')
  await panel.shows('There is no agent to answer yet')
  await panel.press('Other server')
  await panel.enter('Server address', hosted.baseUrl)
  await panel.shows('wants a key')
  await panel.enter('API key', 'sk-wrong-00000000')
  await panel.shows('refused the key')
  await panel.enter('API key', KEY)
  hosted.script({ status: 400, error: 'scripted does not support tools' }, 'OK')
  await panel.press('Use scripted')
  await panel.shows('does not support tools')
  expect(await readFile(settingsFile(home), 'utf8').catch(() => '')).not.toContain('scripted')
  await panel.enter('Model', 'unlisted')
  await panel.shows('passed its test')

  await panel.press('Agents')
  await panel.press('Ollama')
  await panel.enter('Server address', local.origin)
  await expect.poll(texts(panel.page, '.models span')).toEqual(['small3.1:8b'])
  local.script('OK')
  await panel.press('Use small3.1:8b')
  await expect.poll(panel.agent).toBe('small3.1:8b (ollama)')
  expect(await agentsIn(home)).toMatchObject({ compatible: { model: 'unlisted' }, ollama: { model: 'small3.1:8b' } })
  expect(await panel.draft()).toBe('Hello')
})

test('a stored key never comes back, goes to no other address, and leaves with its agent', async ({ home, panel }) => {
  const [own, other] = [await startModel(undefined, { key: KEY, models: ['scripted', 'newer'] }), await startModel()]
  const program = { command: 'my-agent', env: { TOKEN: 'in-the-env' } }
  const mine = { ...own.settings({ apiKey: KEY }), baseUrl: `${own.baseUrl}?token=in-the-query` }
  await home.writeConfig({ agents: { 'mine.1': mine, program } })
  await panel.shows('mine.1')
  const ask = (method, params) =>
    panel.page.evaluate(
      (message) => {
        const port = chrome.runtime.connect({ name: 'panel' })
        port.postMessage(message)
        return new Promise((resolve) => port.onMessage.addListener((answer) => answer.id === 1 && resolve(answer)))
      },
      { type: 'request', id: 1, method, params },
    )
  const listed = JSON.stringify(await ask('agents', null))
  expect(listed).toContain('"hasKey":true')
  expect(listed).not.toMatch(/sk-test|in-the/)
  const form = { provider: 'compatible', address: other.baseUrl, key: '', model: 'm', command: 'sh' }
  expect(await ask('saveModel', { ...form, editedId: 'program' })).toHaveProperty('error')

  await panel.press('Agents')
  await expectAccessible(panel.page)
  await panel.press('Edit mine.1')
  own.script('OK')
  await panel.press('Use newer')
  await panel.shows('passed its test')
  expect(await agentsIn(home)).toEqual({ 'mine.1': { ...mine, provider: 'compatible', model: 'newer' }, program })

  await panel.press('Edit mine.1')
  await panel.enter('Server address', other.baseUrl)
  await panel.shows('The stored key is not sent to another address')
  await expect.poll(() => other.lookups.length).toBe(1)
  other.script('OK')
  await panel.press('Use scripted')
  await expect
    .poll(async () => (await agentsIn(home))['mine.1'])
    .toEqual({ provider: 'compatible', ...other.settings() })
  expect([...other.lookups, ...other.requests].map(({ headers }) => headers.authorization)).toEqual([
    undefined,
    undefined,
  ])

  await panel.press('Remove mine.1')
  await panel.press('Remove for good')
  await expect.poll(() => agentsIn(home)).toEqual({ program })
})
