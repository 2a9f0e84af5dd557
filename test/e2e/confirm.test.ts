import { browserTest, expect } from '../support/index.ts'
import { Panel } from '../support/panel.ts'
import { shoot } from '../support/picture.ts'
import { ATTENDED, expectBlocked, TEST_NAMES } from '../support/sites.ts'

const config = { sites: { confirm: ['localhost'] } }
/** Nobody can be asked here, so a question shows at once as NO_USER. */
const unattendedTest = browserTest({ config })
const test = browserTest({ config, fresh: true, flags: [TEST_NAMES, ATTENDED] }).extend({
  panel: async ({ agent: _listed, user }, use) => use(new Panel(await user.openPanel())),
})

const FORM = `<p id="total">Total $10</p><form method="post" onsubmit="saw(amount.value); return false">
  <label>Amount <input id="amount" value="10"></label><label>PIN <input type="password" id="pin"></label>
  <input type="hidden" name="to" value="ada"><input type="hidden" name="csrf" value="dummy-token">
  <button id="pay" style="background: #ff0000; width: 90px; height: 40px"><span>Pay now</span></button></form>`

const card = (panel) =>
  panel.page.waitForSelector('.question').then((found) => found.evaluate(({ textContent }) => textContent))

unattendedTest('a risky step asks by whichever tool it comes, and a harmless one does not', async ({ open, site }) => {
  const tab = await open(`${FORM}
    <div id="wrapper" style="display: inline-block"><button onclick="saw('wrapped')">Löschen</button></div>
    <i id="icon" class="fa-trash" onclick="saw('icon')" style="display: inline-block; width: 20px; height: 20px; background: gray"></i>
    <form method="post" onsubmit="saw('posted'); return false"><button id="go">Go</button></form>
    <form onsubmit="saw('got'); return false"><input type="hidden" name="_nonce"><button id="change">Change</button></form>
    <div role="dialog">Delete all files? <button id="ok" onclick="saw('ok')">OK</button><button id="no">Cancel</button></div>
    <select id="role" aria-label="Role" onchange="saw('role')"><option>Reader<option>Admin</select>
    <select id="action" aria-label="Do" onchange="saw('action')"><option>Nothing<option value="3">Delete</select>
    <p><label><input type="radio" name="who" id="me" checked>Me</label><label><input type="radio" name="who" onchange="saw('who')">Anyone</label></p>
    <div role="listbox" tabindex="0" id="list" onkeydown="saw('list')"><div role="option" id="owner" onclick="saw('owner')">Owner</div></div>
    <label><input id="public" type="checkbox" onchange="saw('public')">Public</label>
    <button id="x" onclick="confirm('Sure?') && saw('x')">Tidy</button>
    <button id="next" style="width: 90px" onclick="saw(this.textContent); this.textContent = 'Buy'">Next</button>
    <form onsubmit="saw('search'); return false"><input id="query" type="search"></form>
    <table><tr><th>Day<th>Sum<tr><td>1<td>4<tr><td>2<td>7</table>
    <iframe srcdoc="<button onclick='parent.saw(1)'>送信</button>"></iframe>`)
  const framed = tab.opened.page.controls.find(({ frameId }) => frameId).ref
  const { token, picture } = await shoot(tab)
  const risky = [
    ['point', { token, action: 'click', ...picture.find('ff0000') }],
    ...['#pay span', '#wrapper', '#icon', '#go', '#change', '#ok', '#public', '#owner', framed].map((selector) => [
      'click',
      { selector },
    ]),
    ['click', { selector: '#x', dialog: 'accept' }],
    ['press_key', { selector: '#amount', key: 'Enter' }],
    ['press_key', { selector: '#pay', key: 'Space' }],
    ['type', { selector: '#amount', text: '0\n' }],
    ['type', { selector: '#pin', text: '\t ' }],
    ['select', { selector: '#role', value: 'Admin' }],
    ['select', { selector: '#action', value: '3' }],
    ['press_key', { selector: '#action', key: 'ArrowDown' }],
    ['type', { selector: '#role', text: 'A' }],
    ['press_key', { selector: '#me', key: 'ArrowRight' }],
    ['press_key', { selector: '#list', key: 'Backspace' }],
    ['open', { url: site.url('/posts?action=trash&_wpnonce=1') }],
    ['fill', { selector: '#public', value: 'true' }],
    ['drag', { selector: '#total', to: '#icon' }],
    ['download', { selector: '#pay' }],
    ['download', { url: '/posts?action=trash&_wpnonce=1' }],
    ['extract', { selector: 'table', next: '#pay' }],
    [
      'batch',
      {
        steps: [
          { tool: 'fill', selector: '#amount', value: '5' },
          { tool: 'click', selector: '#pay' },
        ],
      },
    ],
    ['click', { selector: '#next', count: 2 }],
  ]
  for (const [tool, args] of risky)
    expect([tool, args, (await tab.call(tool, args)).error?.code]).toEqual([tool, args, 'NO_USER'])

  expect((await tab.call('press_key', { selector: '#pin', key: 'Enter', with: ['Tab'] })).error.code).toBe(
    'INVALID_ARGUMENT',
  )
  await tab.ok('click', { selector: '#no' })
  await tab.ok('type', { selector: '#query', text: 'red tea\n' })
  expect(await site.seen()).toEqual(['Next', 'search'])
})

