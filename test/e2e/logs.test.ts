import { browserTest, expect } from '../support/index.ts'
import { tokensIn } from '../support/reading.ts'

const test = browserTest()

const textsOf = (list = []) => list.map(({ text }) => text)

test('a view carries warnings, errors, exceptions and failed loads from the first load on', async ({ open }) => {
  // In plain HTML the missing script would be fetched ahead, and might fail before the others run.
  const tab = await open(`<script>console.log('chatter'); console.warn('careful'); console.error('broken', 7)</script>
    <script>throw new Error('thrown')</script><script>document.write('<script src="/missing.js"><' + '/script>')</script>Text`)
  const texts = textsOf((await tab.ok('inspect')).diagnostics)
  expect(texts).toEqual([
    'careful',
    'broken 7',
    expect.stringContaining('thrown'),
    expect.stringMatching(/missing\.js/),
  ])
})

test('a view has the latest 12, an action the new ones, and a navigation resets them', async ({ open, site }) => {
  const tab = await open(`<script>for (let n = 1; n <= 20; n++) console.error('error ' + n)</script>
    <button onclick="console.warn('clicked')">Go</button>`)
  expect(textsOf((await tab.ok('inspect')).diagnostics)).toEqual(Array.from({ length: 12 }, (_, n) => `error ${n + 9}`))
  expect(textsOf((await tab.ok('click', { selector: 'button' })).diagnostics)).toEqual(['clicked'])
  await tab.ok('open', { url: site.page('Clean') })
  expect(textsOf((await tab.ok('inspect')).diagnostics)).toEqual([])
})

test('logs has console lines and requests, by kind, query and limit', async ({ open, site }) => {
  const api = site.route('/api', (_request, response) => response.writeHead(201).end())
  const tab = await open(
    `<button onclick="console.log('Apple', { n: 1 }); console.info('%s pear', 'ripe'); fetch('/api')">Go</button>`,
  )
  await tab.ok('click', { selector: 'button' })
  const logs = async (args) => (await tab.ok('logs', args)).entries
  expect(textsOf(await logs({ kind: 'console' }))).toEqual([expect.stringMatching(/^Apple.*n: 1/), 'ripe pear'])
  expect(await logs({ kind: 'network', query: '/API' })).toMatchObject([{ url: api, status: 201 }])
  expect(textsOf(await logs({ kind: 'console', limit: 1 }))).toEqual(['ripe pear'])
})

test('logs holds the last 500 lines', async ({ open }) => {
  const tab = await open(`<button onclick="for (let n = 1; n <= 600; n++) console.log('line ' + n + '.')">Go</button>`)
  await tab.ok('click', { selector: 'button' })
  expect((await tab.ok('logs', { query: 'line 101.' })).entries).toHaveLength(1)
  expect((await tab.ok('logs', { query: 'line 100.' })).entries).toEqual([])
})

test('cookies and authorization headers are not logged', async ({ open, site }) => {
  site.route('/api', (_request, response) => response.writeHead(200, { 'set-cookie': 'id=hidden-answer' }).end())
  const tab = await open(
    `<button onclick="document.cookie = 'a=hidden-cookie'; fetch('/api', { headers: { authorization: 'hidden-token' } })">Go</button>`,
  )
  await tab.ok('click', { selector: 'button' })
  expect(site.requestsTo('/api')[0].headers.authorization).toBe('hidden-token')
  const logged = JSON.stringify(await tab.ok('logs'))
  expect(logged).toContain('/api')
  expect(logged).not.toContain('hidden-')
})

test('a noisy console leaves logs and views within their bounds', async ({ newAgent, site }) => {
  const agent = await newAgent({ text: true })
  const url = site.page(`${'<p>Some words to fill the view.</p>'.repeat(900)}
    <script>for (let n = 0; n < 300; n++) console.error(n + ' 9f86d081 エラー'.repeat(500))</script>`)
  const opened = await agent.text('open', { url })
  const logs = await agent.text('logs', { tabId: /^tab (\w+)/.exec(opened)[1] })
  for (const text of [opened, logs]) {
    expect(text).toContain('299 9f86')
    expect(tokensIn(text)).toBeLessThanOrEqual(2_500)
  }
})

test('a failed request for the address of the page is told from the page by its method', async ({ agent, site }) => {
  const url = site.route('/wiki', ({ method }, response) =>
    method === 'GET'
      ? response
          .writeHead(200, { 'content-type': 'text/html' })
          .end(`<button onclick="fetch('', { method: 'HEAD' })">Go</button>`)
      : response.writeHead(404).end(),
  )
  const tab = await agent.open(url)
  await tab.ok('click', { selector: 'button' })
  await expect.poll(async () => (await tab.ok('inspect')).diagnostics?.[0].text).toContain(`HEAD ${url} failed`)
})
