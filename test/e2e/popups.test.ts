import { readdir, readFile } from 'node:fs/promises'
import { browserTest, expect, until } from '../support/index.ts'

const test = browserTest({ headed: true })

const eventsOf = (kind, { events = [] }) => events.filter((event) => event.kind === kind)
const nextEvent = (agent, kind) => until(`a ${kind} event`, async () => eventsOf(kind, await agent.ok('list_tabs'))[0])
const serveFile = (site, path) =>
  site.route(path, (_request, response) =>
    response.writeHead(200, { 'content-disposition': 'attachment; filename=report.txt' }).end('figures'),
  )

test('windows are blocked before any request, and reported with their address', async ({ open, site, user }) => {
  const ways = {
    script: `<button id="script" onclick="window.open('/new?script')">Go</button>`,
    link: `<a id="link" href="/new?link" target="_blank">Go</a>`,
    named: `<a id="named" href="/new?named" target="help">Go</a>`,
    form: `<form action="/new?form" method="post" target="_blank"><button id="form">Go</button></form>`,
    submit: `<form action="/new?submit" method="post" target="_blank"><button type="button" id="by" onclick="form.submit()">Go</button></form>`,
    loose: `<button id="loose" onclick="Object.assign(document.createElement('a'), { href: '/new?loose', target: '_blank' }).click()">Go</button>`,
  }
  const tab = await open(`${Object.values(ways).join('')}<a id="plain" href="/new?plain">Go</a>
    <a id="inner" href="${site.page('Framed')}" target="pane">Go</a><iframe name="pane"></iframe>`)
  const blocked = async (args) => eventsOf('popup', await tab.ok('click', args)).map(({ url }) => url)

  for (const way of Object.keys(ways)) {
    expect(await blocked({ selector: way === 'submit' ? '#by' : `#${way}` })).toEqual([site.url(`/new?${way}`)])
  }
  expect(await blocked({ selector: '#plain', button: 'middle' })).toEqual([site.url('/new?plain')])
  expect(await blocked({ selector: '#inner' }), 'a frame is no new window').toEqual([])

  await tab.ok('wait_for', { text: 'Framed' })
  expect([site.requestsTo('/new'), await user.urls()]).toEqual([[], ['about:blank', tab.url]])
})

test("late windows, those that Chrome's blocker stops and those that get past the page are reported", async ({
  agent,
  open,
  site,
  user,
}) => {
  const later = site.gate('/later')
  const tab = await open(`<button onclick="asked.then(() => window.open('/new?late'))">Late</button><p id="host"></p>
    <script>
      window.open('/new?loading')
      const asked = fetch('/later')
      host.attachShadow({ mode: 'closed' }).innerHTML = '<a href="/past" target="_blank">Hidden</a>'
    </script>`)
  expect(eventsOf('popup', tab.opened)).toMatchObject([{ url: site.url('/new?loading') }])

  await tab.ok('click', { selector: 'button' })
  later.release()
  expect(await nextEvent(agent, 'popup')).toMatchObject({ url: site.url('/new?late') })
  expect(eventsOf('popup', await tab.ok('click', { selector: 'text=Hidden' }))).toMatchObject([
    { url: site.url('/past') },
  ])

  expect([site.requestsTo('/new'), await user.urls()]).toEqual([[], ['about:blank', tab.url]])
  expect(await user.selectedUrl()).toBe('about:blank')
})

const DOWNLOADS = `<a id="attribute" href="/file?attribute" download>Go</a> <a id="header" href="/file?header">Go</a>
  <button id="blob" onclick="Object.assign(document.createElement('a'), { download: 'made.txt', href: window.URL.createObjectURL(new Blob(['figures'])) }).click()">Go</button>`

