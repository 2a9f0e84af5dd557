import { browserTest, expect } from '../support/index.ts'

const test = browserTest()

const SIZES = `<option value="">Choose</option><option value="s">Small</option><option value="m">Medium</option>
  <option value="l" disabled>Large</option><optgroup disabled><option>Huge</option></optgroup>`

test('an option is chosen by value or by label', async ({ open, site }) => {
  const tab = await open(`<select oninput="saw('input')" onchange="saw(this.value)">${SIZES}</select>`)
  expect(await tab.ok('select', { selector: 'select', value: 's' })).toMatchObject({
    expected: 's',
    actual: 's',
    matches: true,
  })
  await tab.ok('select', { selector: 'select', value: 'Medium' })
  await tab.ok('select', { selector: 'select', value: '' })
  expect(await site.seen()).toEqual(['input', 's', 'input', 'm', 'input', ''])
})

test("a value wins over another option's label, and the result says which was chosen", async ({ open, site }) => {
  const tab = await open(
    `<select onchange="saw(this.selectedIndex)"><option>none</option><option value="1">2</option><option value="2">Three</option></select>`,
  )
  expect(JSON.stringify(await tab.ok('select', { selector: 'select', value: '2' }))).toContain('Three')
  expect(await site.seen()).toEqual([2])
})

test('a missing, inexact or disabled option is refused with the options', async ({ open, site }) => {
  const tab = await open(`<select onchange="saw(this.value)">${SIZES}</select>`)
  for (const value of ['Tiny', 'Med', 'Large', 'Huge']) {
    const { error } = await tab.call('select', { selector: 'select', value })
    expect(error).toMatchObject({ code: 'NO_SUCH_OPTION', options: ['Choose', 'Small', 'Medium'] })
  }
  expect(await site.seen()).toEqual([])
})

test('values replaces a multiple choice, and is refused for a single one', async ({ open, site }) => {
  const tab = await open(`<select id="one" onchange="saw('one')">${SIZES}</select>
    <select id="many" multiple onchange="saw([...this.selectedOptions].map((one) => one.value))"><option selected>x</option>${SIZES}</select>`)
  expect(await tab.ok('select', { selector: '#many', values: ['Medium', 's'] })).toMatchObject({
    actual: ['s', 'm'],
    matches: true,
  })
  await tab.ok('select', { selector: '#many', values: [] })
  expect((await tab.call('select', { selector: '#one', values: ['s', 'm'] })).error.code).toBe('INVALID_ARGUMENT')
  expect(await site.seen()).toEqual([['s', 'm'], []])
})

test('a choice that the page resets a tick later is rejected', async ({ open }) => {
  const tab = await open(`<select onchange="setTimeout(() => this.value = '')">${SIZES}</select>`)
  expect(await tab.call('select', { selector: 'select', value: 'm' })).toMatchObject({
    error: { code: 'VALUE_REJECTED' },
    actual: '',
  })
})

async function openReactSelect({ open, site }, props) {
  const app = await site.script(`
    import { createRoot } from 'react-dom/client'
    import Select from 'react-select'
    const options = ['Apple', 'Apple pie', 'Banana', 'Cherry'].map((label) => ({ label, value: label.toLowerCase() }))
    const report = (choice) => saw([choice].flat().map((one) => one.value))
    createRoot(document.getElementById('app')).render(<Select aria-label="Fruit" options={options} onChange={report} ${props} />)`)
  return open(`<div id="app"></div><script src="${app}"></script>`)
}

test.for(['', 'isSearchable={false}', 'menuPortalTarget={document.body}'])(
  'react-select %s is opened, chosen from and read back',
  async (props, { open, site }) => {
    const tab = await openReactSelect({ open, site }, props)
    expect(await tab.ok('select', { selector: 'text=Fruit', value: 'Cherry' })).toMatchObject({
      actual: 'Cherry',
      matches: true,
    })
    await tab.ok('select', { selector: '#app', value: 'Apple' })
    const { error } = await tab.call('select', { selector: 'text=Fruit', value: 'Durian' })
    expect(error).toMatchObject({ code: 'NO_SUCH_OPTION', options: ['Apple', 'Apple pie', 'Banana', 'Cherry'] })
    expect(await site.seen()).toEqual([['cherry'], ['apple']])
  },
)

test('a react-select that keeps its old choice is rejected', async ({ open, site }) => {
  const tab = await openReactSelect({ open, site }, 'value={options[1]}')
  expect(await tab.call('select', { selector: '#app', value: 'Apple' })).toMatchObject({
    error: { code: 'VALUE_REJECTED' },
    actual: 'Apple pie',
  })
})

test('a multiple react-select has its choices replaced', async ({ open, site }) => {
  const tab = await openReactSelect({ open, site }, 'isMulti')
  expect((await tab.ok('select', { selector: '#app', values: ['Banana', 'Cherry'] })).matches).toBe(true)
  expect((await site.seen()).at(-1)).toEqual(['banana', 'cherry'])
  // What is chosen has left the list, and only its chip can take it away.
  expect((await tab.ok('select', { selector: '#app', values: ['Cherry', 'Apple'] })).matches).toBe(true)
  expect((await site.seen()).at(-1)).toEqual(['cherry', 'apple'])
})

