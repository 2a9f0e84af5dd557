import { browserTest, expect } from '../support/index.ts'

const test = browserTest()

const TALL = '<div style="height: 3000px"></div>'
const WATCH_CLICKS = `<script>addEventListener('click', (event) => saw(event.target.id))</script>`

test('a click reaches the page as real input, in the order a mouse gives', async ({ open, site }) => {
  const tab = await open(`<button>Save</button><script>
    for (const type of ['mouseover', 'pointerdown', 'mousedown', 'focus', 'pointerup', 'mouseup', 'click'])
      document.querySelector('button').addEventListener(type, (event) => saw(event.isTrusted && type))
  </script>`)
  await tab.ok('click', { selector: 'button' })
  expect(await site.seen()).toEqual(['mouseover', 'pointerdown', 'mousedown', 'focus', 'pointerup', 'mouseup', 'click'])
})

test('right and middle clicks and modifiers arrive as such', async ({ open, site }) => {
  const tab = await open(`<button oncontextmenu="saw('menu'); return false"
    onmouseup="saw([event.button, event.ctrlKey, event.shiftKey, event.altKey])">Row</button>`)
  await tab.ok('click', { selector: 'button', button: 'middle' })
  await tab.ok('click', { selector: 'button', modifiers: ['shift', 'alt'] })
  await tab.ok('click', { selector: 'button', button: 'right' })
  expect(await site.seen()).toEqual([
    [1, false, false, false],
    [0, false, true, true],
    'menu',
    [2, false, false, false],
  ])
})

test('repeats are single clicks, and double is a double click', async ({ open, site }) => {
  const tab = await open(`<button onclick="saw(event.detail)" ondblclick="saw('double')">Add</button>`)
  expect(await tab.ok('click', { selector: 'button', count: 3 })).toMatchObject({ completed: 3, requested: 3 })
  await tab.ok('click', { selector: 'button', double: true })
  expect(await site.seen()).toEqual([1, 1, 1, 1, 2, 'double'])
})

test('25 repeats are allowed, also on a label that grows, and 26 are not', async ({ open, site }) => {
  const tab = await open(
    `<button onclick="saw(1); this.textContent = 'Clicked ' + ++n">Clicked 0</button><script>n = 0</script>`,
  )
  expect((await tab.call('click', { selector: 'button', count: 26 })).error.code).toBe('INVALID_ARGUMENT')
  await tab.ok('click', { selector: 'button', count: 25 })
  expect(await site.seen()).toHaveLength(25)
})

test.for([
  ['moves', `this.style.marginTop = '100px'`, 'TARGET_CHANGED'],
  ['is replaced', 'this.replaceWith(this.cloneNode(true))', 'TARGET_CHANGED'],
  ['is covered', 'wall.hidden = false', 'COVERED'],
  ['is disabled', 'this.disabled = true', 'DISABLED'],
])('repeats stop when the element %s', async ([, change, code], { open, site }) => {
  const tab = await open(`<button onclick="saw('click'); if (++n === 2) { ${change} }">Add</button>
    <div id="wall" hidden style="position: fixed; inset: 0" onclick="saw('wall')">Wait</div><script>n = 0</script>`)
  const result = await tab.call('click', { selector: 'button', count: 5 })
  expect(result).toMatchObject({ error: { code }, completed: 2, requested: 5, dispatched: true })
  expect(await site.seen()).toEqual(['click', 'click'])
})

test('several matches are refused with refs that work, and hidden ones do not count', async ({ open, site }) => {
  const tab = await open(`<button id="a" class="x">One</button><button id="b" class="x y">Two</button>
    <button id="c" class="y z" hidden>Three</button>${WATCH_CLICKS}`)
  const { error } = await tab.call('click', { selector: '.x' })
  expect(error).toMatchObject({ code: 'AMBIGUOUS_SELECTOR', candidates: [{ name: 'One' }, { name: 'Two' }] })
  expect((await tab.call('click', { selector: '.z' })).error.code).toBe('NOT_VISIBLE')
  expect((await tab.call('click', { selector: '.none' })).error.code).toBe('NOT_FOUND')
  await tab.ok('click', { selector: error.candidates[0].ref })
  await tab.ok('click', { selector: '.y' })
  expect(await site.seen()).toEqual(['a', 'b'])
})

