import { browserTest, expect } from '../support/index.ts'

const test = browserTest()

/** A page with one field, `#f`, and a button that reports its value. */
const form = (field) => `${field}<button id="show" onclick="saw(f.value)">Show</button>`

async function valueIn(tab, site) {
  await tab.ok('click', { selector: '#show' })
  return (await site.seen()).at(-1)
}

test('fill replaces the value, fires input and change once each, and never submits', async ({ open, site }) => {
  const tab = await open(`<form onsubmit="saw('submit'); return false">
    <input value="old" oninput="saw(['input', this.value])" onchange="saw(['change', this.value])"></form><button>Away</button>`)
  expect(await tab.ok('fill', { selector: 'input', value: 'new' })).toMatchObject({
    expected: 'new',
    actual: 'new',
    matches: true,
  })
  await tab.ok('click', { selector: 'button' })
  expect(await site.seen()).toEqual([
    ['input', 'new'],
    ['change', 'new'],
  ])
  await tab.ok('fill', { selector: 'input', value: 'two\nlines\n' })
  expect(await site.seen()).not.toContain('submit')
})

test('an empty value clears a field', async ({ open, site }) => {
  const tab = await open(form('<input id="f" value="old">'))
  await tab.ok('fill', { selector: '#f', value: '' })
  expect(await valueIn(tab, site)).toBe('')
})

test('a textarea keeps line breaks and spaces, and takes a long text', async ({ open, site }) => {
  const tab = await open(form('<textarea id="f">old</textarea>'))
  for (const value of [' one\n\n\ttwo \n', 'a long line\n'.repeat(20_000)]) {
    expect((await tab.ok('fill', { selector: '#f', value })).matches).toBe(true)
    expect(await valueIn(tab, site)).toBe(value)
  }
})

test("a React app's state has the values after a re-render", async ({ open, site }) => {
  const app = await site.script(`
    import { useState } from 'react'
    import { createRoot } from 'react-dom/client'
    function App() {
      const [state, setState] = useState({ name: 'x', note: '', day: '', size: 's', gift: false })
      const bind = (id, key = 'value') => ({ id, [key]: state[id], onChange: (event) => setState({ ...state, [id]: event.target[key] }) })
      return <>
        <input {...bind('name')} /><textarea {...bind('note')} /><input type="date" {...bind('day')} />
        <select {...bind('size')}><option>s</option><option>m</option></select><input type="checkbox" {...bind('gift', 'checked')} />
        <button onClick={() => saw(state)}>Save</button>
      </>
    }
    createRoot(document.getElementById('app')).render(<App />)`)
  const tab = await open(`<div id="app"></div><script src="${app}"></script>`)
  const values = { name: 'Ada', note: 'one\ntwo', day: '2026-03-31', gift: true }
  for (const [id, value] of Object.entries(values)) await tab.ok('fill', { selector: `#${id}`, value: String(value) })
  await tab.ok('select', { selector: '#size', value: 'm' })
  await tab.ok('click', { selector: 'button' })
  expect(await site.seen()).toEqual([{ ...values, size: 'm' }])
})

test.for([
  ['date', '2020-01-01', '2026-03-31', '31/03/2026'],
  ['time', '09:00', '14:30', '25:99'],
  ['datetime-local', '2020-01-01T09:00', '2026-03-31T14:30', 'tomorrow'],
  ['month', '2020-01', '2026-03', 'March'],
  ['number', '1', '-12.5', '12 apples'],
  ['range', '10', '75', 'high'],
  ['color', '#000000', '#3366cc', 'blurple'],
])('a %s input takes a good value, and keeps its old one on junk', async ([type, old, good, junk], { open, site }) => {
  const tab = await open(form(`<input id="f" type="${type}" value="${old}">`))
  expect((await tab.call('fill', { selector: '#f', value: junk })).error.code).toBe('VALUE_REJECTED')
  expect(await valueIn(tab, site)).toBe(old)
  expect((await tab.ok('fill', { selector: '#f', value: good })).matches).toBe(true)
  expect(await valueIn(tab, site)).toBe(good)
})

test.for([
  ['readonly', 'NOT_EDITABLE'],
  ['disabled', 'DISABLED'],
])('a %s field is refused and untouched', async ([state, code], { open, site }) => {
  const tab = await open(form(`<input id="f" ${state} value="kept">`))
  expect((await tab.call('fill', { selector: '#f', value: 'new' })).error.code).toBe(code)
  expect(await valueIn(tab, site)).toBe('kept')
})

test('what is no field is refused', async ({ open }) => {
  const tab = await open('<p>Words</p><select><option>a</option></select>')
  expect((await tab.call('fill', { selector: 'p', value: 'x' })).error.code).toBe('NOT_EDITABLE')
  expect((await tab.call('fill', { selector: 'select', value: 'a' })).error.message).toContain('select')
})

