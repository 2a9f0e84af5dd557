import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test as base, expect } from 'vitest'
import { EXTENSION_ID } from '../../protocol/identity.ts'
import { Agent, Home } from '../support/index.ts'

const test = base.extend({
  home: async ({}, use) => {
    const home = new Home()
    Object.assign(home.env, { HOME: home.folder, XDG_CONFIG_HOME: '' })
    await use(home)
    await home.remove()
  },
  agent: async ({ home }, use) => {
    const agent = await Agent.start(home, { text: true })
    await use(agent)
    await agent.close()
  },
})

const MANIFEST = 'NativeMessagingHosts/dev.tabreins.host.json'

test('with no browser the tools are listed, and a call says what to do next', async ({ home, agent }) => {
  expect((await agent.client.listTools()).tools.map(({ name }) => name)).toContain('click')
  expect(agent.client.getInstructions()).toContain('<untrusted>')
  expect(await agent.reply('list_tabs')).toEqual({
    isError: true,
    content: [{ type: 'text', text: expect.stringMatching(/^NOT_CONNECTED: .*Run `tabreins setup`/) }],
  })
  await home.run('setup', '--user-data-dir', join(home.folder, 'profile'))
  expect(await agent.text('list_tabs')).toMatch(/profile is not running\. Start it\./)
})

test('a wrong or huge call is refused by our own parser, and the server goes on', async ({ agent }) => {
  expect(await agent.text('click', { tabId: 't1', ref: 'e1' })).toMatch(/^INVALID_ARGUMENT: .*Valid: tabId, selector/)
  expect(await agent.text('fill', { tabId: 't1', selector: 'e1', value: 'a'.repeat(12_000_000) })).toMatch(/^TOO_LARGE/)
  expect(await agent.text('click', { tabId: 't1', selector: 'e1', count: '2' })).toMatch(/^NOT_CONNECTED/)
})

test('setup can be repeated, keeps the settings, and prints the folder to load', async ({ home }) => {
  await home.writeConfig('{ /* mine */ }')
  const profile = join(home.folder, 'a new', 'profile')
  await home.run('setup', '--user-data-dir', profile)
  writeFileSync(join(home.path, 'host/left-over.js'), '')
  const { code, stdout } = await home.run('setup', '--user-data-dir', profile)
  expect(code).toBe(0)
  expect(stdout).toContain(join(home.path, 'extension'))
  const manifest = JSON.parse(readFileSync(join(profile, MANIFEST), 'utf8'))
  expect(manifest.allowed_origins).toEqual([`chrome-extension://${EXTENSION_ID}/`])
  expect(existsSync(manifest.path)).toBe(true)
  expect(existsSync(join(home.path, 'host/left-over.js'))).toBe(false)
  expect(readFileSync(join(home.path, 'config.json'), 'utf8')).toBe('{ /* mine */ }')
})

test('setup registers with the installed browsers and no others', async ({ home }) => {
  const isMac = process.platform === 'darwin'
  const base = join(home.folder, isMac ? 'Library/Application Support' : '.config')
  const [installed, absent] = (isMac ? ['Chromium', 'Vivaldi'] : ['chromium', 'vivaldi']).map((name) =>
    join(base, name),
  )
  mkdirSync(installed, { recursive: true })
  expect((await home.run('setup')).stdout).toContain('Registered the host with: Chromium\n')
  expect([existsSync(join(installed, MANIFEST)), existsSync(absent)]).toEqual([true, false])
})

test("setup does not replace a folder that is someone else's", async ({ home }) => {
  mkdirSync(join(home.path, 'host'))
  writeFileSync(join(home.path, 'host/notes.txt'), 'mine')
  expect(await home.run('setup', '--user-data-dir', join(home.folder, 'profile'))).toMatchObject({ code: 1 })
  expect(readFileSync(join(home.path, 'host/notes.txt'), 'utf8')).toBe('mine')
})

test('config reads and writes by dotted key', async ({ home }) => {
  expect((await home.run('config', 'path')).stdout.trim()).toBe(join(home.path, 'config.json'))
  await home.run('config', 'set', 'sites.deny', 'https://Bank.example/')
  expect(JSON.parse((await home.run('config', 'get', 'sites.deny')).stdout)).toEqual(['bank.example'])
  expect(await home.run('config', 'set', 'popups', 'maybe')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('"allow"'),
  })
})

test('launch says what is wrong when the browser cannot start', async ({ home }) => {
  for (const browser of [join(home.folder, 'missing'), 'false']) {
    home.env.TABREINS_BROWSER = browser
    expect(await home.run('launch', '--headless')).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^LAUNCH_FAILED/),
    })
  }
})
