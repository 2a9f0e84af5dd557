import { parse } from 'csv-parse/sync'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { applied, asOne, changesFor, findPhrase } from '../../extension/background/actions/phrase.ts'
import { shortfallOf } from '../../extension/background/extracting/verdict.ts'
import { rangeIn } from '../../extension/content/data/stated-range.ts'
import { cleanName, nameOfIncoming } from '../../host/workspace/files/file-kinds.ts'
import { formatRows } from '../../host/workspace/files/row-formats.ts'
import { Redactor } from '../../protocol/redact.ts'

const SEEDED = { seed: 20_261_231, numRuns: 300 }
const textOf = (...pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((parts) => parts.join(''))

async function csvOf(rows) {
  const columns = rows[0].map((_, index) => ({ name: `c${index}`, index }))
  let text = ''
  for await (const piece of formatRows('csv', columns, [rows])) text += piece
  return text
}

test('a CSV gives back its cells, and none of them is a formula, whichever separator a spreadsheet takes', async () => {
  const cell = textOf('=', '+', '-', '@', 'A1', 'SUM(', ';', ',', '"', '\n', '\r', '\t', ' ', 'é', '1')
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(cell, cell), { minLength: 1, maxLength: 4 }), async (rows) => {
      const text = await csvOf(rows)
      const read = parse(text, { bom: true, from: 2, record_delimiter: '\r\n' })
      expect(read.map((cells) => cells.map((one) => one.replaceAll("'", '')))).toEqual(rows)
      for (const one of read.flat()) expect(one).not.toMatch(/^\s*[=@]|^\s*[+-].*[A-Z(]/s)
      for (const one of text.split(/[;\t]/)) expect(one).not.toMatch(/^[ "]*=/)
    }),
    SEEDED,
  )
})

test('signed amounts stay numbers', async () => {
  expect(await csvOf([['-12.50', '+3%', '-$4', '-']])).toContain('\r\n-12.50,+3%,-$4,-\r\n')
})

test("a server's name for a file is one plain name on every system", () => {
  fc.assert(
    fc.property(
      textOf('..', '.', '/', '\\', ':', ' ', '\0', '\u202e', 'CON', 'a', '.csv', '~', '-', '\ud800'),
      (name) => {
        const clean = cleanName(name)
        expect(clean).toMatch(/^[^\s.~-]/)
        expect(clean).not.toMatch(/[/\\:\p{Cc}\p{Cf}\p{Cs}]|[. ]$|^con(\.|$)/iu)
      },
    ),
    SEEDED,
  )
})

test('a replacement has the same outcome word by word, and as one change', () => {
  const words = textOf('a', 'ab', ' ', '\n', '😀', '.')
  fc.assert(
    fc.property(words, words, words, words, (before, old, after, wanted) => {
      const text = before + old + after
      const changes = changesFor(text, { start: before.length, end: before.length + old.length }, old, wanted)
      expect([applied(text, changes), applied(text, asOne(text, changes))]).toEqual(
        Array(2).fill(before + wanted + after),
      )
    }),
    SEEDED,
  )
})

test.for([
  ['if a:\n\treturn a', '    return a', '    return b', 'if a:\n\treturn b'],
  ['// set up\ninit(1)', 'set up init(1)', 'set up init(2)', '// set up\ninit(2)'],
  ['It’s\u00a0late', "It's late", "It's early", 'It’s\u00a0early'],
  ['a\n\tb\nc', '  b', '', 'a\n\nc'],
])('a loose match in %j keeps what was not asked to change', ([text, phrase, replacement, outcome]) => {
  const found = findPhrase(text, phrase, new Redactor([]))
  expect(applied(text, changesFor(text, found, phrase, replacement))).toBe(outcome)
})

test.for([
  ['Showing 1 to 25 of 1 234 entries', { upTo: 25, total: 1234 }],
  ['1-50 sur 1\u202f234', { upTo: 50, total: 1234 }],
  ["1001–1,025 von 1'234", { upTo: 1025, total: 1234 }],
  ['Showing 20 of 20.', { upTo: 20, total: 20 }],
  ['1–25 of 40 2024', { upTo: 25, total: 40 }],
  ...['1–25 of 100k', '1–25 of 100+', '1–25 of 30.5M', '1–25 of many'].map((text) => [text, undefined]),
])('%s states %j', ([text, range]) => {
  expect(rangeIn(text)).toEqual(range)
})

test.for([
  ['flyingpdf.action', 'application/pdf', 'flyingpdf.pdf'],
  ['john.doe', 'application/pdf', 'john.doe.pdf'],
  ['17', 'text/csv', '17.csv'],
])('a file at the address %s of type %s is called %s', ([name, mimeType, called]) => {
  expect(nameOfIncoming({ name, mimeType, isNameGuessed: true })).toBe(called)
})

test('a phrase is found as a model writes it, and never inside a secret', () => {
  const redactor = new Redactor(['swordfish77'])
  expect(findPhrase('It’s\u00a0 late.', "It's late", redactor)).toEqual({ start: 0, end: 10 })
  expect(() => findPhrase('We concatenate', ' cat ', redactor)).toThrow('does not occur')
  expect(() => findPhrase('aaa', 'aa', redactor)).toThrow('2 times')
  expect(() => findPhrase('key: swordfish77', 'sword', redactor)).toThrow('does not occur')
})

test.for([
  [{}, {}, 'unasked', undefined],
  [{ turns: 2 }, {}, 'absent', undefined],
  [{ previous: 'Back' }, { stated: { upTo: 10, total: 10 }, next: 'Next' }, 'unasked', undefined],
  [{}, { stated: { upTo: 5, total: 8 }, next: 'Next' }, 'unasked', /as next/],
  [{}, { stated: { upTo: 5, total: 8 } }, 'unasked', /up to 5 of 8/],
  [{ blanks: 4 }, { declared: 10 }, 'unasked', /4 rows stayed blank/],
  [{}, { declared: 10, next: 'Next' }, 'unasked', /as next/],
  [{}, { declared: 11 }, 'disabled', /11 rows, but it gave 10/],
  [{}, {}, 'absent', /Nothing matches next/],
  [{ turns: 1 }, { next: 'More' }, 'absent', /as next/],
  [{ turns: 1 }, {}, 'unchanged', /no further rows/],
  [{ previous: 'Back' }, {}, 'disabled', /first page/],
  [{}, { hasBlankRoom: true }, 'unasked', /has space/],
])('ten rows after %j, with %j beside them and next %s, fall short by %s', ([progress, extent, ending, why]) => {
  const shortfall = shortfallOf({ passed: 10, turns: 0, ...progress }, extent, ending)
  expect(shortfall?.why).toEqual(why && expect.stringMatching(why))
})
