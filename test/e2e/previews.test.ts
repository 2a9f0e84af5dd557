import { mkdir, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { createServer } from 'vite'
import { onTestFinished } from 'vitest'
import { browserTest, expect, type Home, Tab } from '../support/index.ts'

const test = browserTest({ extensions: [join(import.meta.dirname, '../support/other-extension')] })

async function write(home: Home, files: Record<string, string | Buffer>) {
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(home.project, name)), { recursive: true })
    await writeFile(join(home.project, name), content)
  }
}

const openFile = async (agent, path: string) => new Tab(agent, await agent.ok('open_file', { path }))
const openServer = async (agent, url: string) => new Tab(agent, await agent.ok('open_server', { url }))
const listed = async (tab: Tab) => (await tab.agent.tabs()).find(({ tabId }) => tabId === tab.id)
const codeOf = async (result) => (await result).error?.code

test('files show as people have them, with modules, fetch and root-relative paths', async ({ agent, home }) => {
  const pages = {
    'my site/Café #1 100%?.HTML': '\ufeff<p>Grüße</p>\r\n',
    'legacy.htm': Buffer.from('<meta charset="windows-1252">\r\n<p>Grüße</p>', 'latin1'),
    'notepad.html': Buffer.from('\ufeff<p>Grüße</p>', 'utf16le'),
    'Logo.SVG': '<svg xmlns="http://www.w3.org/2000/svg"><text y="20">Grüße</text></svg>',
    'app/index.html': '<body><script type="module" src="/lib/main.mjs"></script>',
  }
  await write(home, {
    ...pages,
    'lib/main.mjs': 'document.body.append((await (await fetch("data.json")).json()).word)',
    'app/data.json': '{"word":"Grüße"}',
  })
  const tab = await openFile(agent, 'legacy.htm')
  expect(tab.opened).toMatchObject({ assetCache: 'disabled', url: expect.stringMatching(/^http:..\w{24}\.localhost:/) })
  for (const path of Object.keys(pages))
    expect((await tab.ok('open_file', { path })).page.text, path).toContain('Grüße')
  expect(await codeOf(agent.call('open_file', { path: 'app/data.json' }))).toBe('PATH_REFUSED')
  expect(await agent.tabs()).toHaveLength(1)
})

test('outdated and verified follow what each tab has loaded', async ({ agent, home }) => {
  await write(home, {
    'a.html': '<script src="a.js"></script><iframe src="inner.html"></iframe><p>A</p><a href="b.html">Next</a>',
    'a.js': 'document.title = "one"',
    'inner.html': '<link rel="stylesheet" href="later.css">',
    'b.html': '<button onclick="fetch(\'b.json\')">Load</button>',
    'b.json': '1',
  })
  const [a, b] = [await openFile(agent, 'a.html'), await openFile(agent, 'b.html')]
  expect(await listed(a)).toMatchObject({ kind: 'file', verified: false })
  await a.ok('inspect')
  await b.ok('wait_for', { text: 'Load' })
  await write(home, { 'a.js': 'document.title = "two"', 'b.json': '2' })
  expect((await a.ok('inspect')).outdated).toBe(true)
  expect(await listed(a)).toMatchObject({ verified: false, outdated: true })
  expect((await listed(b)).verified).toBe(true)

  const reloaded = await a.ok('reload', { observe: 'p' })
  expect([reloaded.title, reloaded.outdated, (await listed(a)).verified]).toEqual(['two', undefined, false])
  await a.ok('hover', { selector: 'p', observe: 'p' })
  expect((await listed(a)).verified).toBe(true)
  await write(home, { 'later.css': 'p { color: red }' })
  expect((await a.ok('observe', { selector: 'p' })).outdated).toBe(true)

  const steps = [
    { tool: 'observe', selector: 'p' },
    { tool: 'click', selector: 'a' },
  ]
  expect((await a.ok('batch', { steps })).outdated).toBeUndefined()
  expect((await listed(a)).verified).toBe(false)
  await b.ok('click', { selector: 'button' })
  await rm(join(home.project, 'b.json'))
  expect((await agent.tabs()).map(({ outdated }) => outdated)).toEqual([undefined, true])

  // The page may come back from the back-forward cache with the old script, or load anew.
  await write(home, { 'a.js': 'document.title = "three"' })
  const back = await a.ok('go', { to: 'back' })
  expect(back.outdated).toBe(back.title === 'three' ? undefined : true)
})

