import { browserTest, expect } from '../support/index.ts'

const test = browserTest()

/** Every tenth record is there three times. */
const DATA = `
  const records = Array.from({ length: 300 }, (_, n) => (n % 10 < 3 ? n - (n % 10) : n))
  const fields = Array.from({ length: WIDTH }, (_, n) => 'f' + n)
  const data = records.map((record, id) => ({ id, ...Object.fromEntries(fields.map((field) => [field, field + '-' + record])) }))
  const holder = document.getElementById('holder')`
const expected = (width) =>
  new Function(
    'document',
    `${DATA.replace('WIDTH', width)}; return data.map(({ id, ...values }) => Object.values(values))`,
  )({ getElementById() {} })
const headers = (width) => Array.from({ length: width }, (_, n) => `F${n}`)

const packaged = (...paths) =>
  paths
    .map((path) =>
      path.endsWith('.css')
        ? `<link rel=stylesheet href="/node_modules/${path}">`
        : `<script src="/node_modules/${path}"></script>`,
    )
    .join('')
const AG_GRID = packaged('ag-grid-community/dist/ag-grid-community.min.js')
const TABULATOR = packaged('tabulator-tables/dist/css/tabulator.min.css', 'tabulator-tables/dist/js/tabulator.min.js')
const SLICK_GRID = packaged(
  'slickgrid/dist/styles/css/slick.grid.css',
  ...['core', 'interactions', 'grid'].map((part) => `slickgrid/dist/browser/slick.${part}.js`),
)
const DATA_TABLES = packaged('jquery/dist/jquery.min.js', 'datatables.net/js/dataTables.min.js')
const AG_COLUMNS = `fields.map((field, n) => ({ field, width: 150, pinned: n === 0 ? 'left' : n === fields.length - 1 ? 'right' : null }))`
const TITLED = `fields.map((field) => ({ field, id: field, data: field, title: field.toUpperCase(), name: field.toUpperCase(), headerName: field.toUpperCase(), width: 150 }))`

const page = (libraries, width, script) =>
  `${libraries}<div id=holder style="height: 600px; width: 800px"></div><script>${DATA.replace('WIDTH', width)}\n${script}</script>`

test.for([
  [
    'AG Grid',
    AG_GRID,
    14,
    `agGrid.createGrid(holder, { rowData: data, columnDefs: ${AG_COLUMNS}, defaultColDef: { filter: true, floatingFilter: true }, onFirstDataRendered: ({ api }) => api.ensureIndexVisible(150) })`,
  ],
  [
    'AG Grid in pages',
    AG_GRID,
    3,
    `agGrid.createGrid(holder, { rowData: data, columnDefs: ${AG_COLUMNS}, pagination: true })`,
    'text=Next Page',
  ],
  [
    'AG Grid that asks for its rows',
    AG_GRID,
    3,
    `agGrid.createGrid(holder, { rowModelType: 'infinite', columnDefs: ${AG_COLUMNS}, datasource: { getRows: ({ startRow, endRow, successCallback }) => fetch('/rows').then(() => successCallback(data.slice(startRow, endRow), endRow >= 300 ? 300 : -1)) } })`,
  ],
  [
    'Tabulator',
    TABULATOR,
    14,
    `new Tabulator(holder, { data, height: 600, renderHorizontal: 'virtual', columns: ${TITLED} })`,
  ],
  ['SlickGrid', SLICK_GRID, 14, `new Slick.Grid(holder, data, ${TITLED}, { enableColumnReorder: false })`],
  [
    'DataTables',
    DATA_TABLES,
    4,
    `new DataTable(holder.appendChild(document.createElement('table')), { data, order: [], pageLength: 100, scrollY: 400, columns: ${TITLED} })`,
    'text=Next',
  ],
])('%s gives every row once', async ([, libraries, width, script, next], { open }) => {
  const tab = await open(page(libraries, width, script))
  const { table, partial } = await tab.ok('extract', { next, maxRows: 1_000 })
  expect(table.columns).toEqual(headers(width))
  expect(table.rows).toEqual(expected(width))
  expect([table.complete, partial]).toEqual([true, undefined])
})

const REACT = `
  import { DataGrid } from '@mui/x-data-grid'
  import { createRoot } from 'react-dom/client'
  import { Virtuoso } from 'react-virtuoso'
  import { Grid, List } from 'react-window'
  const Card = ({ index, style }) => <div style={style}><h4 style={{ margin: 0 }}>{data[index].f0}</h4><span>{data[index].f1}</span></div>
  const Cell = ({ rowIndex, columnIndex, style }) => <div style={style}>{data[rowIndex]['f' + columnIndex]}</div>
  const widgets = {
    mui: () => <DataGrid rows={data} columns={${TITLED}} checkboxSelection rowSelectionModel={{ type: 'include', ids: new Set([7]) }} />,
    list: () => <List rowComponent={Card} rowCount={300} rowHeight={50} rowProps={{}} />,
    sheet: () => <Grid cellComponent={Cell} rowCount={300} rowHeight={20} columnCount={fields.length} columnWidth={150} cellProps={{}} />,
    virtuoso: () => <Virtuoso totalCount={300} initialTopMostItemIndex={200} itemContent={(index) => <Card index={index} style={{ height: 40 + (index % 7) * 15 }} />} />,
    window: () => <Virtuoso useWindowScroll totalCount={300} itemContent={(index) => <Card index={index} />} />,
  }
  createRoot(holder).render(widgets[location.hash.slice(1)]())`

async function openReact({ agent, site }, widget, width) {
  const html = `${page('', width, '')}<script src="${await site.script(REACT)}"></script>`
  return agent.open(`${site.page(html)}#${widget}`)
}

test.for([
  ['a react-window list', 'list', 2],
  ['a react-window grid', 'sheet', 10],
  ['a Virtuoso list of uneven rows', 'virtuoso', 2],
  ['a Virtuoso list that the page scrolls', 'window', 2],
])('%s gives every row once, also over two calls', async ([, widget, width], { agent, site }) => {
  const tab = await openReact({ agent, site }, widget, width)
  const first = await tab.ok('extract', { maxRows: 101 })
  const rest = await tab.ok('extract', { maxRows: 1_000 })
  expect([...first.table.rows, ...rest.table.rows]).toEqual(expected(width))
  expect([first.table.complete, rest.table.complete, rest.partial]).toEqual([false, true, undefined])
})

test("MUI's grid is incomplete on its first page, and whole with next", async ({ agent, site }) => {
  const tab = await openReact({ agent, site }, 'mui', 3)
  expect(await tab.ok('extract')).toMatchObject({
    table: { count: 100, complete: false },
    partial: expect.stringContaining('300 rows'),
  })
  const { table } = await tab.ok('extract', { next: 'text=Go to next page' })
  expect(table.columns.slice(1)).toEqual(headers(3))
  expect(table.rows).toEqual(expected(3).map((values, id) => [`${id === 7}`, ...values]))
  expect(table.complete).toBe(true)
})
