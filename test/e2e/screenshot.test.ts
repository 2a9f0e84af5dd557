import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { browserTest, expect, until } from '../support/index.ts'
import { shoot } from '../support/picture.ts'

const test = browserTest({ headed: true })

const block = (colour, style, more = '') => `<div ${more} style="background:#${colour};${style}"></div>`

test('a background tab is captured as it is now, and the bytes travel only as an image', async ({
  open,
  user,
  home,
}) => {
  const selected = await user.selectedUrl()
  const tab = await open(
    `<body style="background:#f00"><button onclick="document.body.style.background='#0f0'">Go</button>`,
  )
  expect((await shoot(tab)).picture.middle).toBe('ff0000')
  await tab.ok('click', { selector: 'button' })

  const { result, picture, png } = await shoot(tab, { saveAs: 'green.png' })

  expect(picture.middle).toBe('00ff00')
  expect(result.image).toMatchObject({ width: picture.width, height: picture.height, possiblyBlank: false })
  expect(JSON.stringify(result).length).toBeLessThan(500)
  expect(png.equals(await readFile(join(home.project, 'green.png')))).toBe(true)
  expect(await user.selectedUrl()).toBe(selected)
})

test('an element is captured whole, wherever it has scrolled to', async ({ open }) => {
  const tab = await open(`<body style="margin:0">${block('000', 'position:fixed;top:0;width:100%;height:60px')}
    <div style="height:3000px"></div>${block('f00', 'width:120px;height:50px;margin-left:33px', 'id=low')}
    <div style="height:100px;overflow:auto"><div style="height:900px"></div>${block('0f0', 'width:70px;height:40px', 'id=inner')}</div>
    ${block('00f', 'width:300px;height:1500px;margin:auto;border-bottom:10px solid #ff0', 'id=tall')}
    <div style="height:200px;overflow:auto">${block('f0f', 'width:300px;height:1500px', 'id=clipped')}</div>
    <div style="height:2000px"></div><p hidden>Hidden</p>`)
  const look = async (selector) => {
    const { picture, token } = await shoot(tab, { selector })
    expect(token).toBeUndefined()
    return [picture.width, picture.height, picture.at(0, 0), picture.at(picture.width - 1, picture.height - 1)]
  }

  expect(await look('#inner')).toEqual([70, 40, '00ff00', '00ff00'])
  expect(await look('#tall')).toEqual([300, 1510, '0000ff', 'ffff00'])
  expect(await look('#clipped')).toEqual([300, 200, 'ff00ff', 'ff00ff'])
  expect(await look('#low')).toEqual([120, 50, 'ff0000', 'ff0000'])
  expect((await tab.call('screenshot', { selector: 'p' })).error.code).toBe('NOT_VISIBLE')
})

test('a full page is shrunk to 2,000 px, and is left as it was', async ({ open }) => {
  const tab = await open(
    `<body style="margin:0">${block('f00', 'height:100vh')}<div style="height:5000px"></div>${block('00f', 'height:100px')}`,
  )
  await tab.ok('scroll', { deltaY: 700 })
  const { viewport } = (await tab.ok('inspect')).page

  const before = await shoot(tab)

  const { picture, token } = await shoot(tab, { fullPage: true })

  expect(token).toBeUndefined()
  expect(picture.height).toBeGreaterThan(1990)
  expect(picture.height).toBeLessThanOrEqual(2000)
  expect([5, 1000, 1985].map((y) => picture.at(9, y))).toEqual(['ff0000', 'ffffff', '0000ff'])
  expect(picture.width / picture.height).toBeCloseTo(viewport.width / (viewport.height + 5100), 3)
  expect((await tab.ok('inspect')).page.viewport).toEqual(viewport)
  expect((await shoot(tab)).png.equals(before.png)).toBe(true)
})

test('a flat image is said to be possibly blank, and one with a single dot is not', async ({
  open,
  newAgent,
  site,
}) => {
  const reader = await newAgent({ text: true })
  const tabId = (await reader.text('open', { url: site.page('<body style="background:#123">') })).match(
    /\bt\w*\d\w*/,
  )[0]
  expect(await reader.text('screenshot', { tabId })).toMatch(/possibly blank.*describe nothing/)
  for (const [width, height] of [
    [391, 843],
    [1_999, 1_999],
  ]) {
    await reader.text('resize', { tabId, width, height })
    expect(await reader.text('screenshot', { tabId })).toContain('possibly blank')
  }
  expect((await (await open('.')).ok('screenshot')).image.possiblyBlank).toBe(false)
})

test('a PDF is captured with its viewer left in place', async ({ agent, site }) => {
  const pdf = `%PDF-1.1
    1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj 2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
    3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R>>endobj
    4 0 obj<</Length 25>>stream\n1 0 0 rg 0 0 600 800 re f\nendstream endobj trailer<</Root 1 0 R>>`
  const tab = await agent.open(
    site.route('/a.pdf', (_request, response) =>
      response.writeHead(200, { 'content-type': 'application/pdf' }).end(pdf),
    ),
  )

  // The viewer tells nobody when it has drawn.
  await until('the page to be drawn', async () => (await shoot(tab)).picture.middle === 'ff0000')
})

test('resize sets a width alone or a colour scheme, outlasts navigation, and resets', async ({ open, site }) => {
  const html = `<style>@media (prefers-color-scheme: dark) { body { background: #000 } }
    @media (min-width: 501px) { p { display: none } }</style><p>Narrow</p>`
  const tab = await open(html)
  const size = async () => (await tab.ok('inspect')).page.viewport
  const natural = await size()

  expect((await tab.ok('resize', { width: 400 })).changes).toContain('Narrow')
  expect(await size()).toEqual({ ...natural, width: 400 })
  await tab.ok('resize', { colorScheme: 'dark', height: 300 })
  await tab.ok('open', { url: site.page(html, { host: 'a.localhost' }) })
  const { picture } = await shoot(tab)
  expect([picture.width, picture.height, picture.middle]).toEqual([400, 300, '000000'])
  await shoot(tab, { fullPage: true })
  expect(await size()).toMatchObject({ width: 400, height: 300 })

  await tab.ok('resize')
  expect(await size()).toEqual(natural)
  expect((await shoot(tab)).picture.middle).toBe('ffffff')
})

// Xvfb has no window manager to minimize a window.
