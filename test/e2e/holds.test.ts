import { Agent, browserTest, expect, until } from '../support/index.ts'
import { Panel } from '../support/panel.ts'

const test = browserTest({ fresh: true })

const BUTTON = `<button onclick="saw('click')">Go</button>`
const state = (panel) => () => panel.page.$eval('.state', ({ textContent }) => textContent)

async function pressUntil(panel, button, wanted) {
  await panel.press(button)
  await expect.poll(state(panel)).toBe(wanted)
}

test('Stop between calls cancels the next one, once, also past a restart of the host', async ({
  chromium,
  open,
  site,
  user,
}) => {
  const tab = await open(BUTTON)
  const panel = new Panel(await user.openPanel())

  await pressUntil(panel, 'Stop', 'Stopped')
  await chromium.killHost()
  await chromium.untilHostListens()

  expect(await tab.call('click', { selector: 'button' })).toMatchObject({
    error: { code: 'CANCELLED', message: expect.stringContaining('pressed Stop') },
    dispatched: false,
  })
  expect(await site.seen()).toEqual([])
  await tab.ok('click', { selector: 'button' })
})

test('Stop between calls also cancels those that wait behind the next one', async ({
  chromium,
  home,
  open,
  site,
  user,
}) => {
  const tab = await open(BUTTON)
  await pressUntil(new Panel(await user.openPanel()), 'Stop', 'Stopped')

  let calls = []
  await chromium.withWorkerFrozen(async () => {
    calls = [1, 2, 3].map(() => tab.call('click', { selector: 'button' }))
    // A refusal is put on record at once, and reaches the host after the calls before it.
    await tab.call('click', {})
    await until('the calls to reach the host', async () => (await home.history()).some(({ ok }) => !ok))
  })

  expect((await Promise.all(calls)).map(({ error }) => error?.code)).toEqual(Array(3).fill('CANCELLED'))
  expect(await site.seen()).toEqual([])
})

test('the panel opens on the agent that has tabs, and not on a newer one that has none', async ({
  home,
  onTestFinished,
  open,
  user,
}) => {
  await open('<title>Basket</title>')
  const idle = await Agent.start(home, { name: 'idle' })
  onTestFinished(() => idle.close())
  await idle.tabs()
  const first = new Panel(await user.openPanel())
  await first.page.waitForSelector('[aria-label="idle · project, Idle"]')

  await first.page.reload()
  await first.shows('Basket')
})

test('End refuses the agent until it may start again, and a Pause after that outlives the host', async ({
  agent,
  chromium,
  open,
  site,
  user,
}) => {
  const url = site.page(BUTTON)
  await open(BUTTON)
  const panel = new Panel(await user.openPanel())

  await pressUntil(panel, 'End', 'Ended')
  await chromium.restartWorker()
  await chromium.untilHostListens()
  for (const [tool, args] of [['open', { url }], ['list_tabs'], ['open_file', { path: 'a.html' }]])
    expect((await agent.call(tool, args)).error.code).toBe('ENDED')
  expect(site.requestsTo(new URL(url).pathname)).toEqual([])

  await pressUntil(panel, 'Let it start again', 'Idle')
  const tab = await agent.open(url)
  await pressUntil(panel, 'Pause', 'Paused')
  await chromium.killHost()
  await chromium.untilHostListens()
  expect((await tab.call('click', { selector: 'button' })).error.code).toBe('PAUSED')
  expect(await site.seen()).toEqual([])
})

test('an ended name is free for a new client, and stays ended for the old one', async ({ newAgent, user }) => {
  const args = ['--conversation', 'work']
  const old = await newAgent({ args })
  await pressUntil(new Panel(await user.openPanel()), 'End', 'Ended')

  await (await newAgent({ args })).ok('list_tabs')
  expect((await old.call('list_tabs')).error.code).toBe('ENDED')
})

test('agents that have not called are listed under distinct names, and one gets the tab that is shared with it', async ({
  home,
  onTestFinished,
  site,
  user,
}) => {
  const agents = []
  const panel = new Panel(await user.openPanel())
  for (const label of ['coder · project', 'coder · project 2']) {
    agents.push(await Agent.start(home, { name: 'coder' }))
    await panel.press(`${label}, Idle`)
  }
  onTestFinished(() => Promise.all(agents.map((agent) => agent.close())))
  const { url } = await user.open(site.page('<title>Mine</title>'))

  await panel.press('Share this tab')

  await panel.shows('Shared')
  expect(await Promise.all(agents.map((agent) => agent.tabs()))).toMatchObject([[], [{ url, thisPage: true }]])
  await agents[0].close()
  await until('the agent to be shown as ended', () => panel.page.$('[aria-label="coder · project, Ended"]'))
})
