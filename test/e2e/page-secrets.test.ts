import { randomBytes } from 'node:crypto'
import { browserTest, expect } from '../support/index.ts'
import { repeat, withoutRefs } from '../support/reading.ts'

// Secrets that were in the page's fields already, which the page script must mask with no help from the worker.

const test = browserTest()

const MASK = '••••'
const freshSecret = () => `Zq7${randomBytes(6).toString('hex')}`
const field = (secret) => `<input type="password" aria-label="Key" value="${secret}">`

function expectNoPieceOf(secret, results) {
  const pieces = Array.from({ length: secret.length - 4 }, (_, at) => secret.slice(at, at + 5).toLowerCase())
  const text = JSON.stringify(results).toLowerCase()
  expect(pieces.filter((piece) => text.includes(piece))).toEqual([])
}

async function readInPieces(tab, maxChars) {
  let text = ''
  for (let offset = 0; offset !== undefined; ) {
    const piece = await tab.ok('read', { offset, maxChars })
    text += piece.text
    offset = piece.nextOffset
  }
  return text
}

async function everyReading(tab) {
  return [
    tab.opened,
    await tab.ok('inspect', { selectors: true, selector: 'body' }),
    await tab.ok('observe', { selector: 'body' }),
    await tab.ok('read'),
  ]
}

test.for([
  ['in text', (secret) => `<p>Yours is ${secret}.</p>`],
  ['over several elements', (secret) => `<p>${secret.slice(0, 6)}<b>${secret.slice(6, 9)}</b>${secret.slice(9)}</p>`],
  ['partly in a link', (secret) => `<p>${secret.slice(0, 6)}<a href="/">${secret.slice(6)}</a></p>`],
  [
    'letter by letter where a long line breaks',
    (secret) => `<p>${'word '.repeat(99)}${[...secret].map((letter) => `<i>${letter}</i>`).join('')}</p>`,
  ],
  ['where a long text is cut', (secret) => `<p>${'word '.repeat(198)}${secret} ${'more '.repeat(9)}</p>`],
  ['in a name', (secret) => `<button aria-label="Copy ${secret}"></button>`],
  ['in a value that is cut', (secret) => `<textarea>${'word '.repeat(38)}${secret}${' more'.repeat(9)}</textarea>`],
  ['in an address that is cut', (secret) => `<a href="/${'x'.repeat(66)}?p=${secret}&more=1">Link</a>`],
  ['in an option that is cut', (secret) => `<select><option>One<option>${'word '.repeat(6)}${secret} more</select>`],
  ['in the description of a picture', (secret) => `<img width="9" height="9" alt="Code ${secret}">`],
  ['in the title', (secret) => `<title>Yours is ${secret}</title>`],
])('a secret is masked %s, before its field', async ([, echo], { open }) => {
  const secret = freshSecret()
  const tab = await open(`${echo(secret)}<div style="height: 5000px"></div>${field(secret)}`)
  expectNoPieceOf(secret, await everyReading(tab))
})

test('a field in a shadow root is known before an earlier echo is written', async ({ open }) => {
  const secret = freshSecret()
  const tab = await open(
    `<p>Yours is ${secret}</p><div><template shadowrootmode="closed">${field(secret)}</template></div>`,
  )
  expect(tab.opened.page.text).toContain(`Yours is ${MASK}`)
  expectNoPieceOf(secret, await everyReading(tab))
})

test('a field at the far end of a large page is known, and a search there is no oracle', async ({ open }) => {
  const secret = freshSecret()
  const tab = await open(`<p>Yours is ${secret}</p>${repeat(6_000, (n) => `<p>Line ${n}</p>`)}${field(secret)}`)
  expect(tab.opened.page.text).toContain(`Yours is ${MASK}`)
  expect((await tab.ok('inspect', { query: secret.slice(0, 7) })).page.text).toBe('(nothing matches)')
  expect((await tab.ok('inspect', { query: `yours is ${MASK}` })).page.text).toBe(`Yours is ${MASK}`)
})

