import { browserTest, expect, until } from '../support/index.ts'

const test = browserTest()

const button = (name) => `<title>${name}</title><button onclick="saw('${name}')">Go</button>`
const ids = async (agent) => (await agent.tabs()).map((tab) => tab.tabId)

/** A well-formed call of every tool that takes a tab. */
const callsOnATab = (url) => ({
  open: { url },
  reload: {},
  go: { to: 'back' },
  list_frames: {},
  inspect: {},
  observe: { selector: 'button' },
  read: {},
  wait_for: { text: 'Go' },
  logs: {},
  screenshot: {},
  click: { selector: 'button' },
  hover: { selector: 'button' },
  press_key: { key: 'Enter', selector: 'button' },
  fill: { selector: 'button', value: 'x' },
  type: { text: 'x' },
  select: { selector: 'button', value: 'x' },
  scroll: { deltaY: 10 },
  drag: { selector: 'button', deltaX: 10 },
  point: { token: 'x', action: 'click', x: 20, y: 20 },
  batch: { steps: [{ tool: 'click', selector: 'button' }] },
  resize: { width: 500, height: 500 },
  close_tab: {},
})

test("two agents work at once, and neither sees the other's tabs or the user's", async ({
  agent,
  newAgent,
  site,
  user,
}) => {
  const other = await newAgent()
  await user.open(site.page(button('user')))
  const [mine, theirs] = await Promise.all([
    agent.open(site.page(button('mine'))),
    other.open(site.page(button('theirs'))),
  ])

  await Promise.all([
    mine.ok('click', { selector: 'button', count: 3 }),
    theirs.ok('click', { selector: 'button', count: 2 }),
  ])

  expect((await site.seen()).sort()).toEqual(['mine', 'mine', 'mine', 'theirs', 'theirs'])
  expect(await agent.tabs()).toEqual([{ tabId: mine.id, title: 'mine', url: mine.url, selected: false, kind: 'web' }])
  expect(await ids(other)).toEqual([theirs.id])
})

test("no tool reaches another agent's tab, or tells it from one that never existed", async ({
  agent,
  newAgent,
  site,
}) => {
  const other = await newAgent()
  const theirs = await other.open(site.page(button('theirs')))
  await agent.open(site.page(button('mine')))
  const requests = site.requests.length

  for (const [tool, args] of Object.entries(callsOnATab(site.url('/elsewhere')))) {
    const real = await agent.call(tool, { tabId: theirs.id, ...args })
    const invented = await agent.call(tool, { tabId: 'tnever', ...args })
    expect(real.error?.code, tool).toBe('UNKNOWN_TAB')
    expect(JSON.stringify(real).replaceAll(theirs.id, 'tnever')).toBe(JSON.stringify(invented))
  }

  expect(await site.seen()).toEqual([])
  expect(site.requests).toHaveLength(requests)
  expect(await other.tabs()).toMatchObject([{ tabId: theirs.id, url: theirs.url }])
})

test("Chrome's own number for a tab of the user's opens no door", async ({ agent, site, user }) => {
  const { id } = await user.open(site.page(button('user')))

  for (const tabId of [id, `${id}`, `t${id}`]) {
    expect((await agent.call('click', { tabId, selector: 'button' })).error?.code).toBe('UNKNOWN_TAB')
  }
  expect(await site.seen()).toEqual([])
})

test('a tool argument cannot name another conversation', async ({ agent, newAgent, site }) => {
  const named = await newAgent({ args: ['--conversation', 'private'] })
  const theirs = await named.open(site.page(button('theirs')))

  const result = await agent.call('click', { tabId: theirs.id, selector: 'button', conversation: 'private' })

  expect(result.error?.code).toBe('INVALID_ARGUMENT')
  expect(await site.seen()).toEqual([])
})

test('a call without a tab is refused, even when there is only one and it is selected', async ({
  agent,
  open,
  site,
  user,
}) => {
  const tab = await open(button('only'))
  await user.select(tab.url)

  expect((await agent.call('click', { selector: 'button' })).error?.code).toBe('INVALID_ARGUMENT')
  expect(await site.seen()).toEqual([])
})

test('a call goes to the tab that it names, whichever the user has selected', async ({ agent, open, site, user }) => {
  const [first, second] = [await open(button('first')), await open(button('second'))]
  await user.select(second.url)

  await first.ok('click', { selector: 'button' })

  expect(await site.seen()).toEqual(['first'])
  expect(await agent.tabs()).toMatchObject([{ selected: false }, { selected: true }])
})

