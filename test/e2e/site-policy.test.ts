import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { browserTest, expect, until } from '../support/index.ts'
import { expectBlocked, TEST_NAMES } from '../support/sites.ts'

const test = browserTest({ flags: [TEST_NAMES] })

const SECRET = `<title>Secret title</title><p>Secret text</p><input onkeydown="saw('key')">
  <iframe srcdoc="<p>Secret inner</p><script>console.error('Secret inner line')</script>"></iframe>
  <script>onmessage = () => saw(frames[0].confirm('Secret question')); console.error('Secret line'); fetch('/Secret-request'); onclick = () => saw('click')</script>`

let changes = 0

/** Changes the settings, and waits until a name that only the new ones deny is refused for that reason. */
async function setSites({ home, agent, site }, sites, more = {}) {
  const host = `marker-${++changes}.test`
  await home.writeConfig({ sites: { ...sites, deny: [...(sites.deny ?? []), host] }, ...more })
  await until('the settings to apply', async () => {
    const { error, tabId } = await agent.call('open', { url: site.url('/marker', { host }) })
    if (tabId) await agent.call('close_tab', { tabId })
    return error?.message.includes('sites.deny')
  })
}

test("a blocked site gets no document request from the conversation's tabs, and the user's go there freely", async ({
  agent,
  home,
  site,
  user,
}) => {
  const deny = [
    'bank.test',
    '*.corp.test',
    `port.test:${site.port}`,
    'other.test:80',
    '[::1]:9',
    '*.a.b.c.d.e.f.test:443',
    '127.0.0.2',
  ]
  await setSites({ home, agent, site }, { mode: 'any', deny }, { popups: 'allow' })
  const bank = site.page(SECRET, { host: 'bank.test', path: '/no' })
  const blocked = ['www.bank.test', 'bank.test.', 'a.corp.test', 'port.test'].map((host) => site.url('/no', { host }))
  const free = ['corp.test', 'other.test', 'notbank.test'].map((host) => site.url('/yes', { host }))
  const redirect = site.redirect('/away', bank)

  expectBlocked(await agent.call('open', { url: bank }), 'sites.deny')
  expectBlocked(await agent.call('open', { url: redirect }), 'sites.deny')
  const frames = [...blocked, ...free].map((url) => `<iframe src="${url}"></iframe>`).join('')
  const tab = await agent.open(
    site.page(`<a href="${redirect}">Go</a><button onclick="window.open('${redirect}')">Pop</button>${frames}`),
  )
  expect(tab.opened.events).toContainEqual(expect.objectContaining({ kind: 'blocked', url: blocked[0] }))
  await tab.ok('screenshot')
  await tab.ok('click', { selector: 'button' })
  await user.tab(bank)
  const followed = await tab.call('click', { selector: 'a' })
  expectBlocked(followed, 'sites.deny')
  expect(followed.dispatched).toBe(true)
  await tab.ok('go', { to: 'back' })
  expect(site.requestsTo('/no')).toEqual([])
  expect(new Set(site.requestsTo('/yes').map(({ host }) => host)).size).toBe(free.length)

  await user.open(`${bank}?own`)
  expect(site.requestsTo('/no')).toHaveLength(1)
  await user.dragOutOfGroup(tab.url)
  const { id } = await user.tab(tab.url)
  await until('the rules to leave the tab', async () => {
    const rules = await user.evaluate(() => chrome.declarativeNetRequest.getSessionRules())
    return !rules.some(({ condition }) => condition.tabIds?.includes(id))
  })
  await user.evaluate((id, url) => chrome.tabs.update(id, { url }), id, bank)
  await expect.poll(() => site.requestsTo('/no').length).toBe(2)
})

