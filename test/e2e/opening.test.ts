import { browserTest, expect } from '../support/index.ts'

const test = browserTest({ config: { sites: { allow: ['shop.example'] } } })

const named = (name) => `<title>${name}</title><h1>${name}</h1><script>onpageshow = () => saw('${name}')</script>`

test('open makes a new tab each time and returns the loaded page', async ({ agent, site }) => {
  const url = site.page(`${named('Shop')}<button>Buy</button>`)

  const [first, second] = [await agent.ok('open', { url }), await agent.ok('open', { url })]

  expect(first).toMatchObject({
    url,
    title: 'Shop',
    status: 200,
    contentType: expect.stringContaining('text/html'),
    page: { text: expect.stringContaining('Shop'), controls: [{ role: 'button', name: 'Buy' }] },
  })
  expect(second.tabId).not.toBe(first.tabId)
  expect(await site.seen()).toEqual(['Shop', 'Shop'])
})

test('open with an ID navigates that tab alone', async ({ agent, open, site }) => {
  const [moved, still] = [await open(named('A')), await open(named('B'))]
  const url = site.page(named('C'))

  expect(await moved.ok('open', { url })).toMatchObject({ tabId: moved.id, url, title: 'C' })

  expect(await site.seen()).toEqual(['A', 'B', 'C'])
  expect(await agent.tabs()).toMatchObject([
    { tabId: moved.id, url },
    { tabId: still.id, url: still.url },
  ])
})

test('open follows redirects, across sites too, and says where it arrived', async ({ agent, site }) => {
  const end = site.page(named('End'), { host: 'other.localhost' })
  const url = site.redirect('/start', site.redirect('/middle', end))

  expect(await agent.ok('open', { url })).toMatchObject({ url: end, title: 'End', status: 200 })
  expect(site.requests.map(({ path }) => path)).toEqual(['/start', '/middle', new URL(end).pathname])
})

test('open understands a local address without a scheme', async ({ agent, site }) => {
  site.page(named('Home'), { path: '/' })

  for (const host of ['localhost', '127.0.0.1', 'app.localhost']) {
    expect(await agent.ok('open', { url: `${host}:${site.port}` })).toMatchObject({
      url: site.url('/', { host }),
      title: 'Home',
    })
  }
})

test('in a headless browser, an approval and ask_user are NO_USER, and name what would help', async ({
  agent,
  open,
}) => {
  const tab = await open('<p>Sign in</p>')

  expect((await agent.call('open', { url: 'other.example' })).error).toMatchObject({
    code: 'NO_USER',
    message: expect.stringContaining('sites.allow'),
  })
  expect((await tab.call('ask_user', { message: 'Sign in' })).error).toMatchObject({
    code: 'NO_USER',
    message: expect.stringContaining('--headless'),
  })
  expect(await agent.tabs()).toHaveLength(1)
})

test('open takes a bare domain name to mean HTTPS', async ({ agent }) => {
  // The test browser resolves no such name, so the attempt shows in the failure.
  const result = await agent.call('open', { url: 'shop.example' })

  expect(result.error?.code).toBe('NAVIGATION_FAILED')
  expect(JSON.stringify(result)).toContain('https://shop.example')
})

test('other schemes and URLs with credentials are refused before anything opens', async ({
  agent,
  open,
  site,
  user,
}) => {
  const tab = await open(named('Kept'))
  const refused = [
    'file:///no-such-file.html',
    "javascript:saw('ran')",
    " JavaScript:saw('ran')",
    'data:text/html,Hello',
    'chrome://version',
    'about:blank',
    `view-source:${tab.url}`,
    `ftp://localhost:${site.port}/`,
    `http://ada:secret@localhost:${site.port}/`,
    `ada@localhost:${site.port}`,
  ]

  for (const url of refused) {
    expect((await agent.call('open', { url })).error?.code, url).toBe('URL_REFUSED')
    expect((await tab.call('open', { url })).error?.code, url).toBe('URL_REFUSED')
  }

  expect(await user.urls()).toEqual(['about:blank', tab.url])
  expect(await site.seen()).toEqual(['Kept'])
  expect(site.requests).toHaveLength(1)
})

test('a network failure is NAVIGATION_FAILED with its cause, and the tab can go on', async ({ agent, open, site }) => {
  const tab = await open(named('Start'))
  const dropped = site.route('/dropped', (request) => request.socket.destroy())
  const looping = site.redirect('/loop', '/loop')

  for (const url of [dropped, looping]) {
    const failure = { code: 'NAVIGATION_FAILED', message: expect.stringContaining('ERR_') }
    expect((await agent.call('open', { url })).error).toEqual(failure)
    expect((await tab.call('open', { url })).error).toEqual(failure)
  }

  expect(await tab.ok('open', { url: site.page(named('Next')) })).toMatchObject({ title: 'Next' })
})

test('a failed open leaves no tab that the agent was not told of', async ({ agent, site, user }) => {
  const result = await agent.call('open', { url: site.route('/dropped', (request) => request.socket.destroy()) })

  const told = result.tabId ? [result.tabId] : []
  expect((await agent.tabs()).map((tab) => tab.tabId)).toEqual(told)
  expect(await user.tabs()).toHaveLength(1 + told.length)
})

test('an HTTP error page is a page, with its status', async ({ agent, site }) => {
  for (const status of [404, 500]) {
    const tab = await agent.open(
      site.page(`<h1>Sorry</h1><button onclick="saw(${status})">Report</button>`, { status }),
    )
    expect(tab.opened).toMatchObject({ status, page: { text: expect.stringContaining('Sorry') } })
    await tab.ok('click', { selector: 'button' })
  }
  expect(await site.seen()).toEqual([404, 500])
})

test('an HTTP error without a body still states its status', async ({ agent, site }) => {
  const url = site.route('/empty', (_request, response) => response.writeHead(503).end())

  expect(await agent.call('open', { url })).toMatchObject({ ok: true, status: 503, url })
})

test('go moves back and forward, and says so when there is nowhere to go', async ({ open, site }) => {
  const tab = await open(named('A'))
  await tab.ok('open', { url: site.page(named('B')) })

  expect(await tab.ok('go', { to: 'back' })).toMatchObject({ url: tab.url, title: 'A' })
  expect(await tab.ok('go', { to: 'forward' })).toMatchObject({ title: 'B' })
  expect((await tab.call('go', { to: 'forward' })).error?.code).toBe('NAVIGATION_FAILED')
  expect(await site.seen()).toEqual(['A', 'B', 'A', 'B'])
})

test('reload fetches even what the cache could have served', async ({ open, site }) => {
  let version = 0
  const script = site.route('/app.js', (_request, response) =>
    response.writeHead(200, { 'cache-control': 'max-age=3600, immutable' }).end(`saw(${++version})`),
  )
  const tab = await open(`<script src="${script}"></script>`)

  await tab.ok('reload')

  expect(await site.seen()).toEqual([1, 2])
})

test('close_tab closes that tab alone', async ({ open, user }) => {
  const [closed, kept] = [await open('Closed'), await open('Kept')]

  await closed.ok('close_tab')

  expect(await user.urls()).toEqual(['about:blank', kept.url])
})
