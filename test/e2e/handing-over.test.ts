import { browserTest, expect, until } from '../support/index.ts'
import { Panel } from '../support/panel.ts'
import { storedSites, TEST_NAMES } from '../support/sites.ts'

// Input here comes from the screen's own pointer, as a person's does.

const test = browserTest({ headed: true, flags: [TEST_NAMES], config: {} })

/** Chrome gives each of a few tabs this much of the strip. */
const TAB_PX = 238

const stored = (chromium) => chromium.inWorker(async () => (await chrome.storage.session.get('session')).session)
const grants = async (chromium) => (await stored(chromium)).conversations.flatMap((conversation) => conversation.grants)
const urlsOf = async (agent) => (await agent.tabs()).map(({ url }) => url)

/** Puts the pointer on the tab that lies so many pixels along the strip. */
async function pointAtStrip({ chromium, user }, along: number) {
  const { left, top } = await user.evaluate(() => chrome.windows.getLastFocused())
  await chromium.xdotool('mousemove', left + along, top + 20)
}

/** Takes hold of the first tab as a hand does, which is not at once. */
async function grabFirstTab(browser) {
  await pointAtStrip(browser, TAB_PX / 2)
  await browser.chromium.xdotool('sleep', 0.2, 'mousedown', 1, 'sleep', 0.3)
}

function dragRightUntil({ chromium }, what: string, holds) {
  return until(what, () => chromium.xdotool('mousemove_relative', 20, 0).then(holds))
}

/** Chooses "New split view with current tab", the second entry in the menu of the tab under the pointer. */
async function splitWithCurrent({ chromium }) {
  const windowUnder = async () => /window:\d+/.exec(await chromium.xdotool('getmouselocation'))[0]
  const browser = await windowUnder()
  await chromium.xdotool('click', 3, 'mousemove_relative', 100, 47)
  await until('the menu', async () => (await windowUnder()) !== browser)
  // A menu takes no click in its first moment.
  await chromium.xdotool('mousemove_relative', 1, 0, 'sleep', 0.2, 'click', 1)
}

test('a tab that is dragged past the group is not handed over, and one that is dropped in it is', async ({
  agent,
  chromium,
  open,
  site,
  user,
}) => {
  const mine = site.page('<p>Mail</p>', { host: 'mail.test' })
  await user.evaluate(async (url) => chrome.tabs.update((await chrome.tabs.query({}))[0].id, { url }), mine)
  const theirs = [await open('One'), await open('Two')].map(({ url }) => url)
  await user.open(site.page('Last'))
  const browser = { chromium, user }
  const isGrouped = async () => (await user.tab(mine)).groupId !== -1
  const { lastTab } = await stored(chromium)

  await grabFirstTab(browser)
  await dragRightUntil(browser, 'the tab to join the group', isGrouped)
  expect(await urlsOf(agent)).toEqual(theirs)
  await dragRightUntil(browser, 'the tab to leave the group', async () => !(await isGrouped()))
  await chromium.xdotool('mouseup', 1)
  expect([await urlsOf(agent), await grants(chromium), (await stored(chromium)).lastTab]).toEqual([theirs, [], lastTab])

  const { id } = await user.tab(mine)
  await until('the tab to be first again', () =>
    user.evaluate((id) => chrome.tabs.move(id, { index: 0 }).catch(() => false), id),
  )
  await grabFirstTab(browser)
  await dragRightUntil(browser, 'the tab to join the group', isGrouped)
  await chromium.xdotool('mouseup', 1)
  await expect.poll(() => urlsOf(agent)).toEqual([...theirs, mine])
  expect(await grants(chromium)).toMatchObject([{ kind: 'site', site: 'mail.test' }])
})

