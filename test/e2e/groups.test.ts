import { browserTest, expect, until } from '../support/index.ts'

const test = browserTest()

const NO_GROUP = -1
const BUTTON = `<button onclick="saw('click')">Go</button>`
const KEYS = `<input onkeydown="event.repeat || saw('down')" onkeyup="saw('up')">`
const urls = async (agent) => (await agent.tabs()).map((tab) => tab.url)
const idOf = async (agent, url) =>
  (await until('the agent to have the tab', async () => (await agent.tabs()).find((tab) => tab.url === url))).tabId

test('each conversation has one group, with a name and a colour of its own', async ({ newAgent, site, user }) => {
  const [writer, tester] = [await newAgent({ name: 'writer' }), await newAgent({ name: 'tester' })]
  const own = await user.open(site.page('Mine'))
  const tabs = await Promise.all([writer, writer, tester].map((agent) => agent.open(site.page('Hello'))))

  const groups = await user.groups()
  const [first, second, third] = await Promise.all(
    tabs.map(async ({ url }) => {
      const { groupId } = await user.tab(url)
      return groups.find((group) => group.id === groupId)
    }),
  )

  expect(groups).toHaveLength(2)
  expect(second).toBe(first)
  expect([first.title, third.title]).toEqual([expect.stringContaining('writer'), expect.stringContaining('tester')])
  expect(third.color).not.toBe(first.color)
  expect((await user.tab(own.url)).groupId).toBe(NO_GROUP)
})

test('a conversation gets a group again after its last tab has closed', async ({ open, user }) => {
  await (await open('First')).ok('close_tab')
  expect(await user.groups()).toEqual([])

  const tab = await open('Second')

  expect(await user.groups()).toMatchObject([{ id: (await user.tab(tab.url)).groupId }])
})

test('the tabs stay owned when the user renames their group and moves it to another window', async ({
  agent,
  open,
  site,
  user,
}) => {
  const [first, second] = [await open(BUTTON), await open('Second')]
  const { groupId } = await user.tab(first.url)

  await user.evaluate(async (groupId) => {
    await chrome.tabGroups.update(groupId, { title: 'Holiday' })
    const { id: windowId } = await chrome.windows.create({ url: 'about:blank' })
    await chrome.tabGroups.move(groupId, { windowId, index: -1 })
  }, groupId)
  await first.ok('click', { selector: 'button' })
  const third = await open('Third')

  expect(await site.seen()).toEqual(['click'])
  expect(await urls(agent)).toEqual([first.url, second.url, third.url])
  expect(await user.groups()).toHaveLength(1)
})

test("a group of the user's with the same name and colour gives the agent nothing", async ({
  agent,
  open,
  site,
  user,
}) => {
  const tab = await open('Hello')
  const [{ title, color }] = await user.groups()
  const { id } = await user.open(site.page('Mine'))

  await user.evaluate(async (tabIds, look) => chrome.tabGroups.update(await chrome.tabs.group({ tabIds }), look), id, {
    title,
    color,
  })

  expect(await urls(agent)).toEqual([tab.url])
})

test('dragging a tab into the group gives it to the agent', async ({ agent, open, site, user }) => {
  const beside = await open('Hello')
  const { url } = await user.open(site.page(BUTTON))

  await user.dragIntoGroup(url, beside.url)
  await agent.ok('click', { tabId: await idOf(agent, url), selector: 'button' })

  expect(await site.seen()).toEqual(['click'])
})

test('dragging a tab out takes it back at once, and the debugger lets go', async ({ agent, open, site, user }) => {
  const [taken, kept] = [await open(BUTTON), await open('Kept')]
  await taken.ok('hover', { selector: 'button' })

  await user.dragOutOfGroup(taken.url)

  expect((await taken.call('click', { selector: 'button' })).error?.code).toBe('UNKNOWN_TAB')
  expect(await urls(agent)).toEqual([kept.url])
  expect(await site.seen()).toEqual([])
  await expect.poll(() => user.isDebugged(taken.url)).toBe(false)
})

test('taking a tab back stops the work on it, with the key released', async ({ open, site, user }) => {
  const tab = await open(KEYS)
  const running = tab.call('press_key', { selector: 'input', key: 'a', holdMs: 5000, count: 3 })
  const waiting = tab.call('press_key', { selector: 'input', key: 'b' })
  await site.untilSeen('down')

  await user.dragOutOfGroup(tab.url)

  expect(await running).toMatchObject({ error: { code: 'CANCELLED' }, dispatched: true, completed: 0, requested: 3 })
  expect((await waiting).error?.code).toBe('UNKNOWN_TAB')
  expect(await site.seen()).toEqual(['down', 'up'])
})

test('a tab dragged from one group to another has only its new owner', async ({
  agent,
  newAgent,
  open,
  site,
  user,
}) => {
  const other = await newAgent()
  const [moved, theirs] = [await open(BUTTON), await other.open(site.page('Theirs'))]

  await user.dragIntoGroup(moved.url, theirs.url)
  const tabId = await idOf(other, moved.url)

  expect(await urls(agent)).toEqual([])
  expect((await agent.call('click', { tabId, selector: 'button' })).error?.code).toBe('UNKNOWN_TAB')
  expect((await moved.call('click', { selector: 'button' })).error?.code).toBe('UNKNOWN_TAB')
  await other.ok('click', { tabId, selector: 'button' })
  expect(await site.seen()).toEqual(['click'])
})

for (const [how, end] of Object.entries({ exits: 'close', 'is killed': 'kill' })) {
  test(`when a client ${how}, its group dissolves and only the tabs that it merely read close`, async ({
    newAgent,
    site,
    user,
  }) => {
    const agent = await newAgent()
    const [read, used, viewed] = await Promise.all([1, 2, 3].map(() => agent.open(site.page(BUTTON))))
    await read.ok('inspect')
    await read.ok('screenshot')
    await used.ok('click', { selector: 'button' })
    await user.select(viewed.url)
    await user.select('about:blank')
    const { url: given } = await user.evaluate(async (url) => {
      await chrome.tabs.create({ url, active: false })
      return { url }
    }, site.page('Given'))
    await user.dragIntoGroup(given, read.url)
    await agent.ok('inspect', { tabId: await idOf(agent, given) })

    await agent[end]()

    await expect.poll(() => user.groups()).toEqual([])
    const staying = [used.url, viewed.url, given]
    await expect.poll(async () => (await user.urls()).sort()).toEqual(['about:blank', ...staying].sort())
    for (const url of staying) await expect.poll(() => user.isDebugged(url)).toBe(false)
  })
}

test("the end of one conversation leaves another's tabs alone", async ({ newAgent, open, site, user }) => {
  const leaving = await newAgent()
  const [theirs, mine] = [await leaving.open(site.page('Theirs')), await open(BUTTON)]

  await leaving.close()
  await expect.poll(() => user.urls()).not.toContain(theirs.url)

  await mine.ok('click', { selector: 'button' })
  expect(await site.seen()).toEqual(['click'])
  expect(await user.groups()).toHaveLength(1)
})

test('a named conversation outlives its client, and the next one carries on', async ({ newAgent, site, user }) => {
  const args = ['--conversation', 'research']
  const first = await newAgent({ args })
  const tab = await first.open(site.page(BUTTON))
  await first.close()

  const second = await newAgent({ args })
  await second.ok('click', { tabId: tab.id, selector: 'button' })

  expect(await site.seen()).toEqual(['click'])
  expect(await user.groups()).toMatchObject([{ title: expect.stringContaining('research') }])
})