test('a button under a cookie wall is refused, naming the wall, and nobody gets a click', async ({ open, site }) => {
  const tab = await open(`<button id="buy">Buy</button>
    <div id="wall" style="position: fixed; inset: 0; background: #0008"><p>We use cookies</p></div>${WATCH_CLICKS}`)
  const result = await tab.call('click', { selector: '#buy' })
  expect(result.error).toMatchObject({ code: 'COVERED', message: expect.stringContaining('We use cookies') })
  expect(result.dispatched).toBeFalsy()
  expect(await site.seen()).toEqual([])
})

test.for([
  ['header', 'top: 0; height: 60vh'],
  ['footer', 'bottom: 0; height: 60vh'],
])('a button is scrolled clear of a sticky %s', async ([, place], { open, site }) => {
  const tab = await open(`<div id="bar" style="position: fixed; left: 0; right: 0; ${place}; background: grey"></div>
    ${TALL}<button id="go">Go</button>${TALL}${WATCH_CLICKS}`)
  await tab.ok('click', { selector: '#go' })
  expect(await site.seen()).toEqual(['go'])
})

test('a link far down a page that scrolls smoothly gets one click', async ({ open, site }) => {
  const tab = await open(
    `<style>html { scroll-behavior: smooth }</style>${TALL}<a id="far" href="#x">Far</a>${WATCH_CLICKS}`,
  )
  await tab.ok('click', { selector: '#far' })
  expect(await site.seen()).toEqual(['far'])
})

test('a link that wraps over two lines navigates', async ({ open, site }) => {
  const next = site.page('<h1>Terms</h1>')
  const tab = await open(
    `<p style="width: 30ch; font: 16px/3 monospace">Before you go on, read <a href="${next}">our own terms</a> today</p>`,
  )
  expect(await tab.ok('click', { selector: 'a' })).toMatchObject({
    url: next,
    page: { text: expect.stringContaining('Terms') },
  })
})

test.for([
  ['checkbox', 'display: none'],
  ['checkbox', 'position: absolute; opacity: 0; width: 0; height: 0'],
  ['radio', 'position: absolute; clip: rect(0, 0, 0, 0); width: 1px; height: 1px'],
])('a %s hidden by "%s" in a styled label is listed and toggles once', async ([type, style], { open, site }) => {
  const tab = await open(
    `<label><input type="${type}" style="${style}" onchange="saw(this.checked)"><span>Gift wrap</span></label>`,
  )
  expect(tab.opened.page.controls).toMatchObject([{ role: type, name: 'Gift wrap', checked: false }])
  await tab.ok('click', { selector: 'input' })
  expect(await site.seen()).toEqual([true])
})

test("a link inside a checkbox's label is not what gets clicked", async ({ open, site }) => {
  const tab = await open(`<label><input type="checkbox" hidden onchange="saw('agreed')">I accept
    <a href="#" onclick="saw('link')">the terms and conditions of sale</a></label>`)
  await tab.ok('click', { selector: 'input' })
  expect(await site.seen()).toEqual(['agreed'])
})

test('things with only a listener and a pointer cursor are listed by name and clickable', async ({ open, site }) => {
  const tab =
    await open(`<style>.c { cursor: pointer }</style><div class="c" id="a">Open</div><p><span class="c" id="b">More</span></p>
    <svg class="c" id="c" width="20" height="20"><title>Close</title><rect width="20" height="20"/></svg>
    <script>for (const one of document.querySelectorAll('.c')) one.addEventListener('click', () => saw(one.id))</script>`)
  const { controls } = tab.opened.page
  expect(controls.map(({ name }) => name)).toEqual(['Open', 'More', 'Close'])
  for (const { ref } of controls) await tab.ok('click', { selector: ref })
  expect(await site.seen()).toEqual(['a', 'b', 'c'])
})

