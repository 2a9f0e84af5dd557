import { transformWithOxc } from 'vite'
import { browserTest, expect } from '../support/index.ts'
import { preview, sendJson } from '../support/preview.ts'
import { repeat } from '../support/reading.ts'
import { freshSecret, piecesIn } from '../support/secret.ts'
import { TEST_NAMES } from '../support/sites.ts'

const test = browserTest()
const elsewhereTest = browserTest({ flags: [TEST_NAMES], config: { sites: { mode: 'any' } } })

const SOURCE = `type Unused = {
  only: 'in the source'
}
function parse(): void {
  throw new RangeError('bad digit')
}
function save(): void {
  try { parse() } catch (cause) { throw new Error('not saved', { cause }) }
}
document.querySelector('button').onclick = function onSave() { save() }`
const MAPPED =
  /not saved at save \(src\/app\.ts:8:\d+\) < .*onSave \(src\/app\.ts:10:\d+\); caused by RangeError: bad digit at parse \(src\/app\.ts:5:\d+\)$/

/** The same script with its map in a file, in a header, inside an eval as webpack has it, and with no map. */
async function serveBuilt(site) {
  const { code, map } = await transformWithOxc(SOURCE, 'app.ts', { sourcemap: true })
  const json = JSON.stringify({ ...map, sources: ['webpack://shop/./src/app.ts'] })
  const inline = `${code}\n//# sourceMappingURL=data:application/json;base64,${btoa(json)}\n//# sourceURL=webpack-internal:///./src/app.ts`
  const script = (path, text, headers = {}) =>
    site.route(path, (_request, response) =>
      response.writeHead(200, { 'content-type': 'text/javascript', ...headers }).end(text),
    )
  script('/app.js.map', json)
  script('/file.js', `${code}\n//# sourceMappingURL=app.js.map`)
  script('/header.js', code, { sourcemap: '/app.js.map' })
  script('/eval.js', `eval(${JSON.stringify(inline)})`)
  script('/bare.js', code)
  script('/foreign.js', `${code}\n//# sourceMappingURL=${site.url('/foreign.map', { host: '127.0.0.1' })}`)
  return (name, where) => site.page(`<button>Save</button><script src="/${name}.js"></script>`, where)
}

test('an error gives its source file, callers and cause, wherever the map is, and says if there is none', async ({
  agent,
  site,
}) => {
  const pageWith = await serveBuilt(site)
  const tab = await agent.open(site.page('Start'))
  const errorOf = async (name) => {
    await tab.ok('open', { url: pageWith(name) })
    return (await tab.ok('click', { selector: 'button' })).diagnostics[0].text
  }
  for (const name of ['file', 'header', 'eval']) expect(await errorOf(name), name).toMatch(MAPPED)
  for (const name of ['bare', 'foreign'])
    expect(await errorOf(name)).toMatch(/\.js:\d+:\d+\) \[no source map: built code\]; caused by/)
  expect(site.requestsTo('/foreign.map')).toEqual([])
})

elsewhereTest(
  "another site's map is fetched only when logs asks, and its bodies are not kept",
  async ({ agent, site }) => {
    const tab = await agent.open((await serveBuilt(site))('file', { host: 'shop.test' }))
    expect((await tab.ok('click', { selector: 'button' })).diagnostics[0].text).toContain('[built code]')
    expect(site.requestsTo('/app.js.map')).toEqual([])
    const { entries } = await tab.ok('logs')
    // A cause is an object's field, which such a site's lines do not show.
    expect(entries[0].text).toMatch(/not saved at save \(src\/app\.ts:8:\d+\) < .*onSave \(src\/app\.ts:10:\d+\)$/)
    const { error } = await tab.call('logs', { id: entries[1].id })
    expect(error).toMatchObject({ code: 'BLOCKED_BY_POLICY', message: expect.stringContaining('open_server') })
  },
)

elsewhereTest(
  'a preview cannot be made to show what another site tells the signed-in user',
  async ({ agent, site }) => {
    const [account, api] = ['/account', '/api'].map((path) =>
      site.route(path, sendJson(403, `words of ${path}`, { 'access-control-allow-origin': '*' }), {
        host: 'bank.test',
      }),
    )
    const frame = site.page(`<script>fetch('/api').then((answer) => answer.text()).then(saw)</script>`, {
      host: 'bank.test',
    })
    const tab = await preview(
      agent,
      site.page(
        `<iframe src="${frame}"></iframe><button onclick="fetch('${account}', { mode: 'no-cors', credentials: 'include' })">Go</button>`,
      ),
    )
    const results = [tab.opened, await tab.ok('click', { selector: 'button' })]
    for (const url of [account, api]) {
      const [{ id }] = (await tab.ok('logs', { kind: 'network', query: url })).entries
      results.push(await tab.call('logs', { id }))
      expect(results.at(-1).error.code).toBe('BLOCKED_BY_POLICY')
    }
    expect(JSON.stringify(results)).not.toContain('words of')
    await tab.ok('mock', { url: '/api', body: 'injected' })
    await tab.ok('reload')
    await site.untilSeen('"words of /api"', 2)
  },
)

