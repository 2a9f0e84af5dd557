import { browserTest, expect } from '../support/index.ts'
import { repeat } from '../support/reading.ts'

const test = browserTest()

test('the content comes as Markdown', async ({ open }) => {
  const tab =
    await open(`<h2>Guide <a href="#guide">#</a></h2><p>Use <b>bold</b>, <code>code</code> and <a href="/more">links</a>.</p>
    <ul><li>One<ol start="3"><li>Three</li><li>Four</li></ol></li><li><p>Two</p></li></ul>
    <pre><code>if (a) {\n  <b>b</b>()\n}\n</code></pre><blockquote>Quoted</blockquote><p hidden>Unseen</p>
    <table><tr><th>Key</th><th>Value</th></tr><tr><td>a|b</td><td><p>1</p><p>2</p></td></tr></table><img alt="Map" src="data:,">`)
  expect((await tab.ok('read')).text).toBe(
    [
      '## Guide',
      'Use **bold**, `code` and [links](/more).',
      '- One\n  3. Three\n  4. Four\n- Two',
      '```\nif (a) {\n  b()\n}\n```',
      '> Quoted',
      '| Key | Value |\n|---|---|\n| a\\|b | 1 2 |',
      '![Map]',
    ].join('\n\n'),
  )
})

test('a selector reads one part', async ({ open }) => {
  const tab = await open('<nav>Menu</nav><article><h1>Story</h1></article>')
  expect((await tab.ok('read', { selector: 'article' })).text).toBe('# Story')
})

test('20,000 characters come by default, and offsets continue without a gap', async ({ open }) => {
  const tab = await open(repeat(3_000, (n) => `<p>Paragraph ${n}</p>`))
  const pieces = []
  for (let offset = 0; offset !== undefined; offset = pieces.at(-1).nextOffset)
    pieces.push(await tab.ok('read', { offset }))
  expect(pieces[0].text).toHaveLength(20_000)
  expect(pieces.map(({ text }) => text).join('')).toBe(repeat(3_000, (n) => `Paragraph ${n}\n\n`).trim())
})

test('a cut never splits a character', async ({ open }) => {
  const tab = await open('a😀😀')
  expect(await tab.ok('read', { maxChars: 2 })).toMatchObject({ text: 'a', nextOffset: 1 })
  expect(await tab.ok('read', { offset: 1, maxChars: 1 })).toMatchObject({ text: '😀', nextOffset: 3 })
})

test('100,000 characters is the most', async ({ open }) => {
  const tab = await open('word '.repeat(30_000))
  expect((await tab.ok('read', { maxChars: 100_000 })).text).toHaveLength(100_000)
  expect((await tab.call('read', { maxChars: 100_001 })).error.code).toBe('INVALID_ARGUMENT')
})
