import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { browserTest, expect, until } from '../support/index.ts'
import { shoot } from '../support/picture.ts'
import { expectBlocked } from '../support/sites.ts'

const test = browserTest({ config: { sites: { look: ['bank.localhost'] } } })

const host = 'bank.localhost'
const writesTo = (site) => site.requests.filter(({ method }) => method !== 'GET').map(({ path }) => path)
/** A GET gets through, so the page can say how its write ended. */
const WRITE = `<script>post = (path) => fetch(path, { method: 'POST', mode: 'no-cors' }).then(() => 'sent', () => 'failed').then((how) => fetch('/' + how))</script>`

test('the agent reads, scrolls, hovers and follows links, and all other input is refused', async ({
  agent,
  home,
  site,
}) => {
  await writeFile(join(home.project, 'a.txt'), 'a')
  const tab = await agent.open(
    site.page(
      `<body style="height: 3000px" onkeydown="fetch('/input')" oninput="fetch('/input')">
      <button onclick="fetch('/input')" style="background: #ff0000; width: 90px; height: 40px">Go</button>
      <table><tr><th>Day<th>Sum<tr><td>1<td>4<tr><td>2<td>7</table><input id="note" value="a">
      <input id="text"><input type="file"><select><option>a<option>b</select><a href="#" id="fake">More</a>
      <a href="/remove?id=1">Delete</a><a href="/remove?do=on&_wpnonce=1">Activate</a><a href="${site.page('Statement', { host })}"><b>Next</b></a>`,
      { host },
    ),
  )
  const { token, picture } = await shoot(tab)
  const refused = [
    ['point', { token, action: 'click', ...picture.find('ff0000') }],
    ['click', { selector: 'button' }],
    ['click', { selector: '#fake' }],
    ['click', { selector: 'text=Delete' }],
    ['click', { selector: 'text=Activate' }],
    ['open', { url: new URL('/remove?do=on&_wpnonce=1', tab.url).href }],
    ['fill', { selector: '#text', value: 'a' }],
    ['type', { selector: '#text', text: 'a' }],
    ['press_key', { key: 'Enter' }],
    ['select', { selector: 'select', value: 'b' }],
    ['drag', { selector: 'b', deltaX: 50 }],
    ['upload', { selector: '[type=file]', paths: ['a.txt'] }],
    ['edit_text', { selector: '#note', find: 'a', replace: 'b' }],
    ['download', { selector: 'button' }],
    ['download', { url: '/remove?do=on&_wpnonce=1' }],
    ['extract', { next: 'button' }],
    ['batch', { steps: [{ tool: 'click', selector: 'button' }] }],
  ]
  for (const [tool, args] of refused) {
    const result = await tab.call(tool, args)
    expectBlocked(result, 'sites.look')
    expect(result.dispatched).toBe(false)
  }

  await tab.ok('hover', { selector: 'button' })
  expect((await tab.ok('scroll', { deltaY: 100 })).scrolled.y).toBe(100)
  expect((await tab.ok('click', { selector: 'b' })).page.text).toBe('Statement')
  expect([...site.requestsTo('/input'), ...site.requestsTo('/remove')]).toEqual([])
})

test("every write from the tab is blocked and reported, and another site's page writes again", async ({
  agent,
  site,
}) => {
  const frame = site.page(`${WRITE}<script>post('/frame')</script>`, { host: 'ads.localhost' })
  const free = site.page(`${WRITE}<script>post('/free')</script>`)
  const tab = await agent.open(
    site.page(
      `${WRITE}<script>post('/load'); post('${site.url('/abroad')}'); navigator.sendBeacon('/beacon')</script>
      <form id="form" method="post" action="/form"></form><iframe src="${frame}"></iframe>
      <p onmouseenter="form.submit()">Hover</p><a href="${free}">Leave</a>`,
      { host },
    ),
  )
  await until('the writes to fail', () => site.requestsTo('/failed').length === 3)
  const hovered = await tab.ok('hover', { selector: 'p' })

  const told = [...(tab.opened.events ?? []), ...hovered.events].map(
    ({ kind, text }) => `${kind} ${/\/\w+(?=»)/.exec(text)}`,
  )
  expect(told.sort()).toEqual(['/abroad', '/beacon', '/form', '/frame', '/load'].map((path) => `blocked ${path}`))
  expect([hovered.url, writesTo(site)]).toEqual([tab.url, []])
  await tab.ok('click', { selector: 'a' })
  await expect.poll(() => writesTo(site)).toEqual(['/free'])
})

test("the block holds with no debugger and past a service worker, and gives way to the user's first press", async ({
  agent,
  chromium,
  site,
  user,
}) => {
  site.route('/worker.js', (_request, response) =>
    response
      .writeHead(200, { 'content-type': 'text/javascript' })
      .end('onactivate = () => clients.claim(); onfetch = (event) => event.respondWith(fetch(event.request))'),
  )
  const body = `${WRITE}<button onclick="post('/mine')" onmouseenter="this.id && post('/hover')">Save</button>`
  const relayed = await agent.open(
    site.page(
      `${body.replace('<button', '<button id="b"')}<script>navigator.serviceWorker.register('/worker.js'); navigator.serviceWorker.oncontrollerchange = () => b.append(' ready')</script>`,
      { host: `app.${host}` },
    ),
  )
  await relayed.ok('wait_for', { text: 'ready' })
  await relayed.ok('hover', { selector: 'button' })
  await until('the relayed write to fail', () => site.requestsTo('/failed').length === 1)

  const later = site.gate('/later')
  const tab = await agent.open(
    site.page(
      `${body}<script>new EventSource('/later').onerror = function () { this.close(); post('/late') }</script>`,
      { host },
    ),
  )
  const { id: tabId } = await user.tab(tab.url)
  await chromium.inWorker((tabId) => chrome.debugger.detach({ tabId }), tabId)
  later.release()
  await until('the write to fail', () => site.requestsTo('/failed').length === 2)

  await user.select(tab.url)
  await (await user.page(tab.url)).click('button')
  await expect.poll(() => writesTo(site)).toEqual(['/mine'])
})