test('checkboxes, radios and switches are set from true or false, and only when they differ', async ({
  open,
  site,
}) => {
  const tab =
    await open(`<input type="checkbox" id="box" onchange="saw(this.checked)"><input type="radio" id="dot" onchange="saw('radio')">
    <button role="switch" aria-checked="false" onclick="this.ariaChecked = this.ariaChecked === 'false'; saw('switch')">Dark</button>`)
  for (const value of ['true', 'true', 'false']) await tab.ok('fill', { selector: '#box', value })
  await tab.ok('fill', { selector: '#dot', value: true })
  await tab.ok('fill', { selector: 'button', value: 'true' })
  expect((await tab.call('fill', { selector: '#box', value: 'maybe' })).error.code).toBe('INVALID_ARGUMENT')
  expect(await site.seen()).toEqual([true, false, 'radio', 'switch'])
})

test('a checkbox that the page will not let change is rejected', async ({ open }) => {
  const tab = await open('<input type="checkbox" onclick="return false">')
  expect(await tab.call('fill', { selector: 'input', value: 'true' })).toMatchObject({
    error: { code: 'VALUE_REJECTED' },
    actual: 'false',
  })
})

test('a phone mask is ok and no match, with every digit there, also the second time', async ({ open, site }) => {
  const tab = await open(
    form(
      `<input id="f" oninput="this.value = this.value.replace(/\\D/g, '').replace(/(...)(...)(.*)/, '($1) $2-$3')">`,
    ),
  )
  for (let time = 0; time < 2; time++) {
    const result = await tab.ok('fill', { selector: '#f', value: '5551234567' })
    expect(result).toMatchObject({ expected: '5551234567', actual: '(555) 123-4567', matches: false })
  }
  expect(await valueIn(tab, site)).toBe('(555) 123-4567')
})

test.for([
  ['reverts', `this.value = 'old'`],
  ['reverts a tick later', `setTimeout(() => this.value = 'old')`],
  ['empties', `this.value = ''`],
])('a value that the page %s is rejected', async ([, handler], { open }) => {
  const tab = await open(`<input value="old" oninput="${handler}">`)
  const result = await tab.call('fill', { selector: 'input', value: 'new' })
  expect(result).toMatchObject({ error: { code: 'VALUE_REJECTED' }, expected: 'new', matches: false, dispatched: true })
})

test('a field that the page removes in answer is ok, and the result says so', async ({ open, site }) => {
  const tab = await open('<input onchange="saw(this.value); this.remove()">')
  expect((await tab.ok('fill', { selector: 'input', value: 'done' })).notes.join()).toMatch(/removed/)
  expect(await site.seen()).toEqual(['done'])
})

test('clearing a mask that is already empty is no rejection', async ({ open }) => {
  const tab = await open(`<input value="(___) ___" oninput="this.value ||= '(___) ___'">`)
  expect(await tab.ok('fill', { selector: 'input', value: '' })).toMatchObject({ actual: '(___) ___', matches: false })
})

test('a styled switch and slider are set through the real controls that they hide', async ({ open, site }) => {
  const tab = await open(`<style>input { position: absolute; clip: rect(0, 0, 0, 0) }</style>
    <div id="switch" onclick="saw(this.firstChild.checked = true)"><input type="checkbox">Wi-Fi</div>
    <div id="slider"><input type="range" onchange="saw(this.value)">Volume</div>`)
  await tab.ok('fill', { selector: '#switch', value: 'true' })
  await tab.ok('fill', { selector: '#slider', value: '40' })
  expect(await site.seen()).toEqual([true, '40'])
})

test('a date picker that commits on blur has the value, and keeps the focus', async ({ open, site }) => {
  const tab = await open('<input class="flatpickr-input" onblur="saw(this.value)">')
  await tab.ok('fill', { selector: 'input', value: '2026-03-31' })
  expect(await site.seen()).toEqual(['2026-03-31'])
  expect((await tab.ok('inspect')).page.focus).toBe(tab.opened.page.controls[0].ref)
})

test('a half-ticked box reads as mixed, and is set either way', async ({ open }) => {
  const tab = await open(`<input type="checkbox" id="off"><input type="checkbox" id="on">
    <b id="cycle" role="checkbox" aria-checked="mixed"
      onclick="this.ariaChecked = { false: 'mixed', mixed: 'true', true: 'false' }[this.ariaChecked]">All</b>
    <script>off.indeterminate = on.indeterminate = true</script>`)
  expect(tab.opened.page.controls.map(({ mixed }) => mixed)).toEqual([true, true, true])
  expect(tab.opened.page.text).toContain('"All" mixed]')
  expect((await tab.ok('observe', { selector: '#off' })).observed).toMatchObject({ checked: false, mixed: true })
  for (const [selector, checked] of [
    ['#off', false],
    ['#on', true],
    ['#cycle', false],
    ['#cycle', true],
  ]) {
    const { matches, observed } = await tab.ok('fill', { selector, value: `${checked}`, observe: selector })
    expect([matches, observed.checked, observed.mixed]).toEqual([true, checked, undefined])
  }
})
