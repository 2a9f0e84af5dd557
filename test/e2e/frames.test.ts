import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { frameAt } from '../support/frames.ts'
import { browserTest, expect } from '../support/index.ts'
import { shoot } from '../support/picture.ts'
import { tokensIn } from '../support/reading.ts'

// With a window, so that these are background tabs as a user has them.
const test = browserTest({ headed: true })

const SPY = `<script>for (const type of ['keydown', 'click']) addEventListener(type, () => saw('a parent got ' + type), true)</script>`
const FORM = `<h1>Payment</h1>
  <input id=name aria-label=Name onchange="saw(['name', this.value])" onkeydown="event.key === 'F2' && saw('F2')">
  <select aria-label=Country onchange="saw(this.value)"><option>Peru<option>Chile</select>
  <input type=file onchange="saw(this.files[0].name)">
  <button id=pay onpointerenter="window.hovered = true"
    onclick="saw(['pay', event.isTrusted, hovered]); setTimeout(() => out.textContent = 'Paid', 150)">Pay</button>
  <p id=out></p>
  <div id=from style="width:30px;height:30px;background:#f00;user-select:none" onpointerdown="saw('grab')"></div>
  <div id=to style="width:30px;height:30px;margin-left:150px;background:#00f" onpointerup="saw('drop')"></div>
  <p style="margin-top:900px"><button id=far onclick="saw('far')">Far</button>`
const BUTTON = `<input aria-label=Note oninput="this.title = this.value"><button onclick="this.textContent = 'Pressed'">Press</button>`

test('small frames leave their parent its room', async ({ open }) => {
  const small = '<iframe width="80" height="20" srcdoc="Like"></iframe>'
  const tab = await open(`${small.repeat(10)}<button>After</button>`)
  expect(tab.opened.page.controls.map(({ name }) => name)).toEqual(['After'])
})

test('every tool lands in a form three sites deep, transformed and below the fold', async ({ open, site, home }) => {
  const form = site.page(FORM, { host: 'c.localhost' })
  const nest = (url, host, style) =>
    site.page(`${SPY}<p>Around</p><iframe src="${url}" style="${style}"></iframe>`, { host })
  const inner = nest(form, 'b.localhost', 'width:420px;height:300px;border:9px solid;padding:13px;rotate:4deg')
  const outer = nest(inner, 'a.localhost', 'width:560px;height:440px;border:5px solid;padding:20px 7px')
  const tab = await open(`${SPY}<div style="height:2000px"></div><div style="transform:scale(.8) translate(40px,9px)">
    <iframe src="${outer}" style="width:700px;height:560px;border:11px solid;padding:6px"></iframe></div>`)
  const frameId = await frameAt(tab, form)
  await writeFile(join(home.project, 'note.txt'), 'Hello')

  expect(tab.opened.page.controls).toContainEqual(expect.objectContaining({ name: 'Pay', frameId }))
  expect(tab.opened.page.frames.map((frame) => frame.inspected)).toEqual([true, true, true])
  expect((await shoot(tab, { frameId, selector: '#to' })).picture.middle).toBe('0000ff')
  await tab.ok('scroll', { deltaY: -5000 })
  await tab.ok('click', { frameId, selector: '#pay' })
  await tab.ok('wait_for', { frameId, selector: '#out', text: 'Paid' })
  await tab.ok('wait_for', { text: 'Paid' })
  await tab.ok('fill', { frameId, selector: '#name', value: 'Ada' })
  await tab.ok('press_key', { frameId, key: 'F2' })
  const typed = await tab.ok('type', { frameId, text: ' L', observe: '#name' })
  await tab.ok('select', { frameId, selector: 'select', value: 'Chile' })
  await tab.ok('upload', { frameId, selector: '[type=file]', paths: ['note.txt'] })
  await tab.ok('drag', { frameId, selector: '#from', to: '#to' })
  expect((await tab.ok('scroll', { frameId, deltaY: 100 })).scrolled.y).toBe(100)
  await tab.ok('click', { frameId, selector: '#far' })

  expect(typed.observed.value).toBe('Ada L')
  expect((await tab.ok('read', { frameId })).text).toContain('# Payment')
  const seen = (await site.seen()).filter((value) => value[1] !== 'Ada L')
  expect(seen).toEqual([['pay', true, true], ['name', 'Ada'], 'F2', 'Chile', 'note.txt', 'grab', 'drop', 'far'])
})