test('a button that is sliding in is clicked where it ends up', async ({ open, site }) => {
  const start = site.gate('/start')
  const tab =
    await open(`<button style="position: absolute; left: 400px" onclick="saw(this.getBoundingClientRect().x)">Go</button>
    <script>onload = () => fetch('/start').then(() => {
      document.querySelector('button').animate({ translate: ['-380px', '0px'] }, 300)
      saw('sliding')
    })</script>`)
  start.release()
  await site.untilSeen('sliding')
  await tab.ok('click', { selector: 'button' })
  expect(await site.seen()).toEqual(['sliding', 400])
})

test('a button that never comes to rest is refused', async ({ open, site }) => {
  const tab = await open(`<style>@keyframes run { to { translate: 600px } }</style>
    <button id="run" style="animation: run 20s linear infinite">Catch me</button>${WATCH_CLICKS}`)
  expect((await tab.call('click', { selector: '#run' })).error.code).toBe('TARGET_CHANGED')
  expect(await site.seen()).toEqual([])
})

test.for(['onmouseover', 'onmousedown'])('a button swapped in %s is never clicked', async (handler, { open, site }) => {
  const tab = await open(`<div><button id="keep" ${handler}="this.replaceWith(spare.content)">Keep</button></div>
    <template id="spare"><button id="erase">Erase</button></template>${WATCH_CLICKS}`)
  expect((await tab.call('click', { selector: '#keep' })).error.code).toBe('TARGET_CHANGED')
  expect(await site.seen()).toEqual([])
})

test.for(['onmouseover', 'onmousedown'])(
  'a button laid over it %s is never clicked',
  async (handler, { open, site }) => {
    const tab = await open(`<style>button { position: absolute; width: 99px }</style>
    <button id="keep" ${handler}="erase.hidden = false">Keep</button>
    <button id="erase" hidden onclick="saw('click')" onmouseup="saw('up')">Erase</button>`)
    expect((await tab.call('click', { selector: '#keep' })).ok).toBe(false)
    expect(await site.seen()).toEqual([])
  },
)

test('a menu that opens on the press and covers its button is a click that worked', async ({ open, site }) => {
  const tab = await open(`<button onmousedown="saw('open'); menu.hidden = false">Sort</button>
    <div id="menu" role="menu" hidden style="position: fixed; inset: 0"><div role="menuitem" style="height: 99px" onclick="saw('item')">Name</div></div>`)
  await tab.ok('click', { selector: 'button' })
  expect(await site.seen()).toEqual(['open'])
})

test('hover opens a CSS menu, whose items can then be clicked', async ({ open, site }) => {
  const tab = await open(`<style>ul { display: none; margin: 0 } nav:hover ul { display: block }</style>
    <nav><span>Account</span><ul><li><button id="out">Sign out</button></li></ul></nav>${WATCH_CLICKS}`)
  expect((await tab.ok('hover', { selector: 'span' })).changes).toContain('Sign out')
  await tab.ok('click', { selector: 'text=Sign out' })
  expect(await site.seen()).toEqual(['out'])
})

test.for(['disabled', 'aria-disabled="true"'])(
  'a button with %s is refused, but can be hovered',
  async (state, { open, site }) => {
    const tab = await open(`<button ${state} onclick="saw('click')" onpointerover="saw('over')">Pay</button>`)
    expect((await tab.call('click', { selector: 'button' })).error.code).toBe('DISABLED')
    await tab.ok('hover', { selector: 'button' })
    expect(await site.seen()).toEqual(['over'])
  },
)

