import { LIMITS } from '../../protocol/limits.ts'
import { browserTest, expect } from '../support/index.ts'

const test = browserTest()

const BUTTON = `<button onclick="saw('click')">Go</button>`
const KEYS = `<input onkeydown="event.repeat || saw('down ' + event.key)" onkeyup="saw('up ' + event.key)">`

/** Checks that `work` ends at the deadline: a slow machine may make it late, but by nothing like a second deadline. */
async function atDeadline(deadlineMs, work) {
  const start = performance.now()
  const result = await work()
  expect(performance.now() - start).toBeGreaterThan(deadlineMs - 1500)
  expect(performance.now() - start).toBeLessThan(deadlineMs + 4000)
  return result
}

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

test('a hung page costs its agent a TIMEOUT at 15 s, and another agent nothing', async ({ agent, newAgent, site }) => {
  const other = await newAgent()
  const hang = site.hang()
  const hung = await agent.open(site.page(`<button onclick="${hang.script}">Go</button>`, { host: 'hung.localhost' }))
  const healthy = await agent.open(site.page(BUTTON))
  let answered = false

  const stuck = atDeadline(LIMITS.deadlineMs, () => hung.call('click', { selector: 'button', count: 2 })).finally(
    () => {
      answered = true
    },
  )
  // Its own 15 s start only when it leaves the queue.
  const queued = healthy.call('press_key', { key: 'a', holdMs: 2000 })
  await hang.reached()
  const theirs = await other.open(site.page(BUTTON))
  await theirs.ok('click', { selector: 'button' })
  await theirs.ok('screenshot')
  expect([answered, await site.seen()]).toEqual([false, ['click']])

  expect(await stuck).toMatchObject({
    error: { code: 'TIMEOUT', message: expect.stringMatching(/look|inspect/i) },
    dispatched: true,
    completed: 0,
    requested: 2,
  })
  expect(await queued).toMatchObject({ ok: true })

  hang.release()
  await hung.ok('inspect')
  expect(site.requestsTo(new URL(hang.url).pathname), 'the second click is never sent').toHaveLength(1)
})

test('the host answers by the deadline when the extension does not, and the call never runs late', async ({
  chromium,
  open,
  site,
}) => {
  const tab = await open(BUTTON)

  const result = await chromium.withWorkerFrozen(() =>
    atDeadline(LIMITS.deadlineMs, () => tab.call('click', { selector: 'button' })),
  )

  expect(result.error?.code).toBe('TIMEOUT')
  await tab.ok('hover', { selector: 'button' })
  expect(await site.seen()).toEqual([])
})

test('work that cannot fit runs for 75 s with progress, and reports what it completed', { timeout: 120_000 }, async ({
  open,
  site,
}) => {
  const tab = await open(KEYS)
  const progress = []

  const result = await atDeadline(LIMITS.longestDeadlineMs, () =>
    tab.call(
      'press_key',
      { selector: 'input', key: 'a', count: 25, holdMs: 4000 },
      { onprogress: (notice) => progress.push(notice.progress) },
    ),
  )

  expect(result).toMatchObject({ error: { code: 'TIMEOUT' }, dispatched: true, requested: 25 })
  const seen = await site.seen()
  const presses = seen.filter((event) => event === 'down a').length
  expect(seen).toEqual(Array.from({ length: presses }, () => ['down a', 'up a']).flat())
  expect([presses - 1, presses], 'a hold that was cut short is not completed').toContain(result.completed)
  expect(result.completed).toBeGreaterThan(15)
  expect(progress.length).toBeGreaterThan(5)
  expect(progress).toEqual([...new Set(progress)].sort((a, b) => a - b))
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