const KINDS = {
  sandboxed: (url) => `<iframe sandbox=allow-scripts src="${url}"></iframe>`,
  srcdoc: () => `<iframe srcdoc="${BUTTON.replaceAll('"', '&quot;')}"></iframe>`,
  'sandboxed srcdoc': () => `<iframe sandbox=allow-scripts srcdoc="${BUTTON.replaceAll('"', '&quot;')}"></iframe>`,
  'data:': () => `<iframe src="data:text/html,${encodeURIComponent(BUTTON)}"></iframe>`,
  'about:blank': () =>
    `<iframe></iframe><script>frames[0].document.body.innerHTML = ${JSON.stringify(BUTTON)}</script>`,
  'document.write': () => `<iframe></iframe>
    <script>frames[0].document.write(${JSON.stringify(BUTTON)}); frames[0].document.close()</script>`,
  'closed shadow root': (url) => `<div><template shadowrootmode=closed><iframe src="${url}"></iframe></template></div>`,
  frameset: (url) => `<frameset cols="*"><frame src="${url}"></frameset>`,
  object: (url) => `<object data="${url}" type=text/html></object>`,
}

test.for(Object.keys(KINDS))('a frame is read in place and used by its refs: %s', async (kind, { open, site }) => {
  const tab = await open(KINDS[kind](site.page(BUTTON, { host: 'a.localhost' })))
  const { controls } = tab.opened.page
  expect(
    controls.map(({ name }) => name),
    tab.opened.page.text,
  ).toEqual(['Note', 'Press'])

  expect((await tab.ok('click', { selector: controls[1].ref })).changes).toContain('Pressed')
  expect((await tab.ok('type', { selector: controls[0].ref, text: 'hi' })).changes).toContain('"hi"')
})

test('a sandboxed frame without scripts can be used', async ({ open, site }) => {
  const url = site.page('<details><summary>More</summary>The rest</details><input>', { host: 'a.localhost' })
  const tab = await open(`<iframe sandbox src="${url}"></iframe>`)
  const frameId = await frameAt(tab, url)

  const clicked = await tab.ok('click', { frameId, selector: 'summary' })
  expect(clicked.changes).toContain('The rest')
  expect(clicked.settled).toBeUndefined()
  expect((await tab.ok('fill', { frameId, selector: 'input', value: 'Ada' })).matches).toBe(true)
})

test("a parent's overlay covers a frame, and a hidden frame takes nothing", async ({ open, site }) => {
  const page = (host) =>
    site.page(`<p>Inside ${host}</p><input oninput="saw('input')"><button onclick="saw('click')">Go</button>`, { host })
  const [covered, hidden] = [page('a.localhost'), page('b.localhost')]
  const tab =
    await open(`${SPY}<iframe src="${covered}"></iframe><iframe style="visibility:hidden" src="${hidden}"></iframe>
    <div style="position:fixed;inset:0">Cookie wall</div>`)
  const frameId = await frameAt(tab, hidden)

  const { error } = await tab.call('click', { frameId: await frameAt(tab, covered), selector: 'button' })
  expect(error).toMatchObject({ code: 'COVERED', message: expect.stringContaining('Cookie wall') })
  expect(tab.opened.page.text).not.toContain('Inside b.')
  expect(tab.opened.page.frames).toContainEqual(expect.objectContaining({ frameId, inspected: false }))
  expect((await tab.call('fill', { frameId, selector: 'input', value: 'x' })).error?.code).toBe('NOT_VISIBLE')
  expect((await tab.call('press_key', { frameId, key: 'a' })).error?.code).toBe('NOT_VISIBLE')
  expect((await tab.call('wait_for', { text: 'Inside b.', timeoutMs: 0 })).error?.code).toBe('TIMEOUT')
  await tab.ok('wait_for', { frameId, selector: 'input', state: 'hidden', timeoutMs: 0 })
  expect(await site.seen()).toEqual([])
})

