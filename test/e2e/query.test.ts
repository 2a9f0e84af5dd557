import { browserTest, expect } from '../support/index.ts'
import { allViews, namesIn, orderTable, refTo, repeat, withoutRefs } from '../support/reading.ts'

const test = browserTest()

const PEOPLE = ['Ada', 'Émile', 'Bo']
const each = (make) => PEOPLE.map((name) => make(name, `<button onclick="saw('${name}')">Edit</button>`)).join('')
const LISTS = {
  'table row': `<table>${each((name, edit) => `<tr><td>${name}<td>${edit}`)}</table>`,
  'list item': `<ul>${each((name, edit) => `<li><h3>${name}</h3><p>Member</p><p>${edit}</p>`)}</ul>`,
  'ARIA row': `<div role="grid">${each((name, edit) => `<div role="row"><div role="gridcell">${name}</div><div role="gridcell">${edit}</div></div>`)}</div>`,
  card: each((name, edit) => `<div><h3>${name}</h3><p>Member</p><div>${edit}</div></div>`),
}

// A large page is searched in another way than a small one.
for (const [size, filler] of Object.entries({ small: '', large: repeat(6_000, () => '<p>Filler</p>') })) {
  test.for(Object.keys(LISTS))(
    `on a ${size} page a match in any letter case brings its %s`,
    async (kind, { open, site }) => {
      const tab = await open(filler + LISTS[kind])
      const result = await tab.ok('inspect', { query: 'éMILE' })
      expect(result.page.text).not.toMatch(/Ada|Bo|Filler/)
      await tab.ok('click', { selector: refTo(result, 'Edit') })
      expect(await site.seen()).toEqual(['Émile'])
    },
  )

  test(`on a ${size} page names, values and text across tags match, and hidden text does not`, async ({ open }) => {
    const tab =
      await open(`${filler}<p><button aria-label="Print page">P</button><p><input aria-label="City" value="Tromsø">
      <p>Total <b>4</b>2 (net)<p hidden>Unseen<p><button><i class="fa fa-trash"></i></button>${orderTable(3)}`)
    const found = async (query) => withoutRefs((await tab.ok('inspect', { query })).page.text)
    expect(await found('print')).toBe('[button "Print page"]')
    expect(await found('tromsø')).toBe('[textbox "City" = "Tromsø"]')
    expect(await found('total  42 (')).toBe('Total 42 (net)')
    expect(await found('trash')).toBe('[button "trash" guessed]')
    expect(await found('Order 2 | Customer')).toBe('Order 2 | Customer 2x | [button "Delete"]')
    expect(await found('unseen')).toBe('(nothing matches)')
  })
}

test('many matches are paged, each once', async ({ open }) => {
  const tab = await open(repeat(900, (n) => `<p>${n % 2 ? 'odd' : 'even'} <button>B${n}</button></p>`))
  const views = await allViews(tab, { query: 'even' })
  expect(views.length).toBeGreaterThan(1)
  expect(views.flatMap((page) => namesIn({ page })).join('')).toBe(repeat(450, (n) => `B${n * 2}`))
})

test('a selector confines the search', async ({ open }) => {
  const tab = await open('<nav><a href="/1">Tea shop</a></nav><main><p>Green tea</p><p>Coffee</p></main>')
  expect((await tab.ok('inspect', { query: 'tea', selector: 'main' })).page.text).toBe('Green tea')
})