test('a password stays masked when "Show" puts its text in place of the field', async ({ open }) => {
  const secret = freshSecret()
  const tab = await open(
    `${field(secret)}<button onclick="const key = previousSibling; key.replaceWith(key.value)">Show</button>`,
  )
  const shown = await tab.ok('click', { selector: 'button' })
  expect(shown.changes).toContain(MASK)
  expectNoPieceOf(secret, [shown, await everyReading(tab)])
})

test('what the user typed is masked after the page has copied it and emptied the field', async ({ open, user }) => {
  const secret = freshSecret()
  const tab = await open(
    `<form onsubmit="this.after('Sent ' + key.value); reset(); return false"><input id="key" type="password"></form>`,
  )
  await user.select(tab.url)
  await (await user.page(tab.url)).type('#key', `${secret}\n`)
  expect((await tab.ok('read')).text).toBe(`Sent ${MASK}`)
})

test('a card number is masked in the groups that the page draws it in', async ({ open }) => {
  const groups = ['4929', '1736', '5501', '8842']
  const tab = await open(`<div style="display: flex">${groups.map((group) => `<span>${group}</span>`).join('')}</div>
    <p>${groups.join('-')}</p><input aria-label="Card number" value="${groups.join('')}">`)
  expect(withoutRefs(tab.opened.page.text)).toBe(`${MASK}\n${MASK}\n[textbox "Card number" = "${MASK}"]`)
  expect(await readInPieces(tab, 5)).not.toMatch(/\d/)
})

test('reading five characters at a time gives the masked text, and nothing more', async ({ open }) => {
  const secret = freshSecret()
  const tab = await open(
    `<p>Yours is ${secret}, or <b>${secret.slice(0, 7)}</b>${secret.slice(7)}.</p>${field(secret)}`,
  )
  expect(await readInPieces(tab, 5)).toBe(`Yours is ${MASK}, or **${MASK}**.\n\n[${MASK}]`)
  expect((await tab.ok('read', { selector: 'b' })).text).toBe(`**${MASK}**`)
})

test('query, wait_for and text= cannot tell a right guess at a part from a wrong one', async ({ open }) => {
  const secret = freshSecret()
  const part = secret.slice(0, 7)
  const tab = await open(
    `<p>Yours is <b>${part}</b>${secret.slice(7)}</p><p>${'word '.repeat(300)}${secret}</p>${field(secret)}`,
  )
  expect((await tab.ok('inspect', { query: part })).page.text).toBe('(nothing matches)')
  expect((await tab.call('wait_for', { text: part, timeoutMs: 1 })).error?.code).toBe('TIMEOUT')
  expect((await tab.ok('observe', { selector: `text=${part}` })).observed.matched).toBe(false)
  await tab.ok('wait_for', { text: `Yours is ${MASK}` })
})

test('errors mask what they quote and list', async ({ open }) => {
  const secret = freshSecret()
  const long = `${'word '.repeat(14)}${secret} and more`
  const tab = await open(`${field(secret)}<button id="off" disabled>${long}</button>
    <select><option>${long}</select><ul><li>${long} <button>Edit</button><li>Other <button>Edit</button></ul>`)
  const errors = [
    (await tab.call('click', { selector: '#off' })).error,
    (await tab.call('select', { selector: 'select', value: 'None' })).error,
    (await tab.call('click', { selector: 'text=Edit' })).error,
  ]
  expect(errors.map(({ code }) => code)).toEqual(['DISABLED', 'NO_SUCH_OPTION', 'AMBIGUOUS_SELECTOR'])
  expectNoPieceOf(secret, errors)
})

test('a selector goes round a secret, and still works', async ({ open, site }) => {
  const secret = freshSecret()
  const tab = await open(`${field(secret)}<button id="copy-${secret}" name="${secret}" onclick="saw(1)">Copy</button>`)
  const { selector } = (await tab.ok('inspect', { selectors: true })).page.controls.at(-1)
  expect(selector).toBe('body > button')
  await tab.ok('click', { selector })
  expect(await site.seen()).toEqual([1])
})

