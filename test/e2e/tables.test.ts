import { browserTest, expect } from '../support/index.ts'
import { withoutRefs } from '../support/reading.ts'

const test = browserTest()

test('cells that span rows or columns leave every value under its header', async ({ open }) => {
  const tab = await open(`<table><tr><th rowspan="2">Region<th colspan="2">Sales<tr><th>May<th>June
    <tr><td rowspan="2">North<td>1<td>2<tr><td>3<td>4<tr><td colspan="2">Total<td>10</table>`)
  const rows = ['Region | Sales | Sales', 'Region | May | June', 'North | 1 | 2', 'North | 3 | 4', 'Total | Total | 10']
  expect(tab.opened.page.text).toBe(rows.join('\n'))
  expect((await tab.ok('read')).text).toBe(
    rows
      .map((row) => `| ${row} |`)
      .toSpliced(1, 0, '|---|---|---|')
      .join('\n'),
  )
  expect((await tab.ok('inspect', { query: '4' })).page.text).toBe('North | 3 | 4')
})

test('a grid with pinned, recycled and undrawn columns is read row by row, as it is shown', async ({ open }) => {
  const cell = (column, text) =>
    `<div role="gridcell" aria-colindex="${column}" style="position:absolute;width:80px;left:${Math.max(0, column - 2) * 80}px">${text}</div>`
  const row = (index, cells) =>
    `<div role="row" aria-rowindex="${index}" style="position:absolute;width:100%;height:30px;transform:translateY(${index * 30}px)">${cells}</div>`
  const tab = await open(`<div role="grid" style="display:flex;flex-direction:row-reverse;width:400px;height:130px">
    <div style="position:relative;width:320px">${row(3, cell(4, 'Rome') + cell(2, 41))}
      ${row(1, cell(2, 'Age') + cell(3, 'Job') + cell(4, 'City'))}${row(2, cell(3, 'Cook') + cell(4, 'Oslo') + cell(2, 36))}</div>
    <div style="position:relative;width:80px">${row(2, cell(1, 'Ada'))}${row(3, cell(1, 'Bo'))}${row(1, cell(1, 'Name'))}</div></div>`)
  expect(tab.opened.page.text).toBe('Name | Age | Job | City\nAda | 36 | Cook | Oslo\nBo | 41 | | Rome')
  expect((await tab.ok('read')).text).toContain('| Ada | 36 | Cook | Oslo |\n| Bo | 41 | | Rome |')
  expect((await tab.ok('inspect', { query: 'oslo' })).page.text).toBe('Ada | 36 | Cook | Oslo')
})

test('a box around all rows is no row, though it has that role', async ({ open }) => {
  const row = (cells, role = 'gridcell') =>
    `<div role=row style="display: flex">${cells.map((text, at) => `<div role=${role} aria-colindex=${at + 1} style="width: 90px">${text}</div>`).join('')}</div>`
  const rows = [
    ['Ada', '4'],
    ['Bo', '7'],
  ]
  const tab = await open(
    `<div role=grid>${row(['Name', 'Sum'], 'columnheader')}<div role=row>${rows.map((cells) => row(cells)).join('')}</div></div>`,
  )
  expect(tab.opened.page.text).toBe('Name | Sum\nAda | 4\nBo | 7')
  expect((await tab.ok('read')).text).toMatch(/\| Ada \| 4 \|\n\| Bo \| 7 \|/)
  expect((await tab.ok('extract')).table.rows).toEqual(rows)
})

test('code that is laid out as table rows keeps its indentation', async ({ open }) => {
  const tab = await open(`<style>td + td { white-space: pre }</style><table><tr><td>1<td>if a:</td>
    <tr><td>2<td>    <b>return</b> 1</td><tr><td>3<td><span>\t</span>pass</td></table>`)
  expect(tab.opened.page.text).toBe('1 | if a:\n2 |     return 1\n3 | \tpass')
  expect((await tab.ok('read')).text).toContain('| 2 |     **return** 1 |')
})

test('a column that is pinned by a copy is read once, and only the header offers its handle', async ({ open }) => {
  const table = (rows, style = '') =>
    `<table role="presentation" style="position:absolute;top:0;${style}">${rows}</table>`
  const handle = '<i class="col-resizer" style="float:right;width:4px;height:16px" onmousedown="0"></i>'
  const tab = await open(`<style>td, th { width: 80px }</style><div role="grid" style="position:relative;height:60px">
    ${table(`<tr aria-rowindex="1"><th>Name<th>Age${handle}<tr aria-rowindex="2"><td>Ada<td>36${handle}`)}
    ${table('<tr aria-rowindex="1"><th>Name<tr aria-rowindex="2"><td>Ada', 'background:#fff')}</div>`)
  expect(withoutRefs(tab.opened.page.text)).toMatch(/^Name \| Age \[draggable "resize" guessed\]\nAda \| 36$/)
})

test('a row that can be clicked gains no column by it', async ({ open }) => {
  const tab = await open(`<table><tr><th>Flag<th>Name<tr onclick="0"><td>!<td>Ada<tr onclick="0"><td><td>Bo</table>`)
  expect(withoutRefs(tab.opened.page.text)).toBe('Flag | Name\n[clickable] ! | Ada\n[clickable] | Bo')
})

test("a diff keeps the numbers and signs that CSS draws, and an app's panes are no row of cells", async ({ open }) => {
  const pane = (at) =>
    `<div style="position:absolute;top:99px;left:${at * 90}px;height:200px" ${at % 2 ? '' : 'hidden'}><p>Pane ${at}<p>End</div>`
  const tab = await open(`<style>[data-sign]::before { content: attr(data-sign) }</style>
    <table><tr><td data-sign="7"></td><td><span data-sign="-"></span><td data-id="9">old line</table>
    <div>${[0, 1, 2, 3, 4, 6].map(pane).join('')}</div>`)
  expect(tab.opened.page.text).toBe('7 | - | old line\nPane 1\nEnd\nPane 3\nEnd')
  expect((await tab.ok('read')).text).toContain('| 7 | - | old line |')
})
