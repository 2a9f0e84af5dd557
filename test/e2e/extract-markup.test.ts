import { browserTest, expect } from '../support/index.ts'

const test = browserTest()

const HEAD = '<thead><tr><th>Name<th>Sum</thead>'
const BODY = '<tbody><tr><td>Ada<td>1<tr><td>Bo<td>2<tr><td>Cy<td>3<tr><td>Di<td>4</tbody>'

test.for([
  ['a header table outside several wrappers', `<div><table>${HEAD}</table>${'<div>'.repeat(5)}<table>${BODY}</table>`],
  [
    'an icon that a font draws',
    `<table><tr><th>Name<th><i style="font-family: Material Icons">arrow_upward</i>Sum${BODY}</table>`,
  ],
  [
    'a sort icon that shows under the pointer, far down the page',
    `<p style="height: 2000px"></p><table><tr><th>Name<th><i style="opacity: 0; transition: transform 1s">arrow_upward</i>
      <i aria-hidden="true" style="opacity: 0; transition: opacity 1s">arrow_upward</i>Sum${BODY}</table>`,
  ],
])('columns have their names with %s', async ([, html], { open }) => {
  expect((await (await open(html)).ok('extract')).table).toMatchObject({ columns: ['Name', 'Sum'], count: 4 })
})

test('a box in a header is named by its label, and not by its value', async ({ open }) => {
  const tab = await open(`<table><tr><th><input type="checkbox" value="true" aria-label="All"><th>Sum${BODY}</table>`)
  expect((await tab.ok('extract')).table.columns).toEqual(['All', 'Sum'])
})

test('a corner cell that calls itself a row is none', async ({ open }) => {
  const row = (name) => `<tr role="row"><th role="rowheader">${name}<td role="gridcell">1`
  const tab = await open(`<div role="grid" aria-rowcount="-1"><table role="presentation">
    <thead><tr role="row"><th role="row">Name<th role="columnheader">Sum</thead>${['Ada', 'Bo', 'Cy'].map(row).join('')}</table></div>`)
  expect((await tab.ok('extract')).table).toMatchObject({ columns: ['Name', 'Sum'], count: 3 })
})

test.for([
  ['rows', (height) => `<tr style="height: ${height}px"><td colspan="2"></tr>`, ['<tbody>', '', '', '</tbody>']],
  [
    'sections',
    (height) => `<tbody><tr><td colspan="2" style="height: ${height}px"></tbody>`,
    ['', '<tbody>', '</tbody>', ''],
  ],
])(
  'a table that keeps room in empty %s gives every row',
  async ([, spacer, [start, inner, innerEnd, end]], { open }) => {
    const tab =
      await open(`<style>td { height: 40px; padding: 0 } td[colspan] { height: 0 } table { border-spacing: 0 }</style>
    <div id="box" style="height: 300px; overflow: auto; overflow-anchor: none"><table id="list"></table></div><script>
    const spacer = ${spacer}
    const draw = () => {
      const first = Math.min(Math.max(Math.floor(box.scrollTop / 40) - 2, 0), 48)
      const rows = Array.from({ length: 12 }, (_, at) => '<tr><td>City ' + (first + at) + '<td>1</tr>').join('')
      list.innerHTML = '${HEAD}${start}' + spacer(first * 40) + '${inner}' + rows + '${innerEnd}' + spacer((48 - first) * 40) + '${end}'
    }
    box.addEventListener('scroll', draw)
    draw()</script>`)
    const { table } = await tab.ok('extract')
    expect(table.rows.map(([name]) => name)).toEqual(Array.from({ length: 60 }, (_, at) => `City ${at}`))
    expect(table.complete).toBe(true)
  },
)

test('a selector for the boxes around two tables says that each row holds a table', async ({ open }) => {
  const tab = await open(`<div class="box"><table>${HEAD}${BODY}</table></div>`.repeat(2))
  expect((await tab.ok('extract', { selector: '.box' })).notes).toEqual([expect.stringContaining('a whole table')])
})
