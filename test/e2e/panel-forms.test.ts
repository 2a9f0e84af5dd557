import { browserTest, expect } from '../support/index.ts'
import { Panel } from '../support/panel.ts'
import { storedSites } from '../support/sites.ts'

const test = browserTest({ fresh: true, config: { sites: { deny: ['bank.localhost'] } } })

test('an address goes to the tab where its typing began, and search words go nowhere', async ({
  agent,
  open,
  site,
  user,
}) => {
  const first = await open('<title>First</title>')
  const panel = new Panel(await user.openPanel())
  await panel.shows('First')
  for (const words of ['weather', 'red tea']) {
    await panel.enter('Address', words)
    await panel.shows('does not search')
    await panel.press('Hide message')
  }
  const wanted = site.page('Wanted')
  await panel.page.click('.address', { count: 3 })
  await panel.page.keyboard.type(wanted)

  const second = await open('<title>Second</title>')
  await panel.shows('2 tabs')
  await panel.page.keyboard.press('Enter')

  await expect.poll(() => agent.tabs()).toMatchObject([{ tabId: first.id, url: wanted }, { url: second.url }])
  await panel.page.setViewport({ width: 360, height: 700 })
  expect(
    await panel.page.$eval('.timeline', ({ clientHeight }) => clientHeight),
    'the steps get most of the height',
  ).toBeGreaterThan(380)
})

test('sharing a denied site says so, and Done saves a site that was only typed', async ({ home, site, user }) => {
  await user.open(site.page('<title>Bank</title>', { host: 'bank.localhost' }))
  const panel = new Panel(await user.openPanel())
  await panel.press('Share this tab')
  await panel.shows('blocked by the setting sites.deny')
  expect(await panel.text()).not.toContain('Shared')

  await panel.press('Settings')
  await panel.page.locator('[aria-label="Look-only sites"]').fill('news.example/today')
  await panel.press('Done')
  await panel.shows('has a path')
  await panel.page.locator('[aria-label="Look-only sites"]').fill('news.example')
  await panel.press('Done')
  await panel.shows('Share this tab')
  expect((await storedSites(home)).look).toEqual(['news.example'])
})
