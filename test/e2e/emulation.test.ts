import { browserTest, expect } from '../support/index.ts'
import { shoot } from '../support/picture.ts'

const test = browserTest()

const VIEWPORT = '<meta name="viewport" content="width=device-width, initial-scale=1">'
const FACTS = `<script>saw({ width: innerWidth, ratio: devicePixelRatio, coarse: matchMedia('(pointer: coarse)').matches,
  touch: navigator.maxTouchPoints > 0, mobile: /Mobile/.test(navigator.userAgent), print: matchMedia('print').matches, language: navigator.language,
  number: (1234.5).toLocaleString(), zone: Intl.DateTimeFormat().resolvedOptions().timeZone })</script>`

test('a device, print, a locale and a time zone reach the page, its frames and its server, until the reset', async ({
  open,
  site,
  newSite,
}) => {
  const other = await newSite()
  const tab = await open(`${VIEWPORT}${FACTS}<iframe src="${other.page(FACTS, { host: '127.0.0.1' })}"></iframe>`)
  await tab.ok('resize', { device: 'phone', media: 'print' })
  await tab.ok('resize', { locale: 'de_DE', timeZone: 'asia/tokyo' })
  const reloaded = await tab.ok('reload')
  expect(reloaded).toMatchObject({
    overrides: ['phone 390x844', 'print', 'de-DE', 'Asia/Tokyo'],
    page: { viewport: { width: 390 } },
  })
  const emulated = {
    coarse: true,
    touch: true,
    mobile: true,
    print: true,
    language: 'de-DE',
    number: '1.234,5',
    zone: 'Asia/Tokyo',
  }
  expect((await site.seen())[1]).toEqual({ ...emulated, width: 390, ratio: 3 })
  expect((await other.seen())[1]).toMatchObject(emulated)
  expect(site.requests.at(-1).headers).toMatchObject({
    'user-agent': expect.stringContaining('Android'),
    'accept-language': 'de-DE,de;q=0.9',
    'sec-ch-ua-mobile': '?1',
  })
  expect((await tab.call('resize', { timeZone: 'Tokyo' })).error.message).toContain('Asia/Tokyo')
  await tab.ok('resize')
  expect((await tab.ok('reload')).overrides).toBeUndefined()
  const [before, , { width: _, ...after }] = await site.seen()
  expect(before).toMatchObject(after)
})

const TAPPED = (name) =>
  `ontouchstart="saw('touch')" onclick="saw(event.pointerType + ' ${name}'); this.textContent += '!'"`

for (const [kind, head] of [
  ['that fits a phone', VIEWPORT],
  ['without a viewport tag', ''],
]) {
  test(`clicks are taps, also beyond the edge of a page ${kind}`, async ({ open, site }) => {
    const framed = site.page(`<button ${TAPPED('framed')}>Framed</button>`, { host: '127.0.0.1' })
    const tab =
      await open(`${head}<button id="near" style="width: 90px" ${TAPPED('near')}>Near</button><div style="width: 1100px; height: 3000px"></div>
      <button id="far" style="margin-left: 900px; padding: 20px; background: #ff0000; border: 0" ${TAPPED('far')}>Far</button>
      <div style="height: 1500px"></div><iframe src="${framed}"></iframe>`)
    await tab.ok('resize', { device: 'phone' })
    expect((await tab.ok('click', { selector: '#near', count: 2 })).changes).toContain('Near!!')
    expect((await tab.ok('click', { selector: '#far' })).changes).toContain('Far!')
    expect((await shoot(tab, { selector: '#far' })).picture.at(3, 3)).toBe('ff0000')
    const { token, picture } = await shoot(tab)
    await tab.ok('point', { token, action: 'click', match: 'target', ...picture.find('ff0000') })
    await site.untilSeen('touch far', 2)
    await tab.ok('click', { selector: 'button', frameId: tab.opened.page.frames[0].frameId })
    expect(await site.seen()).toEqual(
      ['near', 'near', 'far', 'far', 'framed'].flatMap((name) => ['touch', `touch ${name}`]),
    )
  })
}

test('on a phone a drag is a swipe, and fields and pickers still work', async ({ open, site }) => {
  const tab =
    await open(`${VIEWPORT}<input aria-label="Name"><input type="checkbox" aria-label="Gift"><select aria-label="Size"><option>S<option>L</select>
    <div id="card" style="touch-action: none; height: 80px" ontouchstart="from = event.touches[0].clientX" ontouchend="saw(Math.round(event.changedTouches[0].clientX - from))">Card</div>`)
  await tab.ok('resize', { device: 'tablet' })
  await tab.ok('drag', { selector: '#card', deltaX: -120 })
  expect(await site.seen()).toEqual([-120])
  const steps = [
    { tool: 'type', selector: 'text=Name', text: 'Ada' },
    { tool: 'fill', selector: 'text=Gift', value: 'true' },
    { tool: 'select', selector: 'text=Size', value: 'L' },
  ]
  expect((await tab.ok('batch', { steps })).changes).toMatch(/"Ada".*checked.*"L"/s)
})

test('offline stops requests, slow holds them, and online brings them back', async ({ open, site }) => {
  site.route('/api', (_request, response) => response.end())
  const tab =
    await open(`<button onclick="const began = Date.now(); fetch('/api').then(() => Date.now() - began > 500 ? 'slow' : 'got', () => 'failed')
    .then((what) => out.textContent = what + ' ' + navigator.onLine)">Go</button><p id="out"></p>`)
  const outcomeWith = async (network) => {
    await tab.ok('resize', { network })
    const { observed, overrides } = await tab.ok('click', { selector: 'button', observe: '#out' })
    return [observed.text, overrides, site.requestsTo('/api').length]
  }
  expect(await outcomeWith('offline')).toEqual(['failed false', ['offline'], 0])
  expect(await outcomeWith('slow')).toEqual(['slow true', ['slow network'], 1])
  expect((await outcomeWith('online')).slice(1)).toEqual([undefined, 2])
})
