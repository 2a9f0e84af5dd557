import { browserTest, expect } from '../support/index.ts'
import { freshSecret, piecesIn } from '../support/secret.ts'

const test = browserTest().extend({ secret: ({}, use) => use(freshSecret()) })

const ECHO = '<input type="password" oninput="echo.textContent = value"><p id="echo"></p>'

async function everyReading(tab) {
  const calls = [
    ['inspect', { selectors: true }],
    ['observe', { selector: 'input' }],
    ['observe', { selector: 'body' }],
    ['read'],
    ['logs'],
    ['list_frames'],
  ]
  const results = await Promise.all(calls.map(([tool, args]) => tab.ok(tool, args)))
  return JSON.stringify([results, await tab.agent.tabs()])
}

/** The page's text, five characters at a time, from every offset. */
async function readInSlivers(tab, length) {
  const slivers = Array.from({ length }, (_, offset) => tab.ok('read', { offset: length - offset - 1, maxChars: 5 }))
  return (await Promise.all(slivers)).map(({ text }) => text).join('\n')
}

test.for([
  'type="password"',
  'autocomplete="cc-number"',
  'autocomplete="billing cc-csc"',
  'autocomplete="one-time-code"',
  'autocomplete="new-password"',
  'style="-webkit-text-security: square"',
  'placeholder="Card number"',
])('what is put into a field with %s reaches the page and no result', async (attribute, { open, secret, site }) => {
  const tab = await open(`<input ${attribute} oninput="saw(value); this.after(value)">`)
  const filled = await tab.ok('fill', { selector: 'input', value: secret })
  expect(await site.seen()).toEqual([secret])
  expect(filled).toMatchObject({ matches: true, expected: '••••', actual: '••••' })
  expect(JSON.stringify(filled) + (await everyReading(tab))).not.toContain(secret)
})

test('what is put into an ordinary field is not masked', async ({ open, secret }) => {
  const tab = await open('<input aria-label="Name" oninput="this.after(value)">')
  expect(await tab.ok('fill', { selector: 'input', value: secret })).toMatchObject({ actual: secret })
  expect((await tab.ok('read')).text).toContain(secret)
})

test('a password that is filled through the form around it is masked', async ({ open, secret, site }) => {
  const tab = await open(`<form id="f"><input type="hidden" name="csrf">
    <input type="password" oninput="saw(value); this.after(value)"></form>`)
  const filled = await tab.ok('fill', { selector: '#f', value: secret })
  expect(await site.seen()).toEqual([secret])
  expect(filled).toMatchObject({ expected: '••••', actual: '••••' })
  expect(JSON.stringify(filled) + (await everyReading(tab))).not.toContain(secret)
})

test.for([
  ['changes its type', 'field.type = "text"'],
  [
    'swaps it for a plain one',
    'field.replaceWith(Object.assign(document.createElement("input"), { value: field.value }))',
  ],
  ['prints it beside the field', 'field.after(field.value)'],
])('a password stays masked when "show" %s', async ([, script], { open, secret }) => {
  const tab = await open(
    `<input id="field" type="password" value="${secret}"><button onclick='${script}'>Show</button>`,
  )
  const shown = await tab.ok('click', { selector: 'button' })
  const results = JSON.stringify([tab.opened, shown]) + (await everyReading(tab))
  expect(results).toContain('••••')
  expect(results).not.toContain(secret)
})

test('a password that the page logs or sends in an address is masked there', async ({ open, secret, site }) => {
  const tab = await open(`<input type="password" oninput="console.error('got ' + value); fetch('/check?p=' + value)">`)
  const filled = await tab.ok('fill', { selector: 'input', value: secret })
  expect(site.requestsTo('/check')[0].path).toContain(secret)
  expect(JSON.stringify(filled) + (await everyReading(tab))).not.toContain(secret)
})

