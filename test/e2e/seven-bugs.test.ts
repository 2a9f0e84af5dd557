import { readFile } from 'node:fs/promises'
import { afterAll, beforeAll } from 'vitest'
import { startBuggyShop } from '../support/buggy-shop.ts'
import { browserTest, expect } from '../support/index.ts'
import { tokensIn } from '../support/reading.ts'

const test = browserTest()

let shop: Awaited<ReturnType<typeof startBuggyShop>>
beforeAll(async () => {
  shop = await startBuggyShop()
})
afterAll(() => shop.close())

/** The calls, and the words that give the cause away. docs/debugging.md shows the same. */
const BUGS = {
  'an exception': [
    [['click', { selector: 'text=Apply coupon' }]],
    ["(reading 'percent') at discounted (src/prices.js:5:30) < applyCoupon (src/cart.jsx:10:14)"],
  ],
  'a 422': [
    [
      ['click', { selector: 'text=Check out' }],
      ['logs', { query: 'checkout' }],
      ['logs', (last) => ({ id: /r\d+/.exec(last)[0] })],
    ],
    [
      'answer: {"error":"quantity must be a number"}',
      'sent at send (src/api.js:2:26) < checkOut (src/cart.jsx:14:25)',
      '{"tea":"sencha","quantity":"2"}',
    ],
  ],
  'a losing CSS rule': [
    [['observe', { selector: '.primary', styles: ['background-color'] }]],
    [
      'by .cart button { background: gainsboro }',
      'src/buttons.css:3',
      'overrides .primary { background: gold }',
      'src/buttons.css:7',
    ],
  ],
  'overflow on a phone': [
    [
      ['resize', { device: 'phone' }],
      ['audit', { kind: 'layout' }],
      ['observe', (last) => ({ selector: /e\d+/.exec(last)[0], styles: ['width'] })],
    ],
    ['p.banner "Free delivery over 30": it is 600 px wide', 'by .banner { width: 600px }', 'src/layout.css:2'],
  ],
  'a missing label': [[['audit', { kind: 'accessibility' }]], ['input[name=email]: Form elements must have labels']],
  'a slow request': [
    [
      ['click', { selector: 'text=Suggest a tea' }],
      ['audit', { kind: 'performance' }],
    ],
    ['slow-request: GET /api/tips'],
  ],
  'a broken empty state': [
    [
      ['mock', { url: '/api/orders', body: '[]' }],
      ['reload', {}],
    ],
    ["(reading 'tea') at Orders (src/orders.jsx:12:29)"],
  ],
}

for (const [bug, [calls, causes]] of Object.entries(BUGS)) {
  test(`the cause of ${bug} in a Vite and React app takes at most three calls and 600 tokens`, async ({ newAgent }) => {
    const agent = await newAgent({ text: true })
    const [, tabId] = /^tab (\w+)/.exec(await agent.text('open_server', { url: shop.url }))
    await agent.text('wait_for', { tabId, text: 'Latest' })
    const results = []
    for (const [tool, args] of calls)
      results.push(await agent.text(tool, { tabId, ...(typeof args === 'function' ? args(results.at(-1)) : args) }))
    const guide = await readFile(new URL('../../docs/debugging.md', import.meta.url), 'utf8')
    for (const cause of causes) {
      expect(results.join('\n')).toContain(cause)
      expect(guide).toContain(cause)
    }
    expect(tokensIn(results.join('\n'))).toBeLessThanOrEqual(600)
  })
}
