import fc from 'fast-check'
import { expect, test } from 'vitest'
import { listEntries } from '../../extension/background/logs/listing.ts'
import { maskHeader, maskSent, maskTokens } from '../../extension/background/logs/masking.ts'
import { projectPath } from '../../extension/background/logs/source-maps.ts'
import { parseThrown, wholeStack } from '../../extension/background/logs/stack.ts'
import { check } from './support/property.ts'

const token = fc.stringMatching(/^[GHJKQXZ]{12,40}$/)

test('a value under a telling name is masked in JSON, JSON in a string, a form and a multipart body', () =>
  check(
    fc.property(
      fc.constantFrom('password', 'new_password', 'accessToken', 'api_key', 'csrf'),
      token,
      fc.string(),
      (name, value, other) => {
        const json = JSON.stringify({ other, user: { [name]: value } })
        const bodies = [
          json,
          JSON.stringify({ other, [name]: value }, null, 2),
          JSON.stringify({ variables: JSON.stringify({ [name]: value }) }),
          `${new URLSearchParams({ other, [name]: value })}`,
          `--b\r\nContent-Disposition: form-data; name="${name}"\r\n\r\n${value}\r\n--b--`,
        ]
        for (const body of bodies) expect(maskSent(body) + maskTokens(body), body).not.toContain(value)
      },
    ),
  ))

test("an answer keeps its words about a password, and a request's other fields stay", () => {
  expect(maskTokens('{"password":"must have 8 characters","token":"required"}')).not.toContain('••••')
  expect(maskSent('{"name":"Ada","password":"a \\" b","age":3}')).toBe('{"name":"Ada","password":"••••","age":3}')
})

test('cookies keep their names and attributes, and an authorization its scheme', () => {
  expect(maskHeader('cookie', 'a=1; b=x=y; bare').shown).toBe('a=••••; b=••••; ••••')
  expect(maskHeader('set-cookie', 'a=1; Path=/\nb=2; Secure').shown).toBe('a=••••; Path=/\nb=••••; Secure')
  expect(maskHeader('authorization', 'Bearer abc').shown).toBe('Bearer ••••')
  expect(maskHeader('authorization', 'Bearer undefined').shown).toBe('Bearer undefined')
  expect(maskHeader('location', '/next?token=abc&page=2').shown).toBe('/next?token=••••&page=2')
})

test("a source's path loses what its bundler put before it", () => {
  const sources = [
    'http://localhost:5173/src/a%20b.ts?t=1',
    'webpack://shop/./src/a b.ts',
    'webpack-internal:///(app-pages-browser)/./src/a b.ts',
    'turbopack:///[project]/src/a b.ts',
  ]
  expect(new Set(sources.map(projectPath))).toEqual(new Set(['src/a b.ts']))
  expect(projectPath('http://localhost:5173/@fs/work/lib.ts')).toBe('/work/lib.ts')
})

test('library frames are folded, and any text is read as an error', () => {
  const { message, frames } = parseThrown(
    'Error: two\nlines\n    at get (http://a/node_modules/x.js:1:2)\n    at http://a/node_modules/x.js:3:4\n    at Array.map (<anonymous>)\n    at async load (http://a/app.js:5:6)',
  )
  expect(message + wholeStack(frames)).toBe(
    'Error: two\nlines\n  (2 library frames)\n  at load (http://a/app.js:5:6) [built code]',
  )
  check(fc.property(fc.string(), (text) => void expect(text.startsWith(parseThrown(text).message)).toBe(true)))
})

test('no flood of one kind pushes another kind out of the overview', () => {
  const kinds = [
    ['console', true],
    ['console', false],
    ['network', true],
    ['network', false],
  ]
  check(
    fc.property(fc.shuffledSubarray(kinds, { minLength: 4 }), (order) => {
      const all = order
        .flatMap(([kind, isFailure], rank) => Array.from({ length: rank === 3 ? 500 : 1 }, () => ({ kind, isFailure })))
        .map((item, number) => ({ ...item, number, entry: { text: `entry ${number}` } }))
      const { entries, leftOut } = listEntries(all, {})
      expect(entries).toEqual(expect.arrayContaining([0, 1, 2, 502].map((number) => all[number].entry)))
      expect(entries.length + leftOut).toBe(503)
    }),
    24,
  )
})

test.for([
  '{"headers":{"x":"Bearer abcdef0123456789"}}',
  '{"cookie":"sid=abcdef0123456789; theme=dark"}',
  '{"tokens":["abcdef0123456789"]}',
  '{"credentials":{"value":"abcdef0123456789"}}',
])('a token is masked in %s', (text) => expect(maskTokens(text)).not.toContain('0123456789'))

test('a number is masked as a password, and not as a count', () =>
  expect(maskSent('{"password":123456,"max_tokens":4096}')).toBe('{"password":••••,"max_tokens":4096}'))
