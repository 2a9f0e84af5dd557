import { browserTest, expect } from '../support/index.ts'

const test = browserTest()

const WATCH_KEYS = `<script>addEventListener('keydown', (event) => saw([event.target.id || event.target.localName, event.key]))</script>`
const NAMED = [
  ...'Enter Tab Escape Backspace Delete ArrowLeft ArrowRight ArrowUp ArrowDown Home End PageUp PageDown Insert'.split(
    ' ',
  ),
  ...'Shift Control Alt Meta F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12'.split(' '),
]

test('every named key arrives, in any letter case', async ({ open, site }) => {
  const tab = await open(`<input onkeydown="saw(event.isTrusted && event.key); return false">`)
  for (const key of [...NAMED, 'space']) await tab.ok('press_key', { selector: 'input', key: key.toUpperCase() })
  expect(await site.seen()).toEqual([...NAMED, ' '])
})

test('anything else is refused with the list of keys', async ({ open, site }) => {
  const tab = await open(WATCH_KEYS)
  for (const key of ['Ctrl+A', 'hello', 'F13']) {
    const { error } = await tab.call('press_key', { key })
    expect(error).toMatchObject({ code: 'UNKNOWN_KEY', message: expect.stringContaining('PageDown') })
  }
  expect(await site.seen()).toEqual([])
})

test('a key goes to the selector, else to the focus, else to the page', async ({ open, site }) => {
  const tab = await open(`<input id="one"><input id="two">${WATCH_KEYS}`)
  await tab.ok('press_key', { key: 'a' })
  await tab.ok('press_key', { key: 'b', selector: '#two' })
  await tab.ok('press_key', { key: 'c' })
  expect(await site.seen()).toEqual([
    ['body', 'a'],
    ['two', 'b'],
    ['two', 'c'],
  ])
})

test('keys for something that cannot take the focus go nowhere else', async ({ open, site }) => {
  const tab = await open(`<input autofocus><p>Words</p><input id="off" disabled>${WATCH_KEYS}`)
  expect((await tab.call('press_key', { key: 'a', selector: 'p' })).ok).toBe(false)
  expect((await tab.call('type', { text: 'a', selector: '#off' })).error.code).toBe('DISABLED')
  expect(await site.seen()).toEqual([])
})

test('modifiers are flags with no events of their own, and a chord inserts nothing', async ({ open, site }) => {
  const tab = await open(`<input oninput="saw(this.value)"
    onkeydown="saw([event.key, ...['ctrl', 'shift', 'alt', 'meta'].filter((name) => event[name + 'Key'])])">`)
  for (const name of ['ctrl', 'alt', 'meta', 'shift'])
    await tab.ok('press_key', { selector: 'input', key: 'g', modifiers: [name] })
  expect(await site.seen()).toEqual([['g', 'ctrl'], ['g', 'alt'], ['g', 'meta'], ['G', 'shift'], 'G'])
})

test('Enter submits, Tab moves on, and editing keys edit', async ({ open, site }) => {
  const tab = await open(
    `<form onsubmit="saw([a.value, b.value]); return false"><input id="a" value="tea"><input id="b" value="old"><button>Go</button></form>`,
  )
  await tab.ok('press_key', { selector: '#a', key: 'Backspace' })
  await tab.ok('press_key', { key: 'Tab' })
  await tab.ok('press_key', { key: 'End' })
  await tab.ok('press_key', { key: 'a', modifiers: [process.platform === 'darwin' ? 'meta' : 'ctrl'] })
  await tab.ok('type', { text: 'new' })
  await tab.ok('press_key', { key: 'Enter' })
  expect(await site.seen()).toEqual([['te', 'new']])
})

