import { browserTest, expect } from '../support/index.ts'
import { refTo, repeat, tokensIn, withoutRefs } from '../support/reading.ts'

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

test('rows that a grid places by hand are read in the order they are drawn, with their cells', async ({ open }) => {
  const row = (top, one, two, role = 'gridcell') =>
    `<div role="row" style="position:absolute;width:300px;display:flex;transform:translateY(${top}px)">
      <div><div role="${role}" ${top ? '' : 'aria-sort="ascending"'}>${one}</div></div><div><div role="${role}">${two}</div></div></div>`
  const tab = await open(
    `<div role="grid">${row(60, 'Bo', 2)}${row(0, 'Name', 'Age', 'columnheader')}${row(30, 'Ada', 1)}</div>`,
  )
  expect(tab.opened.page.text).toBe('(ascending) Name | Age\nAda | 1\nBo | 2')
  expect((await tab.ok('read')).text).toBe('| Name | Age |\n|---|---|\n| Ada | 1 |\n| Bo | 2 |')
})

test('a drawer that waits outside its card is left out, and the current link is marked', async ({ open }) => {
  const { opened } =
    await open(`<div style="position:relative;overflow:hidden;width:300px"><a href="#" class="active">Chat</a>
    <div style="position:absolute;top:0;width:100%;transform:translateX(101%)"><a href="/">Contacts</a></div></div>`)
  expect(withoutRefs(opened.page.text)).toBe('[link "Chat" selected]')
})

test("empty first cells and highlighted code keep their shape, and a window's resize handles count once", async ({
  open,
}) => {
  const handle = (side) => `<div class="resizable-${side}" style="height:5px;cursor:${side}-resize"></div>`
  const { opened } = await open(`<table><tr><th>Mo<th>Tu<th>We<tr><td><td><td>1</table>
    <pre><b>one</b>\n  <b>two</b></pre><div>${['n', 'se', 'w'].map(handle).join('')}</div>`)
  expect(withoutRefs(opened.page.text)).toBe('Mo | Tu | We\n| | 1\none\n  two\n[draggable "resize" guessed]')
})

test('an option that is empty or has a bar in it is quoted', async ({ open }) => {
  const tab = await open('<select aria-label="Use"><option>NULL<option><option>||<option>SQL</select>')
  expect(tab.opened.page.text).toContain('combobox "Use" = "NULL" or ""|"||"|SQL]')
})