test('keys for a frame never reach its parent', async ({ open, site }) => {
  const url = site.page(`<input onkeydown="saw(event.key)">`, { host: 'a.localhost' })
  const trapped = site.page(`<input>`, { host: 'b.localhost' })
  const tab = await open(`${SPY}<input id=own autofocus><iframe src="${url}"></iframe><button>Next</button>
    <iframe inert src="${trapped}"></iframe>`)
  const frameId = await frameAt(tab, url)

  await tab.ok('press_key', { frameId, key: 'Escape' })
  await tab.ok('press_key', { frameId, selector: 'input', key: 'a' })
  const { page } = await tab.ok('inspect')
  expect(page.focus).toBe(page.controls.find((control) => control.frameId === frameId).ref)
  const tabbed = await tab.call('press_key', { frameId, key: 'Tab', count: 3 })
  await tab.call('press_key', { frameId: await frameAt(tab, trapped), key: 'b' })

  expect(
    (await tab.call('fill', { frameId: await frameAt(tab, trapped), selector: 'input', value: 'c' })).error?.code,
  ).toBe('COVERED')
  expect(tabbed).toMatchObject({ error: { code: 'TARGET_CHANGED' }, completed: 1 })
  expect(await site.seen()).toEqual(['a', 'Tab'])
})

test('a frame ID and its refs end with their document, and mean nothing in another tab', async ({ open, site }) => {
  const second = site.page('<button onclick="saw(1)">Second</button>', { host: 'b.localhost' })
  const first = site.page(`<a href="${second}">Next</a>`, { host: 'a.localhost' })
  const html = `<iframe id=f src="${first}"></iframe><button id=swap onclick="f.replaceWith(f.cloneNode())">Swap</button>
    <button id=drop onclick="f.remove()">Drop</button>`
  const [tab, other] = [await open(html), await open(html)]
  const link = tab.opened.page.controls[0]
  const codeIn = async (where, frameId) => (await where.call('click', { frameId, selector: '#drop' })).error?.code

  expect(await codeIn(other, link.frameId)).toBe('STALE_FRAME')
  expect((await other.call('click', { selector: link.ref })).error.code).toBe('STALE_REF')
  expect((await tab.call('observe', { frameId: link.frameId, selector: '#drop' })).observed.matched).toBe(false)
  expect((await tab.ok('click', { selector: link.ref })).changes).toContain('Second')
  expect(await codeIn(tab, link.frameId)).toBe('STALE_FRAME')
  expect((await tab.call('click', { selector: link.ref })).error.code).toBe('STALE_REF')

  const navigated = await frameAt(tab, second)
  expect((await tab.ok('click', { selector: '#swap' })).changes).toContain('Next')
  expect(await codeIn(tab, navigated)).toBe('STALE_FRAME')

  const replaced = await frameAt(tab, first)
  await tab.ok('click', { selector: '#drop' })
  expect(await codeIn(tab, replaced)).toBe('STALE_FRAME')
  expect((await tab.ok('list_frames')).frames).toHaveLength(1)
})

test('frames still work after going back to their page', async ({ open, site }) => {
  const url = site.page(
    `<a target=_top href="${site.page('Elsewhere')}">Leave</a><button onclick="saw('click')">Go</button>`,
    { host: 'a.localhost' },
  )
  const tab = await open(`<iframe id=f src="${url}"></iframe><button onclick="f.remove()">Drop</button>
    <script>onpageshow = (event) => event.persisted && saw('cached')</script>`)
  const left = await tab.ok('click', { frameId: await frameAt(tab, url), selector: 'a', observe: 'button' })
  expect(left).toMatchObject({ observed: { matched: false }, page: { text: 'Elsewhere' } })

  const { page } = await tab.ok('go', { to: 'back' })
  await tab.ok('click', { selector: page.controls.find(({ name }) => name === 'Go').ref })
  await tab.ok('click', { selector: 'button' })

  expect(await site.seen()).toEqual(['cached', 'click'])
  expect((await tab.ok('list_frames')).frames).toHaveLength(1)
})