test('a key is repeated and held, within the limits', async ({ open, site }) => {
  const tab = await open(
    `<input onkeydown="if (!event.repeat) down = event.timeStamp" onkeyup="saw(event.timeStamp - down >= 190)">`,
  )
  const press = { selector: 'input', key: 'ArrowUp' }
  expect((await tab.call('press_key', { ...press, holdMs: 5001 })).error.code).toBe('INVALID_ARGUMENT')
  expect(await tab.ok('press_key', { ...press, count: 2, holdMs: 200 })).toMatchObject({ completed: 2, requested: 2 })
  expect(await site.seen()).toEqual([true, true])
})

test('repeated keys stop when their element is replaced', async ({ open, site }) => {
  const tab = await open(`<input id="one" onkeyup="this.replaceWith(this.cloneNode())">${WATCH_KEYS}`)
  const result = await tab.call('press_key', { selector: 'input', key: 'a', count: 3 })
  expect(result).toMatchObject({ error: { code: 'TARGET_CHANGED' }, completed: 1 })
  expect(await site.seen()).toEqual([['one', 'a']])
})

test('type sends a key for each character, after what is there', async ({ open, site }) => {
  const tab = await open(
    `<input type="email" value="a@" onkeydown="saw([event.key, event.keyCode])" onkeyup="saw(this.value)">`,
  )
  await tab.ok('type', { selector: 'input', text: 'B.' })
  expect(await site.seen()).toEqual([['B', 66], 'a@B', ['.', 190], 'a@B.'])
})

test('one type fills six boxes that pass the focus on', async ({ open, site }) => {
  const tab = await open(`${'<input maxlength="1" oninput="this.nextElementSibling.focus()">'.repeat(6)}
    <button onfocus="saw([...document.querySelectorAll('input')].map((box) => box.value))">Verify</button>`)
  await tab.ok('type', { selector: 'input:first-of-type', text: '493817' })
  expect(await site.seen()).toEqual([[...'493817']])
})

test('boxes that pass the focus on only after drawing get one character each too', async ({ open, site }) => {
  const tab =
    await open(`${'<input maxlength="1" oninput="requestAnimationFrame(() => this.nextElementSibling.focus())">'.repeat(6)}
    <button onfocus="saw([...document.querySelectorAll('input')].map((box) => box.value))">Verify</button>`)
  await tab.ok('type', { selector: 'input:first-of-type', text: '493817' })
  expect(await site.seen()).toEqual([[...'493817']])
})

test.for(['fill', 'type'])(
  '%s enters Japanese, Arabic, emoji and punctuation exactly',
  async (tool, { open, site }) => {
    const text = '日本語 مرحبا 👩‍👩‍👧‍👦🇯🇵 é ~`!@#$%^&*()_+-={}[]|\\:;"\'<>,.?/\nsecond line'
    const tab = await open(`<textarea></textarea><button onclick="saw(this.previousSibling.value)">Send</button>`)
    await tab.ok(tool, { selector: 'textarea', [tool === 'fill' ? 'value' : 'text']: text })
    await tab.ok('click', { selector: 'button' })
    expect(await site.seen()).toEqual([text])
  },
)

test('typing into a read-only field is refused', async ({ open, site }) => {
  const tab = await open(`<input readonly value="fixed">${WATCH_KEYS}`)
  expect((await tab.call('type', { selector: 'input', text: 'x' })).error.code).toBe('NOT_EDITABLE')
  expect(await site.seen()).toEqual([])
})

test('a code typed over six boxes is masked in each, though only the first is marked', async ({ open }) => {
  const box = (more = '') => `<input maxlength="1" ${more} oninput="this.nextElementSibling?.focus()">`
  const tab = await open(`<div>${box('autocomplete="one-time-code"')}${box().repeat(5)}</div>`)
  const { changes } = await tab.ok('type', { selector: 'input:first-of-type', text: 'ZQXJZQ' })
  const { page } = await tab.ok('inspect')
  expect(page.controls.filter(({ value }) => value)).toHaveLength(6)
  expect(changes + page.text + page.controls.map(({ value }) => value)).not.toMatch(/[ZQXJ]/)
})
