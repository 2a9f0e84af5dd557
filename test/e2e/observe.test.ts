import { browserTest, expect } from '../support/index.ts'

const test = browserTest()

test('one element is read with its text, value and state', async ({ open }) => {
  const tab =
    await open(`<div id="sum">Total <b>5</b><i hidden>Unseen</i><p>paid</p></div><input id="city" value="Oslo">
    <input id="gift" type="checkbox" checked><select><option value="l">Large</select><p id="gone" hidden>Gone</p>`)
  const observed = async (selector) => (await tab.ok('observe', { selector })).observed
  expect(await observed('#sum')).toEqual({
    matched: true,
    count: 1,
    text: 'Total 5\npaid',
    visible: true,
    selector: '#sum',
  })
  expect(await observed('#city')).toMatchObject({ value: 'Oslo' })
  expect(await observed('#gift')).toMatchObject({ checked: true })
  expect(await observed('select')).toMatchObject({ text: 'Large', value: 'l' })
  expect(await observed('#gone')).toMatchObject({ matched: true, visible: false })
})

test('no match is an answer, and several give the count and the first', async ({ open }) => {
  const tab = await open('<p>One</p><p>Two</p>')
  expect((await tab.ok('observe', { selector: 'h1' })).observed).toEqual({ matched: false, count: 0 })
  expect((await tab.ok('observe', { selector: 'p' })).observed).toMatchObject({ count: 2, text: 'One' })
})

test('text and value go to 4,000 characters', async ({ open }) => {
  const tab = await open(`<p>${'a'.repeat(4_000)}</p><textarea>${'😀'.repeat(3_000)}</textarea>`)
  expect((await tab.ok('observe', { selector: 'p' })).observed.text).toBe('a'.repeat(4_000))
  expect((await tab.ok('observe', { selector: 'textarea' })).observed.value).toBe(`${'😀'.repeat(1_999)}…`)
})

test("an action's observe shows the element after the page has reacted", async ({ open }) => {
  const tab = await open(
    '<button onclick="requestAnimationFrame(() => { out.textContent++ })">Add</button><p id="out">1</p>',
  )
  expect((await tab.ok('click', { selector: 'button', observe: '#out' })).observed.text).toBe('2')
})

test('a ref whose own text has changed gives the new text, unless its row is another record now', async ({ open }) => {
  const row = (name) =>
    `<li>${name} <i>open</i> <a href="#" onclick="this.previousElementSibling.textContent = 'done'; this.text = 'Reopen'">Close</a>`
  const tab =
    await open(`<button onclick="this.textContent = 'Following'">Follow</button><ul>${row('Tea')}${row('Milk')}</ul>
    <button onclick="document.querySelector('li').firstChild.data = 'Rice '">Next</button>`)
  const [follow, close] = tab.opened.page.controls.map(({ ref }) => ref)
  expect((await tab.ok('click', { selector: follow, observe: follow })).observed.text).toBe('Following')
  expect((await tab.ok('click', { selector: close, observe: close })).observed.text).toBe('Reopen')
  await tab.ok('click', { selector: 'text=Next', observe: 'button' })
  expect((await tab.call('observe', { selector: close })).error.code).toBe('STALE_REF')
})
