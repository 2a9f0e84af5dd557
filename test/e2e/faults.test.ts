import { existsSync } from 'node:fs'
import { homeAt } from '../../host/shared/home.ts'
import { readHostRecords } from '../../host/shared/host-records.ts'
import { browserTest, expect, until } from '../support/index.ts'

// The deaths of a client, a host and a tab are in cancellation.test.ts and order.test.ts.
const test = browserTest()

const KEYS = `<input onkeydown="event.repeat || saw('down ' + event.key)" onkeyup="saw('up ' + event.key)">`
const BUTTON = `<button onmousedown="saw('down')" onmouseup="saw('up')">Go</button>`
const LONG_HOLD = { selector: 'input', key: 'a', holdMs: 5000, count: 25 }
const codesOf = async (calls) => (await Promise.all(calls)).map(({ error }) => error?.code)

test('a stopped worker comes back with no alarm or other event, and lets the key up', async ({
  agent,
  chromium,
  open,
  site,
}) => {
  const tab = await open(KEYS)
  await chromium.inWorker(() => chrome.alarms.clearAll())
  const hold = tab.call('press_key', LONG_HOLD)
  await site.untilSeen('down a')

  await chromium.stopWorker()

  expect(await hold).toMatchObject({ error: { code: 'CONNECTION_LOST' }, dispatched: true, completed: 0 })
  await site.untilSeen('up a')
  await agent.connected()
  await tab.ok('press_key', { selector: 'input', key: 'b' })
  expect(await site.seen()).toEqual(['down a', 'up a', 'down b', 'up b'])
  expect(await chromium.hostPids()).toHaveLength(1)
})

test.for(['killHost', 'stopWorker'])(
  'after %s during a drag the button comes up, and the drag is not made again',
  async (fault, { agent, chromium, open, site }) => {
    const hang = site.hang()
    const tab = await open(`${BUTTON}<script>onmousemove = ({ buttons }) => { if (buttons) ${hang.script} }</script>`)
    const drag = tab.call('drag', { selector: 'button', deltaX: 10 })
    await hang.reached()

    await chromium[fault]()

    expect(await drag).toMatchObject({ error: { code: 'CONNECTION_LOST' }, dispatched: true })
    hang.release()
    await site.untilSeen('up')
    await agent.connected()
    await tab.ok('hover', { selector: 'button' })
    expect(await site.seen()).toEqual(['down', 'up'])
    expect(await chromium.hostPids()).toHaveLength(1)
  },
)

test.for([
  ['press_key', LONG_HOLD],
  ['type', { selector: 'input', text: 'a'.repeat(5000) }],
  ['batch', { steps: Array(25).fill({ tool: 'press_key', selector: 'input', key: 'a', count: 25 }) }],
])('closing the window ends a running %s and the call behind it', async ([tool, args], { agent, open, site, user }) => {
  const tab = await open(KEYS)
  const { windowId } = await user.tab(tab.url)
  await user.evaluate(() => chrome.windows.create({ url: 'about:blank' }))
  const calls = [tab.call(tool, args), tab.call('press_key', { key: 'b' })]
  await site.untilSeen('down a')

  await user.evaluate((id) => chrome.windows.remove(id), windowId)

  expect(await codesOf(calls)).toEqual(['TAB_CLOSED', 'TAB_CLOSED'])
  expect(await agent.tabs()).toEqual([])
  await (await open(BUTTON)).ok('click', { selector: 'button' })
  expect((await site.seen()).filter((seen) => !seen.endsWith(' a'))).toEqual(['down', 'up'])
})

test('quitting ends the calls and every process, and the same client works after the restart', async ({
  agent,
  chromium,
  home,
  open,
  site,
}) => {
  const tab = await open(KEYS)
  const calls = [tab.call('type', { selector: 'input', text: 'a'.repeat(5000) }), tab.call('press_key', { key: 'b' })]
  await site.untilSeen('down a')

  await chromium.quit()

  // Chrome closes its tabs and its native ports in no fixed order.
  for (const code of await codesOf(calls)) expect(['TAB_CLOSED', 'CONNECTION_LOST']).toContain(code)
  await home.untilNoProcess()
  expect(await readHostRecords(homeAt(home.path))).toEqual([])
  await chromium.start()
  await agent.connected()
  expect((await tab.call('press_key', { key: 'b' })).error?.code).toBe('UNKNOWN_TAB')
  await (await open(BUTTON)).ok('click', { selector: 'button' })
  expect((await site.seen()).filter((seen) => !seen.endsWith(' a'))).toEqual(['down', 'up'])
})

test('a socket left by a host that died with its browser is no browser, and the next host clears it', async ({
  agent,
  chromium,
  home,
  open,
  site,
}) => {
  const hold = (await open(KEYS)).call('press_key', LONG_HOLD)
  await site.untilSeen('down a')
  const [stale] = await readHostRecords(homeAt(home.path))

  // Frozen, so that it cannot tidy up when the browser goes.
  process.kill(stale.pid, 'SIGSTOP')
  await chromium.kill()
  await chromium.killHost()

  expect(await hold).toMatchObject({ error: { code: 'CONNECTION_LOST' }, dispatched: true })
  await home.untilNoProcess()
  expect([stale.socket, stale.file].map(existsSync)).toEqual([true, true])
  const fromShell = await home.run('list-tabs', '--json')
  expect(JSON.parse(fromShell.stdout).error.code).toBe('NOT_CONNECTED')
  await chromium.start()
  await agent.connected()
  await until('the stale socket to go', () => ![stale.socket, stale.file].some(existsSync))
  await (await open(BUTTON)).ok('click', { selector: 'button' })
  expect(await site.seen()).toEqual(['down a', 'down', 'up'])
})

test('a browser that is killed takes its host with it', async ({ chromium, home, open, site }) => {
  const hold = (await open(KEYS)).call('press_key', LONG_HOLD)
  await site.untilSeen('down a')

  await chromium.kill()

  expect(await hold).toMatchObject({ error: { code: 'CONNECTION_LOST' }, dispatched: true })
  await home.untilNoProcess()
  expect(await readHostRecords(homeAt(home.path))).toEqual([])
})

test.for(['a cancellation', 'killHost', 'stopWorker'])(
  'a click that a slow page has yet to take does not act after the answer to %s',
  async (fault, { agent, chromium, open, site }) => {
    // Every try waits behind the pointer's move. The first two are dropped, and the third is in time.
    const tab = await open(`<button onmousedown="saw(Date.now())">Go</button><script>
      document.querySelector('button').onmousemove = () => {
        const end = Date.now() + 700
        saw('busy')
        while (Date.now() < end);
      }</script>`)
    const cancelling = new AbortController()
    const answered = tab
      .call('click', { selector: 'button' }, { signal: cancelling.signal })
      .catch(() => agent.ok('list_tabs'))
      .then(() => Date.now())
    await site.untilSeen('busy', 3)

    await (fault in chromium ? chromium[fault]() : cancelling.abort())

    const answeredAt = await answered
    await agent.connected()
    await tab.ok('observe', { selector: 'button' })
    expect((await site.seen()).filter((seen) => seen > answeredAt)).toEqual([])
  },
)
