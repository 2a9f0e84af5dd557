import { browserTest, expect } from '../support/index.ts'
import { refTo } from '../support/reading.ts'

const test = browserTest()

const ROWS = {
  'table rows': (text) => `<table>${text.map((one) => `<tr><td><span>${one}</span><td>BUTTON</tr>`).join('')}</table>`,
  'plain cards': (text) => text.map((one) => `<div><p><span>${one}</span></p><div>BUTTON</div></div>`).join(''),
  'rows of fields': (text) => text.map((one) => `<div><input value="${one}"> BUTTON</div>`).join(''),
}
const DELETE = '<button onclick="saw(`deleted`)">Delete</button>'

/** Has the page run `script` without the agent being shown the outcome. */
async function changeUnseen(tab) {
  await tab.ok('click', { selector: '#change', observe: '#change' })
}

function changer(script) {
  return `<p><button id="change">Change</button></p><script>change.onclick = () => { ${script} }</script>`
}

test('a node keeps its ref from one look to the next', async ({ open }) => {
  const tab = await open('<button>One</button><button>Two</button>')
  expect((await tab.ok('inspect')).page.controls).toEqual(tab.opened.page.controls)
})

test('a ref is stale in another tab and after a reload, and is never given again', async ({ open, site }) => {
  const [first, second] = [await open(DELETE), await open(DELETE)]
  const ref = refTo(first.opened, 'Delete')
  expect((await second.call('click', { selector: ref })).error.code).toBe('STALE_REF')
  const reloaded = await first.ok('reload')
  expect((await first.call('click', { selector: ref })).error.code).toBe('STALE_REF')
  expect(new Set([first.opened, second.opened, reloaded].map((result) => refTo(result, 'Delete'))).size).toBe(3)
  expect(await site.seen()).toEqual([])
})

test('a ref is stale once a look-alike has replaced its row', async ({ open, site }) => {
  const tab = await open(`<ul id="list"><li>Ada ${DELETE}</li></ul>${changer('list.innerHTML += ""')}`)
  await changeUnseen(tab)
  expect((await tab.call('click', { selector: refTo(tab.opened, 'Delete') })).error.code).toBe('STALE_REF')
  expect(await site.seen()).toEqual([])
})

for (const [kind, rows] of Object.entries(ROWS)) {
  test.for([
    [
      ['Ada', 'Bo'],
      ['Bo', 'Cy'],
    ],
    [
      ['Order 1', 'Order 2'],
      ['Order 3', 'Order 4'],
    ],
    [
      ['09:00', '09:30'],
      ['10:00', '10:30'],
    ],
  ])(`a ref is stale when ${kind} showing %s are reused for %s`, async ([before, after], { open, site }) => {
    const reuse = `document.querySelectorAll('span, input').forEach((one, index) => {
      one[one.localName === 'input' ? 'value' : 'textContent'] = ${JSON.stringify(after)}[index] })`
    const tab = await open(rows(before).replaceAll('BUTTON', DELETE) + changer(reuse))
    const old = refTo(tab.opened, 'Delete')
    await changeUnseen(tab)
    expect((await tab.call('click', { selector: old })).error?.code).toBe('STALE_REF')
    const fresh = refTo(await tab.ok('inspect'), 'Delete')
    expect((await tab.call('click', { selector: old })).error?.code).toBe('STALE_REF')
    expect(await site.seen()).toEqual([])
    await tab.ok('click', { selector: fresh })
    expect(await site.seen()).toEqual(['deleted'])
  })
}

test("a row's refs survive the agent filling in its field", async ({ open, site }) => {
  const tab = await open(ROWS['rows of fields'](['Ada', 'Bo']).replaceAll('BUTTON', DELETE))
  const [field, button] = tab.opened.page.controls
  await tab.ok('fill', { selector: field.ref, value: 'Adele', observe: field.ref })
  await tab.ok('click', { selector: button.ref })
  expect(await site.seen()).toEqual(['deleted'])
})

test('a ref is stale when its button has come to do something else', async ({ open, site }) => {
  const tab = await open(`<button id="b" onclick="saw(1)">Keep</button>${changer('b.textContent = "Erase"')}`)
  await changeUnseen(tab)
  expect((await tab.call('click', { selector: refTo(tab.opened, 'Keep') })).error.code).toBe('STALE_REF')
  expect(await site.seen()).toEqual([])
})

test.for([
  ['12:00:59', '12:01:00'],
  ['59 seconds ago', '1 minute ago'],
  ['9 views', '10 views'],
])('a ref keeps working when its row ticks from %s to %s', async ([before, after], { open, site }) => {
  const row = (name) => `<li>${name} <span>${before}</span> ${DELETE}</li>`
  const tick = `for (const one of document.querySelectorAll('span')) one.textContent = '${after}'`
  const tab = await open(`<ul>${row('Ada')}${row('Bo')}</ul>${changer(tick)}`)
  await changeUnseen(tab)
  await tab.ok('click', { selector: refTo(tab.opened, 'Delete') })
  expect(await site.seen()).toEqual(['deleted'])
})

test('a ref keeps working on a button that counts its clicks', async ({ open, site }) => {
  const tab = await open(`<script>let n = 0</script>
    <button onclick="saw(++n); textContent = 'Clicked ' + n + (n > 1 ? ' times' : ' time')">Clicked 0 times</button>`)
  const selector = refTo(tab.opened, 'Clicked 0 times')
  for (let click = 0; click < 3; click++) await tab.ok('click', { selector, observe: 'body' })
  expect(await site.seen()).toEqual([1, 2, 3])
})

test('a ref keeps working when rows around it come and go', async ({ open, site }) => {
  const tab = await open(
    ROWS['plain cards'](['Ada', 'Bo']).replaceAll('BUTTON', DELETE) + changer('document.querySelector("div").remove()'),
  )
  await changeUnseen(tab)
  await tab.ok('click', { selector: refTo(tab.opened, 'Delete', 1) })
  expect(await site.seen()).toEqual(['deleted'])
})

test("the choice that a picker draws beside its input is no part of its row's meaning", async ({ open }) => {
  const tab = await open(`<li><b>Ada</b><div class="ant-select"><input role="combobox"
    oninput="this.nextSibling.textContent = this.value"><span>Reader</span></div></li>
    <button onclick="document.querySelector('b').textContent = 'Bob'">Next</button>`)
  const selector = tab.opened.page.controls[0].ref
  await tab.ok('fill', { selector, value: 'Editor' })
  await tab.ok('fill', { selector, value: 'Owner' })
  await tab.ok('click', { selector: 'button' })
  expect((await tab.call('fill', { selector, value: 'Reader' })).error.code).toBe('STALE_REF')
})
