import { browserTest, expect } from '../support/index.ts'

const test = browserTest()

const FIELD = `<input id="it" onclick="saw('click')" onkeydown="saw('key')" oninput="saw('input')"><p>Away</p>`
const BUSY = 'for (const end = Date.now() + 300; Date.now() < end; );'

/** A page that hangs once, on `event`, until it is released and for a while after. */
function hangingOn(event, hang) {
  return `${FIELD}<script>it.addEventListener('${event}', () => { ${hang.script}; ${BUSY} saw('awake') }, { once: true })</script>`
}

const CASES = [
  ['click', {}, 'mouseover', ['click']],
  ['fill', { value: 'new' }, 'focus', ['input']],
  ['type', { text: 'a' }, 'focus', ['key', 'input']],
]

test.for(CASES)(
  'a %s that is cancelled while the page hangs never arrives',
  async ([tool, args, event], { agent, open, site }) => {
    const hang = site.hang()
    const tab = await open(hangingOn(event, hang))
    const controller = new AbortController()
    const call = tab.call(tool, { selector: '#it', ...args }, { signal: controller.signal })
    await hang.reached()
    controller.abort()
    await expect(call).rejects.toThrow()
    await agent.ok('list_tabs')
    hang.release()
    await tab.ok('click', { selector: 'p' })
    expect(await site.seen()).toEqual(['awake'])
  },
)

test('a click that is cancelled while it scrolls to its target leaves the page to the user', async ({
  agent,
  open,
  site,
  user,
}) => {
  const hang = site.hang()
  const tab = await open(`<button id="mine" style="position: fixed" onclick="saw('mine')">Mine</button>
    <button id="far" style="margin-top: 3000px" onclick="saw('far')">Far</button>
    <script>addEventListener('scroll', () => { ${hang.script}; ${BUSY} setTimeout(saw, 200, 'awake') }, { once: true })</script>`)
  const controller = new AbortController()
  const call = tab.call('click', { selector: '#far' }, { signal: controller.signal })
  await hang.reached()
  controller.abort()
  await expect(call).rejects.toThrow()
  await agent.ok('list_tabs')
  hang.release()
  await expect.poll(() => site.seen()).toEqual(['awake'])

  await user.select(tab.url)
  await (await user.page(tab.url)).click('#mine')

  expect(await site.seen()).toEqual(['awake', 'mine'])
})

test.for(CASES)('a %s that outlasts the hang arrives once', async ([tool, args, event, seen], { open, site }) => {
  const hang = site.hang()
  hang.release()
  const tab = await open(hangingOn(event, hang))
  await tab.ok(tool, { selector: '#it', ...args })
  expect(await site.seen()).toEqual(['awake', ...seen])
})

test('the press of a drag that comes late is kept from the page, and sent again once', async ({ open, site }) => {
  // Writing the document anew puts its own listener ahead of ours, where it can make the press late.
  const tab = await open(`<script>onload = () => {
    document.write('<p onmousedown="saw(event.type)" onmouseup="saw(event.type)">Handle</p>')
    document.close()
    addEventListener('pointerdown', () => { ${BUSY} saw('late') }, { capture: true, once: true })
    addEventListener('pointerdown', () => saw('sent'), true)
  }</script>`)
  await tab.ok('drag', { selector: 'p', deltaX: 10 })
  expect((await site.seen()).join(' ')).toMatch(/^late sent (sent )+mousedown mouseup$/)
})

test('keys that wait behind a busy page arrive once each, and in order', async ({ open, site }) => {
  const tab = await open(`<input onkeyup="saw(this.value); setTimeout(() => { ${BUSY} })">`)
  await tab.ok('type', { selector: 'input', text: 'abc' })
  expect(await site.seen()).toEqual(['a', 'ab', 'abc'])
})