test('a logged object shows what it holds, without running its getters or showing its tokens', async ({
  open,
  site,
}) => {
  const token = freshSecret()
  const tab = await open(`<script>
    const cart = { user: { name: 'Ada', token: '${token}' }, items: [{ sku: 'A1' }], tags: new Map([['a', 1]]), get total() { saw('getter') } }
    cart.self = cart
    console.log('cart', cart, new Proxy({ deep: { n: 1 } }, {}))
    console.error(Object.assign(new Error('refused'), { code: 'E42' }))</script>`)
  const { entries } = await tab.ok('logs', { kind: 'console' })
  expect(entries[0].text).toBe(
    'cart {user: {name: "Ada", token: "••••"}, items: [{sku: "A1"}], tags: {"a" => 1}, total: (getter), self: (circular)} {deep: {n: 1}}',
  )
  expect((await tab.ok('logs', { id: entries[1].id })).entries[0].detail).toMatch(
    /^Error: refused\n {2}at .*\nfields: \{code: "E42"\}$/,
  )
  expect(await site.seen()).toEqual([])
  expect((await tab.call('logs', { id: 'c999' })).error.code).toBe('NOT_FOUND')
})

for (const opener of ['open', 'open_server']) {
  test(`after ${opener}, logs has failures first, loads folded, reloads, sockets and open requests`, async ({
    agent,
    site,
  }) => {
    site.acceptSockets()
    site.route('/m.js', (_request, response) => response.writeHead(200, { 'content-type': 'text/javascript' }).end())
    site.route('/api', sendJson(500, 'no', { 'content-length': 4 }))
    const stuck = site.gate('/stuck')
    const url =
      site.page(`${repeat(8, (n) => `<script src="/m.js?${n}"></script>`)}<script>console.log('started')</script>
      <button onclick="new WebSocket('ws://' + location.host + '/live?token=abcdef').onopen = () => fetch('/api', { method: 'POST' }).then(() => { navigator.sendBeacon('/stuck'); this.textContent = 'Done' })">Go</button>`)
    const { tabId } = await agent.ok(opener, { url })
    await agent.ok('reload', { tabId })
    await agent.ok('click', { tabId, selector: 'button' })
    await stuck.reached()
    await agent.ok('wait_for', { tabId, text: 'Done' })
    const { entries } = await agent.ok('logs', { tabId })
    const [at, ms, bytes] = Array(3).fill(expect.any(Number))
    expect(entries[0]).toMatchObject({ id: expect.any(String), method: 'POST', status: 500, at, ms })
    if (opener === 'open') expect(entries[0]).toMatchObject({ bytes })
    expect(entries.slice(1).map(({ text }) => text)).toEqual([
      `GET ${url} 200`,
      'started',
      '--- reloaded ---',
      `GET ${url} 200`,
      '16 scripts, styles and images loaded (query finds one)',
      'started',
      expect.stringMatching(/\/live(\?token=••••)? 101 WebSocket$/),
      expect.stringMatching(/stuck no answer after \d+ ms$/),
    ])
    expect((await agent.ok('logs', { tabId, query: 'm.js?3' })).entries).toHaveLength(2)
  })
}

test('a request is shown whole, with its credentials masked, also if the page never reads the answer', async ({
  agent,
  site,
}) => {
  const [cookie, bearer, password, issued] = Array.from({ length: 4 }, freshSecret)
  const answer = {
    password: 'is too short',
    echo: cookie,
    access_token: issued,
    rows: `${repeat(3_000, (n) => `row${n} `)}`,
  }
  site.route(
    '/api',
    sendJson(422, answer, { 'cache-control': 'no-store', 'set-cookie': `next=${issued}; HttpOnly`, 'x-trace': 't7' }),
  )
  const request = `{ method: 'POST', headers: { authorization: 'Bearer ${bearer}' }, body: JSON.stringify({ name: 'Ada', password: '${password}' }) }`
  const tab = await preview(
    agent,
    site.page(`<button onclick="fetch('/api', ${request}).then((kept) => window.kept = kept)">Go</button>`, {
      headers: { 'set-cookie': `sid=${cookie}` },
    }),
  )
  const clicked = await tab.ok('click', { selector: 'button' })
  expect(clicked.diagnostics[0].text).toContain('answer: {"password":"is too short"')
  await tab.ok('reload')
  const [{ id }] = (await tab.ok('logs')).entries
  const whole = await tab.ok('logs', { id })
  for (const part of [
    'cookie: sid=••••',
    'authorization: Bearer ••••',
    '{"name":"Ada","password":"••••"}',
    'set-cookie: next=••••; HttpOnly',
    'x-trace: t7',
  ])
    expect(whole.entries[0].detail).toContain(part)
  expect(whole.partial).toContain('query')
  expect((await tab.ok('logs', { id, query: 'row2900' })).entries[0].detail).toContain('row2900 row2901')
  for (const secret of [cookie, bearer, password, issued])
    expect(piecesIn(JSON.stringify([clicked, whole]), secret)).toEqual([])
})

elsewhereTest("another site's logged objects show no more than their first level", async ({ agent, site }) => {
  const url = site.page(`<script>console.log('me', { user: { salary: 'plenty' } })</script>`, { host: 'shop.test' })
  const tab = await agent.open(url)
  const { entries } = await tab.ok('logs', { kind: 'console' })
  expect(entries[0].text).toContain('user')
  expect(JSON.stringify([entries, await tab.ok('logs', { id: entries[0].id })])).not.toContain('plenty')
})

test("a worker's script is listed with its answer", async ({ agent, site }) => {
  site.route('/shared.js', (_request, response) =>
    response
      .writeHead(200, { 'content-type': 'text/javascript' })
      .end('onconnect = ({ ports }) => ports[0].postMessage(1)'),
  )
  const tab = await preview(
    agent,
    site.page(`<script>new SharedWorker('/shared.js').port.onmessage = () => saw(1)</script>`),
  )
  await site.untilSeen(1)
  const listed = async () => (await tab.ok('logs', { query: 'shared.js' })).entries
  await expect.poll(listed).toMatchObject([{ status: 200 }])
})