test("a page's worker runs, and what it imports counts as loaded", async ({ agent, home }) => {
  await write(home, {
    'work.html': '<body><script>new Worker("worker.js").onmessage = ({ data }) => document.body.append(data)</script>',
    'worker.js': 'importScripts("part.js")',
    'part.js': 'postMessage("Worked")',
  })
  const tab = await openFile(agent, 'work.html')
  expect((await tab.ok('wait_for', { text: 'Worked' })).outdated).toBeUndefined()
  await write(home, { 'part.js': '' })
  expect((await tab.ok('inspect')).outdated).toBe(true)
})

test('a preview sends no top-level request elsewhere, and keeps its page', async ({ agent, site, newSite }) => {
  const other = await newSite()
  const away = other.page('Away', { path: '/away' })
  const url = site.page(`<a href="${away}">Link</a> <a href="${site.redirect('/out', away)}">Redirect</a>
    <button onclick="location = '${away}'">Script</button>
    <form method="post" action="${away}"><button>Post</button></form>
    <button onclick="document.head.innerHTML = '<meta http-equiv=refresh content=0;url=${away}>'">Meta</button>
    <iframe src="${other.page('Framed', { host: '127.0.0.1' })}"></iframe>`)
  const tab = await openServer(agent, url)
  expect(tab.opened.page.text).toContain('Framed')
  const blocked = { kind: 'blocked', url: away, text: expect.stringContaining('Use open') }
  for (const name of ['Link', 'Redirect', 'Script', 'Post', 'Meta']) {
    const result = await tab.ok('click', { selector: `text=${name}` })
    expect(result, name).toMatchObject({ url, events: [blocked] })
    expect(result.settled, name).toBeUndefined()
  }
  expect(await tab.call('open_server', { url: site.url('/out') })).toMatchObject({
    url,
    error: { code: 'URL_REFUSED' },
  })
  expect(await codeOf(agent.call('open_server', { url: site.url('/out') }))).toBe('URL_REFUSED')
  const eager = await tab.ok('open_server', { url: site.page(`Here<script>location = '${away}'</script>`) })
  expect(eager).toMatchObject({ page: { text: 'Here' }, events: [blocked] })
  expect(eager.settled).toBeUndefined()

  await tab.ok('open_server', { url: site.page('<a href="about:blank">Blank</a>') })
  expect(await codeOf(tab.call('click', { selector: 'a' }))).toBe('URL_REFUSED')
  expect(await codeOf(tab.call('open', { url }))).toBe('URL_REFUSED')
  expect(await codeOf(tab.call('open_server', { url: away }))).toBe('URL_REFUSED')
  expect(await codeOf((await agent.open(url)).call('open_server', { url }))).toBe('URL_REFUSED')
  expect((await agent.tabs()).map(({ kind }) => kind)).toEqual(['server', 'web'])
  expect(other.requestsTo('/away')).toEqual([])
})

test('a preview that got away without the debugger is not read', async ({ agent, site, user }) => {
  const tab = await openServer(agent, site.page('Home'))
  const away = site.page('<button onclick="saw(1)">Away</button><script>saw("away")</script>', { host: '127.0.0.1' })
  const page = await user.page(tab.url)
  // Another extension's frame makes Chrome take the debugger from us.
  await page.evaluate(() => dispatchEvent(new Event('show-menu')))
  await expect.poll(async () => (await tab.ok('logs')).assetCache).toBe('enabled')
  await page.evaluate((url) => location.assign(url), away)
  await site.untilSeen('away')
  expect(await codeOf(tab.call('inspect'))).toBe('URL_REFUSED')
  expect(await codeOf(tab.call('screenshot'))).toBe('URL_REFUSED')
  expect(await codeOf(tab.call('click', { selector: 'button' }))).toBe('URL_REFUSED')
  expect(await site.seen()).toEqual(['away'])
  expect((await tab.ok('open_server', { url: tab.url })).page.text).toBe('Home')
})

