import { expect, test } from 'vitest'
import { targetOf } from '../../host/flows/targets.ts'
import { toPattern } from '../../host/flows/template.ts'
import { Wording } from '../../host/flows/wording.ts'
import { fits, isSideWrite, saysSame } from '../../protocol/flows/pattern.ts'

const wordingWith = (inputs = {}) => new Wording(new Map(Object.entries(inputs)))

test.for([
  ['Order 123 saved', 'Order 9 saved', 'Order 9 could not be saved'],
  ['Saved at 10:42 AM', 'Saved at 9:05 PM', 'Not saved at 9:05 PM'],
  ['5 imported, 0 failed', '12 imported, 0 failed', '0 imported, 5 failed'],
  ['2 posts moved to the Trash.', '1 post moved to the Trash.', 'No posts moved to the Trash.'],
])('after "%s", a replay takes "%s" and not "%s"', ([seen, same, other]) => {
  const pattern = toPattern(wordingWith().message(seen), new Map())
  expect([saysSame(pattern, same), saysSame(pattern, other)]).toEqual([true, false])
})

test("a question keeps its count, and an input's value is found only whole", () => {
  expect(wordingWith().message('Delete 1 item?', [], 'question')).toBe('Delete 1 item?')
  expect(fits(['', '12', ''], 'Order 123')).toBe(false)
  expect(wordingWith({ id: '120' }).label('1200 or 120.50 or 120')).toBe('1200 or 120.50 or {{id}}')
})

test.for([
  ['Inbox (3)', undefined, 'Inbox {{*}}'],
  ['Save as…', undefined, 'Save as…'],
  ['Windows 10', ['Windows'], 'Windows 10'],
  ['10:30', undefined, '10:30'],
  ['Backup 2026-03-01', ['Backup'], 'Backup 2026-03-01'],
  ['rates.py 2 hours ago', ['hours', 'ago'], 'rates.py {{*}}'],
])('the name "%s" among %j is kept as "%s"', ([name, shared, kept]) => {
  expect(wordingWith().label(name, shared)).toBe(kept)
})

const own = (text) => ({ text, isOwn: true })

test.for([
  [[own('3'), own('Ada'), own('2 days ago')], {}, ['Ada']],
  [[own('Ada'), { text: 'Open' }], { state: 'Open' }, ['{{state}}', 'Ada']],
  [[own('2026-03-01'), own('Ada')], { day: '2026-03-01' }, ['{{day}}']],
  [[own('10:30'), { text: 'Free' }], {}, ['10:30']],
  [[own('Backup 2026-03-01')], {}, ['Backup 2026-03-01']],
])('the row %j with the inputs %j is known by %j', ([cells, inputs, row]) => {
  const locator = { role: 'button', name: 'Delete', cells, sharedWords: [], documents: [] }
  expect(targetOf(locator, wordingWith(inputs), []).row).toEqual(row)
})

test('a row of which a mask leaves nothing is no target', () => {
  expect(
    targetOf({ role: 'button', name: 'Delete', cells: [own('••••')], documents: [] }, wordingWith(), []),
  ).toBeUndefined()
})

test('statistics are side writes, and saves with like names are not', () => {
  const urls = [
    '/g/collect',
    '/?route=%2Fposts%2F5%2Fautosaves',
    '/api/workspaces/12/projects',
    '/api/time-logs',
    '/orders',
  ]
  expect(urls.map((path) => isSideWrite(`https://analytics.shop.test${path}`))).toEqual([
    true,
    true,
    false,
    false,
    false,
  ])
})
