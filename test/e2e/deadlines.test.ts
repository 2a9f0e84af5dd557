import { setTimeout as delay } from 'node:timers/promises'
import { LIMITS } from '../../protocol/limits.ts'
import { browserTest, expect } from '../support/index.ts'
import { shoot } from '../support/picture.ts'
import { notifications } from '../support/sites.ts'
import './deadlines/short-waits.ts'

// These tests wait out the real limits. They run at once, each in a browser of its own, and before every other file.
const test = browserTest({ headed: true }).concurrent
const testHeadless = browserTest().concurrent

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

test("work that cannot fit runs for an MCP client's 55 s with progress, and reports what it completed", {
  timeout: 120_000,
}, async ({ open, site }) => {
  const tab = await open(KEYS)
  const progress = []

  const result = await atDeadline(LIMITS.mcpCallMs, () =>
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
  expect(result.completed).toBeGreaterThan(10)
  expect(progress.length).toBeGreaterThan(5)
  expect(progress).toEqual([...new Set(progress)].sort((a, b) => a - b))
})

test('a call waits 50 s for the user, and the question stays open for the next', { timeout: 90_000 }, async ({
  newAgent,
  open,
  user,
}) => {
  const [agent, tab] = await Promise.all([newAgent(), open(BUTTON)])

  const [approval, help] = await Promise.all([
    atDeadline(LIMITS.userMs, () => agent.call('open', { url: 'shop.test' })),
    atDeadline(LIMITS.userMs, () => tab.call('ask_user', { message: 'Sign in' })),
  ])

  expect(approval.error).toMatchObject({ code: 'APPROVAL_PENDING', message: expect.stringContaining('side panel') })
  expect(help).toMatchObject({ ok: true, answer: 'waiting' })
  expect(await notifications(user)).toHaveLength(2)
})

test('after 30 idle seconds a tab is hardly drawn but keeps its focus, and the next call wakes it', {
  timeout: 90_000,
}, async ({ expect, open, site }) => {
  const tab = await open(`${BUTTON}<input onblur="saw('blur')"><script>
    onblur = document.onvisibilitychange = (event) => saw(event.type)
    // A tab that nobody draws gets about one frame a second.
    let [last, slowFrames] = [performance.now(), 0]
    const paint = (now) => {
      slowFrames = now - last > 900 ? slowFrames + 1 : 0
      last = now
      document.body.style.background = 'hsl(' + Math.round(now) % 360 + ' 50% 90%)'
      if (slowFrames === 3) saw('asleep')
      else requestAnimationFrame(paint)
    }
    document.querySelector('input').oninput = () => requestAnimationFrame(paint)
    </script>`)
  await tab.ok('type', { selector: 'input', text: 'a' })
  const idleSince = performance.now()

  await expect.poll(() => site.seen(), { timeout: LIMITS.awakeMs + 20_000 }).toEqual(['asleep'])
  expect(performance.now() - idleSince).toBeGreaterThan(LIMITS.awakeMs - 1000)

  await tab.ok('click', { selector: 'button' })
  expect(await site.seen()).toEqual(['asleep', 'blur', 'click'])
})

test('wait_for can outlast any other call, and a worker that was silent meanwhile is still awaited', {
  timeout: 90_000,
}, async ({ expect, open }) => {
  const tab = await open(`<button onclick="worker.postMessage('Paid')">Pay</button><script>
    const worker = new Worker(URL.createObjectURL(new Blob(['onmessage = ({ data }) => setTimeout(postMessage, 200, data)'])))
    worker.onmessage = ({ data }) => document.body.append(data)</script>`)
  const { error } = await atDeadline(20_000, () => tab.call('wait_for', { text: 'Done', timeoutMs: 20_000 }))
  expect(error).toMatchObject({ code: 'TIMEOUT', message: expect.stringContaining('Waited 20000 ms') })
  expect((await tab.ok('click', { selector: 'button' })).changes).toContain('Paid')
})

test('a screenshot token outlasts the sleep of its tab, but not 60 s', { timeout: 120_000 }, async ({ open, site }) => {
  const target = `<div style="position:fixed;right:3px;bottom:3px;width:5px;height:5px;background:#f00" onclick="saw('hit')"></div>`
  const [late, early] = [await open(`${target}<script>onclick = () => saw('late')</script>`), await open(target)]
  const old = await shoot(late)
  // Nothing shows that a token has expired but to use it, so here the time itself is what is tested.
  const expired = delay(LIMITS.screenshotTokenMs + 100)
  const { token, picture } = await shoot(early)

  await delay(LIMITS.awakeMs + 5_000)
  await early.ok('point', { token, action: 'click', ...picture.find('ff0000') })
  await expired

  expect((await late.call('point', { token: old.token, action: 'click', x: 9, y: 9 })).error?.code).toBe(
    'STALE_SCREENSHOT',
  )
  expect(await site.seen()).toEqual(['hit'])
})

testHeadless('a hung page costs its agent a TIMEOUT at 15 s, and another agent nothing', async ({ newAgent, site }) => {
  const [agent, other] = [await newAgent(), await newAgent()]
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

testHeadless(
  'the host answers by the deadline when the extension does not, and the call never runs late',
  async ({ chromium, open, site }) => {
    const tab = await open(BUTTON)

    const result = await chromium.withWorkerFrozen(() =>
      atDeadline(LIMITS.deadlineMs, () => tab.call('click', { selector: 'button' })),
    )

    expect(result.error?.code).toBe('TIMEOUT')
    await tab.ok('hover', { selector: 'button' })
    expect(await site.seen()).toEqual([])
  },
)

testHeadless(
  'an endless loop after a click is a TIMEOUT; other tabs work, and this one can be closed',
  async ({ newAgent, site, user }) => {
    const agent = await newAgent()
    const looping = await agent.open(site.page('<button onclick="for (;;);">Go</button>', { host: 'loop.localhost' }))
    const healthy = await agent.open(site.page(BUTTON))

    const result = await atDeadline(LIMITS.deadlineMs, () => looping.call('click', { selector: 'button' }))

    expect(result).toMatchObject({ error: { code: 'TIMEOUT' }, dispatched: true })
    await healthy.ok('click', { selector: 'button' })
    await looping.ok('close_tab')
    expect(await site.seen()).toEqual(['click'])
    expect(await user.urls()).not.toContain(looping.url)
  },
)

testHeadless(
  'a response that never ends is readable and clickable, and said to be loading',
  async ({ newAgent, site }) => {
    const url = site.route('/endless', (_request, response) =>
      response
        .writeHead(200, { 'content-type': 'text/html' })
        .write(`<!doctype html><meta charset="utf-8"><p>So far</p><button onclick="fetch('/clicked')">Go</button>`),
    )

    const tab = await (await newAgent()).open(url)
    await tab.ok('click', { selector: 'button' })

    expect(tab.opened).toMatchObject({
      settled: false,
      page: { loading: true, text: expect.stringContaining('So far') },
    })
    expect(site.requestsTo('/clicked')).toHaveLength(1)
  },
)

testHeadless(
  'a new page that is too busy to be read is still starting, and a hung one is a TIMEOUT',
  async ({ newAgent, site }) => {
    const [one, other] = [await newAgent(), await newAgent()]
    let isBusy = true
    site.route('/part', (_request, response) => setTimeout(() => response.end(isBusy ? 'more' : ''), 300))
    const busy = site.page(`<p>Ready</p><script>
    const load = () => { const part = new XMLHttpRequest(); part.open('GET', '/part', false); part.send(); return part.response }
    onload = () => { while (load()); }</script>`)
    const hang = site.hang()
    const hung = site.page(`<script>onload = () => ${hang.script}</script>`, { host: '127.0.0.1' })

    const [starting, stuck] = await Promise.all([one.call('open', { url: busy }), other.call('open', { url: hung })])
    isBusy = false
    hang.release()

    expect(stuck.error.code).toBe('TIMEOUT')
    expect(starting).toMatchObject({
      ok: true,
      settled: false,
      notes: [expect.stringContaining('too busy to be read')],
    })
    expect((await one.ok('inspect', { tabId: starting.tabId })).page.text).toBe('Ready')
  },
)