test('a button that is enabled a moment later is waited for', async ({ open, site }) => {
  const tab = await open(`<input onfocus="setTimeout(() => pay.disabled = false, 500)">
    <button id="pay" disabled onclick="saw('paid')">Pay</button>`)
  await tab.ok('click', { selector: 'input' })
  await tab.ok('click', { selector: '#pay' })
  expect(await site.seen()).toEqual(['paid'])
})

test('a button enabled just after the call is cancelled is never clicked', async ({ agent, open, site }) => {
  const enable = site.gate('/enable')
  const tab = await open(`<button id="pay" disabled>Pay</button><button id="other">Other</button>${WATCH_CLICKS}
    <script>onload = () => fetch('/enable').then(() => saw(pay.disabled = false))</script>`)
  const controller = new AbortController()
  const call = tab.call('click', { selector: '#pay' }, { signal: controller.signal })
  await agent.client.listTools()
  controller.abort()
  await expect(call).rejects.toThrow()
  await agent.ok('list_tabs')
  enable.release()
  await site.untilSeen(false)
  await tab.ok('click', { selector: '#other' })
  expect(await site.seen()).toEqual([false, 'other'])
})

test('a button in a modal dialog works, and one behind it is refused and not offered', async ({ open, site }) => {
  const tab = await open(`<button id="behind">Behind</button><dialog><button id="inside">Inside</button></dialog>
    <script>document.querySelector('dialog').showModal()</script>${WATCH_CLICKS}`)
  expect(tab.opened.page.controls.filter(({ disabled }) => !disabled).map(({ name }) => name)).toEqual(['Inside'])
  expect((await tab.call('click', { selector: '#behind' })).error.code).toBe('COVERED')
  await tab.ok('click', { selector: '#inside' })
  expect(await site.seen()).toEqual(['inside'])
})

test('a middle click in a field, which would paste, is refused', async ({ open, site }) => {
  const tab = await open(`<input onmousedown="saw('down')">`)
  expect((await tab.call('click', { selector: 'input', button: 'middle' })).error.code).toBe('INVALID_ARGUMENT')
  expect(await site.seen()).toEqual([])
})

test('arguments work as models send them, and an unknown one is refused with the valid names', async ({
  open,
  site,
}) => {
  const tab = await open(`<button onclick="saw(event.detail)">Add</button>`)
  await tab.ok('click', { selector: 'button', count: '2', double: 'false', button: null, observe: '', frameId: '' })
  const { error } = await tab.call('click', { selector: 'button', times: 2 })
  expect(error).toMatchObject({ code: 'INVALID_ARGUMENT', message: expect.stringContaining('count') })
  expect(await site.seen()).toEqual([1, 1])
})

test('a button that is disabled as the pointer reaches it is refused', async ({ open, site }) => {
  const tab = await open(`<button onmouseover="this.ariaDisabled = true" onclick="saw('click')">Pay</button>`)
  expect((await tab.call('click', { selector: 'button' })).error.code).toBe('DISABLED')
  expect(await site.seen()).toEqual([])
})

test("no click or key leaves one of the browser's own pickers open", async ({ open, user }) => {
  const tab = await open(`<input id="colour" type="color"><label id="label" for="colour">Colour</label>
    <input id="day" type="date" style="width: 24px"><select id="list"><option>One</option></select>
    <button id="calendar" onclick="day.showPicker()">Calendar</button><button id="palette" onclick="colour.showPicker()">Palette</button>`)
  // In a background tab Chrome closes them itself.
  await user.select(tab.url)
  for (const selector of ['#colour', '#label', '#day', '#list', '#calendar', '#palette']) {
    const { observed, notes } = await tab.ok('click', { selector, observe: ':open' })
    expect(observed.count, selector).toBe(0)
    expect(notes.join()).toMatch(/fill|select/)
  }
  await tab.ok('press_key', { selector: '#day', key: 'Space' })
  expect((await tab.ok('observe', { selector: ':open' })).observed.count).toBe(0)
})
