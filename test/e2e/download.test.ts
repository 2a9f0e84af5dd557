import { randomBytes } from 'node:crypto'
import { EventEmitter, once } from 'node:events'
import { readdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { browserTest, expect } from '../support/index.ts'
import { makePdf } from '../support/pdf.ts'

const test = browserTest()

const CSV = 'name,sum\nZoë,12\n'
const ATTACHED = { 'content-type': 'text/csv', 'content-disposition': 'attachment; filename="report.csv"' }
const serve = (site, path, headers = ATTACHED, body = CSV, where = {}) =>
  site.route(path, (_, response) => response.writeHead(200, headers).end(body), where)
const filesIn = async ({ project }) =>
  (await readdir(project, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map(({ name }) => name)

const BLOB = `window.URL.createObjectURL(new Blob([${JSON.stringify(CSV).replaceAll('"', "'")}], { type: 'text/csv' }))`
const save = (href) =>
  `const a = Object.assign(document.createElement('a'), { href: ${href}, download: 'report.csv' }); a.click(); window.URL.revokeObjectURL(a.href)`

test.for([
  ['a link', '<a id=it href="/file">Get</a>'],
  ['a link with a name', '<a id=it href="/plain" download="report.csv">Get</a>'],
  ['a link to a new tab', '<a id=it href="/away" target=_blank>Get</a>'],
  ['a script that navigates', `<button id=it onclick="setTimeout(() => (location = '/file'), 200)">Get</button>`],
  ['a script that opens a window', `<button id=it onclick="window.open('/file')">Get</button>`],
  ['a hidden frame', `<button id=it onclick="f.src = '/file'">Get</button><iframe id=f hidden></iframe>`],
  ['a form', '<form method=post action="/file"><input name=year value=2026><button id=it>Get</button></form>'],
  ['a form for a new tab', '<form method=post action="/file" target=_blank><button id=it>Get</button></form>'],
  ['a blob', `<button id=it onclick="${save(BLOB)}">Get</button>`],
  [
    'a blob of what was fetched',
    `<button id=it onclick="fetch('/file').then((r) => r.blob()).then((b) => { ${save('window.URL.createObjectURL(b)')} })">Get</button>`,
  ],
  ['a data address', `<a id=it download="report.csv" href="data:text/csv,${encodeURIComponent(CSV)}">Get</a>`],
])('%s gives its file, asked for once and with the sign-in', async ([, html], { agent, home, site }) => {
  serve(site, '/file')
  serve(site, '/plain', { 'content-type': 'text/plain' })
  site.redirect('/away', '/file')
  const url = site.page(html, { headers: { 'set-cookie': 'user=ada; HttpOnly; SameSite=Strict' } })
  const tab = await agent.open(url)
  const result = await tab.ok('download', { selector: '#it' })
  const path = join(home.project, 'downloads/report.csv')
  expect(result).toMatchObject({ url, file: { path, bytes: Buffer.byteLength(CSV), mimeType: 'text/csv' } })
  expect(result.events).toBeUndefined()
  expect(await readFile(path, 'utf8')).toBe(CSV)
  const asked = ['/file', '/plain'].flatMap((one) => site.requestsTo(one))
  expect(asked.map(({ headers }) => headers.cookie)).toEqual(/Blob|data:/.test(html) ? [] : ['user=ada'])
  expect(await agent.tabs()).toHaveLength(1)
})

test('a large file comes byte for byte from a frame of another site, and can be uploaded', async ({
  home,
  open,
  site,
}) => {
  const bytes = randomBytes(5_000_001)
  const headers = { 'content-type': 'application/zip', 'content-encoding': 'gzip' }
  serve(site, '/all.zip', headers, gzipSync(bytes))
  const frame = site.page('<a href="/all.zip">Get</a>', { host: 'files.localhost' })
  const tab = await open(`<iframe src="${frame}"></iframe><input type=file onchange="saw(this.files[0].size)">`)
  const { frameId } = tab.opened.page.frames[0]
  const { file } = await tab.ok('download', { frameId, selector: 'a', saveAs: 'kept/' })
  expect((await readFile(join(home.project, 'kept/all.zip'))).equals(bytes)).toBe(true)
  await tab.ok('upload', { selector: 'input', paths: [file.path] })
  await site.untilSeen(bytes.length)
})

test('of two files the first is saved and the second is named, and a tracking pixel is neither', async ({
  open,
  site,
}) => {
  serve(site, '/pixel', { 'content-type': 'image/gif' }, 'GIF89a')
  const second = save('window.URL.createObjectURL(new Blob([1]))')
  const tab = await open(`<iframe id=f hidden></iframe>
    <button onclick="f.onload = () => { { ${save(BLOB)} } { ${second} } }; f.src = '/pixel'">Get</button>`)
  const { file, events } = await tab.ok('download', { selector: 'button' })
  expect(await readFile(file.path, 'utf8')).toBe(CSV)
  expect(events).toMatchObject([{ kind: 'download', text: expect.stringContaining('blocked') }])
})

test('a file behind a question comes once that is accepted', async ({ open }) => {
  const tab = await open(`<button onclick="if (confirm('Export?')) { ${save(BLOB)} }">Get</button>`)
  expect((await tab.call('download', { selector: 'button' })).events[0].text).toContain('dialog: "accept"')
  const { file } = await tab.ok('download', { selector: 'button', dialog: 'accept' })
  expect(await readFile(file.path, 'utf8')).toBe(CSV)
})

test('text keeps its bytes, whatever its encoding', async ({ open, site }) => {
  const tab = await open('')
  for (const bytes of [
    Buffer.from('Zoë;1\r\n', 'latin1'),
    Buffer.from('\ufeffa', 'utf16le'),
    Buffer.from(`\ufeff${'é€'.repeat(500_000)}`),
  ]) {
    const { file } = await tab.ok('download', { url: serve(site, '/text', ATTACHED, bytes), saveAs: 'text.csv' })
    expect((await readFile(file.path)).equals(bytes)).toBe(true)
  }
})

test("a server's name is cleaned, and no file of another's is replaced", async ({ home, open, site }) => {
  const tab = await open('')
  const named = async (disposition) => {
    serve(site, '/export.php', { 'content-type': 'text/csv', 'content-disposition': disposition })
    const { file, error } = await tab.call('download', { url: '/export.php' })
    return error?.code ?? file.path.slice(home.project.length)
  }
  expect(await named('attachment; filename="../../.hidden:1.csv"')).toBe('/downloads/hidden_1.csv')
  expect(await named("attachment; filename*=UTF-8''%C3%BCber%20uns.csv")).toBe('/downloads/über uns.csv')
  expect(await named('attachment; filename=two words.csv')).toBe('/downloads/two words.csv')
  expect(await named('inline')).toBe('/downloads/export.csv')
  expect(await named('inline')).toBe('/downloads/export (2).csv')
  expect(await named('attachment; filename="run.sh"')).toBe('PATH_REFUSED')
  await writeFile(join(home.project, 'mine.csv'), 'keep')
  for (const saveAs of ['mine.csv', '../out.csv', 'package.js', '.git/a.csv'])
    expect((await tab.call('download', { url: '/export.php', saveAs })).error.code).toBe('PATH_REFUSED')
  expect(await readFile(join(home.project, 'mine.csv'), 'utf8')).toBe('keep')
})

test('what is no whole file is not saved', async ({ home, open, site }) => {
  const breaking =
    (headers, start = '') =>
    (_, response) =>
      response.writeHead(200, { ...ATTACHED, ...headers }).write(start + CSV.repeat(500), () => response.destroy())
  const urls = [
    site.route('/short', breaking({ 'content-length': 90_000 })),
    site.route('/chunked', breaking({}, '%PDF-1.7 %%EOF')),
    serve(site, '/bill.pdf', { 'content-type': 'application/pdf' }, '{"error":"Sign in"}'),
    serve(site, '/sign-in', ATTACHED, '<!DOCTYPE html><form>Sign in</form>'),
    serve(site, '/huge', { ...ATTACHED, 'content-length': 524_288_001 }, CSV.repeat(500)),
    serve(site, '/program', ATTACHED, Buffer.from('7f454c460201', 'hex')),
    site.page('<form>Sign in</form>'),
    site.url('/missing'),
  ]
  const tab = await open('<button>Nothing</button>')
  const codes = []
  for (const url of urls) codes.push((await tab.call('download', { url })).error?.code)
  expect(codes).toEqual([
    ...Array(4).fill('NAVIGATION_FAILED'),
    'TOO_LARGE',
    'PATH_REFUSED',
    'NAVIGATION_FAILED',
    'NAVIGATION_FAILED',
  ])
  expect((await tab.call('download', { selector: 'button' })).error.code).toBe('NOT_FOUND')
  expect(await filesIn(home)).toEqual([])
})

test('a file whose length is not stated comes with a warning, unless its own end shows', async ({ open, site }) => {
  const tab = await open('')
  const notesOn = async (headers, body) =>
    (await tab.ok('download', { url: serve(site, '/file', headers, body) })).notes
  expect(await notesOn(ATTACHED, CSV)).toEqual([expect.stringContaining('no length')])
  expect(await notesOn({ ...ATTACHED, 'content-length': Buffer.byteLength(CSV) }, CSV)).toBeUndefined()
  expect(await notesOn({ 'content-type': 'application/pdf' }, makePdf([['Bill']]))).toBeUndefined()
})

test('a cancelled download hangs up and leaves no file', async ({ home, open, site }) => {
  const sending = new EventEmitter()
  const [begun, closed] = [once(sending, 'begun'), once(sending, 'closed')]
  site.route('/endless', (_, response) =>
    response
      .on('close', () => sending.emit('closed'))
      .writeHead(200, ATTACHED)
      .write(CSV.repeat(200_000), () => sending.emit('begun')),
  )
  const tab = await open('<a href="/endless">Get</a>')
  const stop = new AbortController()
  const call = tab.call('download', { selector: 'a' }, { signal: stop.signal })
  await begun
  stop.abort()
  await expect(call).rejects.toThrow()
  await closed
  await tab.ok('inspect')
  expect(await filesIn(home)).toEqual([])
})

test('a blocked download names this tool', async ({ open, site }) => {
  serve(site, '/file')
  const { events } = await (await open('<a href="/file" download>Get</a>')).ok('click', { selector: 'a' })
  expect(events).toMatchObject([{ text: expect.stringMatching(/use download/i) }])
})

browserTest({ isolated: false })('a redirect to a denied site is not followed', async ({ home, open, site }) => {
  await home.writeConfig({ sites: { deny: ['bank.localhost'] } })
  const away = site.redirect('/away', serve(site, '/file', ATTACHED, CSV, { host: 'bank.localhost' }))
  const tab = await open('<a href="/away">Get</a>')
  for (const args of [{ url: away }, { selector: 'a' }])
    expect((await tab.call('download', args)).error.code).toBe('BLOCKED_BY_POLICY')
  expect([site.requestsTo('/file'), await filesIn(home)]).toEqual([[], []])
})
