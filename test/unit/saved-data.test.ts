import { parse } from 'csv-parse/sync'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { findPhrase, narrow } from '../../extension/background/actions/phrase.ts'
import { shortfallOf } from '../../extension/background/extracting/verdict.ts'
import { cleanName } from '../../host/workspace/files/file-kinds.ts'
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

test('narrowing a replacement never changes its outcome', () => {
  const words = textOf('a', 'ab', ' ', '\n', '😀', '.')
  fc.assert(
    fc.property(words, words, words, words, (before, old, after, wanted) => {
      const text = before + old + after
      const { start, end, value } = narrow(text, { start: before.length, end: before.length + old.length }, wanted)
      expect(text.slice(0, start) + value + text.slice(end)).toBe(before + wanted + after)
    }),
    SEEDED,
  )
})

test('a phrase is found as a model writes it, and never inside a secret', () => {
  const redactor = new Redactor(['swordfish77'])
  expect(findPhrase('It’s\u00a0 late.', "It's late", redactor)).toEqual({ start: 0, end: 10 })
  expect(() => findPhrase('aaa', 'aa', redactor)).toThrow('2 times')
  expect(() => findPhrase('key: swordfish77', 'sword', redactor)).toThrow('does not occur')
})

test.for([
  [{}, {}, 'unasked', undefined],
  [{ turns: 2 }, {}, 'absent', undefined],
  [{ previous: 'Back' }, { stated: 10, next: 'Next' }, 'unasked', undefined],
  [{}, { declared: 10, next: 'Next' }, 'unasked', /as next/],
  [{}, { declared: 11 }, 'disabled', /11 rows, and gave 10/],
  [{}, {}, 'absent', /Nothing matches next/],
  [{ turns: 1 }, { next: 'More' }, 'absent', /as next/],
  [{ turns: 1 }, {}, 'unchanged', /no further rows/],
  [{ previous: 'Back' }, {}, 'disabled', /first page/],
  [{}, { hasBlankRoom: true }, 'unasked', /keeps room/],
])('ten rows after %j, with %j beside them and next %s, fall short by %s', ([progress, extent, ending, why]) => {
  const shortfall = shortfallOf({ passed: 10, turns: 0, ...progress }, extent, ending)
  expect(shortfall?.why).toEqual(why && expect.stringMatching(why))
})
