import { browserTest, expect } from '../support/index.ts'

const test = browserTest()

const slowly = (body) => (_request, response) =>
  setTimeout(() => response.setHeader('content-type', 'text/html').end(body), 300)
const page = (handler) => `<button onclick="${handler}">Load</button><p id="out">Empty</p>
  <script>const get = (path) => fetch(path).then((reply) => reply.text()), show = (text) => { out.textContent = text }</script>`

test.for([
  ['a fetch', `get('/data').then(show)`],
  ['one fetch after another', `get('/data').then(() => get('/data')).then(show)`],
  [
    'an XMLHttpRequest',
    `const request = new XMLHttpRequest(); request.onload = () => show(request.response); request.open('GET', '/data'); request.send()`,
  ],
  ['a fetch that is drawn in the next frame', `get('/data').then((text) => requestAnimationFrame(() => show(text)))`],
  ['a fetch from a timer', `setTimeout(() => get('/data').then(show))`],
  ['a short timer', `setTimeout(show, 80, 'Three orders')`],
  ['a short transition', `out.animate({ translate: ['0px', '50px'] }, 300).onfinish = () => show('Three orders')`],
])('the one result shows the outcome of %s', async ([, handler], { open, site }) => {
  site.route('/data', slowly('Three orders'))
  const result = await (await open(page(handler))).ok('click', { selector: 'button' })
  expect(result.changes).toContain('Three orders')
  expect(result.settled).toBeUndefined()
})

test.for([
  ['in the next frame', `requestAnimationFrame(done)`],
  ['in the frame after that', `requestAnimationFrame(() => requestAnimationFrame(done))`],
  ['from a timer', `setTimeout(done, 60)`],
  ['from a fetch', `get('/data').then(done)`],
  ['after a transition', `out.animate({ translate: ['0px', '50px'] }, 200).onfinish = done`],
  ['from a message', `onmessage = done; postMessage('')`],
  ['once its new size is known', `new ResizeObserver(done).observe(out)`],
])('a click that is answered at once, and again %s, shows the second answer', async ([, later], { open, site }) => {
  site.route('/data', slowly(''))
  const tab = await open(page(`show('Loading'); const done = () => show('Three orders'); ${later}`))
  for (let click = 0; click < 3; click++)
    expect((await tab.ok('click', { selector: 'button', observe: '#out' })).observed.text).toBe('Three orders')
})

test('a click that navigates returns the new page, loaded', async ({ open, site }) => {
  site.route('/late.js', slowly(`document.write('Drawn late')`))
  const next = site.route('/next', slowly('<script src="/late.js"></script>'))
  const result = await (await open(`<a href="${next}">Next</a>`)).ok('click', { selector: 'a' })
  expect(result).toMatchObject({ url: next, status: 200, page: { text: expect.stringContaining('Drawn late') } })
  expect(result.changes).toBeUndefined()
})

test('with observe an action returns that element alone', async ({ open, site }) => {
  site.route('/data', slowly('Three orders'))
  const result = await (await open(page(`get('/data').then(show)`))).ok('click', {
    selector: 'button',
    observe: '#out',
  })
  expect(result.observed).toMatchObject({ matched: true, text: 'Three orders' })
  expect([result.page, result.changes]).toEqual([undefined, undefined])
})

test('a request that does not end gives what is there, as not settled, and holds up no later action', async ({
  open,
  site,
}) => {
  site.gate('/never')
  const tab = await open(page(`show('Loading'); get('/never')`))
  expect(await tab.ok('click', { selector: 'button' })).toMatchObject({
    settled: false,
    changes: expect.stringContaining('Loading'),
  })
  expect((await tab.ok('hover', { selector: 'p' })).settled).toBeUndefined()
})

test.for([
  ['an open long poll', `<script>onload = () => get('/never')</script>`],
  ['an event stream that the click opens', `<script>onclick = () => new EventSource('/never')</script>`],
  ['beacons', `<script>onclick = () => navigator.sendBeacon('/never', 'click')</script>`],
  ['a tracking pixel', `<script>onclick = () => { new Image().src = '/never' }</script>`],
  ['a keepalive request', `<script>onclick = () => { fetch('/never', { method: 'POST', keepalive: true }) }</script>`],
])('%s keeps no action waiting', async ([, noise], { open, site }) => {
  const never = site.gate('/never')
  const result = await (await open(page(`show('Done')`) + noise)).ok('click', { selector: 'button' })
  await never.reached()
  expect(result.changes).toContain('Done')
  expect(result.settled).toBeUndefined()
})

test.for([
  [
    'a spinner',
    '<style>@keyframes spin { to { rotate: 1turn } }</style><div style="width: 9px; animation: spin 0.5s infinite">|</div>',
  ],
  [
    'a script that moves something',
    `<div id="dot">.</div><script>(function move(time) { dot.style.marginLeft = time % 99 + 'px'; requestAnimationFrame(move) })()</script>`,
  ],
  [
    'a ticker that makes new nodes',
    `<div id="tick"></div><script>(function draw(time) { tick.innerHTML = '<b></b>'; tick.firstChild.append(time); requestAnimationFrame(draw) })()</script>`,
  ],
  ['steady polling', `<script>setInterval(() => get('/data'), 100)</script>`],
])('%s without end keeps no action waiting', async ([, noise], { open, site }) => {
  site.route('/data', slowly(''))
  const tab = await open(page(`saw('click')`) + noise)
  for (let time = 0; time < 2; time++) expect((await tab.ok('click', { selector: 'button' })).settled).toBeUndefined()
  expect(await site.seen()).toEqual(['click', 'click'])
})

test("a fetch that the site's service worker passes on is waited for", async ({ agent, site }) => {
  site.route('/data', slowly('Three orders'))
  site.route('/worker.js', (_request, response) =>
    response
      .setHeader('content-type', 'text/javascript')
      .end('onactivate = () => clients.claim(); onfetch = (event) => event.respondWith(fetch(event.request))'),
  )
  const register = `<script>navigator.serviceWorker.oncontrollerchange = () => show('Ready')
    navigator.serviceWorker.register('/worker.js')</script>`
  const tab = await agent.open(site.page(page(`get('/data').then(show)`) + register))
  await tab.ok('wait_for', { text: 'Ready' })
  expect((await tab.ok('click', { selector: 'button' })).changes).toContain('Three orders')
})

test('a frame that is removed while it loads keeps no action waiting', async ({ open, site }) => {
  const endless = site.route('/endless', (_request, response) =>
    response.setHeader('content-type', 'text/html').write('<script>parent.postMessage("begun", "*")</script>'),
  )
  const add = `const frame = document.createElement('iframe'); frame.src = '${endless}'; document.body.append(frame)`
  const tab = await open(page(`${add}; onmessage = () => { frame.remove(); show('Gone') }`))
  const { changes, settled } = await tab.ok('click', { selector: 'button' })
  expect([changes, settled]).toEqual([expect.stringContaining('Gone'), undefined])
})
