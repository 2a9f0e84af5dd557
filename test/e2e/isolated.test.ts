import { existsSync } from 'node:fs'
import { readdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { homeAt } from '../../host/shared/home.ts'
import { readHostRecords } from '../../host/shared/host-records.ts'
import { Agent, browserTest, expect, Home, LOOPBACK_ALLOWED, until } from '../support/index.ts'
import { makePdf } from '../support/pdf.ts'

const test = browserTest({ isolated: true })

const STORE = `<button onclick="document.cookie = localStorage.who = 'ada'">Sign in</button>
  <script>saw([document.cookie, localStorage.who ?? ''])</script>`
const KEYS = `<input onkeydown="event.repeat || saw('down')" onkeyup="saw('up')">`
const kinds = (result) => (result.events ?? []).map(({ kind }) => kind)
const browsersIn = async (home) => (await home.processes()).filter((line) => /--no-startup-window/.test(line))

test('two conversations share one browser and no cookie or storage, and a cancel retires only its own', async ({
  home,
  newAgent,
  site,
}) => {
  const [first, second] = await Promise.all([newAgent(), newAgent()])
  expect(await browsersIn(home), 'nothing has needed a browser yet').toEqual([])
  const url = site.page(STORE + KEYS)
  const mine = await first.open(url)
  await mine.ok('click', { selector: 'button' })
  const theirs = await second.open(url)
  await mine.ok('reload')
  await theirs.ok('click', { selector: 'button' })
  expect(await site.seen()).toEqual([
    ['', ''],
    ['', ''],
    ['ada', 'ada'],
  ])
  expect(await browsersIn(home)).toHaveLength(1)
  expect((await second.call('inspect', { tabId: mine.id })).error.code).toBe('UNKNOWN_TAB')

  const controller = new AbortController()
  const holding = mine.call('press_key', { selector: 'input', key: 'a', holdMs: 5000 }, { signal: controller.signal })
  await site.untilSeen('down')
  controller.abort()
  await expect(holding).rejects.toThrow()
  const fresh = await first.open(url)
  await theirs.ok('reload')

  expect(kinds(fresh.opened).sort()).toEqual(['cancelled', 'retired'])
  expect((await site.seen()).slice(-2)).toEqual([
    ['', ''],
    ['ada', 'ada'],
  ])
  expect((await mine.call('inspect')).error.code).toBe('UNKNOWN_TAB')
  const oldRef = mine.opened.page.controls[0].ref
  expect((await fresh.call('click', { selector: oldRef })).error.code).toBe('STALE_REF')
})

test('a download leaves no file until it is allowed, and then has a finished path', async ({ home, open, site }) => {
  site.route('/report', (_request, response) =>
    response.writeHead(200, { 'content-disposition': 'attachment; filename=report.txt' }).end('Figures'),
  )
  const tab = await open('<a href="/report">Report</a>')
  const download = async () => (await tab.ok('click', { selector: 'a' })).events[0]
  expect(await download()).toEqual({
    kind: 'download',
    text: expect.stringContaining('blocked'),
    url: site.url('/report'),
  })
  expect(existsSync(join(home.path, 'isolated/downloads'))).toBe(false)

  await home.writeConfig({ isolated: LOOPBACK_ALLOWED, downloads: 'allow' })
  const path = await until('the setting to apply', async () => (await download()).path)
  expect(await readFile(path, 'utf8')).toBe('Figures')
})

test('rows, files and PDFs reach the project, and a file obeys the network policy', async ({
  agent,
  home,
  open,
  site,
}) => {
  site.route('/bill', (_, response) =>
    response.writeHead(200, { 'content-type': 'application/pdf' }).end(makePdf([['Due: 12']])),
  )
  site.redirect('/away', site.url('/bill', { host: '127.0.0.1' }))
  await home.writeConfig({ isolated: { allow: ['localhost'], privateNetwork: true } })
  const tab = await open('<table><tr><th>Day<th>Sum<tr><td>1<td>4<tr><td>2<td>8</table><a href="/bill">Bill</a>')
  const { table } = await tab.ok('extract', { saveAs: 'days.csv' })
  expect(await readFile(table.path, 'utf8')).toContain('1,4\r\n2,8')
  expect((await tab.call('download', { url: '/away' })).error.code).toBe('BLOCKED_BY_POLICY')
  expect(site.requestsTo('/bill')).toEqual([])
  const { file } = await tab.ok('download', { selector: 'a' })
  const { tabId } = await agent.ok('open_file', { path: file.path })
  expect((await agent.ok('read', { tabId })).text).toContain('Due: 12')
})

test('nothing loads by default, and the line in the refusal allows it', async ({ home, agent, site }) => {
  await home.writeConfig({})
  const url = site.page('Welcome')
  const allow = async () => {
    const { error } = await agent.call('open', { url })
    expect([error.code, site.requests]).toEqual(['BLOCKED_BY_POLICY', []])
    for (const [, key, value] of error.message.matchAll(/tabreins config set (\S+) ('[^']*'|[^\s`]+)/g)) {
      expect((await home.run('config', 'set', key, value.replace(/^'|'$|\.$/g, ''))).code).toBe(0)
    }
  }
  await allow()
  expect((await agent.open(url)).opened.page.text).toContain('Welcome')
})

test('a redirect or a subresource that is refused is reported with its cause', async ({ home, agent, site }) => {
  await home.writeConfig({ isolated: { allow: ['localhost'], privateNetwork: true } })
  const denied = site.page('Denied', { host: '127.0.0.1', path: '/denied' })
  expect((await agent.call('open', { url: site.redirect('/away', denied) })).error.code).toBe('BLOCKED_BY_POLICY')
  const { opened } = await agent.open(site.page(`<img src="${denied}">Text`))
  expect(opened.events).toContainEqual({ kind: 'blocked', text: expect.stringContaining('tabreins config set') })
  expect(site.requestsTo('/denied')).toEqual([])
})

test('a change of policy retires the context at once, open sockets included; a timeout does not', async ({
  home,
  agent,
  site,
}) => {
  let isClosed = false
  site.route('/stream', (_request, response) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: 1\n\n')
    response.on('close', () => {
      isClosed = true
    })
  })
  const tab = await agent.open(
    site.page(`<script>new EventSource('/stream').onmessage = () => saw('streaming')</script>`),
  )
  await site.untilSeen('streaming')
  expect((await tab.call('wait_for', { text: 'Never', timeoutMs: 50 })).error.code).toBe('TIMEOUT')
  expect(kinds(await tab.ok('inspect'))).toEqual([])

  await home.writeConfig({ isolated: { ...LOOPBACK_ALLOWED, deny: ['other.localhost'] } })

  await until('the stream to close', () => isClosed)
  expect(await agent.ok('list_tabs')).toMatchObject({ tabs: [], events: [{ kind: 'retired' }] })
})

test('a change of headless closes the browser, and the next call is told', async ({ home, agent, site }) => {
  await agent.open(site.page('Text'))
  expect(await browsersIn(home)).not.toEqual([])

  await home.writeConfig({ isolated: { ...LOOPBACK_ALLOWED, headless: false } })
  await expect.poll(() => browsersIn(home)).toEqual([])

  await home.writeConfig({ isolated: LOOPBACK_ALLOWED })
  expect(await agent.ok('list_tabs')).toMatchObject({ tabs: [], events: [{ kind: 'retired' }] })
})

test('with the network closed, open_file reaches its own origin and nothing else', async ({ home, agent, site }) => {
  await home.writeConfig({})
  await writeFile(join(home.project, 'main.js'), "document.body.append('From a module')")
  await writeFile(
    join(home.project, 'page.html'),
    `<img src="${site.url('/pixel')}"><script type="module" src="/main.js"></script>`,
  )
  expect((await agent.ok('open_file', { path: 'page.html' })).page.text).toContain('From a module')
  expect((await agent.call('open_server', { url: site.page('Server') })).error.code).toBe('BLOCKED_BY_POLICY')
  expect(site.requests).toEqual([])
})

test('a named conversation stays isolated when it is resumed without the flag', async ({ home, site }) => {
  const named = ['--conversation', 'kept', '--json']
  const { tabId } = JSON.parse((await home.run('open', site.page('Kept'), '--isolated', ...named)).stdout)
  expect(JSON.parse((await home.run('inspect', tabId, ...named)).stdout).page.text).toBe('Kept')
  expect(JSON.parse((await home.run('list-tabs', '--browser', 'chromium', ...named)).stdout).error.code).toBe(
    'INVALID_ARGUMENT',
  )
  expect((await home.run('end', '--conversation', 'kept')).stdout).toContain('has ended')
})

test('30 idle minutes end a named conversation, and none whose client is still there', async ({ site }) => {
  const home = new Home()
  home.env.NODE_OPTIONS = `--import=${new URL('../support/skip-half-hour.js', import.meta.url)}`
  await home.writeConfig({ isolated: LOOPBACK_ALLOWED })
  const agent = await Agent.start(home, { args: ['--isolated'] })
  const unnamed = await agent.open(site.page('Unnamed'))
  expect((await home.run('open', site.page('Named'), '--isolated', '--conversation', 'idle')).code).toBe(0)
  expect(await browsersIn(home)).toHaveLength(1)

  process.kill((await readHostRecords(homeAt(home.path)))[0].pid, 'SIGUSR2')

  expect((await unnamed.ok('inspect')).page.text).toBe('Unnamed')
  await agent.close()
  await home.untilNoProcess()
  expect(existsSync(join(home.path, 'isolated'))).toBe(false)
})

test('after the last client is killed, no process and no profile is left', async ({ site }) => {
  const home = new Home()
  await home.writeConfig({ isolated: LOOPBACK_ALLOWED })
  const agent = await Agent.start(home, { args: ['--isolated'] })
  await agent.open(site.page('Hello'))
  expect([(await browsersIn(home)).length, existsSync(join(home.path, 'isolated'))]).toEqual([1, true])

  await agent.kill()

  await home.untilNoProcess()
  expect(existsSync(join(home.path, 'isolated'))).toBe(false)
})

test('a host that is killed takes its browser with it, and the next call starts afresh', async ({ site }) => {
  const home = new Home()
  await home.writeConfig({ isolated: LOOPBACK_ALLOWED })
  const agent = await Agent.start(home, { args: ['--isolated'] })
  const tab = await agent.open(site.page(`<input onkeydown="saw('down')">`))
  const hold = tab.call('press_key', { selector: 'input', key: 'a', holdMs: 5000 })
  await site.untilSeen('down')

  process.kill((await readHostRecords(homeAt(home.path)))[0].pid, 'SIGKILL')

  expect(await hold).toMatchObject({ error: { code: 'CONNECTION_LOST' }, dispatched: true })
  await home.untilNoProcess()
  await agent.open(site.page('Again'))
  expect((await tab.call('inspect')).error?.code).toBe('UNKNOWN_TAB')
  await agent.close()
  await home.untilNoProcess()
  expect(await readdir(homeAt(home.path).run)).toEqual([])
  await home.remove()
})

test('with no browser to be found, the answer is LAUNCH_FAILED with the fix', async () => {
  const home = new Home()
  home.env.TABREINS_BROWSER = join(home.folder, 'no-browser')
  const agent = await Agent.start(home, { args: ['--isolated'] })
  const { error } = await agent.call('open', { url: 'localhost' })
  expect(error).toEqual({ code: 'LAUNCH_FAILED', message: expect.stringContaining('TABREINS_BROWSER') })
  await agent.close()
  await home.untilNoProcess()
})

test('every tab is a desktop of one size, a missing worker is explained, and only what pages ask for is reported', async ({
  agent,
  site,
}) => {
  const url = site.page(`<link rel="preconnect" href="http://unasked.example"><img src="http://asked.example/logo">
    <script>saw([matchMedia('(hover: hover) and (pointer: fine)').matches, innerHeight]); new Worker('/work.js')</script>`)
  const [first, second] = [await agent.open(url), await agent.open(url)]
  const { height } = (await first.ok('inspect')).page.viewport

  expect(await site.seen()).toEqual(Array(2).fill([true, height]))
  expect(first.opened.notes).toEqual([expect.stringMatching(/no workers/)])
  expect([first, second].flatMap(({ opened }) => opened.events ?? [])).toEqual([
    { kind: 'blocked', text: expect.stringMatching(/\basked\.example/) },
  ])
})

test('a permission that a headless browser refuses at once is reported all the same', async ({ open }) => {
  const tab = await open('<button onclick="navigator.geolocation.getCurrentPosition(saw)">Near me</button>')
  expect((await tab.ok('click', { selector: 'button' })).events).toEqual([
    { kind: 'prompt', text: expect.stringMatching(/location.*headless/), tabId: tab.id },
  ])
})
