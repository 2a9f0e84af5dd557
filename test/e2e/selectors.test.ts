import { browserTest, expect } from '../support/index.ts'
import { refTo } from '../support/reading.ts'

const test = browserTest()

test('text= wants the whole text, and a control wins over plain text', async ({ open, site }) => {
  const tab = await open(`<h1 onmouseover="saw('heading')">Save</h1><button onclick="saw('all')">Save all</button>
    <button onclick="saw('save')"> <b>Sa</b>ve </button><button aria-label="Close" onclick="saw('close')">×</button>`)
  for (const selector of ['text=Save', 'text="Save all"', 'text=Close', 'text=×']) await tab.ok('click', { selector })
  expect(await site.seen()).toEqual(['save', 'all', 'close', 'close'])
  expect((await tab.call('click', { selector: 'text=Sav' })).error.code).toBe('NOT_FOUND')
})

test("text= with a label's words means its field, and plain text can be named too", async ({ open, site }) => {
  const tab = await open('<label for="a">City</label><input id="a" oninput="saw(value)"><p>Total: <b>5</b> kr</p>')
  await tab.ok('fill', { selector: 'text=City', value: 'Oslo' })
  expect(await site.seen()).toEqual(['Oslo'])
  expect((await tab.ok('observe', { selector: 'text=Total: 5 kr' })).observed).toMatchObject({
    count: 1,
    selector: 'body > p',
  })
})

test('hidden matches do not count', async ({ open, site }) => {
  const tab = await open(
    `<button hidden>Go</button><button onclick="saw('shown')">Go</button><a hidden href="/">Away</a>`,
  )
  for (const selector of ['button', 'text=Go']) await tab.ok('click', { selector })
  expect(await site.seen()).toEqual(['shown', 'shown'])
  expect((await tab.call('click', { selector: 'a' })).error.code).toBe('NOT_VISIBLE')
})

test('several matches are refused, with candidates that their rows tell apart', async ({ open, site }) => {
  const row = (name) => `<li>${name} <button onclick="saw('${name}')">Delete</button></li>`
  const tab = await open(`<ul>${row('Ada')}${row('Bo')}</ul>`)
  const { error } = await tab.call('click', { selector: 'text=Delete' })
  expect(error.code).toBe('AMBIGUOUS_SELECTOR')
  await tab.ok('click', { selector: error.candidates.find(({ row }) => row.includes('Bo')).ref })
  expect(await site.seen()).toEqual(['Bo'])
})

test('a ref works as models copy it', async ({ open, site }) => {
  const tab = await open('<button onclick="saw(1)">Go</button>')
  const ref = refTo(tab.opened, 'Go')
  for (const selector of [`[${ref}]`, `ref=${ref}`, `@${ref}`, `[${ref} button "Go"]`])
    await tab.ok('click', { selector })
  expect(await site.seen()).toHaveLength(4)
})

test('a selector is data: bad CSS is refused, and nothing in it runs', async ({ open, site }) => {
  const tab = await open('<button title="a >>> b">Go</button>')
  for (const selector of ['button:has-text("Go")', `'); saw('ran'); ('`, '//button', 'aside >>> ((']) {
    expect((await tab.call('observe', { selector })).error?.code, selector).toBe('INVALID_ARGUMENT')
  }
  expect((await tab.ok('observe', { selector: '[title="a >>> b"]' })).observed.count).toBe(1)
  expect((await tab.call('observe', { selector: 'a'.repeat(8_193) })).error.code).toBe('TOO_LARGE')
  expect(await site.seen()).toEqual([])
})

test('a text that matches nothing is answered with the nearest names, and plain punctuation will do', async ({
  open,
}) => {
  const tab = await open('<button>Save changes</button><button>Don’t send…</button><button hidden>Save all</button>')
  const { error } = await tab.call('click', { selector: 'text=save' })
  expect(error).toMatchObject({ code: 'NOT_FOUND', message: expect.stringContaining('Nearest: «Save changes».') })
  expect((await tab.call('click', { selector: 'Save changes' })).error.message).toContain('put text= before them')
  expect((await tab.ok('click', { selector: "text=Don't send..." })).target.name).toBe('Don’t send…')
})
