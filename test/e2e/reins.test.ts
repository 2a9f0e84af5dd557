import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { browserTest, expect, until } from '../support/index.ts'
import { Panel } from '../support/panel.ts'

const test = browserTest({ fresh: true })

const KEYS = `<input onkeydown="event.repeat || saw('down')" onkeyup="saw('up')">`
const HOLD = { selector: 'input', key: 'a', holdMs: 5000, count: 5 }
const badge = (user) => user.evaluate(() => chrome.action.getBadgeText({}))

/** The panel, showing the conversation that owns the tab. */
async function panelOn(user, tab) {
  await user.select(tab.url)
  return new Panel(await user.openPanel())
}

test('Stop ends running and waiting calls, Pause refuses more until Resume, and End lets go', async ({
  newAgent,
  site,
  user,
}) => {
  const agent = await newAgent()
  const tab = await agent.open(site.page(KEYS))
  const panel = await panelOn(user, tab)
  const calls = [tab.call('press_key', HOLD), tab.call('press_key', { key: 'b' })]
  await site.untilSeen('down')
  await expect
    .poll(async () => [await badge(user), (await user.groups())[0].title])
    .toEqual(['●', expect.stringMatching(/^● test-agent/)])

  await panel.press('Stop')
  expect(await Promise.all(calls)).toMatchObject([
    { error: { code: 'CANCELLED' }, dispatched: true, completed: 0 },
    { error: { code: 'CANCELLED' }, dispatched: false },
  ])
  expect(await site.seen()).toEqual(['down', 'up'])

  const held = tab.call('press_key', HOLD)
  await site.untilSeen('down', 2)
  await panel.press('Pause')
  expect(await held).toMatchObject({
    error: { code: 'CANCELLED', message: expect.stringContaining('paused') },
    dispatched: true,
    completed: 0,
  })
  for (const tool of ['inspect', 'reload']) expect((await tab.call(tool)).error.code).toBe('PAUSED')
  await panel.press('Resume')
  await until('a call to get through', async () => (await tab.call('inspect')).ok)
  expect(await site.seen()).toEqual(['down', 'up', 'down', 'up'])

  await panel.press('End')
  await expect.poll(() => user.groups()).toEqual([])
  expect((await tab.call('inspect')).error.code).toBe('ENDED')
  expect(await user.urls()).toContain(tab.url)
})

test('the shortcut and Cancel on the debugging bar each pause every conversation, also past a restart', async ({
  chromium,
  newAgent,
  site,
  user,
}) => {
  const agents = [await newAgent(), await newAgent()]
  const tabs = await Promise.all(agents.map((agent) => agent.open(site.page(KEYS))))
  const codes = () => Promise.all(tabs.map(async (tab) => (await tab.call('inspect')).error?.code))
  const panel = await panelOn(user, tabs[0])
  expect(await user.evaluate(() => chrome.commands.getAll())).toContainEqual(
    expect.objectContaining({ name: 'pause-all', shortcut: 'Alt+Shift+S' }),
  )

  // Both are parts of the browser's own window, which no test can press. These are the events that they send.
  await user.evaluate(() => chrome.commands.onCommand.dispatch('pause-all'))
  expect(await codes()).toEqual(['PAUSED', 'PAUSED'])
  await panel.press('Resume')
  await expect.poll(codes).toEqual([undefined, 'PAUSED'])
  await user.evaluate(() => chrome.debugger.onDetach.dispatch({}, 'canceled_by_user'))
  await chromium.restartWorker()
  await expect.poll(codes).toEqual(['PAUSED', 'PAUSED'])
})

