import { createHash, randomBytes } from 'node:crypto'
import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { browserTest, expect } from '../support/index.ts'

const test = browserTest()
const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex')

const FILE_INPUT = `<input type="file"><script>
  document.querySelector('input').onchange = async ({ target: { files: [file] } }) => {
    const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', await file.arrayBuffer()))
    saw([file.name, file.type, [...digest].map((byte) => byte.toString(16).padStart(2, '0')).join('')])
  }
</script>`

test('a file of many pieces reaches the page byte for byte', async ({ open, home, site }) => {
  const bytes = randomBytes(3_000_001)
  writeFileSync(join(home.project, 'Résumé #1.pdf'), bytes)
  await (await open(FILE_INPUT)).ok('upload', { selector: 'input', paths: ['Résumé #1.pdf'] })
  await expect.poll(() => site.seen()).toEqual([['Résumé #1.pdf', 'application/pdf', sha256(bytes)]])
})

test('files outside the project and dotfiles never reach the page', async ({ open, newAgent, home, site }) => {
  writeFileSync(join(home.folder, 'outside.txt'), 'private')
  writeFileSync(join(home.project, '.env'), 'private')
  symlinkSync('../outside.txt', join(home.project, 'link.txt'))
  const tab = await open(FILE_INPUT)
  for (const path of ['../outside.txt', '.env', 'link.txt']) {
    expect(await tab.call('upload', { selector: 'input', paths: [path] })).toMatchObject({
      error: { code: 'PATH_REFUSED' },
      dispatched: false,
    })
  }
  const projectless = await (await newAgent({ cwd: '/' })).open(site.page(FILE_INPUT))
  const { error } = await projectless.call('upload', { selector: 'input', paths: [join(home.folder, 'outside.txt')] })
  expect(error).toMatchObject({ code: 'PATH_REFUSED', message: expect.stringContaining('--project') })
  expect(await site.seen()).toEqual([])
})

test('a value too large for one native message arrives whole', async ({ open, site }) => {
  const tab = await open('<textarea onchange="saw(value.length)"></textarea>')
  await tab.ok('fill', { selector: 'textarea', value: '"quoted" '.repeat(110_000) })
  expect(await site.seen()).toEqual([990_000])
})

test('saveAs writes the format that its name asks for, and replaces nothing but an image', async ({ open, home }) => {
  const tab = await open('<h1>Hello</h1>')
  await tab.ok('screenshot', { saveAs: 'shots/page.jpg' })
  expect(readFileSync(join(home.project, 'shots/page.jpg')).toString('hex', 0, 3)).toBe('ffd8ff')
  writeFileSync(join(home.project, 'notes.png'), 'my notes')
  for (const saveAs of ['notes.png', '../escape.png', 'page.html']) {
    expect((await tab.call('screenshot', { saveAs })).error.code).toBe('PATH_REFUSED')
  }
  expect(readFileSync(join(home.project, 'notes.png'), 'utf8')).toBe('my notes')
  expect(existsSync(join(home.folder, 'escape.png'))).toBe(false)
})

test('a model without vision gets no image, but can still save one', async ({ newAgent, site, home }) => {
  const tab = await (await newAgent({ args: ['--no-images'] })).open(site.page('<h1>Hello</h1>'))
  expect((await tab.call('screenshot')).error.code).toBe('NO_VISION')
  expect((await tab.reply('screenshot', { saveAs: 'blind.png' })).content.map(({ type }) => type)).toEqual(['text'])
  expect(existsSync(join(home.project, 'blind.png'))).toBe(true)
})