test('a site that is denied once it has loaded cannot be read or acted on by any route', async ({
  agent,
  home,
  site,
}) => {
  await setSites({ home, agent, site }, { mode: 'any' })
  const url = site.page(SECRET, { host: 'bank.test' })
  const top = await agent.open(url)
  const outer = await agent.open(
    site.page(
      `<button onclick="frames[0].postMessage('', '*')">Outer</button><iframe src="${url}" height="300"></iframe>`,
    ),
  )
  const { ref, frameId } = outer.opened.page.controls.find(({ role }) => role === 'textbox')
  await outer.ok('click', { selector: ref })
  const { token } = (await outer.ok('screenshot')).image
  expect(JSON.stringify(await outer.ok('logs'))).toMatch(/Secret line/)

  await setSites({ home, agent, site }, { mode: 'any', deny: ['bank.test'] })

  const refused = [
    ...(await Promise.all(
      ['inspect', 'read', 'logs', 'list_frames', 'screenshot', 'reload'].map((tool) => top.call(tool)),
    )),
    await outer.call('inspect', { frameId }),
    await outer.call('fill', { selector: ref, value: 'x' }),
    await outer.call('press_key', { key: 'a' }),
    await outer.call('click', { selector: 'iframe' }),
    await outer.call('point', { token, action: 'click', x: 100, y: 100 }),
    await outer.call('screenshot'),
  ]
  for (const result of refused) expectBlocked(result, 'sites.deny')
  const allowed = [
    await agent.ok('list_tabs'),
    await outer.ok('inspect'),
    await outer.ok('inspect', { query: 'cret' }),
    await outer.ok('read'),
    await outer.ok('logs'),
    await outer.ok('click', { selector: 'button', dialog: 'accept' }),
  ]
  expect(allowed[1].page.text).toContain('bank.test is blocked')
  expect(JSON.stringify([refused, allowed])).not.toContain('Secret')
  expect((await outer.call('wait_for', { text: 'Secret', timeoutMs: 50 })).error?.code).toBe('TIMEOUT')
  await site.untilSeen(false)
  expect(await site.seen()).toEqual(['click', false])
  await top.ok('close_tab')
})

test('allowlist mode loads only what is listed, and previews', async ({ agent, home, site }) => {
  await setSites({ home, agent, site }, { mode: 'allowlist', allow: ['shop.test'] })
  await writeFile(join(home.project, 'page.html'), '<p>Draft</p>')
  const unlisted = site.page('', { host: 'news.test', path: '/no' })

  expectBlocked(await agent.call('open', { url: unlisted }), 'sites.allow')
  expectBlocked(await agent.call('open', { url: site.url('/no') }), 'sites.allow')
  const shop = await agent.open(
    site.page(`<iframe src="${unlisted}"></iframe><iframe srcdoc="Basket"></iframe>`, { host: 'shop.test' }),
  )
  expect(shop.opened.page.text).toContain('Basket')
  expect(site.requestsTo('/no')).toEqual([])
  expect((await agent.ok('open_file', { path: 'page.html' })).page.text).toContain('Draft')
  expect((await agent.ok('open_server', { url: site.page('Dev') })).page.text).toContain('Dev')
})

test('in ask mode, redirects and frames load and stay unread, and the action says that it was done', async ({
  agent,
  home,
  site,
}) => {
  await setSites({ home, agent, site }, { mode: 'ask' }, { popups: 'allow' })
  const url = site.page(SECRET, { host: 'news.test', path: '/news' })
  const tab = await agent.open(
    site.page(
      `<a href="${url}">Go</a><button onclick="window.open('${url}')">Pop</button><iframe src="${url}"></iframe>`,
    ),
  )
  const popped = await tab.ok('click', { selector: 'button' })
  const shot = await tab.call('screenshot')
  const followed = await tab.ok('click', { selector: 'a', observe: 'p' })

  expect(site.requestsTo('/news')).toHaveLength(3)
  expect(followed.notes.join()).toMatch(/was done.*not approved news\.test/)
  expect(JSON.stringify([tab.opened, popped, followed, await agent.tabs()])).not.toContain('Secret')
  expect([shot.error?.code, (await tab.call('inspect')).error?.code]).toEqual(['NO_USER', 'NO_USER'])
})