test('the cache is off, whatever the server says', async ({ agent, site }) => {
  let version = 0
  site.route('/app.js', (_request, response) =>
    response.writeHead(200, { 'cache-control': 'max-age=9999, immutable' }).end(`document.title = 'v${++version}'`),
  )
  const page = () => site.page('<script src="/app.js"></script>')
  await agent.open(page())
  const tab = await openServer(agent, page())
  expect(tab.opened).toMatchObject({ title: 'v2', assetCache: 'disabled' })
  expect((await tab.ok('open_server', { url: page() })).title).toBe('v3')
})

test("Vite's hot reload works, and a hot update needs a new check", async ({ agent, home }) => {
  const module = (word) => `document.querySelector('p').textContent = '${word}'; import.meta.hot.accept()`
  // Vite's watcher drops a change that comes within 50 ms of another to the same file. So each update has its own.
  const scripts = '<script type="module" src="/more.js"></script><script type="module" src="/main.js"></script>'
  const html = (title) => `<title>${title}</title><p></p><input>${scripts}`
  await write(home, { 'vite/index.html': html('One'), 'vite/main.js': module('First'), 'vite/more.js': module('') })
  const server = { host: '127.0.0.1', port: 0 }
  const vite = await createServer({ root: join(home.project, 'vite'), configFile: false, logLevel: 'silent', server })
  onTestFinished(() => vite.close())
  await vite.listen()
  const tab = await openServer(agent, vite.resolvedUrls.local[0])
  expect(tab.opened.page.text).toContain('First')
  await tab.ok('fill', { selector: 'input', value: 'kept', observe: 'input' })
  expect(await listed(tab)).toMatchObject({ kind: 'server', verified: true })
  await expect.poll(() => vite.ws.clients.size).toBe(1)

  await write(home, { 'vite/main.js': module('Second') })
  await tab.ok('wait_for', { text: 'Second' })
  expect((await tab.ok('observe', { selector: 'input' })).observed.value).toBe('kept')
  await write(home, { 'vite/more.js': module('Third') })
  await expect.poll(async () => (await listed(tab)).verified).toBe(false)
  await tab.ok('wait_for', { text: 'Third' })
  await write(home, { 'vite/index.html': html('Two') })
  await expect.poll(() => listed(tab)).toMatchObject({ title: 'Two', verified: false })
})

test('the preset has the same handlers, and an origin ends with its conversation', async ({ newAgent, home }) => {
  await write(home, { 'preset.html': '<button id="go" onclick="this.textContent = \'Gone\'">Go</button>' })
  const agent = await newAgent({ args: ['--preset', 'desktop-preview'] })
  expect((await agent.client.listTools()).tools).toHaveLength(16)
  const tab = new Tab(agent, await agent.ok('open_desktop_preview', { path: 'preset.html' }))
  expect((await tab.ok('inspect_desktop_preview')).page.controls[0].selector).toBe('#go')
  const clicked = await tab.ok('click_desktop_preview', { selector: '#go' })
  expect(clicked.page.controls).toMatchObject([{ name: 'Gone', selector: '#go' }])
  expect(clicked.changes).toBeUndefined()
  expect(await codeOf(tab.call('inspect'))).toBe('INVALID_ARGUMENT')

  const reach = () => fetch(`http://127.0.0.1:${new URL(tab.url).port}/`).then(({ status }) => status, String)
  expect(await reach()).toBe(403)
  await agent.close()
  await expect.poll(reach).toContain('fetch failed')
})

test('a file preview outlives the worker and the host', async ({ agent, home, chromium, site }) => {
  await write(home, { 'lasting.html': 'Before' })
  const tab = await openFile(agent, 'lasting.html')
  await tab.ok('inspect')
  await chromium.restartWorker()
  await agent.connected()
  await write(home, { 'lasting.html': `After <a href="${site.page('Away')}">Leave</a>` })
  expect((await tab.ok('inspect')).outdated).toBe(true)
  const reloaded = await tab.ok('reload')
  expect([reloaded.page.text.slice(0, 5), reloaded.outdated, reloaded.assetCache]).toEqual([
    'After',
    undefined,
    'disabled',
  ])
  expect((await tab.ok('click', { selector: 'a' })).url).toBe(tab.url)
  expect(site.requests).toEqual([])
})
