import { createHash, randomBytes } from 'node:crypto'
import { symlink, truncate, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { browserTest, expect } from '../support/index.ts'

const test = browserTest()

const REPORT = `<script>
  async function report(files) {
    saw(await Promise.all([...files].map(async (file) => [file.name, file.type, await file.text()])))
  }
</script>`
const NOTES = ['notes é.txt', 'text/plain', 'Some notes']
const TABLE = ['table.csv', 'text/csv', 'a,b']

test.beforeEach(async ({ home }) => {
  for (const [name, , content] of [NOTES, TABLE]) await writeFile(join(home.project, name), content)
})

test.for([
  ['a file input', '<input id="it" type="file" multiple onchange="report(this.files)">'],
  ['a hidden file input', '<input id="it" type="file" multiple hidden onchange="report(this.files)">'],
  ['a label', '<label id="it">Attach<input type="file" multiple hidden onchange="report(this.files)"></label>'],
  [
    'a button that opens a chooser',
    `<button id="it" onclick="f.click()">Attach</button><input id="f" type="file" multiple hidden onchange="report(this.files)">`,
  ],
  [
    'a button whose input is not in the page',
    `<button id="it" onclick="Object.assign(document.createElement('input'), { type: 'file', multiple: true, onchange() { report(this.files) } }).click()">Attach</button>`,
  ],
  [
    'a drop zone',
    '<div id="it" ondragover="return false" ondrop="report(event.dataTransfer.files); return false">Drop here</div>',
  ],
])('%s gets the files', async ([, html], { open, site }) => {
  const tab = await open(html + REPORT)
  await tab.ok('upload', { selector: '#it', paths: [NOTES[0], TABLE[0]] })
  await site.untilSeen([NOTES, TABLE])
  expect(await site.seen()).toHaveLength(1)
})

test('a file of several megabytes arrives byte for byte', async ({ home, open, site }) => {
  const bytes = randomBytes(5_000_001)
  await writeFile(join(home.project, 'large.bin'), bytes)
  const tab = await open(`<input type="file" onchange="this.files[0].arrayBuffer()
    .then((bytes) => crypto.subtle.digest('SHA-256', bytes)).then((hash) => saw([...new Uint8Array(hash)]))">`)
  await tab.ok('upload', { selector: 'input', paths: ['large.bin'] })
  await site.untilSeen([...createHash('sha256').update(bytes).digest()])
})

test('files outside the project, dotfiles and files over 100 MB are refused', async ({ home, open, site }) => {
  const outside = join(home.project, '../outside.txt')
  await Promise.all(
    [outside, join(home.project, '.env'), join(home.project, 'huge.bin')].map((path) => writeFile(path, 'x')),
  )
  await symlink(outside, join(home.project, 'link.txt'))
  await truncate(join(home.project, 'huge.bin'), 104_857_601)
  const tab = await open(`<input type="file" onchange="saw('change')">`)
  const codeFor = async (path) => (await tab.call('upload', { selector: 'input', paths: [path] })).error.code
  for (const path of [outside, '../outside.txt', 'link.txt', '.env']) expect(await codeFor(path)).toBe('PATH_REFUSED')
  expect(await codeFor('huge.bin')).toBe('TOO_LARGE')
  expect(await site.seen()).toEqual([])
})

test('an input is given neither more files nor other kinds than it takes', async ({ open, site }) => {
  const tab = await open(`<input type="file" accept=".csv" onchange="saw('change')">`)
  expect((await tab.call('upload', { selector: 'input', paths: [TABLE[0], TABLE[0]] })).error.code).toBe(
    'INVALID_ARGUMENT',
  )
  expect((await tab.call('upload', { selector: 'input', paths: [NOTES[0]] })).error.code).toBe('VALUE_REJECTED')
  expect(await site.seen()).toEqual([])
})

test('something that takes no files is a failure, even on a page that swallows stray drops', async ({ open }) => {
  const tab = await open(
    '<p>Words</p><button>Nothing</button><script>ondragover = ondrop = (event) => event.preventDefault()</script>',
  )
  for (const selector of ['p', 'button']) {
    expect((await tab.call('upload', { selector, paths: [TABLE[0]] })).error?.code).toBe('NOT_EDITABLE')
  }
})
