import { browserTest, expect } from '../support/index.ts'
import { shoot } from '../support/picture.ts'

const test = browserTest({ flags: ['--force-device-scale-factor=2'] })

const TARGET = `<div style="position:fixed;right:3px;bottom:3px;width:5px;height:5px;background:#f00" onclick="saw('hit')"></div>`
const codeOf = async (tab, args) => (await tab.call('point', { action: 'click', x: 9, y: 9, ...args })).error?.code

test("the image's pixel hits a small far target at any zoom and size", async ({ open, site, user }) => {
  const tab = await open(`<body style="height:3000px">${TARGET}`)
  const zoom = async (factor) =>
    user.evaluate((id, factor) => chrome.tabs.setZoom(id, factor), (await user.tab(tab.url)).id, factor)
  const hit = async () => {
    const { token, picture } = await shoot(tab)
    expect(Math.max(picture.width, picture.height)).toBeLessThanOrEqual(2000)
    await tab.ok('point', { token, action: 'click', ...picture.find('ff0000') })
    expect((await shoot(tab, { selector: 'div' })).picture.middle).toBe('ff0000')
  }

  for (const factor of [0.8, 1.25]) {
    await zoom(factor)
    await tab.ok('scroll', { deltaY: 200 })
    await hit()
  }
  await tab.ok('resize', { width: 390, height: 1200 })
  await hit()
  await zoom(1)
  await tab.ok('resize', { width: 1600, height: 500 })
  await hit()

  expect(await site.seen()).toEqual(['hit', 'hit', 'hit', 'hit'])
})

test('a token acts once, for its own tab, and only while it is the latest', async ({ open, site }) => {
  const html = `<script>onclick = () => saw('click')</script>`
  const [tab, other] = [await open(html), await open(html)]
  const take = async (where) => (await where.ok('screenshot')).image.token
  const [older, token, others] = [await take(tab), await take(tab), await take(other)]

  expect(await codeOf(tab, { token: older })).toBe('STALE_SCREENSHOT')
  expect(await codeOf(tab, { token: others })).toBe('STALE_SCREENSHOT')
  expect(await codeOf(tab, { token, x: 5000 })).toBe('INVALID_ARGUMENT')
  expect(await site.seen()).toEqual([])
  expect(await Promise.all([codeOf(tab, { token }), codeOf(tab, { token })])).toEqual([undefined, 'STALE_SCREENSHOT'])
  expect(await site.seen()).toEqual(['click'])
})

test('one changed pixel stops a point, unless only its surroundings are compared', async ({ open, site }) => {
  const tab = await open(`<body style="margin:0"><div id=dot style="width:1px;height:1px"></div>${TARGET}
    <script>let shade = 0; onkeydown = () => dot.style.background = 'rgb(0 0 ' + (shade += 50) + ')'</script>`)
  const afterAChange = async () => {
    const { token } = (await tab.ok('screenshot')).image
    await tab.ok('press_key', { key: 'F2' })
    return token
  }
  const target = (await shoot(tab)).picture.find('ff0000')

  const token = await afterAChange()
  expect(await tab.call('point', { token, action: 'click', ...target })).toMatchObject({
    error: { code: 'PAGE_CHANGED' },
    dispatched: false,
  })
  expect(await codeOf(tab, { token })).toBe('STALE_SCREENSHOT')
  expect(await codeOf(tab, { token: await afterAChange(), match: 'target' })).toBe('PAGE_CHANGED')
  expect(await codeOf(tab, { token: await afterAChange(), match: 'target', ...target })).toBeUndefined()
  expect(await site.seen()).toEqual(['hit'])
})

test('every action reaches a cross-site frame, and a blinking caret is no change', async ({ open, site }) => {
  const url = site.page(
    `<body style="margin:0;height:2000px">
    <input style="background:#0f0;caret-color:#000" onkeydown="event.key === 'Enter' && saw([this.value, event.shiftKey])">
    <div style="width:40px;height:40px;background:#f00;user-select:none" onpointerenter="saw('over')" onpointerdown="saw('down')"></div>
    <div style="width:40px;height:40px;margin-left:200px;background:#00f" onpointerup="saw('up')"></div>
    <p id=out></p><script>onscroll = () => out.textContent = 'Scrolled to ' + scrollY</script>`,
    { host: 'a.localhost' },
  )
  const tab = await open(`<iframe src="${url}" style="margin:40px"></iframe>`)
  await tab.ok('resize', { width: 500, height: 300 })
  const { picture } = await shoot(tab)
  const [field, red, blue] = ['00ff00', 'ff0000', '0000ff'].map((colour) => picture.find(colour))
  const point = async (args, idleMs = 0) => {
    const { token } = (await tab.ok('screenshot')).image
    if (idleMs) await tab.call('wait_for', { text: 'Never', timeoutMs: idleMs })
    return tab.ok('point', { token, ...args })
  }

  await point({ action: 'click', ...field })
  expect((await point({ action: 'type', text: 'Ada' }, 450)).changes).toContain('Ada')
  await point({ action: 'key', key: 'Enter', modifiers: ['shift'], match: 'target' }, 450)
  await point({ action: 'move', ...red })
  await point({ action: 'drag', ...red, toX: blue.x, toY: blue.y })
  const { changes } = await point({ action: 'scroll', ...blue, deltaY: 200 })

  expect(await site.seen()).toEqual([['Ada', true], 'over', 'down', 'up'])
  expect(changes).toContain('Scrolled to 200')
})