test('a password that was in its field already is masked in logs, titles and addresses', async ({ open, secret }) => {
  const tab = await open(`<input id="field" type="password" value="${secret}">
    <button onclick="console.error('got ' + field.value); document.title = location.hash = field.value">Send</button>`)
  const clicked = await tab.ok('click', { selector: 'button' })
  expect(clicked).toMatchObject({ title: '••••', diagnostics: [{ level: 'error', text: 'got ••••' }] })
  expect(JSON.stringify(clicked) + (await everyReading(tab))).not.toContain(secret)
})

test('query cannot be used to guess a password, and an empty one shows as empty', async ({ open, secret }) => {
  const tab = await open(`<input type="password" value="${secret}"><input type="password">`)
  expect((await tab.ok('inspect', { query: secret.slice(0, 4) })).page.controls).toEqual([])
  expect(tab.opened.page.controls.map(({ value }) => value)).toEqual(['••••', ''])
})

test('a password is masked however the browser encodes it in an address', async ({ open, secret }) => {
  const tab = await open(`<input type="password" oninput="
    for (const form of [value, encodeURIComponent(value), new URLSearchParams({ p: value })]) fetch('/check?' + form)
    fetch('/' + value)
    location.hash = value">`)
  const filled = await tab.ok('fill', { selector: 'input', value: `é "'{~}|${secret}` })
  const told = JSON.stringify(filled) + (await everyReading(tab))
  expect(told).toContain('/check?••••')
  expect(piecesIn(told, secret)).toEqual([])
})

test.for([
  ['groups its digits', '4929173655018274', "value.replace(/(....)(?=.)/g, '$1 ')", '1736 5501'],
  ['puts it in capitals', 'kq7-hjx-2mw', 'value.toUpperCase()', 'KQ7-HJX'],
])('a secret is masked where its field %s', async ([, value, format, shown], { open, site }) => {
  const tab = await open(
    `<input autocomplete="cc-number" oninput="value = ${format}; saw(value); console.warn(value); this.after(value)">`,
  )
  const filled = await tab.ok('fill', { selector: 'input', value })
  expect((await site.seen())[0]).toContain(shown)
  expect(JSON.stringify(filled) + (await everyReading(tab))).not.toContain(shown)
})

test('no limit cuts a password into a piece that shows', async ({ open, secret }) => {
  // Each text puts the secret across one of our limits: a dialog's, a line's, a diagnostic's, a title's, an address's.
  const tab = await open(`<input type="password" onchange="
    const across = (limit) => '.'.repeat(limit - 4) + value
    alert(across(300)); console.log(across(1000)); console.error(across(300)); document.title = across(200)
    console.log({ abbreviated: '.'.repeat(90) + value + '.'.repeat(40) })
    history.replaceState(null, '', '?' + across(499 - location.href.length)); fetch(location.href)">`)
  const filled = await tab.ok('fill', { selector: 'input', value: secret })
  expect(filled.events).toHaveLength(1)
  expect(piecesIn(JSON.stringify(filled) + (await everyReading(tab)), secret, 3)).toEqual([])
})

test('an echo cannot be read in slivers or guessed by searching', async ({ open, secret }) => {
  const tab = await open(`${ECHO}<p>${'and so on '.repeat(5)}</p>`)
  await tab.ok('fill', { selector: 'input', value: secret })
  const slivers = await readInSlivers(tab, 40)
  expect(slivers).toContain('••••')
  expect(piecesIn(slivers, secret, 3)).toEqual([])
  expect((await tab.call('wait_for', { text: secret.slice(0, 8), timeoutMs: 0 })).error?.code).toBe('TIMEOUT')
  expect((await tab.ok('inspect', { query: secret.slice(0, 8) })).page.text).not.toContain('••••')
})

