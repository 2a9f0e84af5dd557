import { LIMITS } from '../../protocol/limits.ts'
import { browserTest, expect } from '../support/index.ts'

const test = browserTest()

const BUTTON = `<button onclick="saw('click')">Go</button>`
const KEYS = `<input onkeydown="event.repeat || saw('down ' + event.key)" onkeyup="saw('up ' + event.key)">`

test('calls sent together run one at a time in the order sent, across tabs', async ({ open, site }) => {
  const tabs = [await open(KEYS), await open(KEYS)]
  const keys = [...'abcdefgh']

  await Promise.all(
    keys.map((key, index) => tabs[index % 2].ok('press_key', { selector: 'input', key, holdMs: 160 - index * 20 })),
  )

  expect(await site.seen()).toEqual(keys.flatMap((key) => [`down ${key}`, `up ${key}`]))
})

test('two clients of one named conversation share its queue', async ({ newAgent, site }) => {
  const args = ['--conversation', 'shared']
  const [first, second] = [await newAgent({ args }), await newAgent({ args })]
  const tab = await first.open(site.page(KEYS))

  const holding = tab.ok('press_key', { selector: 'input', key: 'a', holdMs: 1000 })
  await site.untilSeen('down a')
  await Promise.all([holding, second.ok('press_key', { tabId: tab.id, selector: 'input', key: 'b' })])

  expect(await site.seen()).toEqual(['down a', 'up a', 'down b', 'up b'])
})

test('a hundred calls may wait, and one more is BUSY at once', async ({ agent, open, site }) => {
  const tab = await open(BUTTON)
  const slow = site.gate('/slow', 'Slow')
  const running = agent.ok('open', { url: slow.url })
  await slow.reached()
  const waiting = Array.from({ length: LIMITS.waitingCalls }, () => agent.ok('list_tabs'))

  expect((await tab.call('click', { selector: 'button' })).error?.code).toBe('BUSY')

  slow.release()
  await Promise.all([running, ...waiting])
  expect(await site.seen()).toEqual([])
})

test("closing a tab ends its running and waiting calls, and leaves the other tab's", async ({ open, site, user }) => {
  const [closing, kept] = [await open(KEYS), await open(BUTTON)]
  const calls = [
    closing.call('press_key', { selector: 'input', key: 'a', holdMs: 5000, count: 25 }),
    closing.call('press_key', { selector: 'input', key: 'b' }),
    kept.call('click', { selector: 'button' }),
  ]
  await site.untilSeen('down a')

  await user.close(closing.url)

  expect((await Promise.all(calls)).map((result) => result.error?.code)).toEqual([
    'TAB_CLOSED',
    'TAB_CLOSED',
    undefined,
  ])
  expect(await site.seen()).toEqual(['down a', 'click'])
})

test("a call that waits behind another tab's work ends as soon as its own tab closes", async ({
  agent,
  open,
  site,
  user,
}) => {
  const closing = await open(BUTTON)
  const slow = site.gate('/slow', 'Slow')
  let answered = false
  const running = agent.ok('open', { url: slow.url }).finally(() => {
    answered = true
  })
  const waiting = closing.call('click', { selector: 'button' })
  await slow.reached()

  await user.close(closing.url)

  expect([(await waiting).error?.code, answered]).toEqual(['TAB_CLOSED', false])
  slow.release()
  await running
})

test('a hung tab can be listed and closed', async ({ agent, site, user }) => {
  const start = site.gate('/start')
  const html = `<title>Busy</title><script>fetch('/start').then(() => { saw('hanging'); for (;;); })</script>`
  const tab = await agent.open(site.page(html, { host: 'hung.localhost' }))
  start.release()
  await site.untilSeen('hanging')

  expect(await agent.tabs()).toMatchObject([{ tabId: tab.id, title: 'Busy' }])
  await tab.ok('close_tab')

  expect(await user.urls()).toEqual(['about:blank'])
})

test('a crashed tab says so, and can be listed and closed', async ({ agent, site, user }) => {
  const tab = await agent.open(site.page(KEYS, { host: 'crash.localhost' }))
  const running = tab.call('press_key', { selector: 'input', key: 'a', holdMs: 5000 })
  await site.untilSeen('down a')

  await user.crash(tab.url)

  expect((await running).error?.code).toBe('TAB_CRASHED')
  expect((await tab.call('inspect')).error?.code).toBe('TAB_CRASHED')
  expect(await agent.tabs()).toMatchObject([{ tabId: tab.id }])
  await tab.ok('close_tab')
  expect(await user.urls()).toEqual(['about:blank'])
})

test('reload brings a crashed tab back', async ({ agent, site, user }) => {
  const tab = await agent.open(site.page(BUTTON, { host: 'crash.localhost' }))
  await user.crash(tab.url)

  await tab.ok('reload')
  await tab.ok('click', { selector: 'button' })

  expect(await site.seen()).toEqual(['click'])
})
