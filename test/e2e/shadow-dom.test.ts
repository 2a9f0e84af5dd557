import { browserTest, expect } from '../support/index.ts'
import { namesIn, refTo, withoutRefs } from '../support/reading.ts'

const test = browserTest()

test.for(['open', 'closed'])(
  'a shadow root that is %s is read as drawn, and >>> steps into it',
  async (mode, { open, site }) => {
    const tab =
      await open(`<x-card><template shadowrootmode="${mode}"><h2><slot name="title"></slot></h2><slot>Fallback</slot>
      <x-inner><template shadowrootmode="${mode}"><button onclick="saw('inner')">Inner</button></template></x-inner></template>
    <a href="#">Slotted</a><span slot="title">Title</span><button slot="nowhere">Unseen</button></x-card>`)
    expect(withoutRefs(tab.opened.page.text)).toBe('## Title\n[link "Slotted"] [button "Inner"]')
    for (const selector of [refTo(tab.opened, 'Inner'), 'x-card >>> x-inner >>> button', 'text=Inner'])
      await tab.ok('click', { selector })
    expect(await site.seen()).toEqual(['inner', 'inner', 'inner'])
    expect((await tab.ok('read')).text).toBe('## Title\n\nSlotted Inner')
    await tab.ok('wait_for', { text: 'Inner' })
  },
)

test('a plain selector that only matches in a shadow root is told about >>>', async ({ open }) => {
  const tab = await open('<div><template shadowrootmode="open"><button>Go</button></template></div>')
  expect((await tab.call('click', { selector: 'button' })).error).toMatchObject({
    code: 'NOT_FOUND',
    message: expect.stringContaining('>>>'),
  })
})

test('Shoelace controls are listed once each, and work', async ({ open, site }) => {
  const parts = ['input', 'checkbox', 'switch', 'select', 'option', 'button', 'details']
  const script = await site.script(`import '@shoelace-style/shoelace/dist/themes/light.css'
    ${parts.map((part) => `import '@shoelace-style/shoelace/dist/components/${part}/${part}.js'`).join('\n')}`)
  const tab =
    await open(`<script src="${script}"></script><form onsubmit="saw(Object.fromEntries(new FormData(this))); return false">
    <sl-input name="city" label="City"></sl-input><sl-checkbox name="gift">Gift</sl-checkbox><sl-switch name="fast">Fast</sl-switch>
    <sl-select name="size" label="Size"><sl-option value="s">Small</sl-option><sl-option value="l">Large</sl-option></sl-select>
    <sl-details summary="Terms">Folded</sl-details><sl-button type="submit">Order</sl-button></form>`)
  const seen = await tab.ok('inspect')
  expect(namesIn(seen), seen.page.text).toEqual(['City', 'Gift', 'Fast', 'Size', 'Terms', 'Order'])
  await tab.ok('fill', { selector: refTo(seen, 'City'), value: 'Oslo' })
  await tab.ok('click', { selector: refTo(seen, 'Gift') })
  await tab.ok('select', { selector: refTo(seen, 'Size'), value: 'Large' })
  await tab.ok('click', { selector: 'text=Order' })
  expect(await site.seen()).toEqual([{ city: 'Oslo', gift: 'on', size: 'l' }])
})