test.for([
  ['read in slivers', async (tab, secret) => expect(piecesIn(await readInSlivers(tab, 20), secret, 3)).toEqual([])],
  [
    'guessed by waiting',
    async (tab, secret) =>
      expect((await tab.call('wait_for', { text: secret.slice(0, 8), timeoutMs: 0 })).error?.code).toBe('TIMEOUT'),
  ],
  [
    'guessed by searching',
    async (tab, secret) =>
      expect((await tab.ok('inspect', { query: secret.slice(0, 8) })).page.text).not.toContain('••••'),
  ],
])('an echo on another site cannot be %s', async ([, attempt], { agent, open, secret, site }) => {
  const elsewhere = site.page(`<p>${secret} and so on</p><i></i>`, { host: 'other.localhost' })
  await (await open(ECHO)).ok('fill', { selector: 'input', value: secret })
  const tab = await agent.open(elsewhere, { observe: 'i' })
  await attempt(tab, secret)
  expect((await tab.ok('read')).text).toContain('•••• and so on')
})

test("a page cannot hide another site's text by putting it in a password field", async ({ agent, open, site }) => {
  await open('<input type="password" value="Pay $1,000.00">')
  const shop = await agent.open(site.page('<button>Pay $1,000.00</button>', { host: 'shop.localhost' }))
  expect(shop.opened.page.text).toContain('Pay $1,000.00')
})

test.for([
  ['Tab', '<input id="user"><input id="pass" type="password">', 'ada\t'],
  [
    'the page',
    '<input id="user" maxlength="3" oninput="value.length > 2 && pass.focus()"><input id="pass" type="password">',
    'ada',
  ],
])(
  'a password is masked when %s moves the typing into its field',
  async ([, form, user], { agent, open, secret, site }) => {
    const tab = await open(form)
    await tab.ok('type', { selector: '#user', text: user + secret })
    expect((await tab.ok('observe', { selector: '#user' })).observed.value).toBe('ada')
    const elsewhere = await agent.open(site.page(`<p>It is ${secret}</p>`, { host: 'other.localhost' }))
    expect(elsewhere.opened.page.text).toBe('It is ••••')
  },
)

test('a password that is typed and sent with Enter is masked on the next page', async ({ open, secret, site }) => {
  const next = site.page('<script>document.write(location.search)</script>')
  const tab = await open(
    `<form action="${next}"><input id="user"><input name="p" type="password"><button>Go</button></form>`,
  )
  const typed = await tab.ok('type', { selector: '#user', text: `ada\t${secret}\n` })
  expect(typed.page.text).toBe('?p=••••')
  expect(JSON.stringify(typed) + JSON.stringify(await tab.ok('logs'))).not.toContain(secret)
})

test('the password "password" is masked as a value, and spoils no words or selectors', async ({ open }) => {
  const tab = await open(`<input id="password" type="password" oninput="fetch('/check?p=' + value)">
    <a href="/reset">Forgot password?</a>`)
  expect(await tab.ok('fill', { selector: 'input', value: 'password' })).toMatchObject({ actual: '••••' })
  const { page } = await tab.ok('inspect', { selectors: true })
  expect(page.controls).toMatchObject([{ selector: '#password', value: '••••' }, { name: 'Forgot password?' }])
  expect(page.text).toMatch(/#password.*Forgot password\?/s)
  expect((await tab.ok('logs', { query: '/check' })).entries[0].url).toMatch(/\?p=••••$/)
})

test('the password "disabled" spoils none of our own words and fields', async ({ agent, site }) => {
  const url = site.page(`${ECHO}<button id="go">Go</button><script>go['dis' + 'abled'] = true</script>`)
  const { tabId } = await agent.ok('open_server', { url })
  await agent.ok('fill', { tabId, selector: 'input', value: 'disabled' })
  const { assetCache, page } = await agent.ok('inspect', { tabId })
  expect(assetCache).toBe('disabled')
  expect(page.text).toContain('button "Go" disabled]')
  expect((await agent.call('click', { tabId, selector: '#go' })).error.message).toContain('is disabled')
})

test('a password that was entered on one site reaches another site whole', async ({ agent, site, secret }) => {
  for (const host of ['localhost', '127.0.0.1']) {
    const tab = await agent.open(site.page('<input type="password" onchange="saw(value)">', { host }))
    await tab.ok('fill', { selector: 'input', value: secret })
  }
  expect(await site.seen()).toEqual([secret, secret])
})