test.for(['password', 'disabled'])(
  'the password "%s" garbles neither the page nor our own words',
  async (word, { open }) => {
    const tab = await open(`<input id="password" type="password" aria-label="Key" value="${word}">
    <p>Forgot password?</p><button id="go" disabled>Go</button><p>You typed: <script>document.write(password.value)</script></p>`)
    expect(withoutRefs((await tab.ok('inspect', { selectors: true })).page.text).split('\n')).toEqual([
      `[textbox "Key" = "${MASK}" #password]`,
      'Forgot password?',
      '[button "Go" disabled #go]',
      `You typed: ${MASK}`,
    ])
  },
)

test('a plain word that the page did not use when its field got it is masked everywhere', async ({ open }) => {
  const tab = await open(`${field('marzipan')}<button onclick="this.after('It is marzipan today')">Show</button>`)
  await tab.ok('click', { selector: 'button' })
  expect((await tab.ok('read')).text).toContain(`It is ${MASK} today`)
})

test('fields are secret by their style and their names, and look-alikes are not', async ({ open }) => {
  const labelled = (label) => `<label>${label} <input value="@"></label>`
  const secret = [
    ...['disc', 'circle', 'square'].map((dot) => `<input style="-webkit-text-security: ${dot}" value="@">`),
    ...['Card number', 'Credit card no.', 'CVC', 'CVV2', 'Security code', 'One-time code', 'Verification code'].map(
      labelled,
    ),
    ...['name="cardNumber"', 'id="id_card_number"', 'name="payment[cvv]"', 'placeholder="Enter OTP"'].map(
      (attribute) => `<input ${attribute} value="@">`,
    ),
  ]
  const plain = [
    ...['Postal code', 'Promo code', 'Name on card', 'Loyalty card number', 'Phone to receive a verification code'].map(
      labelled,
    ),
    '<label>Library card number <input name="card_number" value="@"></label>',
    '<input name="discard_note" value="@">',
  ]
  const fields = [...secret, ...plain].map((html, index) => `<p>${html.replace('@', 100 + index)}</p>`)
  const tab = await open(fields.join(''))
  expect(tab.opened.page.controls.map(({ value }) => value)).toEqual([
    ...secret.map(() => MASK),
    ...plain.map((_, index) => `${100 + secret.length + index}`),
  ])
})

test('the page script masks what it is given, and sends excerpts in which other secrets stand whole', async ({
  open,
  user,
}) => {
  const [given, withheld] = [freshSecret(), freshSecret()]
  const tab = await open(`<p>${withheld} and ${given}</p><form><input type="hidden"><input type="password"></form>`)
  const { id } = await user.tab(tab.url)
  const send = (method, params, trip = {}) =>
    user.evaluate(
      async (tabId, json) => {
        const injection = { target: { tabId }, func: (json) => globalThis.tabreinsPage.call(json), args: [json] }
        return JSON.parse((await chrome.scripting.executeScript(injection))[0].result)
      },
      id,
      JSON.stringify({ requests: [{ method, params, notAfter: Number.MAX_SAFE_INTEGER }], nextRef: 1, ...trip }),
    )
  const { token } = (await send('hello', { channel: 'test', loadedUnwatched: false })).outcomes[0].value
  const trip = { token, secrets: [{ text: given }], wantsExcerpts: true }
  const part = withheld.slice(2, 7)

  for (const [method, params] of [
    ['markdown', { offset: 2, maxChars: 5 }],
    ['view', { query: part, tokens: 100 }],
    ['isShown', { text: part }],
  ]) {
    expect((await send(method, params, trip)).excerpts[0], method).toContain(`${withheld} and ${MASK}`)
    expect((await send(method, params, { token })).excerpts, method).toBeUndefined()
  }
  const answer = async (method, params) => (await send(method, params, trip)).outcomes[0].value
  expect(await answer('classifySecret', { text: 'Password' })).toEqual({ text: 'Password', isCommon: true })
  expect(await answer('classifySecret', { text: 'marzipan' })).toEqual({ text: 'marzipan' })
  await answer('locate', { selector: 'form', slot: 'target', need: 'enabled' })
  expect((await answer('planFill', { value: 'x' })).secret).toBe(true)
})
