// A part of deadlines.test.ts. These waits are short, so several of them fit one after another in the same browser.

import { describe } from 'vitest'
import { bareClient } from '../../support/bare-client.ts'
import { browserTest, expect, Tab, until } from '../../support/index.ts'
import { Panel } from '../../support/panel.ts'
import { shoot } from '../../support/picture.ts'

const test = browserTest()
const headedTest = browserTest({ headed: true })
const webMcpTest = browserTest({ flags: ['--enable-features=WebMCP'] })

/** Its tests take turns while the rest of the file runs. The first must bear a dozen browsers starting beside it. */
function queue(name: string, define: () => void) {
  describe.concurrent(name, () => describe('in turn', { concurrent: false, shuffle: false }, define))
}

queue('clients', () => {
  test('after a host restart, an idle client keeps its conversation and a dead one loses it', async ({
    newAgent,
    site,
    chromium,
    expect,
    user,
  }) => {
    const [idle, dead] = [await newAgent(), await newAgent()]
    const kept = await idle.open(site.page('<h1>Kept</h1>'))
    const orphan = await dead.open(site.page('<h1>Orphan</h1>'))
    // Frozen, so that this host never learns of the client's death.
    for (const pid of await chromium.hostPids()) process.kill(pid, 'SIGSTOP')
    await dead.kill()
    await chromium.killHost()
    await expect.poll(() => user.urls(), { timeout: 30_000, interval: 250 }).not.toContain(orphan.url)
    expect((await idle.tabs()).map(({ tabId }) => tabId)).toEqual([kept.id])
  })

  test('a relay that hears nothing more of its client ends the input', async ({ home, onTestFinished, site }) => {
    const { call, closed } = await bareClient(
      { home, onTestFinished },
      { conversation: 'work', remote: { machine: 'far' } },
    )
    const { tabId } = await call('open', { url: site.page('<script>onkeyup = () => saw(1)</script>') })
    call('press_key', { tabId, key: 'Shift', holdMs: 5_000, count: 10 }).catch(() => {})
    await closed
    await site.untilSeen(1, 3)
    const next = await bareClient({ home, onTestFinished }, { conversation: 'work', remote: { machine: 'far' } })
    expect((await next.call('inspect', { tabId })).ok).toBe(true)
    expect(await site.seen()).toEqual([1, 1, 1])
  })

  test("a call ends within the client's time, and says how far it got", async ({ newAgent, site }) => {
    const agent = await newAgent({ args: ['--timeout', '5'] })
    const tab = await agent.open(site.page('<button onclick="saw(1)">Go</button>'))
    const [click, wait] = [
      { tool: 'click', selector: 'button' },
      { tool: 'wait_for', text: 'Never', timeoutMs: 30_000 },
    ]
    const { ok, error, steps } = await tab.call('batch', { steps: [click, wait, click] })
    expect([ok, error.code, steps[0].ok]).toEqual([false, 'TIMEOUT', true])
    expect(error.message).not.toContain('30')
    expect(await site.seen()).toEqual([1])
  })

  webMcpTest('Stop withdraws a tool that had not answered when its call ended', async ({ open, site, user }) => {
    const tab = await open(`<script>
    const execute = (_input, { signal }) => new Promise(() => { saw('began'); signal.onabort = () => saw('aborted') })
    document.modelContext.registerTool({ name: 'hang', description: 'Never answers', execute })
  </script>`)
    await user.select(tab.url)
    const [panel, result] = await Promise.all([user.openPanel(), tab.ok('page_tool', { name: 'hang' })])
    expect([result.settled, await site.seen()]).toEqual([false, ['began']])
    await new Panel(panel).press('Stop')
    await site.untilSeen('aborted')
  })
})

queue('screenshots', () => {
  headedTest('a hung page is CAPTURE_FAILED, and not a timeout', async ({ open, site }) => {
    const hang = site.hang()
    const start = site.gate('/start')
    const tab = await open(
      `<button onclick="setTimeout(() => fetch('/start').then(() => ${hang.script}), 300)">Go</button>`,
    )
    await tab.ok('click', { selector: 'button' })
    start.release()
    await hang.reached()

    const { error } = await tab.call('screenshot')

    expect(error).toMatchObject({ code: 'CAPTURE_FAILED', message: expect.stringContaining('6 s') })
    hang.release()
  })

  test('a minimized window is captured, and is named when a capture fails', async ({ open, site, user }) => {
    const [start, hang] = [site.gate('/start'), site.hang()]
    const tab = await open(
      `<div style="background:#f00;height:50px"></div><script>fetch('/start').then(() => ${hang.script})</script>`,
    )
    const { windowId } = await user.tab(tab.url)
    await user.evaluate((id) => chrome.windows.update(id, { state: 'minimized' }), windowId)
    expect((await shoot(tab)).picture.find('ff0000')).toBeDefined()
    start.release()
    await hang.reached()

    const { error } = await tab.call('screenshot')

    expect(error).toMatchObject({ code: 'CAPTURE_FAILED', message: expect.stringContaining('minimized') })
    hang.release()
  })

  headedTest('a token outlasts the arrival of the debugging bar', async ({ agent, chromium, open, site, user }) => {
    // The bar stays for some seconds after an earlier test.
    await chromium.restart()
    await agent.connected()
    const { url, height } = await user.open(
      site.page('<div onclick="saw(1)" style="background:#f00;position:fixed;bottom:0;width:20px;height:20px"></div>'),
    )
    const hasBar = async () => (await user.tab(url)).height < height
    const first = await open('Makes the group')
    await until('the bar to come', hasBar)
    await user.dragIntoGroup(url, first.url)
    const shared = await until('the tab to be shared', async () =>
      (await first.agent.tabs()).find((tab) => tab.url === url),
    )
    await first.ok('close_tab')
    await until('the bar to go', async () => !(await hasBar()), 15_000)
    const tab = new Tab(first.agent, shared)

    const { token, picture } = await shoot(tab)
    await until('the bar to come back', hasBar)
    await tab.ok('point', { token, action: 'click', ...picture.find('ff0000') })

    expect(picture.height).toBeLessThan(height)
    expect(await site.seen()).toEqual([1])
  })
})
