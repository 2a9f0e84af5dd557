import { existsSync } from 'node:fs'
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { browserTest, expect } from '../support/index.ts'
import { Panel } from '../support/panel.ts'

const test = browserTest({ fresh: true })
const isolatedTest = browserTest({ isolated: true })

test('every call is on record in words, with its target and its writes, also once the conversation is over', async ({
  home,
  newAgent,
  site,
  user,
}) => {
  const agent = await newAgent({ args: ['--conversation', 'bills'] })
  const charge = site.gate('/charge')
  const tab = await agent.open(
    site.page(`<title>Bills</title><section aria-label="Due"><table><tr><td>Water<td>
      <button data-testid="pay" onclick="fetch('/charge?token=abc', { method: 'POST' })">Pay now</button></table></section>`),
  )
  const panel = new Panel(await user.openPanel())
  await tab.call('upload', { selector: 'button', paths: ['../outside.txt'] })
  await tab.call('click', { selektor: 'button' })
  const stop = await panel.page.waitForSelector('::-p-aria(Stop)')
  const calls = [tab.call('click', { selector: 'button' }), tab.call('observe', { selector: 'td' })]
  await charge.reached()
  await stop.evaluate((button) => button.click())
  await Promise.all(calls)
  await panel.press('Pause')
  await panel.shows('until you resume')
  await tab.call('close_tab')

  const words = [
    'Could not upload ../outside.txt: that file is out of bounds',
    'Could not click: the call was not valid',
    'Clicked Pay now, then stopped',
    'Could not look at td: it was stopped first',
    'Could not close a tab: the conversation was paused',
  ]
  await expect.poll(async () => (await panel.steps()).slice(-5)).toEqual(words)
  await agent.close()
  await home.run('end', 'bills')
  const records = await home.history('--conversation', 'bills')
  expect(records.slice(-5).map(({ text }) => text)).toEqual(words)
  expect(records.at(-3)).toMatchObject({
    tool: 'click',
    ok: false,
    code: 'CANCELLED',
    dispatched: true,
    at: expect.stringMatching(/^20\d\d-/),
    page: { title: 'Bills' },
    target: { role: 'button', name: 'Pay now', row: 'Water', section: 'Due', testId: 'pay', documents: [tab.url] },
    writes: [{ method: 'POST', url: charge.url }],
  })
  expect((await home.run('history')).stdout).toMatch(
    /^bills\n.*Clicked Pay now, then stopped \[CANCELLED\]\n +sent POST/s,
  )
})

test('History opens a record that the browser has forgotten, and deletes it', async ({
  chromium,
  home,
  newAgent,
  site,
  user,
}) => {
  const agent = await newAgent({ name: 'shopper' })
  await (await agent.open(site.page('<button>Add</button>'))).ok('click', { selector: 'button' })
  await agent.close()
  await chromium.reloadExtension()
  const panel = new Panel(await user.openPanel())

  await panel.press('History')
  await panel.press('shopper · project')
  await panel.shows('Clicked Add')
  await panel.press('History')
  await panel.press('Delete')
  await panel.press('Delete for good')

  await expect.poll(() => readdir(join(home.path, 'journal'))).toEqual([])
})

test('a journal that cannot be written costs no call, and with 0 days none is', async ({ home, open, user }) => {
  const folder = join(home.path, 'journal')
  const tab = await open('<button>Add</button>')
  await rm(folder, { recursive: true })
  await writeFile(folder, '')

  const notes = async () => (await tab.ok('observe', { selector: 'button' })).notes
  expect([await notes(), await notes()]).toEqual([[expect.stringContaining('not being saved')], undefined])
  await new Panel(await user.openPanel()).shows('not being saved')

  await rm(folder)
  await mkdir(folder)
  await home.writeConfig({ history: { days: 0 } })
  await tab.ok('click', { selector: 'button' })
  expect([(await home.history()).at(-1).text, await readdir(folder)]).toEqual(['Clicked Add', []])
})

isolatedTest("an isolated conversation's journal ends with it", async ({ agent, home }) => {
  await agent.ok('list_tabs')
  expect((await home.history()).at(-1)).toMatchObject({ tool: 'list_tabs', ok: true })
  await agent.close()
  expect([await home.history(), existsSync(join(home.path, 'journal'))]).toEqual([[], false])
})
