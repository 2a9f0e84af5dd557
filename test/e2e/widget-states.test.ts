import { browserTest, expect } from '../support/index.ts'

const test = browserTest()

const SIZELESS = 'style="position: absolute; width: 0; height: 0; margin: 0; opacity: 0"'
const TRACK = '<span style="display: block; width: 40px; height: 20px; background: gray; cursor: pointer"></span>'

/** It cancels the click, so its box never follows. */
const scriptedSwitch = (naming) => `<div style="width: 40px" onclick="event.preventDefault();
  box.ariaChecked = box.ariaChecked !== 'true'; saw(box.ariaChecked)"><input id="box" type="checkbox" role="switch"
  aria-checked="false" ${naming} ${SIZELESS}>${TRACK}</div><style>.radio:checked + span { color: red }</style>`

test.for([
  ['a label', `<label for="box">Notify</label>${scriptedSwitch('')}`],
  ['no label', scriptedSwitch('aria-label="Notify"')],
])(
  'a switch that a script draws, with %s, is one control in the state that it shows',
  async ([, html], { open, site }) => {
    const tab = await open(html)
    expect(tab.opened.page.text).toContain('switch "Notify"]')
    expect(tab.opened.page.controls).toHaveLength(1)
    const [{ ref: selector }] = tab.opened.page.controls

    expect((await tab.ok('click', { selector })).changes).toContain('switch "Notify" checked')
    expect((await tab.ok('observe', { selector })).observed).toMatchObject({ checked: true, visible: true })
    await tab.ok('fill', { selector, value: 'true' })
    expect(await site.seen()).toEqual(['true'])
  },
)

test.for(['localhost', '127.0.0.1'])(
  'a switch that CSS from %s draws goes by its box, when the page forgets aria-checked',
  async (host, { open, site }) => {
    const send = (_request, response) =>
      response.writeHead(200, { 'content-type': 'text/css' }).end('input:checked + span { outline: solid }')
    const tab = await open(`<link rel="stylesheet" href="${site.route('/style.css', send, { host })}">
    <label><input type="checkbox" role="switch" aria-checked="false" ${SIZELESS}>${TRACK}Notify</label>`)
    expect((await tab.ok('click', { selector: 'text=Notify' })).changes).toContain('switch "Notify" checked')
  },
)

test('a slider with parts to click shows its value', async ({ open }) => {
  const { opened } = await open(`<div role="slider" aria-label="Rating" aria-valuenow="2" tabindex="0">
    <button>1</button><button>2</button><button>3</button></div>`)
  expect(opened.page.text).toContain('slider "Rating" = "2"')
})

test('a calendar tells the chosen day from today, and refuses a day that is struck off', async ({ open }) => {
  const day = (number, more) => `<span onclick="saw(${number})" ${more}>${number}</span>`
  const tab = await open(`<style>span { cursor: pointer } .day-disabled, .booked { cursor: not-allowed }</style>
    ${day(1, 'class="day" aria-current="date"')} ${day(2, 'class="day day-selected"')}
    ${day(3, 'class="day day-disabled"')} ${day(4, 'class="day booked"')} ${day(5, 'class="day fade-enter-active"')}`)
  const namesOf = (state) => tab.opened.page.controls.flatMap((control) => (control[state] ? control.name : []))
  expect(tab.opened.page.controls).toHaveLength(5)
  expect([namesOf('selected'), namesOf('disabled')]).toEqual([['2'], ['3']])
  expect((await tab.call('click', { selector: 'text=3' })).error.code).toBe('DISABLED')
})

test('fill makes a picker take its value, though that waits to see the focus stay away', async ({ open, site }) => {
  const tab = await open(`<div class="date-picker"><input></div><script>
    let hasFocus
    addEventListener('focusin', () => { hasFocus = true })
    addEventListener('focusout', ({ target }) => {
      hasFocus = false
      requestAnimationFrame(() => hasFocus || saw([target.value, document.activeElement === target]))
    })</script>`)
  await tab.ok('fill', { selector: 'input', value: '2027-03-04' })
  await site.untilSeen(['2027-03-04', true])
})

test('fill tells what a number field makes of a value that is out of its range', async ({ open }) => {
  const tab = await open('<input role="spinbutton" value="1" onblur="value = Math.min(value, 10)">')
  expect(await tab.call('fill', { selector: 'input', value: '50' })).toMatchObject({ actual: '10', matches: false })
})

test('a box that lies beneath its drawing, and a picker whose input takes no pointer, can be clicked', async ({
  open,
  site,
}) => {
  const tab = await open(`<div style="position: relative; width: 99px" onclick="saw('box')">
      <input type="checkbox" style="position: absolute; opacity: 0; z-index: -1"><label style="display: block; height: 24px">Agree</label></div>
    <div style="height: 56px; width: 200px" onclick="saw('picker')"><input role="combobox" style="pointer-events: none"></div>`)
  await tab.ok('click', { selector: '[type=checkbox]' })
  await tab.ok('click', { selector: '[role=combobox]' })
  expect(await site.seen()).toEqual(['box', 'picker'])
})

test("a day's ref does not follow its button to another month", async ({ open, site }) => {
  const tab =
    await open(`<button id="next">Next</button><div id="days">${'<div><button></button></div>'.repeat(5)}</div><script>
    const show = (month) => days.querySelectorAll('button').forEach((day, at) => { day.ariaLabel = month + ' ' + (at + 1) })
    show('January')
    next.onclick = () => show('February')
    days.onclick = ({ target }) => saw(target.ariaLabel)</script>`)
  const { ref } = tab.opened.page.controls.find(({ name }) => name === 'January 3')
  expect((await tab.ok('click', { selector: '#next' })).changes).toContain('February 3')
  expect((await tab.call('click', { selector: ref })).error?.code).toBe('STALE_REF')
  expect(await site.seen()).toEqual([])
})

test('a numbered button keeps its ref when it toggles', async ({ open }) => {
  const button = (name) => `<button aria-label="${name}" onclick="ariaLabel = 'Unmute track 2'"></button>`
  const tab = await open(['Unmute track 1', 'Mute track 2', 'Mute track 3'].map(button).join(''))
  const { ref } = tab.opened.page.controls[1]
  expect((await tab.ok('click', { selector: ref })).changes).toContain(`[${ref} button "Unmute track 2"]`)
})
