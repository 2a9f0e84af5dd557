import fc from 'fast-check'
import { expect, test } from 'vitest'
import { conditionsFor } from '../../extension/background/policy/rule-conditions.ts'
import { siteVerdict } from '../../protocol/site-list.ts'
import { check } from './support/property.ts'

const names = ['a.test', 'b.a.test', 'c.b.a.test', 'ba.test', '192.0.2.7', '[2001:db8::1]']
const port = fc.constantFrom('', ':80', ':443', ':8443')
const entry = fc.tuple(fc.constantFrom('', '*.'), fc.constantFrom(...names), port).map((parts) => parts.join(''))
const address = fc
  .tuple(
    fc.constantFrom('http://', 'https://'),
    fc.constantFrom('', 'x.y.z@', 'x.y.z:80@'),
    fc.constantFrom(...names, 'a.test.', 'b.a.test.', '[::ffff:192.0.2.7]'),
    port,
    fc.constantFrom('/', '/x.b.a.test:8443/', '/?to=me@b.a.test:80/'),
  )
  .map((parts) => new URL(parts.join('')))

/** As Chrome documents the two fields. */
function matches({ requestDomains, regexFilter = '' }, { hostname, href }) {
  const host = hostname.replace(/\.$/, '')
  return requestDomains.some((domain) => `.${host}`.endsWith(`.${domain}`)) && new RegExp(regexFilter).test(href)
}

test('the request rules cover exactly what the list does', () => {
  check(
    fc.property(fc.array(entry, { maxLength: 3 }), address, (deny, url) => {
      const isDenied = siteVerdict({ allow: [], deny }, url.href) === 'denied'
      expect(conditionsFor(deny).some((condition) => matches(condition, url))).toBe(isDenied)
    }),
    3_000,
  )
})