test('a split view hands over neither of its tabs, whichever is pulled to the other', async ({
  agent,
  chromium,
  open,
  site,
  user,
}) => {
  const mine = { url: site.page('Mail', { host: 'mail.test' }) }
  await user.evaluate(async (url) => chrome.tabs.update((await chrome.tabs.query({}))[0].id, { url }), mine.url)
  // Chrome would ask before it pulls the last tab out of a group.
  const [tab, second] = [await open('Theirs'), await open('Theirs too')]
  const browser = { chromium, user }

  for (const [current, other] of [
    [tab, mine],
    [mine, tab],
  ]) {
    await user.evaluate((id) => chrome.tabs.move(id, { index: 0 }), (await user.tab(mine.url)).id)
    await user.select(current.url)
    await pointAtStrip(browser, other === mine ? TAB_PX / 2 : 2 * TAB_PX)
    await splitWithCurrent(browser)
    const split = await until('the split', async () => Math.max(0, (await user.tab(other.url)).splitViewId))
    expect((await user.tab(mine.url)).groupId).toBe((await user.tab(tab.url)).groupId)
    expect([await urlsOf(agent), await grants(chromium)]).toEqual([[tab.url, second.url], []])

    await user.evaluate((split) => chrome.tabs.unsplit(split), split)
    const isGrouped = async (url) => (await user.tab(url)).groupId !== -1
    await expect.poll(async () => [await isGrouped(tab.url), await isGrouped(mine.url)]).toEqual([true, false])
    expect(await urlsOf(agent)).toEqual([tab.url, second.url])
  }
})

test('a tab that is taken back takes its approval along, and is pinned or grouped as before', async ({
  agent,
  chromium,
  site,
  user,
}) => {
  const [pinned, grouped] = [
    await user.open(site.page('One', { host: 'mail.test' })),
    await user.open(site.page('Two', { host: 'mail.test' })),
  ]
  await user.evaluate(
    async (one, two) => {
      await chrome.tabs.update(one, { pinned: true })
      await chrome.tabGroups.update(await chrome.tabs.group({ tabIds: two }), { title: 'Taxes', color: 'grey' })
    },
    pinned.id,
    grouped.id,
  )
  const panel = new Panel(await user.openPanel())
  for (const { url } of [pinned, grouped]) {
    await user.select(url)
    await panel.shows(`mail.test:${site.port}${new URL(url).pathname}`)
    await panel.press('Share this tab')
    await expect.poll(() => urlsOf(agent)).toContain(url)
  }

  await panel.page.waitForSelector(`[aria-current=true][title="${grouped.url}"]`)
  await panel.press('Take back')
  await expect
    .poll(async () => (await user.groups()).map(({ title, color }) => `${title} ${color}`))
    .toContain('Taxes grey')
  expect(await grants(chromium)).toHaveLength(1)
  await panel.page.waitForSelector(`[aria-current=true][title="${pinned.url}"]`)
  await panel.press('Take back')
  await expect.poll(async () => (await user.tab(pinned.url)).pinned).toBe(true)

  void agent.call('open', { url: pinned.url }).catch(() => {})
  await panel.shows('Let the agent use mail.test?')
})

test('the second click of a double click answers no further question, and moves no control', async ({
  agent,
  chromium,
  home,
  open,
  site,
  user,
}) => {
  await open('<title>Start</title>')
  const panel = new Panel(await user.openPanel())
  const places = () =>
    panel.page.$$eval('.controls .button', (all) => all.map((one) => JSON.stringify(one.getBoundingClientRect())))
  const opening = ['one.test', 'two.test'].map((host) => agent.call('open', { url: site.page('', { host }) }))
  await panel.shows('Start')
  const before = await places()
  const always = await panel.page.waitForSelector('.question button:enabled::-p-text(Always)')
  // The panel does not know where it is on the screen, but a pointer event does.
  const { left, top, width } = await user.evaluate(() => chrome.windows.getLastFocused())
  await panel.page.evaluate(() =>
    addEventListener('pointermove', (event) =>
      Object.assign(self, { corner: [event.screenX - event.clientX, event.screenY - event.clientY] }),
    ),
  )
  let nudge = 0
  const [x, y] = await until('the pointer to reach the panel', () =>
    chromium
      .xdotool('mousemove', left + width - 150, top + 400 + nudge++)
      .then(() => panel.page.evaluate('self.corner')),
  )
  const box = await always.boundingBox()

  await chromium.xdotool(
    'mousemove',
    Math.round(x + box.x + box.width / 2),
    Math.round(y + box.y + box.height / 2),
    'click',
    '--repeat',
    2,
    '--delay',
    350,
    1,
  )

  await panel.shows('use two.test')
  expect((await opening[0]).ok).toBe(true)
  await panel.shows('2 tabs')
  expect(await places()).toEqual(before)
  await panel.press('Deny')
  expect([(await opening[1]).ok, (await storedSites(home)).allow, (await agent.tabs()).length]).toEqual([
    false,
    ['one.test'],
    2,
  ])
})