test('a listbox that is always open has its choices replaced', async ({ open, site }) => {
  const tab = await open(`<ul role="listbox" aria-multiselectable="true"
    onclick="const one = event.target; one.ariaSelected = one.ariaSelected !== 'true'; saw([one.textContent, one.ariaSelected])">
    <li role="option" aria-selected="true">Red</li><li role="option" aria-selected="true">Green</li><li role="option">Blue</li></ul>`)
  expect((await tab.ok('select', { selector: 'ul', values: ['Green', 'Blue'] })).matches).toBe(true)
  expect((await site.seen()).sort()).toEqual([
    ['Blue', 'true'],
    ['Red', 'false'],
  ])
})

test('a picker is worked whose input is covered, and whose roles are on a hidden copy of its list', async ({
  open,
  site,
}) => {
  const tab =
    await open(`<div style="position: relative; width: 200px" onmousedown="popup.hidden = false; it.ariaExpanded = true">
      <div style="opacity: 0"><input id="it" role="combobox" aria-controls="copy" aria-expanded="false" readonly></div>
      <span id="shown" style="position: absolute; inset: 0">Row 0</span></div>
    <div id="popup" hidden style="position: absolute">
      <div id="copy" role="listbox" style="height: 0; overflow: hidden"><div role="option">0</div></div>
      <div id="rows" style="height: 100px; overflow: hidden" onscroll="draw()" onclick="choose(event.target.textContent)"></div></div>
    <script>
      function draw() {
        const first = Math.floor(rows.scrollTop / 20)
        const drawn = [0, 1, 2, 3, 4].map((n) => '<div class="list-item" style="height: 20px">Row ' + (first + n) + '</div>')
        rows.innerHTML = '<div style="height: 600px; box-sizing: border-box; padding-top: ' + first * 20 + 'px">' + drawn.join('') + '</div>'
      }
      function choose(label) { saw(shown.textContent = label); popup.hidden = true; it.ariaExpanded = false }
      draw()
    </script>`)
  expect((await tab.ok('select', { selector: '#shown', value: 'Row 17' })).matches).toBe(true)
  expect(await site.seen()).toEqual(['Row 17'])
})

test('a search that finds nothing leaves the old choice in the field', async ({ open, site }) => {
  const tab =
    await open(`<div id="it"><input role="combobox" aria-controls="list" value="Red" oninput="saw(this.value)">
    <ul id="list" role="listbox"><li role="option">Red</li></ul></div>`)
  expect((await tab.call('select', { selector: '#it', value: 'Mauve' })).error.code).toBe('NO_SUCH_OPTION')
  expect(await site.seen()).toEqual(['Mauve', 'Red'])
})

test('an option in a list that has shut is not taken for the choice', async ({ open }) => {
  const tab =
    await open(`<div><button role="combobox" aria-controls="list" onclick="list.style.visibility = ''">Red</button>
    <ul id="list" role="listbox" style="visibility: hidden" onclick="this.style.visibility = 'hidden'"><li role="option">Blue</li></ul></div>`)
  const result = await tab.call('select', { selector: 'button', value: 'Blue' })
  expect(result).toMatchObject({ error: { code: 'VALUE_REJECTED' }, actual: 'Red' })
})

test('an option that is marked only because it is highlighted is still clicked', async ({ open, site }) => {
  const tab = await open(`<div role="combobox" aria-controls="list"><span id="chip"></span>&nbsp;</div>
    <ul id="list" role="listbox" aria-multiselectable="true" onclick="saw(chip.textContent = event.target.textContent)">
    <li role="option" class="is-highlighted" aria-selected="true">Red</li></ul>`)
  await tab.ok('select', { selector: '[role=combobox]', values: ['Red'] })
  expect(await site.seen()).toEqual(['Red'])
})

test('a picker that still says that it is open is opened again', async ({ open }) => {
  const tab = await open(`<div id="box" role="combobox" tabindex="0" aria-expanded="true" aria-controls="list"
      onclick="list.hidden = false">Fuzzy</div>
    <div id="list" role="listbox" hidden onclick="box.textContent = event.target.textContent; hidden = true">
      <p role="option">Fuzzy</p><p role="option">Exact</p></div>`)
  expect(await tab.ok('select', { selector: '#box', value: 'Exact' })).toMatchObject({ actual: 'Exact', matches: true })
})

test('a long list that is drawn whole is searched at once, and a choice is read back from two lines', async ({
  open,
}) => {
  const options = Array.from({ length: 600 }, (_, n) => `<div role="option"><p>Issue ${n}</p><p>shop</p></div>`)
  const tab =
    await open(`<div><b>Needs</b><input role="combobox" readonly aria-controls="menu" onclick="menu.hidden = !menu.hidden"><div id="shown"></div></div>
    <div id="menu" role="listbox" hidden style="height: 40px; overflow: auto"
      onclick="shown.innerHTML = event.target.closest('[role]').innerHTML; hidden = true">${options.join('')}</div>`)
  expect((await tab.call('select', { selector: 'input', value: 'None' })).error.message).toContain(
    'Choose one of its options',
  )
  expect(await tab.ok('select', { selector: 'input', value: 'Issue 3 shop' })).toMatchObject({ matches: true })
})
