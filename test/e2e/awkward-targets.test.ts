import { browserTest, expect } from '../support/index.ts'
import { shoot } from '../support/picture.ts'

const test = browserTest()

test('a click is ok on a page that stops its first events at the window', async ({ agent, site, user, open }) => {
  const own = await open('Ours')
  // Its listeners are older than ours, since the user opened it.
  const url = site.page(`<button onclick="saw('click')">Go</button><script>
    for (const type of ['pointerdown', 'mousedown']) addEventListener(type, (event) => event.stopImmediatePropagation(), true)</script>`)
  await user.open(url)
  await user.dragIntoGroup(url, own.url)
  await expect.poll(async () => (await agent.tabs()).length).toBe(2)
  const { tabId } = (await agent.tabs()).find((tab) => tab.url === url)

  await agent.ok('click', { tabId, selector: 'button' })
  expect(await site.seen()).toEqual(['click'])
})

test('the first click reaches an icon whose image is swapped on hover', async ({ open, site }) => {
  const picture = '<svg xmlns="http://www.w3.org/2000/svg" width="20" height="20"><circle cx="10" cy="10" r="9"/></svg>'
  for (const name of ['plain', 'hovered', 'other'])
    site.route(`/${name}.svg`, (_request, response) =>
      response.writeHead(200, { 'content-type': 'image/svg+xml' }).end(picture),
    )
  const tab = await open(`<style>
    #star { content: url(/plain.svg); width: 20px } #star:hover { content: url(/hovered.svg) }
    #bin::before { content: url(/plain.svg) } #bin:hover::before { content: url(/other.svg) }</style>
    <div onclick="saw(event.target.id || 'row')" style="padding: 20px"><span id="star"></span> Mail <span id="bin"></span></div>`)
  await tab.ok('click', { selector: '#star' })
  await tab.ok('click', { selector: '#bin' })
  expect(await site.seen()).toEqual(['star', 'bin'])
})

test('a click on an element that hovering takes away does not go to what is behind it', async ({ open, site }) => {
  const tab = await open(`<style>button:hover { display: none }</style>
    <div onclick="saw(event.target.localName)" style="height: 60px"><button>Shy</button></div>`)
  const { ok } = await tab.call('click', { selector: 'button' })
  expect(await site.seen()).toEqual(ok ? ['button'] : [])
})

test('an element is captured under scroll snapping', async ({ open }) => {
  const slide = (colour) =>
    `<section style="height: 100vh; scroll-snap-align: start"><p id="c${colour}" style="margin: 0; height: 40px; background: #${colour}"></p></section>`
  const tab = await open(`<style>html { scroll-snap-type: y mandatory } body { margin: 0 }</style>
    ${['ff0000', '00ff00', '0000ff'].map(slide).join('')}`)
  for (const colour of ['00ff00', '0000ff', 'ff0000'])
    expect((await shoot(tab, { selector: `#c${colour}` })).picture.middle).toBe(colour)
})

test('fields in an SVG document are filled', async ({ agent, site }) => {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="400" height="200"><foreignObject width="400" height="200">
    <div xmlns="http://www.w3.org/1999/xhtml"><input id="name"/><input id="day" type="date"/><textarea id="note"/></div></foreignObject></svg>`
  const tab = await agent.open(
    site.route('/form.svg', (_request, response) =>
      response.writeHead(200, { 'content-type': 'image/svg+xml' }).end(svg),
    ),
  )
  for (const [selector, value] of [
    ['#name', 'Ada'],
    ['#day', '2026-03-04'],
    ['#note', 'One\ntwo'],
  ])
    expect(await tab.ok('fill', { selector, value, observe: selector })).toMatchObject({
      matches: true,
      observed: { value },
    })
})

test('a batch stops where a value lost content, and goes on where it was only reformatted', async ({ open, site }) => {
  const tab = await open(`<input id="short" maxlength="8"><input id="grade" value="A-" oninput="value = 'A-'">
    <input id="card" oninput="value = value.replace(/(\\d{4})(?=\\d)/g, '$1 ')"><button onclick="saw('sent')">Send</button>`)
  const send = (selector, value) =>
    tab.call('batch', {
      steps: [
        { tool: 'fill', selector, value },
        { tool: 'click', selector: 'button' },
      ],
    })

  expect(await send('#short', 'ABCDEFGH12345')).toMatchObject({ error: { code: 'VALUE_REJECTED' }, completed: 0 })
  expect(await send('#grade', 'A+')).toMatchObject({ error: { code: 'VALUE_REJECTED' }, completed: 0 })
  expect(await site.seen()).toEqual([])
  expect(await send('#card', '12345678')).toMatchObject({ ok: true, completed: 2 })
  expect(await site.seen()).toEqual(['sent'])
})

test('a click is ok on a page that keeps every one of its events to itself', async ({ open, site }) => {
  const tab = await open(`<script>for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click'])
    addEventListener(type, (event) => { event.stopImmediatePropagation(); if (type === 'click') saw(type) }, true)
    </script><button>Go</button>`)
  await tab.ok('click', { selector: 'button' })
  expect(await site.seen()).toEqual(['click'])
})
