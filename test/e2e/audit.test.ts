import { browserTest, expect } from '../support/index.ts'
import { repeat } from '../support/reading.ts'

const test = browserTest()

const HEAD = '<html lang="en"><title>Shop</title><meta name="viewport" content="width=device-width, initial-scale=1">'
const linesOf = ({ findings }) => findings.map(({ rule, text }) => `${rule}: ${text}`)

test('accessibility findings are ranked and bounded, come from frames too, and carry refs', async ({ open, site }) => {
  const framed = site.page(`${HEAD}<img id="logo" src="data:,">`, { host: '127.0.0.1' })
  const tab =
    await open(`${HEAD}<p style="color: #bbb">Faint</p>${repeat(40, (n) => `<input id="f${n}">`)}<iframe title="Ad" src="${framed}"></iframe>
    <script>addEventListener('message', ({ data }) => saw(data))</script>`)
  const audited = await tab.ok('audit', { kind: 'accessibility' })
  expect(audited.findings.map(({ rule }) => rule)).toEqual(['label', 'label', 'label', 'image-alt', 'color-contrast'])
  expect(linesOf(audited).at(-1)).toContain('#bbbbbb on #ffffff is 1.91:1')
  expect(audited.partial).toContain('label 37')
  expect((await tab.ok('observe', { selector: audited.findings[3].ref })).observed.selector).toBe('#logo')
  expect((await tab.ok('audit', { kind: 'accessibility' })).findings).toEqual(audited.findings)
  expect(await site.seen()).toEqual([])
})

test('the layout audit finds each kind of fault', async ({ open }) => {
  const tab =
    await open(`<main><div id="wide" style="width: 1400px"><p>Inside</p></div></main><img id="gone" src="/gone.png" alt="">
    <p id="cut" style="width: 60px; overflow: hidden; white-space: nowrap">A rather long name</p>
    <div style="position: relative"><b id="price">12.00 a month</b><i id="badge" style="position: absolute; left: 10px">Special offer</i></div>
    <button id="tiny" aria-label="Close" style="width: 12px; height: 12px; padding: 0"></button>`)
  await tab.ok('resize', { device: 'phone' })
  expect(linesOf(await tab.ok('audit', { kind: 'layout' }))).toEqual([
    expect.stringMatching(/^viewport-tag: /),
    expect.stringMatching(/^overflow: div#wide "Inside": it is 1400 px wide/),
    'broken-image: img#gone: did not load /gone.png',
    'overlapping-text: b#price "12.00 a month": overlaps i#badge "Special offer"',
    expect.stringMatching(/^cut-text: p#cut /),
    'small-target: button#tiny: 12x12 px, under 24',
  ])
})

test('what is cut, wide, small or on top by design is no finding', async ({ open }) => {
  const tab =
    await open(`${HEAD}<header style="position: fixed; top: 0">A bar over the text</header><p style="margin-top: -8px">Under the bar, with <a href="#">a</a> link</p>
    <div style="overflow-x: auto"><pre style="width: 900px">wide code</pre></div>
    <p style="width: 60px; overflow: hidden; white-space: nowrap; text-overflow: ellipsis">A rather long name</p>
    <div style="overflow: hidden; white-space: nowrap"><p style="display: inline-block; width: 100%">Slide 1</p><p style="display: inline-block">Slide 2</p></div>
    <span style="position: absolute; width: 1px; height: 1px; overflow: hidden; clip: rect(0 0 0 0)">For screen readers</span>
    <h1 style="line-height: 0.9">A tight heading that wraps <em>over two lines</em></h1><label><input type="checkbox">Gift</label>
    <div style="position: relative">Page text<div style="position: absolute; top: 0; background: white">Menu</div></div>
    <img alt="" src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 9 1'/>"><p><button>Save</button></p>`)
  await tab.ok('resize', { device: 'phone' })
  expect(linesOf(await tab.ok('audit', { kind: 'layout' }))).toEqual([])
})

test('the performance audit gives vitals, long tasks, and the heavy, blocking and open requests', async ({
  open,
  site,
}) => {
  const script = (path, text) =>
    site.route(path, (_request, response) => response.writeHead(200, { 'content-type': 'text/javascript' }).end(text))
  script(
    '/heavy.js',
    `function crunch() { for (const began = Date.now(); Date.now() - began < 520; ); }\n//${'x'.repeat(300_000)}`,
  )
  site.gate('/stuck')
  const tab =
    await open(`<script src="/heavy.js"></script><button onclick="crunch(); this.textContent = 'Done'">Sort</button>
    <div id="slot"></div><h1 style="height: 400px">Welcome</h1><script>onload = () => {
      navigator.sendBeacon('/stuck')
      new PerformanceObserver(() => { slot.style.height = '300px' }).observe({ type: 'largest-contentful-paint', buffered: true })
      new PerformanceObserver(() => saw('shifted')).observe({ type: 'layout-shift' })
      new PerformanceObserver(() => saw('measured')).observe({ type: 'event', durationThreshold: 400 }) }</script>`)
  await site.untilSeen('shifted')
  await tab.ok('click', { selector: 'button' })
  await site.untilSeen('measured')
  const audited = await tab.ok('audit', { kind: 'performance' })
  const { lcp, cls, inp, ttfb } = audited.metrics
  expect([lcp > ttfb, ttfb > 0, cls > 0.1, inp >= 500]).toEqual([true, true, true, true])
  expect(linesOf(audited)).toEqual(
    expect.arrayContaining([
      expect.stringMatching(/^inp: button "Done": the page answered a click/),
      expect.stringMatching(/^cls: h1 "Welcome"/),
      expect.stringMatching(/^long-task: .*onclick/),
      expect.stringMatching(/^heavy-request: GET \/heavy\.js .* is 300 kB$/),
      expect.stringMatching(/^blocking-request: GET \/heavy\.js/),
      expect.stringMatching(/^slow-request: POST \/stuck .* has no answer after/),
    ]),
  )
  expect(audited.notes.join()).toContain('background tab')
})
