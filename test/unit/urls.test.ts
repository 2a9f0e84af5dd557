import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseServerUrl, parseWebUrl, withoutCredentials } from '../../protocol/urls.ts'
import { check } from './support/property.ts'

test.each([
  ['example.com', 'https://example.com/'],
  [' Example.com:8443/a?b#c ', 'https://example.com:8443/a?b#c'],
  ['//example.com/a', 'https://example.com/a'],
  ['localhost:3000', 'http://localhost:3000/'],
  ['app.localhost:3000/a', 'http://app.localhost:3000/a'],
  ['[::1]:8080', 'http://[::1]:8080/'],
  ['HTTP://example.com', 'http://example.com/'],
])('%s means %s', (typed, meant) => {
  expect(parseWebUrl(typed).href).toBe(meant)
})

test.each([
  'javascript:alert(1)',
  'java\nscript:alert(1)',
  'file:///a.html',
  'chrome://settings',
  'data:text/html,a',
  'view-source:https://example.com',
  'https://ada:secret@example.com',
  'ada@example.com',
  './index.html',
  '/index.html',
  'two words',
])('%j is refused', (typed) => {
  expect(() => parseWebUrl(typed)).toThrow(expect.objectContaining({ code: 'URL_REFUSED' }))
})

test('whatever is typed, the outcome is a web URL without credentials or URL_REFUSED', () => {
  const unit = fc.constantFrom('http', 'https', 'file', ':', '//', '/', '@', 'a', '.', '80', '\\', '\t', ' ', '[', '#')
  check(
    fc.property(fc.string({ unit }), (typed) => {
      try {
        const { protocol, username, password } = parseWebUrl(typed)
        return /^https?:$/.test(protocol) && !username && !password
      } catch (error) {
        return error.code === 'URL_REFUSED'
      }
    }),
    3_000,
  )
})

test('a dev server is a loopback name, with a port', () => {
  for (const typed of [
    'localhost:5173',
    'app.localhost:3000',
    'a.b.localhost:80',
    ' HTTP://LocalHost:80/a ',
    'https://127.0.0.1:443?a',
    'http://[::1]:3000#a',
  ])
    expect(parseServerUrl(typed).href).toBe(parseWebUrl(typed).href)
  const refused = [
    'http://localhost',
    'http://[::1]',
    'localhost/a:80',
    'app.localhost',
    'notlocalhost:80',
    'localhost.example:80',
    '127.0.0.2:80',
  ]
  for (const typed of [...refused, 'example.com:80', 'http://a:b@localhost:80', 'ws://localhost:80'])
    expect(() => parseServerUrl(typed), typed).toThrow(expect.objectContaining({ code: 'URL_REFUSED' }))
})

test.each([
  ['https://ada:hunter2@example.com/a', 'https://example.com/a'],
  ['ada:hunter2@example.com:8080', 'example.com:8080'],
  ['https://hunter2@example.com/@ada', 'https://example.com/@ada'],
  ['https://ada:hun@ter2@example.com/', 'https://example.com/'],
  ['https://ada:hun/ter2@example.com/', 'https://••••@example.com/'],
  ['ada@mail.example:hun/ter2#@example.com/', '••••@example.com/'],
  ['ada:12/ter2@example.com/', '••••@example.com/'],
  ['https://ada:hun@ter/2@example.com/', 'https://••••@example.com/'],
  ['https://ada:hunter2@example.com/@bank.example', 'https://••••'],
  ['example.com/?q=1&Password=hunter2&b=2#api_key=abc', 'example.com/?q=1&Password=••••&b=2#api_key=••••'],
  ['example.com/?next=/in?client_secret=abc', 'example.com/?next=/in?client_secret=••••'],
  ['example.com/?next=https://ada:hunter2@other.example/', 'example.com/?next=https://other.example/'],
])('%s is shown as %s', (url, shown) => {
  expect(withoutCredentials(url)).toBe(shown)
})

test.each([
  'http://localhost:5173/@vite/client',
  'https://example.com:8443/?to=ada@example.com',
  'https://example.com/@ada?keyword=tea#top',
  'http://[::1]:3000/@fs/a.ts',
  'about:blank',
])('%s has no credentials, and is shown as it is', (url) => {
  expect(withoutCredentials(url)).toBe(url)
})

test('the refusal of an address does not repeat its password', () => {
  expect(() => parseWebUrl('https://ada:hun/ter2@example.com/')).toThrow('"https://••••@example.com/" is not')
})

test('no piece of a password is left in an address, whatever characters it has', () => {
  const password = fc.string({ unit: fc.constantFrom(...'Q/@:?#.&=1 '), maxLength: 12 }).map((middle) => `Q${middle}Q`)
  const [scheme, user] = [fc.constantFrom('', '//', 'https://'), fc.constantFrom('ada', 'ada.l', 'ada@mail.example')]
  const place = fc.constantFrom('example.com', 'localhost:3000/a?b=1', 'intranet/@vite')
  check(
    fc.property(scheme, user, password, place, (scheme, user, password, place) => {
      expect(withoutCredentials(`${scheme}${user}:${password}@${place}`)).not.toContain('Q')
    }),
    3_000,
  )
})