test('no other tab stands in for a closed one', async ({ agent, open, site, user }) => {
  const [closed, kept] = [await open(button('closed')), await open(button('kept'))]
  await user.close(closed.url)

  const results = [
    await closed.call('click', { selector: 'button' }),
    await closed.call('open', { url: site.url('/new') }),
  ]

  for (const result of results) expect(result.error?.code).toMatch(/^(UNKNOWN_TAB|TAB_CLOSED)$/)
  expect(await site.seen()).toEqual([])
  expect(site.requestsTo('/new')).toEqual([])
  expect(await ids(agent)).toEqual([kept.id])
})

test('list_tabs shows the title and address as they are now', async ({ agent, open, user }) => {
  const tab = await open('<title>Before</title>')
  expect(await agent.tabs()).toMatchObject([{ title: 'Before' }])

  await (await user.page(tab.url)).evaluate("document.title = 'After'; location.hash = 'moved'")
  await until('Chrome to know the title', async () => (await user.tab(`${tab.url}#moved`)).title === 'After')

  expect(await agent.tabs()).toMatchObject([{ tabId: tab.id, title: 'After', url: `${tab.url}#moved` }])
})

test('the same call made again reads the page again', async ({ open, user }) => {
  const tab = await open('<p>Before</p>')
  const look = async () => [
    (await tab.ok('inspect')).page.text,
    (await tab.ok('observe', { selector: 'p' })).observed.text,
  ]
  await look()

  await (await user.page(tab.url)).evaluate("document.querySelector('p').textContent = 'After'")

  expect(await look()).toEqual([expect.stringContaining('After'), 'After'])
})

test("a line of list_tabs for a model starts with the tab's ID", async ({ newAgent, site }) => {
  const model = await newAgent({ text: true })
  const url = site.page(button('listed'))
  await model.text('open', { url })

  const line = (await model.text('list_tabs')).split('\n').find((line) => line.includes(url))
  await model.text('click', { tabId: line.split(/\s/)[0], selector: 'button' })

  expect(await site.seen()).toEqual(['listed'])
})

test('a tab keeps its ID when it moves to another site', async ({ agent, open, site }) => {
  const next = site.page(button('next'), { host: 'other.localhost' })
  const tab = await open(`<a href="${next}">Next</a>`)

  await tab.ok('click', { selector: 'a' })
  await tab.ok('click', { selector: 'button' })

  expect(await site.seen()).toEqual(['next'])
  expect(await agent.tabs()).toMatchObject([{ tabId: tab.id, url: next }])
})

test('a discarded tab keeps its ID, is listed without being woken, and works again', async ({
  agent,
  open,
  site,
  user,
}) => {
  const tab = await open(`<script>saw('loaded')</script>${button('woken')}`)
  await user.discard(tab.url)

  expect(await agent.tabs()).toMatchObject([{ tabId: tab.id, url: tab.url, discarded: true }])
  expect(await site.seen()).toEqual(['loaded'])

  await tab.ok('click', { selector: 'button' })
  expect(await site.seen()).toEqual(['loaded', 'loaded', 'woken'])
})

for (const [what, restart] of Object.entries({ host: 'killHost', 'service worker': 'restartWorker' })) {
  test(`tabs keep their IDs and owners when the ${what} restarts`, async ({ chromium, newAgent, site }) => {
    const [agent, other] = [await newAgent(), await newAgent()]
    const [mine, theirs] = [await agent.open(site.page(button('mine'))), await other.open(site.page(button('theirs')))]

    await chromium[restart]()
    await Promise.all([agent.connected(), other.connected()])

    expect([await ids(agent), await ids(other)]).toEqual([[mine.id], [theirs.id]])
    await mine.ok('click', { selector: 'button' })
    expect(await site.seen()).toEqual(['mine'])
    expect([mine.id, theirs.id]).not.toContain((await agent.open(site.page('New'))).id)
  })
}

test('after a browser restart an old ID fails and names no new tab', async ({ chromium, newAgent, site }) => {
  // A first restart, so that the old tab and the new one are each the first of their browser.
  await chromium.restart()
  const agent = await newAgent({ args: ['--conversation', 'lasting'] })
  const old = await agent.open(site.page(button('old')))

  await chromium.restart()
  await agent.connected()
  const fresh = await agent.open(site.page(button('fresh')))

  expect((await old.call('click', { selector: 'button' })).error?.code).toBe('UNKNOWN_TAB')
  expect(await ids(agent)).toEqual([fresh.id])
  expect(await site.seen()).toEqual([])
})