test('the card shows the step, Allow covers it once, and Deny is on record', async ({ open, panel, site }) => {
  const tab = await open(FORM)
  await tab.ok('fill', { selector: '#pin', value: 'dummy-pin' })

  const paying = tab.call('click', { selector: '#pay' })
  const shown = await card(panel)
  expect(shown).toMatch(/localhost.*Pay now.*Amount: 10PIN: ••••to \(hidden\): ada/s)
  expect(shown).not.toContain('dummy')
  expect(await panel.page.$eval('.question img', (image) => image.decode().then(() => image.naturalWidth))).toBe(640)
  expect(await site.seen()).toEqual([])
  await panel.press('Allow')
  expect([(await paying).ok, await site.seen()]).toEqual([true, ['10']])

  const typing = tab.call('type', { selector: '#amount', text: '5\n' })
  await panel.shows('Amount: 105')
  await panel.press('Allow')
  expect([(await typing).ok, await site.seen()]).toEqual([true, ['10', '105']])

  const again = tab.call('press_key', { key: 'Enter' })
  await panel.shows('Pressing Enter')
  await panel.press('Deny')
  expectBlocked(await again, 'denied this step')
  expect(await site.seen()).toHaveLength(2)
  await expect
    .poll(() => panel.steps())
    .toEqual(
      expect.arrayContaining([
        'Clicked Pay now (you chose Allow)',
        'Could not press Enter: it was not allowed (you chose Deny)',
      ]),
    )
})

test('an Allow is void once a value or a price has changed', async ({ open, panel, site }) => {
  const changes = ['/value', '/price'].map((path) => site.gate(path))
  const tab = await open(`${FORM}<script>
    const on = (path, change) => new EventSource(path).onerror = function () { this.close(); change(); saw(path) }
    on('/value', () => amount.value = '999'); on('/price', () => total.textContent = 'Total $999')</script>`)
  const paying = tab.call('click', { selector: '#pay' })

  for (const { release, url } of changes) {
    const asked = await panel.page.waitForSelector('.question')
    release()
    await site.untilSeen(new URL(url).pathname)
    await panel.press('Allow')
    await expect.poll(() => asked.evaluate(({ isConnected }) => isConnected)).toBe(false)
  }
  expect(await card(panel)).toContain('Amount: 999')
  await panel.press('Deny')
  expect([(await paying).ok, await site.seen()]).toEqual([false, ['/value', '/price']])
})

test('an Allow for one dialog is not spent on another with the same heading and button', async ({
  open,
  panel,
  site,
}) => {
  const change = site.gate('/change')
  const tab =
    await open(`<div role="dialog"><h2>Are you sure?</h2><p id="what">This deletes Alpha.</p><button onclick="saw('ok')">OK</button></div>
    <script>new EventSource('/change').onerror = function () { this.close(); what.textContent = 'This deletes Beta.'; saw('changed') }</script>`)
  const clicking = tab.call('click', { selector: 'button' })
  expect(await card(panel)).toContain('This deletes Alpha.')
  change.release()
  await site.untilSeen('changed')
  await panel.press('Allow')
  await panel.shows('This deletes Beta.')
  await panel.press('Deny')
  expect([(await clicking).ok, await site.seen()]).toEqual([false, ['changed']])
})

test('a question outlives the worker, and its answer serves the next call', async ({
  agent,
  chromium,
  open,
  panel,
  site,
}) => {
  const tab = await open(FORM)
  const lost = tab.call('click', { selector: '#pay' })
  await card(panel)
  await chromium.stopWorker()
  await lost
  await agent.connected()
  await panel.shows('Listed its tabs')

  await panel.press('Allow')
  await panel.page.waitForSelector('.question', { hidden: true })
  expect(await site.seen()).toEqual([])
  await tab.ok('click', { selector: '#pay' })
  expect(await site.seen()).toEqual(['10'])
})

test("a site's approval asks before risky steps unless that is unticked, and can be for looking only", async ({
  agent,
  panel,
  site,
}) => {
  const approved = async (host, answer, untick = false) => {
    const opening = agent.open(site.page(FORM, { host }))
    await panel.shows(`use ${host}`)
    if (untick) await panel.page.locator('.question input').click()
    await panel.press(answer)
    return opening
  }
  await (await approved('free.test', 'This conversation', true)).ok('click', { selector: '#pay' })
  expectBlocked(await (await approved('look.test', 'Look only')).call('click', { selector: '#pay' }), 'look only')
  const asking = (await approved('shop.test', 'This conversation')).call('click', { selector: '#pay' })
  await panel.shows('Allow this step on shop.test?')
  await panel.press('Stop')
  expect([(await asking).error.code, await site.seen()]).toEqual(['CANCELLED', ['10']])
})