test('loading, failed and lazy frames are said to be so, never to be empty', async ({ open, site }) => {
  const slow = site.gate('/slow', '<button>Late</button>')
  const broken = site.route('/broken', (request) => request.socket.destroy())
  const refused = site.page('No', { host: 'a.localhost', headers: { 'x-frame-options': 'deny' } })
  const lazy = site.page('<button>Lazy</button>', { host: 'b.localhost' })
  const tab = await open(`<iframe src="${broken}"></iframe><iframe src="${refused}"></iframe><iframe id=slow></iframe>
    <button onclick="slow.src = '${slow.url}'">Load</button>
    <iframe id=lazy loading=lazy style="display:block;margin-top:20000px" src="${lazy}"></iframe>`)
  await tab.ok('click', { selector: 'button' })

  const { frames } = await tab.ok('list_frames')
  for (const [url, state] of [
    [broken, 'failed'],
    [refused, 'failed'],
    [slow.url, 'loading'],
  ]) {
    const frame = frames.find((frame) => frame.url === url)
    expect(frame?.state, JSON.stringify(frames)).toBe(state)
    expect((await tab.call('inspect', { frameId: frame.frameId })).error?.code).toBe('FRAME_UNAVAILABLE')
  }
  const { page } = await tab.ok('inspect')
  expect(page.text.match(/\[frame /g), page.text).toHaveLength(4)
  expect(page.frames.filter(({ state }) => state === 'failed')).toHaveLength(2)
  expect(page.frames.filter(({ inspected }) => inspected)).toEqual([])

  slow.release()
  await tab.ok('scroll', { selector: '#lazy' })
  await tab.ok('wait_for', { text: 'Lazy' })
  await tab.ok('wait_for', { text: 'Late' })
})

test('a hung frame is named as not read, and the rest of the page works', async ({ open, site }) => {
  const hang = site.hang()
  const hung = site.page(`HostRecord<script>onmessage = () => ${hang.script}</script>`, { host: 'a.localhost' })
  const tab = await open(`<button onclick="frames[0].postMessage('', '*'); this.textContent += '!'">Go</button>
    <iframe src="${hung}"></iframe><iframe srcdoc="Healthy"></iframe>`)
  await tab.ok('click', { selector: 'button' })
  await hang.reached()

  const { page } = await tab.ok('inspect')
  expect(page.text).toContain('Healthy')
  expect(page.frames.find(({ url }) => url === hung).inspected).toBe(false)
  expect((await tab.ok('click', { selector: 'button' })).changes).toMatch(/Go!!.*frames not read/s)
  await tab.ok('screenshot')
  hang.release()
})

test('changes and query cross frames, and an iframe element points to its frame', async ({ open, site }) => {
  const url = site.page(`<p id=out>Nothing yet</p><button onclick="parent.postMessage('Thanks', '*')">Reply</button>`, {
    path: '/box',
  })
  const tab = await open(`<p id=note></p><iframe src="${url}">Fallback</iframe>
    <button onclick="frames[0].out.textContent = 'Invoice 42'">Send</button>
    <script>onmessage = (event) => note.textContent = event.data</script>`)
  const frameId = await frameAt(tab, url)

  const { changes } = await tab.ok('click', { selector: 'button' })
  expect(changes).toMatch(new RegExp(`frame ${frameId}.*Invoice 42`, 's'))
  expect((await tab.ok('click', { frameId, selector: 'button' })).changes).toContain('Thanks')
  const { text } = (await tab.ok('inspect', { query: 'invoice' })).page
  expect(text).toContain('Invoice 42')
  expect(text).not.toMatch(/Send|Reply|nothing matches/)
  expect((await tab.ok('inspect', { selector: 'iframe' })).page.text).toMatch(
    new RegExp(`${frameId}.*not its document`, 's'),
  )
  expect((await tab.ok('observe', { selector: 'iframe' })).observed.frameId).toBe(frameId)
  expect((await tab.ok('read')).text).toContain(frameId)
})

test('a page with 100 frames stays within the budget', async ({ newAgent, site }) => {
  const agent = await newAgent({ text: true })
  const url = site.page(`<p>${'Some words of an advert. '.repeat(20)}</p><button>Buy</button>`)
  const frames = Array.from(
    { length: 100 },
    (_, n) => `<iframe width=60 height=30 src="${url}?campaign=${n}"></iframe>`,
  )
  const page =
    site.page(`<button onclick="for (let n = 0; n < 100; n++) frames[n].document.body.append('Sold')">Go</button>
    ${frames.join('')}<p>The article itself</p>`)
  const tabId = (await agent.text('open', { url: page })).match(/\bt\w*\d\w*/)[0]

  const view = await agent.text('inspect', { tabId })
  const changes = await agent.text('click', { tabId, selector: 'button' })

  expect(view).toContain('Some words')
  expect(view).toMatch(/\d+ more frames not read/)
  expect(changes).toContain('Sold')
  for (const text of [view, changes]) expect(tokensIn(text), text).toBeLessThan(2_500)
})
