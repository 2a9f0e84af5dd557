import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { constants, deflateRawSync, deflateSync } from 'node:zlib'
import { browserTest, expect } from '../support/index.ts'
import { LOCKED, makePdf } from '../support/pdf.ts'

const test = browserTest()

const INVOICE = makePdf([['Invoice 17', 'Caf\xe9 tables'], ['Total due: 1,240.50']])
const TEXT = '--- Page 1 ---\nInvoice 17\nCafé tables\n\n--- Page 2 ---\nTotal due: 1,240.50'
const serve = (site, bytes, where = {}) =>
  site.route(
    '/file.pdf',
    ({ headers }, response) => {
      const isAllowed = !where.needsCookie || headers.cookie === 'user=ada'
      response
        .writeHead(isAllowed ? 200 : 403, { 'content-type': 'application/pdf', 'cache-control': 'no-store' })
        .end(bytes)
    },
    where,
  )

test('a PDF in a tab is read with the sign-in, in parts, and searched', async ({ agent, site }) => {
  await agent.open(site.page('', { headers: { 'set-cookie': 'user=ada; HttpOnly; SameSite=Strict' } }))
  const tab = await agent.open(serve(site, INVOICE, { needsCookie: true }))
  expect(tab.opened.page.text).toMatch(/PDF.*read/)
  const first = await tab.ok('read', { maxChars: 40 })
  expect(first.text + (await tab.ok('read', { offset: first.nextOffset })).text).toBe(TEXT)
  expect((await tab.ok('inspect', { query: 'total DUE' })).page.text).toBe('Page 2: Total due: 1,240.50')
})

test.for([
  ['a frame', (url) => `<iframe src="${url}"></iframe>`],
  ['an embed', (url) => `<embed src="${url}" type="application/pdf">`],
  ['an object', (url) => `<object data="${url}" type="application/pdf"></object>`],
])('a PDF in %s is read by the ID that the page gives', async ([, html], { open, site }) => {
  const tab = await open(`<h1>Bill</h1>${html(serve(site, INVOICE, { host: 'files.localhost' }))}`)
  const [, frameId] = /frameId (\w+)/.exec((await tab.ok('read')).text)
  expect((await tab.ok('read', { frameId })).text).toBe(TEXT)
})

test('a page is printed to a PDF, which is read from the project', async ({ agent, home, open }) => {
  const tab = await open(
    '<style>@media print { nav { display: none } }</style><nav>Menu</nav><h1>Größe 日本</h1><p style="break-before: page">Second',
  )
  const { file, image } = await tab.ok('screenshot', { saveAs: 'out/page.pdf' })
  const path = join(home.project, 'out/page.pdf')
  expect([file, image]).toEqual([
    { path, bytes: (await readFile(path)).length, mimeType: 'application/pdf' },
    undefined,
  ])
  const { tabId } = await agent.ok('open_file', { path: 'out/page.pdf' })
  expect((await agent.ok('read', { tabId })).text).toMatch(/^--- Page 1 ---\nGröße.*\n\n--- Page 2 ---\nSecond$/)
  await writeFile(join(home.project, 'mine.pdf'), 'keep')
  expect((await tab.call('screenshot', { saveAs: 'mine.pdf' })).error.code).toBe('PATH_REFUSED')
})

const SCAN = deflateSync('q 600 0 0 700 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q')

test.for([
  ['scanned', makePdf([SCAN]), /scan/],
  ['encrypted', makePdf([['Hidden']], LOCKED), /password/],
  ['broken', Buffer.from('%PDF-1.4\nnothing more'), /broken|damaged/],
])('a PDF that is %s says so', async ([, bytes, cause], { agent, site }) => {
  const { error, partial } = await (await agent.open(serve(site, bytes))).call('read')
  expect(error?.message ?? partial).toMatch(cause)
})

test('a page that unfolds into gigabytes costs only the pages from there on', async ({ agent, site }) => {
  const block = deflateRawSync(Buffer.alloc(2 ** 24, ' '), { finishFlush: constants.Z_FULL_FLUSH })
  const huge = Buffer.concat([Buffer.from('789c', 'hex'), ...Array(256).fill(block)])
  const tab = await agent.open(serve(site, makePdf([['Cover'], ['Terms'], huge])))
  expect(await tab.ok('read')).toMatchObject({
    text: '--- Page 1 ---\nCover\n\n--- Page 2 ---\nTerms',
    partial: expect.stringMatching(/Only 2 of its 3 pages.*takes more than/),
  })
})

test('a page without text among others is named', async ({ agent, site }) => {
  const tab = await agent.open(serve(site, makePdf([['Cover'], SCAN])))
  expect(await tab.ok('read')).toMatchObject({
    text: expect.stringContaining('Cover'),
    partial: expect.stringMatching(/2/),
  })
})
