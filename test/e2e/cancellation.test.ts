import { join } from 'node:path'
import { browserTest, expect } from '../support/index.ts'

const test = browserTest({ extensions: [join(import.meta.dirname, '../support/other-extension')] })

const KEYS = `<input onkeydown="event.repeat || saw('down ' + event.key)" onkeyup="saw('up ' + event.key)">`
const LONG_HOLD = { selector: 'input', key: 'a', holdMs: 5000, count: 25 }
const presses = (...keys) => keys.flatMap((key) => [`down ${key}`, `up ${key}`])
const cancellations = (result) => (result.events ?? []).filter((event) => event.kind === 'cancelled')

/** Starts a call, and gives the function that cancels it as an MCP client does. */
function start(tab, tool, args) {
  const controller = new AbortController()
  const call = tab.call(tool, args, { signal: controller.signal })
  return async () => {
    controller.abort()
    await expect(call).rejects.toThrow()
  }
}

test('a key hold cancelled halfway leaves no key down, and the next result has the count', async ({
  agent,
  open,
  site,
}) => {
  const tab = await open(KEYS)
  const cancel = start(tab, 'press_key', { selector: 'input', key: 'a', holdMs: 1500, count: 6 })
  await site.untilSeen('down a', 3)

  await cancel()
  const next = await agent.ok('list_tabs')

  expect(await site.seen()).toEqual(presses('a', 'a', 'a'))
  expect(cancellations(next)).toMatchObject([{ completed: 2, text: expect.stringMatching(/look|inspect/i) }])
  expect(cancellations(await tab.ok('press_key', { key: 'b' })), 'it is reported once').toEqual([])
  expect(await site.seen()).toEqual(presses('a', 'a', 'a', 'b'))
})

test('a click cancelled with the button down releases it and repeats no more', async ({ agent, open, site }) => {
  const hang = site.hang()
  const tab = await open(`<button onmousedown="saw('down'); ${hang.script}" onmouseup="saw('up')">Go</button>`)
  const cancel = start(tab, 'click', { selector: 'button', count: 25 })
  await hang.reached()

  await cancel()
  const next = await agent.ok('list_tabs')
  hang.release()
  await tab.ok('hover', { selector: 'button' })

  expect(await site.seen()).toEqual(['down', 'up'])
  expect(cancellations(next)).toMatchObject([{ completed: 0 }])
})

test('a call cancelled while it waits never starts, and those around it run', async ({ agent, open, site }) => {
  const tab = await open(KEYS)
  const slow = site.gate('/slow', 'Slow')
  const before = agent.ok('open', { url: slow.url })
  const cancel = start(tab, 'press_key', { selector: 'input', key: 'a' })
  const after = tab.ok('press_key', { selector: 'input', key: 'b' })
  await slow.reached()

  await cancel()
  // The server reads its input in order, so by this answer it has the cancellation.
  await agent.client.listTools()
  slow.release()
  await Promise.all([before, after])

  expect(await site.seen()).toEqual(presses('b'))
})

test('a click cancelled while it waits for its target is not sent when the target becomes ready', async ({
  agent,
  open,
  site,
}) => {
  const ready = site.gate('/ready')
  const tab = await open(`<button disabled onclick="saw('click')">Go</button>
    <input onkeydown="fetch('/ready').then(() => { document.querySelector('button').disabled = false })">`)
  await tab.ok('press_key', { selector: 'input', key: 'a' })
  const cancel = start(tab, 'click', { selector: 'button' })
  await agent.client.listTools()

  await cancel()
  await agent.ok('list_tabs')
  ready.release()
  await tab.ok('wait_for', { selector: 'button:enabled' })
  await tab.ok('hover', { selector: 'button' })

  expect(await site.seen()).toEqual([])
})

test("cancelling one agent's call leaves another's running", async ({ newAgent, newSite, open, site }) => {
  const [other, theirSite] = [await newAgent(), await newSite()]
  const theirs = await other.open(theirSite.page(KEYS))
  const cancel = start(await open(KEYS), 'press_key', LONG_HOLD)
  await site.untilSeen('down a')
  const running = theirs.call('press_key', { selector: 'input', key: 'b', holdMs: 500, count: 2 })
  await theirSite.untilSeen('down b')

  await cancel()

  expect(await running).toMatchObject({ ok: true, completed: 2 })
  expect(await theirSite.seen()).toEqual(presses('b', 'b'))
})

for (const [kind, args] of Object.entries({ 'an unnamed': [], 'a named': ['--conversation', 'lasting'] })) {
  test(`the client of ${kind} conversation, killed during a hold, leaves no key down and no call waiting`, async ({
    newAgent,
    site,
    user,
  }) => {
    const agent = await newAgent({ args })
    const tab = await agent.open(site.page(KEYS))
    const calls = Promise.allSettled([tab.call('press_key', LONG_HOLD), tab.call('press_key', { key: 'b' })])
    await site.untilSeen('down a')

    await agent.kill()
    await calls
    await site.untilSeen('up a')

    if (args.length > 0) await (await newAgent({ args })).ok('inspect', { tabId: tab.id })
    else await expect.poll(() => user.isDebugged(tab.url)).toBe(false)
    expect(await site.seen()).toEqual(presses('a'))
  })
}

for (const [what, fault] of Object.entries({ host: 'killHost', 'service worker': 'restartWorker' })) {
  test(`when the ${what} dies during a hold, the key comes up and nothing is replayed`, async ({
    chromium,
    newAgent,
    site,
  }) => {
    const agent = await newAgent()
    const tab = await agent.open(site.page(KEYS))
    const calls = [tab.call('press_key', LONG_HOLD), tab.call('press_key', { key: 'b' })]
    await site.untilSeen('down a')

    await chromium[fault]()

    expect(await Promise.all(calls)).toMatchObject([
      { error: { code: 'CONNECTION_LOST', message: expect.stringMatching(/look|inspect/i) }, dispatched: true },
      { error: { code: 'CONNECTION_LOST' } },
    ])
    await site.untilSeen('up a')
    await agent.connected()
    await tab.ok('press_key', { selector: 'input', key: 'c' })
    expect(await site.seen()).toEqual(presses('a', 'c'))
  })
}

test('a key that was down when the debugger was taken comes up before any other input', async ({ open, site }) => {
  const tab = await open(`${KEYS}<script>
    addEventListener('keydown', () => dispatchEvent(new Event('show-menu')), { once: true })
  </script>`)

  const held = await tab.call('press_key', { selector: 'input', key: 'a', holdMs: 2000 })
  await tab.ok('press_key', { selector: 'input', key: 'b' })

  expect(held).toMatchObject({ ok: true, events: [{ kind: 'recovered' }] })
  expect(await site.seen()).toEqual(presses('a', 'b'))
})
