import { execFile } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { browserTest, expect } from '../support/index.ts'

const test = browserTest()
const idsOf = async (agent) => (await agent.tabs()).map(({ tabId }) => tabId)

test('a named conversation outlives its client and its host, until it is ended', async ({
  newAgent,
  site,
  home,
  chromium,
  user,
}) => {
  const args = ['--conversation', 'research']
  const first = await newAgent({ args })
  const tab = await first.open(site.page('<h1>Notes</h1>'))
  await first.kill()
  await chromium.killHost()
  const second = await newAgent({ args })
  expect(await idsOf(second)).toEqual([tab.id])
  expect(await idsOf(await newAgent())).toEqual([])
  expect((await user.groups()).map(({ title }) => title)).toEqual([expect.stringContaining('research')])

  expect((await home.run('end', ...args)).code).toBe(0)
  expect(await idsOf(second)).toEqual([])
  await expect.poll(() => user.groups()).toEqual([])
})

test('resuming inherits the project, and asking for another is refused', async ({ newAgent, site, home }) => {
  const args = ['--conversation', 'site']
  const tab = await (await newAgent({ args })).open(site.page('<h1>Hello</h1>'))
  const elsewhere = await newAgent({ args, cwd: home.folder })
  const { image } = await elsewhere.ok('screenshot', { tabId: tab.id, saveAs: 'inherited.png' })
  expect(image.path).toBe(join(home.project, 'inherited.png'))
  expect((await home.run('list-tabs', ...args, '--project', home.folder)).stdout).toMatch(/^INVALID_ARGUMENT/)
})

test('when the host dies mid-call the call is not repeated, and the agent keeps its tab', async ({
  newAgent,
  site,
  chromium,
}) => {
  const agent = await newAgent()
  const tab = await agent.open(
    site.page(`<body onkeydown="event.repeat || saw('down')" onkeyup="saw('up')">Game</body>`),
  )
  const hold = tab.call('press_key', { key: 'a', holdMs: 5000, count: 3 })
  await site.untilSeen('down')
  await chromium.killHost()
  expect(await hold).toMatchObject({ error: { code: 'CONNECTION_LOST' }, dispatched: true, completed: 0, requested: 3 })
  await agent.connected()
  expect(await idsOf(agent)).toEqual([tab.id])
  await site.untilSeen('up')
  expect(await site.seen()).toEqual(['down', 'up'])
})

test('a long call sends progress', async ({ open }) => {
  const tab = await open('<p>Game</p>')
  const reports = []
  await tab.ok('press_key', { key: 'a', holdMs: 800, count: 3 }, { onprogress: (report) => reports.push(report) })
  expect(reports.at(-1).message).toMatch(/of 3 done/)
})

test('a broken settings file stops calls until it is mended', async ({ agent, home, site }) => {
  const url = site.page('<h1>Hello</h1>')
  await home.writeConfig('{\n  "popup": "allow"\n}')
  expect((await agent.call('open', { url })).error).toMatchObject({
    code: 'INVALID_CONFIG',
    message: expect.stringContaining('config.json, line 2: popup is not a setting'),
  })
  expect(site.requests).toEqual([])
  await home.writeConfig({})
  await agent.open(url)
})

test('a changed setting reaches the browser without a restart', async ({ open, home, site }) => {
  const tab = await open(`<a href="${site.page('<h1>Help</h1>')}" target="_blank">Help</a>`)
  expect((await tab.ok('click', { selector: 'a' })).events[0].tabId).toBeUndefined()
  await home.run('config', 'set', 'popups', 'allow')
  const before = await idsOf(tab.agent)
  await tab.ok('click', { selector: 'a' })
  await expect.poll(() => idsOf(tab.agent)).toHaveLength(before.length + 1)
})

test('shell commands in one project share a conversation', async ({ agent, home, site }) => {
  const url = site.page('<input oninput="saw(value)"><button onclick="saw(event.shiftKey && event.altKey)">Go</button>')
  const { tabId } = JSON.parse((await home.run('open', url, '--json')).stdout)
  expect((await home.run('list-tabs')).stdout).toMatch(new RegExp(`^${tabId} `))
  expect(await idsOf(agent)).not.toContain(tabId)
  await home.run('fill', tabId, 'input', 'Ada')
  await home.run('click', tabId, 'text=Go', '--modifiers', 'shift', '--modifiers', 'alt')
  await home.run('batch', tabId, '[{ "tool": "fill", "selector": "input", "value": "Grace" }]')
  expect(await site.seen()).toEqual(['Ada', true, 'Grace'])
  home.env.TMPDIR = home.folder
  const [, path] = /saved to (.*\.png)/.exec((await home.run('screenshot', tabId)).stdout)
  expect(readFileSync(path).toString('latin1', 1, 4)).toBe('PNG')
  await home.run('end')
  expect((await home.run('inspect', tabId)).stdout).toMatch(/^UNKNOWN_TAB.*the same folder/s)
})

test('a script drives a page through the SDK, and exits by itself', async ({ agent, home, site }) => {
  await agent.connected()
  const script = join(home.project, 'script.mjs')
  writeFileSync(
    script,
    `import { connect, TabreinsError } from ${JSON.stringify(join(home.path, 'host/sdk.js'))}
    const browser = await connect()
    const { tabId } = await browser.open({ url: process.argv[2] })
    await browser.pressKey({ tabId, key: 'Enter' })
    const { image } = await browser.screenshot({ tabId })
    const error = await browser.inspect({ tabId: 'other' }).catch((error) => error)
    console.log(image.data.toString('latin1', 1, 4), error instanceof TabreinsError, error.code)`,
  )
  const url = site.page('<body onkeydown="saw(event.key)">Hello</body>')
  const { stdout } = await promisify(execFile)(process.execPath, [script, url], {
    env: { ...home.env, FORCE_COLOR: '0' },
  })
  expect(stdout.trim()).toBe('PNG true UNKNOWN_TAB')
  expect(await site.seen()).toEqual(['Enter'])
})
