import { readdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { browserTest, expect } from '../support/index.ts'

const test = browserTest()

const range = (count, make) => Array.from({ length: count }, (_, at) => make(at + 1))
const row = (...cells) => `<tr>${cells.map((cell) => `<td>${cell}</td>`).join('')}</tr>`
const table = (names, rows, attributes = '') =>
  `<table ${attributes}><thead><tr>${names.map((name) => `<th>${name}</th>`).join('')}</thead><tbody>${rows.map((cells) => row(...cells)).join('')}</tbody></table>`

test('stacked and merged headers, spans, links, boxes and fields come as rows', async ({ open, site }) => {
  const tab = await open(`<table>
    <thead><tr><th rowspan=2><input type=checkbox aria-label=All><th rowspan=2>Region<th colspan=2>Sales<th rowspan=2>Note<th hidden>Old
      <tr><th>Q1<th>Q2 ▲</thead>
    <tbody><tr><th colspan=5>Europe
      <tr><td><input type=checkbox checked><td rowspan=2><a href="/north">North</a><td>1<td>2<td><input value="call back"><td hidden>x
      <tr><td><span role=checkbox aria-checked=mixed></span><td colspan=2>none<td><img alt=Late width=9 height=9><td hidden>x
      <tr hidden><td>no<td>no<td>no<td>no<td>no
      <tr><th><th>Region<th>Q1<th>Q2<th>Note
      <tr><td><input type=checkbox><td>South<td><del>4</del> 3<td style="color: white">unseen<td><select><option>a<option selected value=2>b</select>
    <tfoot><tr><td colspan=5>Total</table>`)
  const { table, notes } = await tab.ok('extract')
  const link = site.url('/north')
  expect(table).toEqual({
    columns: ['All', 'Region', 'Sales Q1', 'Sales Q2', 'Note', 'Region link'],
    rows: [
      ['Europe', '', '', '', '', ''],
      ['true', 'North', '1', '2', 'call back', link],
      ['mixed', 'North', 'none', 'none', 'Late', link],
      ['false', 'South', '~~4~~ 3', '', 'b', ''],
    ],
    count: 4,
    complete: true,
  })
  expect(notes).toEqual([expect.stringContaining('footer is left out')])
})

test('the main table is found, the others are named, and any part of one selects it', async ({ open }) => {
  const tab = await open(`<nav><ul>${range(30, (n) => `<li><a href="/${n}">Section ${n}</a>`).join('')}</ul></nav>
    <div class=box><h2>Totals</h2>${table(['Year', 'Sum'], [[2025, 7]], 'id=totals')}</div>
    <div class=box><h2>Orders</h2>${table(
      ['Order', 'Buyer'],
      range(8, (n) => [n, 'Ada']),
      'id=orders',
    )}</div>
    ${table(['Refund', 'Why'], [['<td colspan=2>None yet']], 'id=refunds').replace('<td><td', '<td')}`)
  const main = await tab.ok('extract')
  expect(main.table).toMatchObject({ columns: ['Order', 'Buyer'], count: 8, complete: true })
  expect(main.notes).toEqual([expect.stringMatching(/^This is .#orders.*#totals. \(table, 1 rows, .Year, Sum/)])
  for (const selector of ['#totals', '.box:first-of-type', 'text=Year', '#totals tbody tr'])
    expect((await tab.ok('extract', { selector })).table.rows).toEqual([['2025', '7']])
  expect((await tab.ok('extract', { selector: '#refunds' })).table).toMatchObject({
    columns: ['Refund', 'Why'],
    rows: [],
  })
  expect((await tab.call('extract', { selector: 'table' })).error.code).toBe('AMBIGUOUS_SELECTOR')
})

test('a hidden header names only the columns that it fits, and one repeated at the foot is no loss', async ({
  open,
}) => {
  const body = '<tbody><tr><td hidden>x<td>Ada<td>4<tr><td hidden>x<td>Bo<td>7'
  const tab = await open(`<table id=fits><thead hidden><tr><th>Pick<th>Name<th>Sum${body}</table>
    <table id=other><thead hidden><tr><th>Pick<th>Flag<th>Name<th>Sum${body}</table>
    <table id=twice><thead><tr><th>Name<th>Sum${body}<tfoot><tr><th>Name<th>Sum</table>`)
  const results = []
  for (const selector of ['#fits', '#other', '#twice']) results.push(await tab.ok('extract', { selector }))
  expect(results.map(({ table }) => table.columns.join())).toEqual(['Name,Sum', 'column 1,column 2', 'Name,Sum'])
  for (const { table, notes } of results) expect([table.rows.join(';'), notes]).toEqual(['Ada,4;Bo,7', undefined])
})

test('header cells among the records lose no row, unless they repeat the header', async ({ open }) => {
  const head = '<tr><th>Pick<th>Name<th>Sum'
  const tab = await open(`<table>${head}<tr><td><input type=checkbox><th>Ada<td><input value=3>${head}
    <tr><td><td>Bo<td>4<tr><th><th>Total<th>7</table>`)
  expect((await tab.ok('extract')).table.rows.join(';')).toBe('false,Ada,3;,Bo,4;,Total,7')
})

test('a header in a table of its own names the columns in order, and rows need no role', async ({ open }) => {
  const cells = (role, ...texts) =>
    `<div style="display: flex">${texts.map((text, at) => `<div role=${role} aria-colindex=${at + 1} style="width: 90px">${text}</div>`).join('')}</div>`
  const tab =
    await open(`<div><table><tr><th>Name<th>Sum<th></table><table id=apart width=900><tr><td>Ada<td>4<tr><td>Bo<td>7</table></div>
    <div id=bare role=grid>${cells('columnheader', 'Name', 'Sum')}${cells('gridcell', 'Ada', 4)}${cells('gridcell', 'Bo', 7)}</div>`)
  for (const selector of ['#apart', '#bare']) {
    const { columns, rows } = (await tab.ok('extract', { selector })).table
    expect([columns, ...rows].join(';')).toBe('Name,Sum;Ada,4;Bo,7')
  }
})

test('a page with no list says so', async ({ open }) => {
  const tab = await open('<h1>Hello</h1><form><input></form>')
  expect((await tab.call('extract')).error.code).toBe('NOT_FOUND')
})

const CARDS = {
  'named classes': ([name, price, note]) =>
    `<div class="product"><h3 class="product__name">${name}</h3>${price && `<span class="price">${price}</span>`}${note && `<span class="note">${note}</span>`}</div>`,
  'style classes': ([name, price, note]) =>
    `<div class="p-4 border"><h3 class="font-bold">${name}</h3>${price && `<p class="text-sm text-red-500">${price}</p>`}${note && `<p class="text-sm italic">${note}</p>`}</div>`,
  'no classes': ([name, price, note]) =>
    `<article><h3>${name}</h3>${price && `<p>${price}</p>`}${note && `<p>${note}</p>`}</article>`,
  labels: ([name, price, note]) =>
    `<section><h3>${name}</h3><dl>${price && `<div class=f><dt>Price<dd>${price}</div>`}${note && `<div class=f><dt>Note<dd>${note}</div>`}</dl></section>`,
}
const PRODUCTS = [
  ['Tea', '', 'sold out'],
  ['Cup', '$4.50', 'new'],
  ['Pot', '$19', ''],
  ['Pot', '$19', ''],
  ['Tray', '', ''],
  ['Spoon', '$1', 'last one'],
]

test.for(Object.keys(CARDS))('cards with %s keep their columns where a field is lacking', async (kind, { open }) => {
  const tab = await open(`<header><a href="/">Home</a></header><main>${PRODUCTS.map(CARDS[kind]).join('')}</main>`)
  expect((await tab.ok('extract')).table).toMatchObject({ rows: PRODUCTS, complete: true })
})

test('cards in lines of three are one list, with their tags, links and boxes', async ({ open, site }) => {
  const card = (n) => `<div class="col"><div class="card"><a href="/p/${n}"><img alt="Item ${n}" width=60 height=60></a>
    <h4><a href="/p/${n}">Item <mark>${n}</mark></a></h4><p><b>Stock:</b> ${n * 2}</p>
    <ul class="tags">${range(n % 3, (tag) => `<li>t${tag}`).join('')}</ul><input type=checkbox ${n === 2 ? 'checked' : ''}></div></div>`
  const lines = [[1, 2, 3], [4, 5, 6], [7]].map((line) => `<div class="row">${line.map(card).join('')}</div>`)
  const { table } = await (await open(`<div>${lines.join('')}</div>`)).ok('extract')
  expect(table.columns).toEqual(['title', 'Stock', 'tags', 'checked', 'title link'])
  expect(table.rows.map(([title]) => title)).toEqual(range(7, (n) => `Item ${n}`))
  expect(table.rows.slice(1, 3)).toEqual([
    ['Item 2', '4', 't1, t2', 'true', site.url('/p/2')],
    ['Item 3', '6', '', 'false', site.url('/p/3')],
  ])
})

test('calls that stop early give each row once, and the last is complete', async ({ open }) => {
  const rows = range(10, (n) => [`${Math.ceil(n / 4)}`, 'same'])
  const tab = await open(table(['Batch', 'Kind'], rows))
  const parts = [await tab.ok('extract', { maxRows: 5 }), await tab.ok('extract', { maxRows: 5 })]
  expect(parts.map(({ table }) => table.complete)).toEqual([false, true])
  expect(parts[0].partial).toMatch(/maxRows.*Call again/)
  expect(parts.flatMap(({ table }) => table.rows)).toEqual(rows)
  expect((await tab.ok('extract')).table.rows).toEqual(rows)
})

test('a large table does not flood the model, and goes whole to a file', async ({ home, newAgent, site }) => {
  const rows = range(10_000, (n) => [`${n}`, `Customer ${n}`, `${n * 3}.50`])
  const agent = await newAgent({ text: true })
  const opened = await agent.text('open', { url: site.page(table(['ID', 'Name', 'Sum'], rows)) })
  const tabId = /\bt\w{4,}\b/.exec(opened)[0]
  const shown = await agent.text('extract', { tabId })
  expect(shown).toMatch(/NOT complete/)
  expect(shown.length).toBeLessThan(22_000)
  const saved = await agent.text('extract', { tabId, saveAs: 'out/all.csv' })
  expect(saved).toMatch(/10000 rows.*complete/)
  expect(saved.length).toBeLessThan(600)
  expect(parse(await readFile(join(home.project, 'out/all.csv')), { bom: true })).toEqual([
    ['ID', 'Name', 'Sum'],
    ...rows,
  ])
})

test('a file holds text and no formula, and replaces only what this conversation wrote', async ({ home, open }) => {
  const cells = ['=SUM(A1)', '-12.5', '@cmd', 'a, "b"<br>é', '+1+1']
  const tab = await open(table(['=Name', 'Name', 'Name', '', 'E'], [cells, cells]))
  await writeFile(join(home.project, 'mine.csv'), 'keep')
  for (const saveAs of ['mine.csv', '../out.csv', 'run.sh', '.git/x.csv'])
    expect((await tab.call('extract', { saveAs })).error.code).toBe('PATH_REFUSED')
  for (const saveAs of ['a.csv', 'a.csv', 'a.json']) expect((await tab.ok('extract', { saveAs })).table.count).toBe(2)
  const line = `'=SUM(A1),-12.5,'@cmd,"a, ""b""\né",'+1+1\r\n`
  expect(await readFile(join(home.project, 'a.csv'), 'utf8')).toBe(
    `\ufeff'=Name,Name,Name 2,column 4,E\r\n${line}${line}`,
  )
  expect(JSON.parse(await readFile(join(home.project, 'a.json'), 'utf8'))[1]).toMatchObject({ '=Name': '=SUM(A1)' })
  expect((await readdir(home.project)).sort()).toEqual(['a.csv', 'a.json', 'mine.csv'])
})

test('a secret reaches neither the result nor the file', async ({ home, open }) => {
  const tab = await open(`<input type=password oninput="echo.textContent = value">
    ${table(
      ['Key', 'Value'],
      [
        ['one', '<span id=echo></span>'],
        ['two', '<input type=password value=swordfish77>'],
      ],
    )}`)
  await tab.ok('fill', { selector: 'body > input', value: 'hunter2hunter2' })
  const { table: got } = await tab.ok('extract', { saveAs: 'keys.json' })
  expect(JSON.stringify(got) + (await readFile(got.path, 'utf8'))).not.toMatch(/hunter|swordfish/)
  expect(got).toMatchObject({
    path: join(home.project, 'keys.json'),
    rows: [
      ['one', '••••'],
      ['two', '••••'],
    ],
  })
})
