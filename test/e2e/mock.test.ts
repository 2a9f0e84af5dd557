import { browserTest, expect } from '../support/index.ts'
import { Panel } from '../support/panel.ts'
import { preview, sendJson } from '../support/preview.ts'
import { expectBlocked } from '../support/sites.ts'

const test = browserTest()

const asking = (url, init = {}) =>
  `<button onclick='fetch("${url}", ${JSON.stringify(init)}).then(async (answer) => answer.status + " " + await answer.text(), () => "failed").then((text) => out.textContent = text)'>Ask</button><p id="out"></p>`
const ask = async (tab, place = {}) =>
  (await tab.ok('click', { selector: 'button', observe: '#out', ...place })).observed.text

test('a mock answers, fails or delays what matches, is marked, and leaves the server alone', async ({
  agent,
  site,
}) => {
  site.route('/api/orders', sendJson(200, 'real'))
  const tab = await preview(agent, site.page(asking('/api/orders?page=1')))
  await tab.ok('mock', { url: '/api/orders', method: 'post', status: 500 })
  expect(await ask(tab)).toBe('200 "real"')
  expect((await tab.ok('mock', { url: '**/api/*', status: 404, body: { error: 'né' } })).text).toBe(
    'POST /api/orders: 500\n**/api/*: 404',
  )
  await tab.ok('reload')
  expect(await tab.ok('click', { selector: 'button', observe: '#out' })).toMatchObject({
    observed: { text: '404 {"error":"né"}' },
    overrides: ['2 mocks'],
    notes: [expect.stringMatching(/^Mocked: «GET \/api\/orders» \(404\)/)],
    diagnostics: [{ text: expect.stringContaining('(mocked)') }],
  })
  expect((await tab.ok('logs', { kind: 'network', limit: 1 })).entries).toMatchObject([{ status: 404, mocked: true }])
  await tab.ok('mock', { url: '**/api/*', fail: true })
  expect([await ask(tab), site.requestsTo('/api/orders').length]).toEqual(['failed', 1])
  await tab.ok('mock', { url: '**/api/*', delayMs: 300 })
  expect(await ask(tab)).toBe('200 "real"')
  expect((await tab.ok('logs', { kind: 'network', limit: 1 })).entries[0].ms).toBeGreaterThanOrEqual(300)
  expect(await tab.ok('mock')).not.toHaveProperty('overrides')
  expect((await tab.ok('click', { selector: 'button' })).notes).toBeUndefined()
})

test('mocks reach frames, workers and other origins, get past a service worker, and run no script', async ({
  agent,
  site,
}) => {
  const script = (path, text) =>
    site.route(path, (_request, response) => response.writeHead(200, { 'content-type': 'text/javascript' }).end(text))
  script(
    '/sw.js',
    `onactivate = (event) => event.waitUntil(clients.claim()); onfetch = (event) => event.request.url.includes('/api') && event.respondWith(new Response('worker'))`,
  )
  script('/worker.js', `onmessage = () => fetch('/api/w').then((answer) => answer.text()).then(postMessage)`)
  const framed = site.page(
    asking(site.url('/api', { host: 'api.localhost' }), {
      method: 'DELETE',
      credentials: 'include',
      headers: { 'x-a': '1' },
    }),
    { host: '127.0.0.1' },
  )
  const tab = await preview(
    agent,
    site.page(`${asking('/api')}<iframe src="${framed}"></iframe><script src="/extra.js"></script>
    <a href="#" onclick="const worker = new Worker('/worker.js'); worker.onmessage = ({ data }) => saw(data); worker.postMessage(1)">Work</a>
    <script>navigator.serviceWorker.oncontrollerchange = () => saw('controlled'); navigator.serviceWorker.register('/sw.js')</script>`),
  )
  await site.untilSeen('controlled')
  expect(await ask(tab)).toBe('200 worker')
  await tab.ok('mock', { url: '/api', body: 'mocked' })
  expect(await ask(tab)).toBe('200 mocked')
  expect(await ask(tab, { frameId: tab.opened.page.frames[0].frameId })).toBe('200 mocked')
  await tab.ok('mock', { url: '/extra.js', body: 'saw("ran")' })
  const { page } = await tab.ok('reload')
  expect(await ask(tab, { frameId: page.frames[0].frameId })).toBe('200 mocked')
  await tab.ok('click', { selector: 'a' })
  await site.untilSeen('mocked')
  expect((await tab.ok('logs', { query: '/api/w' })).entries).toHaveLength(1)
  expect([site.requestsTo('/api'), await site.seen()]).toEqual([[], ['controlled', 'mocked']])
})

test('mocks and overrides outlast the worker, show in the panel, and end when the tab is taken back', async ({
  agent,
  site,
  chromium,
  user,
}) => {
  site.route('/api', sendJson(200, 'real'))
  const tab = await preview(agent, site.page(asking('/api', { method: 'POST' })))
  await tab.ok('mock', { url: '/api', body: 'mocked' })
  await tab.ok('resize', { timeZone: 'Asia/Tokyo' })
  await chromium.restartWorker()
  await agent.connected()
  expect(await ask(tab)).toBe('200 mocked')
  const panel = new Panel(await user.openPanel())
  await panel.shows('Mock /api: 200')
  await panel.shows('Asia/Tokyo')
  await tab.ok('mock', { url: '/api', body: 'held', delayMs: 60_000 })
  expect((await tab.ok('click', { selector: 'button' })).settled).toBe(false)
  await panel.press('Take back')
  const page = await user.page(tab.url)
  const shown = () => page.evaluate('out.textContent')
  await expect.poll(shown).toBe('200 held')
  expect(site.requestsTo('/api')).toEqual([])
  await expect.poll(() => page.evaluate('Intl.DateTimeFormat().resolvedOptions().timeZone')).not.toBe('Asia/Tokyo')
  expect(await page.evaluate('fetch("/api").then((answer) => answer.json())')).toBe('real')
})

test('mock and storage are refused in an ordinary tab', async ({ open }) => {
  const tab = await open('Plain')
  expectBlocked(await tab.call('mock', { url: '/api', status: 500 }), 'open_server')
  expectBlocked(await tab.call('storage', { action: 'list' }), 'open_server')
})
