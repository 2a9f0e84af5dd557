import { browserTest, expect } from '../support/index.ts'

const test = browserTest()

const SECRET = '4929173655'

async function everyReading(tab) {
  const calls = [
    ['inspect', { selectors: true }],
    ['inspect', { query: '4929' }],
    ['observe', { selector: 'input' }],
    ['observe', { selector: 'body' }],
    ['read'],
    ['logs'],
  ]
  return JSON.stringify(await Promise.all(calls.map(([tool, args]) => tab.ok(tool, args))))
}

test.for([
  'type="password"',
  'autocomplete="cc-number"',
  'autocomplete="billing cc-csc"',
  'autocomplete="one-time-code"',
  'autocomplete="new-password"',
])('what is put into a field with %s reaches the page and no result', async (attribute, { open, site }) => {
  const tab = await open(`<input aria-label="Secret" ${attribute} oninput="saw(value)">`)
  const filled = await tab.ok('fill', { selector: 'input', value: SECRET })
  expect(await site.seen()).toEqual([SECRET])
  expect(filled).toMatchObject({ matches: true, expected: '••••', actual: '••••' })
  expect(JSON.stringify(filled) + (await everyReading(tab))).not.toContain(SECRET)
})

test.for([
  ['changes its type', 'field.type = "text"'],
  [
    'swaps it for a plain one',
    'field.replaceWith(Object.assign(document.createElement("input"), { value: field.value }))',
  ],
  ['prints it beside the field', 'field.after(field.value)'],
])('a password stays masked when "show" %s', async ([, script], { open }) => {
  const tab = await open(
    `<input id="field" type="password" value="${SECRET}"><button onclick='${script}'>Show</button>`,
  )
  const shown = await tab.ok('click', { selector: 'button' })
  const results = JSON.stringify([tab.opened, shown]) + (await everyReading(tab))
  expect(results).toContain('••••')
  expect(results).not.toContain(SECRET)
})

test('a password that the page logs or sends in an address is masked there', async ({ open, site }) => {
  const tab = await open(`<input type="password" oninput="console.error('got ' + value); fetch('/check?p=' + value)">`)
  const filled = await tab.ok('fill', { selector: 'input', value: SECRET })
  expect(site.requestsTo('/check')[0].path).toContain(SECRET)
  expect(JSON.stringify(filled) + (await everyReading(tab))).not.toContain(SECRET)
})

test('a password that was in its field already is masked where the page logs it', async ({ open }) => {
  const tab = await open(`<input id="field" type="password" value="${SECRET}">
    <button onclick="console.error('got ' + field.value)">Send</button>`)
  expect((await tab.ok('click', { selector: 'button' })).diagnostics).toEqual([{ level: 'error', text: 'got ••••' }])
  expect(await everyReading(tab)).not.toContain(SECRET)
})

test('query cannot be used to guess a password, and an empty one shows as empty', async ({ open }) => {
  const tab = await open(`<input type="password" value="${SECRET}"><input type="password">`)
  expect((await tab.ok('inspect', { query: '4929' })).page.controls).toEqual([])
  expect(tab.opened.page.controls.map(({ value }) => value)).toEqual(['••••', ''])
})
