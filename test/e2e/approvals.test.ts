import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { browserTest, expect, until } from '../support/index.ts'
import { expectBlocked, notifications, press, storedSites, TEST_NAMES } from '../support/sites.ts'

const test = browserTest({ headed: true, flags: [TEST_NAMES], config: {} }).extend({
  // What one test approves must not pass to the next.
  agent: async ({ newAgent }, use) => use(await newAgent()),
  // The panel shows the conversation that owns the viewed tab.
  panel: async ({ open, user }, use) => {
    await user.select((await open('<title>Start</title>')).url)
    await use(await user.openPanel())
  },
})

const asked = (panel) => panel.waitForSelector('.question')

/** Makes a call, answers its question in the panel, and gives its result. */
async function answering(panel, button, call) {
  await asked(panel)
  await press(panel, button)
  const result = await call
  await panel.waitForSelector('.question', { hidden: true })
  return result
}

test('a new site gets no request until it is approved, for this conversation alone', async ({
  agent,
  newAgent,
  panel,
  site,
  user,
}) => {
  const url = site.page('<p>Shop</p>', { host: 'shop.test' })
  const opening = agent.call('open', { url })
  await asked(panel)
  expect(site.requests.filter(({ host }) => host.startsWith('shop.test'))).toEqual([])

  expect((await answering(panel, 'This conversation', opening)).page.text).toContain('Shop')
  await agent.open(url)

  const bank = site.page('', { host: 'bank.test', path: '/no' })
  expectBlocked(await answering(panel, 'Deny', agent.call('open', { url: bank })), 'denied bank.test')
  expectBlocked(await agent.call('open', { url: site.redirect('/away', bank) }), 'denied bank.test')
  expect(site.requestsTo('/no')).toEqual([])

  const other = await newAgent()
  void other.call('open', { url }).catch(() => {})
  await panel.locator('::-p-text(is waiting for you)').wait()
  expect(await notifications(user), 'none covers the panel').toEqual([])
  await panel.evaluate(() => void setTimeout(close))
  await until('a notification', async () => (await notifications(user)).length === 1)
  await other.close()
  await expect.poll(() => notifications(user)).toEqual([])
})

test('the first download from a site asks, and so does a site to which it is sent on', async ({
  agent,
  panel,
  site,
}) => {
  const file = site.route('/a.csv', (_, response) => response.writeHead(200, { 'content-type': 'text/csv' }).end('a'), {
    host: 'files.test',
  })
  const tab = await agent.open(site.page(`<a href="${site.redirect('/away', file)}">Get</a>`))
  const download = () => tab.call('download', { selector: 'a' })
  const opening = agent.call('open', { url: site.page('<a href="/b.csv">Get</a>', { host: 'shop.test' }) })
  const { tabId } = await answering(panel, 'This conversation', opening)
  expectBlocked(
    await answering(panel, 'Deny', agent.call('download', { tabId, selector: 'a' })),
    'download from shop.test',
  )
  expect(site.requestsTo('/b.csv')).toEqual([])
  expect((await answering(panel, 'This conversation', download())).file.bytes).toBe(1)
})

test('a frame is read once approved, and the first upload to its site asks too', async ({
  agent,
  home,
  panel,
  site,
}) => {
  await writeFile(join(home.project, 'report.txt'), 'Figures')
  const form = site.page('<input type="file" onchange="saw(this.files[0].name)">', { host: 'forms.test' })
  const tab = await agent.open(site.page(`<iframe src="${form}"></iframe>`))
  const [{ frameId, inspected }] = tab.opened.page.frames
  expect(inspected).toBe(false)
  const upload = () => tab.call('upload', { frameId, selector: 'input', paths: ['report.txt'] })

  const reading = tab.call('inspect', { frameId })
  await panel.locator('.question input').click()
  const read = await answering(panel, 'This conversation', reading)
  expect(read.page.controls).toHaveLength(1)
  const denied = upload()
  await expect.poll(() => panel.evaluate(() => document.body.textContent)).toContain('report.txt')
  expectBlocked(await answering(panel, 'Deny', denied), 'upload')
  expect(await site.seen()).toEqual([])
  await answering(panel, 'Allow', upload())
  expect(await site.seen()).toEqual(['report.txt'])
  expect((await upload()).ok).toBe(true)
})

test('after waiting for the user, an upload finds its field again', async ({ agent, home, panel, site }) => {
  await writeFile(join(home.project, 'report.txt'), 'Figures')
  const redraw = site.gate('/redraw')
  const url = site.page(
    `<div id="form" onchange="saw(event.target.name)"><input type="file" name="old"></div>
    <script>fetch('/redraw').then(() => { form.innerHTML = '<input type="file" name="new">'; saw('redrawn') })</script>`,
    { host: 'forms.test' },
  )
  const opening = agent.call('open', { url })
  await panel.locator('.question input').click()
  const { tabId } = await answering(panel, 'This conversation', opening)
  const upload = agent.call('upload', { tabId, selector: 'input', paths: ['report.txt'] })
  await asked(panel)
  redraw.release()
  await site.untilSeen('redrawn')

  expect((await answering(panel, 'Allow', upload)).ok).toBe(true)
  expect(await site.seen()).toEqual(['redrawn', 'new'])
})

test("a shared tab's site needs no approval", async ({ agent, panel, site, user }) => {
  const [start] = await agent.tabs()
  const [dragged, shared] = ['mail.test', 'wiki.test'].map((host) => site.page(`<p>${host}</p>`, { host }))
  await user.open(dragged)
  await user.dragIntoGroup(dragged, start.url)
  await user.open(shared)
  await press(panel, 'Share this tab')
  await expect.poll(async () => (await agent.tabs()).length).toBe(3)

  const texts = []
  for (const { tabId } of (await agent.tabs()).slice(1)) texts.push((await agent.ok('inspect', { tabId })).page.text)
  expect(texts).toEqual(['mail.test', 'wiki.test'])
})

test("ask_user gives the user's answer, also one given between calls, and leaves the tab to them", async ({
  agent,
  panel,
  site,
  user,
}) => {
  const help = site.page('<p>Help</p>')
  const tab = await agent.open(site.page(`<button>Next</button><a href="${help}" target="_blank">Help</a>`))
  await tab.ok('click', { selector: 'button' })
  const ask = (options) => tab.call('ask_user', { message: 'Please <b>sign in</b>' }, options)

  expect((await answering(panel, 'Decline', ask())).answer).toBe('declined')

  const giveUp = new AbortController()
  const abandoned = ask({ signal: giveUp.signal }).catch(() => {})
  await asked(panel)
  await user.select(tab.url)
  await (await user.page(tab.url)).click('a')
  await user.tab(help)
  giveUp.abort()
  await answering(panel, 'Done', abandoned)
  expect((await ask()).answer).toBe('done')

  expect((await answering(panel, 'Stop', ask())).error?.code).toBe('CANCELLED')
})

test('Always and All sites are written to the settings', async ({ agent, home, newAgent, panel, site }) => {
  const at = (host) => site.page('<p>Here</p>', { host })

  expect((await answering(panel, 'Always', agent.call('open', { url: at('docs.test') }))).ok).toBe(true)
  expect(await storedSites(home)).toEqual({ allow: ['docs.test'], confirm: ['docs.test'] })
  const opening = agent.call('open', { url: at('blog.test') })
  await panel.locator('.question input').click()
  expect((await answering(panel, 'All sites', opening)).ok).toBe(true)
  expect(await storedSites(home)).toEqual({ allow: ['docs.test'], confirm: ['docs.test'], mode: 'any' })
  await (await newAgent()).open(at('else.test'))
})
