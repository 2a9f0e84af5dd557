import { browserTest, expect } from '../support/index.ts'
import { namesIn, refTo, repeat, tokensIn, withoutRefs } from '../support/reading.ts'

const test = browserTest()

test('text comes in reading order, with each control in its place', async ({ open }) => {
  const tab = await open(`<h1>Basket</h1><p>Two <b>items</b>. <a href="/help">Help</a> is near.</p>
    <table><tr><td>Tea</td><td>3.50</td><td><button>Remove</button></td></tr></table><img alt="A teapot" src="data:,">`)
  expect(withoutRefs((await tab.ok('inspect')).page.text).split('\n')).toEqual([
    '# Basket',
    'Two items. [link "Help"] is near.',
    'Tea | 3.50 | [button "Remove"]',
    '(image: A teapot)',
  ])
})

test('a control has its role, name, value and state', async ({ open, site }) => {
  const { opened } = await open(`<label>City <input value="Oslo"></label>
    <label><input type="checkbox" checked> Gift</label>
    <select aria-label="Size"><option value="s">Small<option value="l" selected>Large</select>
    <fieldset disabled><button>Pay</button></fieldset>
    <input aria-label="Email" type="email" value="nope">
    <details><summary>More</summary>Folded words</details>
    <div role="tab" aria-selected="true">Details</div><a href="/next">Next</a>
    <div contenteditable aria-label="Notes"><p>One</p><p>Two</p></div>`)
  expect(opened.page.controls).toMatchObject([
    { role: 'textbox', name: 'City', value: 'Oslo' },
    { role: 'checkbox', name: 'Gift', checked: true },
    { role: 'combobox', name: 'Size', value: 'l' },
    { role: 'button', name: 'Pay', disabled: true },
    { role: 'textbox', name: 'Email', invalid: true },
    { role: 'button', name: 'More', expanded: false },
    { role: 'tab', name: 'Details', selected: true },
    { role: 'link', name: 'Next', href: site.url('/next') },
    { role: 'textbox', name: 'Notes', value: 'One\nTwo' },
  ])
  expect(opened.page.text).toContain('"Size" = "Large" or Small')
  expect(opened.page.text).not.toContain('Folded')
})

test('what a person cannot see is left out', async ({ open }) => {
  const styles = [
    'display:none',
    'visibility:hidden',
    'opacity:0',
    'height:0;overflow:hidden',
    'position:absolute;left:-9999px',
  ]
  const hidden = styles.map((style) => `<div style="${style}">Unseen <button>Unseen</button></div>`).join('')
  const { opened } = await open(`${hidden}<input type="hidden" value="Unseen"><template>Unseen</template>
    <div style="visibility:hidden">Unseen <span style="visibility:visible">Seen</span></div>
    <div style="display:contents"><button>Also seen</button></div>`)
  expect(withoutRefs(opened.page.text)).toBe('Seen\n[button "Also seen"]')
})

test('the view states the viewport, the scroll position and the focus', async ({ open, site }) => {
  const tab = await open(`<div style="height:3000px"></div><input aria-label="Code"><script>
    document.querySelector('input').focus()
    saw({ width: innerWidth, scrollY: Math.round(scrollY) })</script>`)
  const result = await tab.ok('inspect')
  expect(result.page.viewport).toMatchObject((await site.seen())[0])
  expect(result.page.focus).toBe(refTo(result, 'Code'))
})

test('elements that only a script makes clickable are listed, and work', async ({ open, site }) => {
  const tab =
    await open(`<div id="a" style="cursor:pointer">Pointer</div><p><span id="b">Listener</span> or plain text</p>
    <div onclick="saw('Attribute')">Attribute</div>
    <script>for (const one of [a, b]) one.addEventListener('click', () => saw(one.textContent))</script>`)
  expect(namesIn(tab.opened)).toEqual(['Pointer', 'Listener', 'Attribute'])
  for (const { ref } of tab.opened.page.controls) await tab.ok('click', { selector: ref })
  expect(await site.seen()).toEqual(['Pointer', 'Listener', 'Attribute'])
})

