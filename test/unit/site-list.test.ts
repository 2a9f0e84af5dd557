import fc from 'fast-check'
import { expect, test } from 'vitest'
import { normalizeSiteEntry, siteVerdict } from '../../protocol/site-list.ts'
import { check } from './support/property.ts'

test.each([
  [' https://Example.com/ ', 'example.com'],
  ['münchen.example', 'xn--mnchen-3ya.example'],
  ['*.Example.com.', '*.example.com'],
  ['example.com:80', 'example.com:80'],
  ['::1', '[::1]'],
  ['http://[0:0::1]:8443', '[::1]:8443'],
  ['0x7f.1', '127.0.0.1'],
  ['*', '*'],
])('%j means %s', (typed, entry) => {
  expect(normalizeSiteEntry(typed)).toEqual({ entry })
})

test.each([
  '',
  'example.com/admin',
  'example.com?a',
  'ftp://example.com',
  'a@example.com',
  'ex*.com',
  '*.1.2.3.4',
  'a.com, b.com',
  'a.com:99999',
  '10.0.0.0/8',
])('%j is refused', (typed) => {
  expect(normalizeSiteEntry(typed)).toHaveProperty('problem')
})

test.each([
  ['example.com', 'https://a.b.example.com:8443/x', true],
  ['example.com', 'https://example.com./', true],
  ['example.com', 'https://notexample.com/', false],
  ['example.com', 'https://example.com.evil.example/', false],
  ['*.example.com', 'https://example.com/', false],
  ['*.example.com', 'https://www.example.com/', true],
  ['example.com:443', 'wss://example.com/', true],
  ['example.com:443', 'http://example.com/', false],
  ['127.0.0.1', 'http://2130706433/', true],
  ['127.0.0.1', 'http://[::ffff:127.0.0.1]/', true],
])('%s on %s: %s', (entry, url, isCovered) => {
  expect(siteVerdict({ allow: [entry], deny: [] }, url)).toBe(isCovered ? 'allowed' : 'unlisted')
})

test('a denied site stays denied, with its subdomains, whatever is allowed and however it is spelt', () => {
  check(
    fc.property(fc.domain(), (site) => {
      fc.pre(URL.canParse(`http://${site}`))
      const lists = { allow: ['*', site], deny: [`HTTPS://${site.toUpperCase()}/`] }
      return [site, `a.${site}:81`, `${site}.`].every((host) => siteVerdict(lists, `http://${host}/`) === 'denied')
    }),
  )
})

test('normalizing twice changes nothing', () => {
  const unit = fc.constantFrom('*.', 'a', 'Ü', '.', ':', '0', '80', '[', ']', '::', '/', 'http://', '%41')
  check(
    fc.property(fc.string({ unit, maxLength: 5 }), (typed) => {
      const { entry } = normalizeSiteEntry(typed)
      return entry === undefined || normalizeSiteEntry(entry).entry === entry
    }),
    5_000,
  )
})