test('downloads are blocked, leave no file, and are reported with their address', async ({
  agent,
  chromium,
  open,
  site,
}) => {
  const file = serveFile(site, '/file')
  const later = site.gate('/later')
  const tab = await open(`${DOWNLOADS}<script>const asked = fetch('/later')</script>
    <button id="late" onclick="asked.then(() => { location = '/file?late' })">Go</button>`)
  const blocked = (url) => [{ kind: 'download', text: expect.stringMatching(/blocked/), url }]
  const click = async (selector) => eventsOf('download', await tab.ok('click', { selector }))

  expect(await click('#attribute')).toEqual(blocked(`${file}?attribute`))
  expect(await click('#blob')).toEqual(blocked(expect.stringMatching(/^blob:/)))
  expect(site.requestsTo('/file')).toEqual([])
  expect(await click('#header')).toEqual(blocked(`${file}?header`))
  await click('#late')
  later.release()
  expect([await nextEvent(agent, 'download')]).toEqual(blocked(`${file}?late`))
  expect(await agent.call('open', { url: file })).toMatchObject({
    error: { code: 'NAVIGATION_FAILED' },
    events: blocked(file),
  })

  expect(await agent.tabs()).toMatchObject([{ url: tab.url }])
  await expect.poll(() => readdir(chromium.downloads)).toEqual([])
})

test("the user's own new-window link joins the group, and their downloads are untouched", async ({
  agent,
  chromium,
  open,
  site,
  user,
}) => {
  const file = serveFile(site, '/file')
  const theirs = site.page('Theirs')
  const tab = await open(`${DOWNLOADS}<a id="new" href="${theirs}" target="_blank">Go</a><p>Text</p>`)
  const saved = async () => (await readdir(chromium.downloads)).filter((name) => name.endsWith('.txt')).length
  await tab.ok('click', { selector: 'p' })
  await user.select(tab.url)
  const page = await user.page(tab.url)

  // As from the address bar, which sends the page no input.
  await page.goto(file).catch(() => {})
  await expect.poll(saved).toBe(1)
  await tab.ok('click', { selector: 'p' })
  await page.click('#blob')
  await page.click('#header')
  await expect.poll(saved).toBe(3)
  await page.click('#new')

  await expect.poll(async () => (await agent.tabs()).map(({ url }) => url)).toEqual([tab.url, theirs])
  expect(await user.tab(theirs)).toMatchObject({ active: true, groupId: (await user.tab(tab.url)).groupId })
})

test('once allowed, a popup joins the group and a download gives its path', async ({
  agent,
  home,
  open,
  site,
  user,
}) => {
  const file = serveFile(site, '/file')
  const popup = site.page(`<button onclick="opener.saw('from ' + location.search)">Answer</button>`)
  const tab = await open(`${DOWNLOADS}<button id="tab" onclick="window.open('${popup}?tab')">Go</button>
    <button id="window" onclick="window.open('${popup}?window', 'w', 'width=400,height=300')">Go</button>`)
  await home.writeConfig({ popups: 'allow', downloads: 'allow' })
  await until(
    'the setting to apply',
    async () => eventsOf('download', await tab.ok('click', { selector: '#blob' }))[0]?.path,
  )

  for (const way of ['attribute', 'header', 'blob']) {
    const [{ path }] = eventsOf('download', await tab.ok('click', { selector: `#${way}` }))
    expect(await readFile(path, 'utf8'), way).toBe('figures')
  }
  const [{ path }] = eventsOf('download', await agent.ok('open', { url: file }))
  expect(await readFile(path, 'utf8')).toBe('figures')

  for (const way of ['tab', 'window']) {
    const [{ tabId, url }] = eventsOf('popup', await tab.ok('click', { selector: `#${way}` }))
    await agent.ok('click', { tabId, selector: 'button' })
    expect((await user.tab(url)).groupId, way).toBe((await user.tab(tab.url)).groupId)
    expect(await user.selectedUrl(), way).toBe('about:blank')
  }
  expect(await site.seen()).toEqual(['from ?tab', 'from ?window'])
})