test('a shared tab is the agent\'s "this page" until it is taken back, and a new name reaches the group', async ({
  newAgent,
  site,
  user,
}) => {
  const agent = await newAgent()
  const panel = await panelOn(user, await agent.open(site.page('First')))
  const { url } = await user.open(site.page(`<title>Mine</title><button onclick="saw('click')">Go</button>`))

  await panel.press('Share this tab')
  const { tabId } = await until('the tab', async () =>
    (await agent.tabs()).find((tab) => tab.url === url && tab.thisPage),
  )
  await agent.ok('click', { tabId, selector: 'button' })
  await panel.press('Rename')
  await panel.enter('Name', 'Holiday')
  await expect.poll(async () => (await user.groups())[0].title).toMatch(/Holiday$/)
  await panel.press('Take back')

  await expect.poll(async () => (await agent.call('inspect', { tabId })).error?.code).toBe('UNKNOWN_TAB')
  expect([(await user.tab(url)).groupId, await site.seen()]).toEqual([-1, ['click']])
})

test('with no agent the panel is a small browser', async ({ site, user }) => {
  const [first, second] = ['One', 'Two'].map((name) =>
    site.page(`<script>onpageshow = () => saw('${name}')</script>${name}`),
  )
  const panel = new Panel(await user.openPanel())

  await panel.press('New conversation')
  await panel.press('New tab')
  await until('a group', async () => (await user.groups()).length)
  await panel.enter('Address', first.replace('http://', ''))
  await site.untilSeen('One')
  await panel.enter('Address', second)
  await site.untilSeen('Two')
  await panel.press('Back')
  await site.untilSeen('One', 2)
  await panel.press('Forward')
  await site.untilSeen('Two', 2)
  await panel.press('Reload')
  await site.untilSeen('Two', 3)
  await panel.press('Close tab')

  await expect.poll(() => user.urls()).toEqual(['about:blank'])
  await panel.press('End')
})

test('the timeline tells each step without its secrets, and a blocked popup can be allowed', async ({
  newAgent,
  site,
  user,
}) => {
  const [agent, other] = [await newAgent(), await newAgent()]
  const html = `<input aria-label="Email"><input type="password" aria-label="Code"><a target="_blank" href="${site.page('Help')}">Help</a>`
  const [theirs, tab] = [await other.open(site.page(html)), await agent.open(site.page(html))]
  const panel = await panelOn(user, tab)
  await tab.ok('fill', { selector: 'text=Email', value: 'ada@example.com' })
  await tab.ok('fill', { selector: 'text=Code', value: '4821' })
  await tab.ok('type', { selector: 'text=Code', text: '7395' })
  await tab.call('click', { selector: 'text=Missing' })
  await tab.ok('screenshot')
  await tab.ok('click', { selector: 'a' })

  for (const words of ['Filled Email', 'Could not click Missing', 'Clicked Help']) await panel.shows(words)
  await panel.page.waitForSelector('img[src^="data:image/jpeg"]')
  for (const [words, detail] of [
    ['Filled Email', 'ada@example.com'],
    ['Filled Code', 'value: ••••'],
    ['Typed in Code', 'text: ••••'],
  ]) {
    await panel.page.locator(`::-p-text(${words})`).click()
    await panel.shows(detail)
    expect(await panel.text()).not.toMatch(/\b(4821|7395)\b/)
  }
  await panel.press('Allow for this conversation')

  const opensTab = async (from) => (await from.ok('click', { selector: 'a' })).events.some((event) => event.tabId)
  await expect.poll(() => opensTab(tab)).toBe(true)
  expect(await opensTab(theirs)).toBe(false)
})

test('Settings writes the file, keeps its comments, and the change reaches the agent', async ({
  home,
  newAgent,
  site,
  user,
}) => {
  await home.writeConfig('{\n  // Mine\n  "sites": { "deny": ["blocked.localhost"] }\n}\n')
  const agent = await newAgent()
  const url = site.page('Hello', { host: 'blocked.localhost' })
  expect((await agent.call('open', { url })).error?.code).toBe('BLOCKED_BY_POLICY')
  const panel = new Panel(await user.openPanel())

  await panel.press('Settings')
  await panel.press('Remove blocked.localhost')

  await until('the site to open', async () => (await agent.call('open', { url })).ok)
  expect(await readFile(join(home.path, 'config.json'), 'utf8')).toMatch(/\/\/ Mine.*"deny": \[\]/s)
})