test('items are listed when their listener is on an ancestor', async ({ open, site }) => {
  const tab = await open(`<ul id="fruit"><li>Apple</li><li>Pear</li></ul><ul><li>Just</li><li>text</li></ul>
    <p>Tags: <span class="tag">red</span> and <span>nothing</span></p><script>
    fruit.addEventListener('click', (event) => saw(event.target.textContent))
    document.addEventListener('click', (event) => event.target.closest('.tag') && saw('tag'))</script>`)
  expect(namesIn(tab.opened)).toEqual(['Apple', 'Pear', 'red'])
  await tab.ok('click', { selector: refTo(tab.opened, 'Pear') })
  expect(await site.seen()).toEqual(['Pear'])
})

test('an element with its own listener is listed inside a clickable parent', async ({ open, site }) => {
  const tab =
    await open(`<div id="card" style="cursor:pointer">Invoice <b>due</b> <span id="star" title="Star">☆</span></div>
    <script>card.addEventListener('click', () => saw('card'))
    star.addEventListener('click', (event) => { event.stopPropagation(); saw('star') })</script>`)
  expect(tab.opened.page.controls).toHaveLength(2)
  await tab.ok('click', { selector: refTo(tab.opened, '☆ Star') })
  expect(await site.seen()).toEqual(['star'])
})

test('a listener for the whole page, or a wrapper around a real control, makes nothing clickable', async ({ open }) => {
  const { opened } = await open(`<div id="app" style="min-height:100vh"><h1>Title</h1><p>Words</p>
    <div style="cursor:pointer"><button><span>Save</span></button></div></div>
    <script>for (const one of [document, document.body, app]) one.addEventListener('click', () => {})</script>`)
  expect(opened.page.controls).toMatchObject([{ role: 'button', name: 'Save' }])
})

test('a hidden checkbox in a styled label is listed once, with its state', async ({ open }) => {
  const { opened } =
    await open(`<label style="cursor:pointer"><input type="checkbox" hidden checked><span>Dark mode</span></label>
    <input type="radio" id="r" style="position:absolute;opacity:0;width:0"><label for="r">Weekly</label>`)
  expect(withoutRefs(opened.page.text)).toBe('[checkbox "Dark mode" checked] [radio "Weekly"]')
})

test('a control behind a modal dialog is not offered as usable', async ({ open }) => {
  const { opened } = await open(
    `<button>Behind</button><dialog id="d"><button>Inside</button></dialog><script>d.showModal()</script>`,
  )
  expect(opened.page.controls.filter(({ disabled }) => !disabled)).toMatchObject([{ name: 'Inside' }])
  expect(opened.page.text).toContain('(dialog)')
})

test('a canvas is named as something for a screenshot', async ({ open }) => {
  const { opened } = await open('<canvas aria-label="Sales"></canvas>')
  expect(opened.page.text).toMatch(/canvas "Sales".*screenshot/)
})

test('a selector narrows the view to one element', async ({ open }) => {
  const tab = await open('<nav><a href="/a">Home</a></nav><main>Body <button>Go</button></main>')
  expect(withoutRefs((await tab.ok('inspect', { selector: 'main' })).page.text)).toBe('Body [button "Go"]')
  expect((await tab.call('inspect', { selector: 'aside' })).error.code).toBe('NOT_FOUND')
})

test('each offered selector leads to its own control, also with repeated or odd IDs', async ({ open, site }) => {
  const ids = ['same', 'same', '1 a.b', 'a>>>b', "it's", '']
  const tab = await open(repeat(ids.length, (n) => `<p><button id="${ids[n - 1]}" onclick="saw(${n})">Go</button></p>`))
  for (const { selector } of (await tab.ok('inspect', { selectors: true })).page.controls)
    await tab.ok('click', { selector })
  expect(await site.seen()).toEqual([1, 2, 3, 4, 5, 6])
})

test('a small form costs a model under 150 tokens', async ({ newAgent, site }) => {
  const agent = await newAgent({ text: true })
  const url =
    site.page(`<title>Sign up</title><h1>Sign up</h1><form><label>Name <input></label><label>Email <input></label>
    <label>City <input></label><label>Plan <select><option>Free<option>Team</select></label>
    <label><input type="checkbox"> Send news</label><button>Create account</button></form>`)
  const text = await agent.text('open', { url })
  expect(text).toContain('Create account')
  expect(tokensIn(text)).toBeLessThan(150)
})
