import { browserTest, expect } from '../support/index.ts'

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

test('code that is laid out as table rows keeps its indentation', async ({ open }) => {
  const tab = await open(`<style>td + td { white-space: pre }</style><table><tr><td>1<td>if a:</td>
    <tr><td>2<td>    <b>return</b> 1</td><tr><td>3<td><span>\t</span>pass</td></table>`)
  expect(tab.opened.page.text).toBe('1 | if a:\n2 |     return 1\n3 | \tpass')
  expect((await tab.ok('read')).text).toContain('| 2 |     **return** 1 |')
})
