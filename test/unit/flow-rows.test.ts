import { appendFile, mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { runRow } from '../../host/commands/flow-row.ts'
import { parseRows } from '../../host/flows/rows/csv.ts'
import { identify, Ledger } from '../../host/flows/rows/ledger.ts'
import { check } from './support/property.ts'

const rowsIn = (bytes, inputs = ['first_name']) => parseRows('rows.csv', Buffer.from(bytes), inputs, [])
const namesIn = (bytes) => rowsIn(bytes).map(({ values }) => values.get('first_name'))

test.for([
  'first_name\nÅsa\nBo',
  '\ufeffFirst Name;Note\r\nÅsa;1,5\r\n;\r\n Bo ;x\r\n\r\n',
  'sep=;\nfirst_name;note\nÅsa;a\nBo;b\n',
  'first_name\r\nÅsa\nBo\n',
  'note,first_name,,\r"a, b",Åsa,,\r5" box,Bo,,\r',
  Buffer.from('\ufeffnote\tfirst_name\r\n\tÅsa\r\nb\tBo\r\n', 'utf16le'),
])('the rows of %j are read', (bytes) => expect(namesIn(bytes)).toEqual(['Åsa', 'Bo']))

test.for([
  ['surname\nStone', 'no column first_name'],
  ['first_name,note\nAda,a,b', 'row 2 has 3 cells'],
  ['first_name,First name\nAda,Bo', 'two columns'],
  ['first_name\n"Ada', 'not valid CSV'],
  [Buffer.from('first_name\nÅsa', 'latin1'), 'row 2 is not UTF-8'],
])('%j is refused', ([bytes, cause]) => expect(() => namesIn(bytes)).toThrow(cause))

test('quoted cells come back whole with any separator', () => {
  const cell = fc.string({ unit: fc.constantFrom(...'a,;\t|"\n é') }).map((text) => `<${text}>`)
  const quoted = (text) => `"${text.replaceAll('"', '""')}"`
  check(
    fc.property(fc.array(cell), fc.constantFrom(...',;\t|'), (cells, separator) => {
      const lines = [`note${separator}first_name`, ...cells.map((text) => quoted(text) + separator + quoted(text))]
      expect(namesIn(lines.join('\r\n'))).toEqual(cells)
    }),
  )
})

test('the ledger knows rows that have moved, a corrected row, other inputs and a torn line', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'tabreins-ledger-'))
  onTestFinished(() => rm(folder, { recursive: true }))
  const path = join(folder, 'ledger')
  const rows = (text, inputs) => identify(rowsIn(text, inputs), [])
  const first = await Ledger.open(path, () => {})
  const [ada, bo] = rows('first_name\nAda\nBoo')
  await first.note(ada, 'done')
  await first.note(bo, 'started')
  await first.close()
  await appendFile(path, '\n{"version":1,"ke')
  const ledger = await Ledger.open(path, () => {})
  expect(ledger.statesOf(rows('first_name\nCy\nBo\nAda\nAda'))).toEqual([undefined, 'started', 'done', undefined])
  expect(ledger.fits(rows('first_name,town\nAda,Oslo', ['first_name', 'town']))).toBe(false)
  await ledger.close()
})

test.for([
  [1, 'not run', ['list_tabs']],
  [3, 'done', ['list_tabs', 'run_flow', 'list_tabs']],
  [4, 'done', ['list_tabs', 'run_flow', 'list_tabs', 'close_tab']],
])('a Stop that fails call %i around a row is passed on, and no more tabs are closed', async ([at, state, tools]) => {
  const called = []
  const call = async (tool) => {
    if (called.push(tool) === at) return { result: { ok: false, error: { code: 'CANCELLED', message: 'Stop' } } }
    return { result: { ok: true, tabs: called.length > 1 ? [{ tabId: 't1' }, { tabId: 't2' }] : [] } }
  }
  const verdict = await runRow({ call }, 'a.flow.json', { inputs: [], sendsAt: 1 }, { note() {} }, undefined)
  expect([verdict, called]).toEqual([{ state, code: 'CANCELLED', message: 'Stop' }, tools])
})
