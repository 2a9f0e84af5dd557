import fc from 'fast-check'
import { browserTest, expect } from '../support/index.ts'
import { allViews, namesIn, repeat, tokensIn } from '../support/reading.ts'

const test = browserTest()

const WORDS = [
  'plain words here',
  '価格は税込みです。',
  'مرحبا بالعالم',
  '😀👩‍👩‍👧',
  '9f86d081884c7d659a2feaa0c55ad015',
  'xQzKvJwPqZ',
  '12,345.67',
  '{"a":[1]}',
]
const CONTROLS = [
  (name) => `<button>${name}</button>`,
  (name) => `<a id="same" href="#">${name}</a>`,
  (name) => `<label>${name} <input name="field"></label>`,
  (name) => `<label><input type="checkbox" hidden>${name}</label>`,
  (name) => `<select aria-label="${name}"><option>a<option>b</select>`,
  (name) => `<span onclick="void 0" style="cursor:pointer">${name}</span>`,
]
const shadow = (mode) => (parts) =>
  `<x-host style="display:block"><template shadowrootmode="${mode}">${parts[0]}<slot></slot></template>${parts.slice(1).join('')}</x-host>`
const CONTAINERS = [
  (parts) => `<div>${parts.join(' ')}</div>`,
  (parts) => `<div style="display:flex;flex-wrap:wrap">${parts.join('')}</div>`,
  (parts) => `<div style="max-height:90px;overflow:auto">${parts.join('<br>')}</div>`,
  (parts) => `<ul><li>${parts.join('<li>')}</ul>`,
  (parts) => `<table><tr><td>${parts.join('<td>')}</table>`,
  (parts) => `<div hidden>${parts.join('').replaceAll('NAME', 'hidden')}</div>`,
  shadow('open'),
  shadow('closed'),
]

/** Lets the page itself say what a selector matches, in closed shadow roots too. */
const RESOLVER = `<script>
  customElements.define('x-host', class extends HTMLElement { root = this.attachInternals().shadowRoot })
  const nameOf = (one) => one.ariaLabel ?? (one.closest('label') ?? one).textContent.trim()
  const step = (hosts, css) => hosts.flatMap(({ root }) => [...root.querySelectorAll(css)])
  window.namesMatching = (selector) => selector.split(' >>> ').reduce(step, [{ root: document }]).map(nameOf)
</script>`

const { block } = fc.letrec((tie) => ({
  node: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(...CONTROLS).map((make) => make('NAME')),
    fc
      .tuple(fc.constantFrom(...WORDS), fc.integer({ min: 1, max: 60 }))
      .map(([word, times]) => `${word} `.repeat(times)),
    tie('block'),
  ),
  block: fc
    .tuple(fc.constantFrom(...CONTAINERS), fc.array(tie('node'), { minLength: 1, maxLength: 7 }))
    .map(([wrap, parts]) => wrap(parts)),
}))
const pages = fc.record({
  blocks: fc.array(block, { minLength: 5, maxLength: 40, size: 'max' }),
  limit: fc.option(fc.integer({ min: 3, max: 30 }), { nil: undefined, freq: 2 }),
})

test('on generated pages, paging reaches each control once, selectors are unique and views are bounded', async ({
  open,
  user,
}) => {
  const property = fc.asyncProperty(pages, async ({ blocks, limit }) => {
    const names = []
    const tab = await open(
      blocks.join('').replaceAll('NAME', () => `c${names.push(`c${names.length + 1}`)}`) + RESOLVER,
    )
    const views = await allViews(tab, { limit, selectors: true })
    const controls = views.flatMap((view) => view.controls)
    expect(controls.map(({ name }) => name)).toEqual(names)
    for (const view of [tab.opened.page, ...views]) expect(tokensIn(view.text)).toBeLessThanOrEqual(2_500)
    for (const view of views) expect(view.controls.length).toBeLessThanOrEqual(limit ?? Infinity)
    const page = await user.page(tab.url)
    const selectors = controls.map(({ selector }) => selector)
    const matched = await page.evaluate((all) => all.map(window.namesMatching), selectors)
    expect(matched).toEqual(names.map((name) => [name]))
    await tab.ok('close_tab')
  })
  await fc.assert(property, { seed: 20_240_611, numRuns: 12, endOnFailure: true })
})

test('paging goes through long text that has no control', async ({ open }) => {
  const tab = await open(`${repeat(600, (n) => `<p>Paragraph number ${n} of the story.</p>`)}<button>End</button>`)
  const views = await allViews(tab)
  expect(views.length).toBeGreaterThan(2)
  expect(views.flatMap(({ text }) => text.match(/(?<=number )\d+/g) ?? []).join(' ')).toBe(
    repeat(600, (n) => `${n} `).trim(),
  )
  expect(views.at(-1).controls).toMatchObject([{ name: 'End' }])
})

test('an offset that was never handed out counts controls', async ({ open }) => {
  const tab = await open(repeat(9, (n) => `<button>B${n}</button>`))
  const result = await tab.ok('inspect', { offset: 4, limit: 2 })
  expect([namesIn(result), result.page.nextOffset]).toEqual([['B5', 'B6'], 6])
  expect((await tab.ok('inspect', { offset: 50 })).page).toMatchObject({ controls: [] })
})

test('paging keeps its place when rows are added above', async ({ open }) => {
  const tab = await open(
    `<button onclick="after(cloneNode(true))">Add</button>${repeat(4, (n) => `<p><button>B${n}</button>`)}`,
  )
  const { page } = await tab.ok('inspect', { offset: 0, limit: 3 })
  await tab.ok('click', { selector: 'text=Add' })
  expect(namesIn(await tab.ok('inspect', { offset: page.nextOffset }))).toEqual(['B3', 'B4'])
})

test('a page that does not fit is shown from the viewport, and says what is left out', async ({ open }) => {
  const tab = await open(repeat(900, (n) => `<p id="p${n}">Entry ${n} <button>Open ${n}</button></p>`))
  await tab.ok('scroll', { selector: '#p500' })
  const result = await tab.ok('inspect')
  expect(namesIn(result)).toContain('Open 500')
  expect(namesIn(result)).not.toContain('Open 400')
  expect(result.page.text).toContain('more above and below')
  const next = await tab.ok('inspect', { offset: result.page.nextOffset })
  expect(namesIn(next)[0]).toBe(`Open ${Number(namesIn(result).at(-1).slice(5)) + 1}`)
})

test('an open dialog and menu at the end of a long page are in the first view', async ({ open }) => {
  const { opened } = await open(`${repeat(900, (n) => `<p>Entry ${n} <button>Open</button></p>`)}
    <div><div role="dialog" style="position:fixed;top:30%;left:30%"><button>Accept</button></div></div>
    <div role="menu" style="position:absolute;top:0;right:0"><div role="menuitem">Rename</div></div>
    <div role="menu"><div role="menuitem">Laid out far below</div></div>`)
  expect(namesIn(opened).filter((name) => name !== 'Open')).toEqual(['Accept', 'Rename'])
})
