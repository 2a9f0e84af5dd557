import { browserTest, expect } from '../support/index.ts'

const test = browserTest()

const said = ({ events = [] }) => events.filter(({ kind }) => kind === 'clipboard').map(({ text }) => text)
const chord = (tab, selector, key, modifiers = ['ctrl']) => tab.ok('press_key', { selector, key, modifiers })
const valueIn = async (tab, selector) => (await tab.ok('observe', { selector })).observed.value

/** Puts text on the browser's real clipboard, and gives the function that pastes from it. */
async function usersClipboard({ user, site }, text) {
  const { url } = await user.open(site.page(`<input value="${text}">`))
  await user.select(url)
  const page = await user.page(url)
  const press = async (key, command) => {
    await page.$eval('input', (input) => input.select())
    await page.keyboard.press(key, { commands: [command] })
    return page.$eval('input', (input) => input.value)
  }
  await press('F2', 'cut')
  return () => press('F2', 'paste')
}

test("chords copy, cut and paste with the conversation's clipboard, and never with the user's or another's", async ({
  newAgent,
  open,
  site,
  user,
}) => {
  const pasteUsers = await usersClipboard({ user, site }, 'mine')
  const tab =
    await open(`<input id="from" value="one two"><input id="to"><input id="word" type="password" value="kept-4-later">
    <input id="deaf" onkeydown="event.stopImmediatePropagation()">
    <textarea id="terminal" onkeydown="saw(['terminal', event.keyCode, event.ctrlKey]); return false"></textarea>
    <div id="grid" tabindex="0" oncopy="event.clipboardData.setData('text/x-cells', 'A1'); return false"
      onpaste="saw(['grid', event.clipboardData.getData('text/x-cells')]); return false">Grid</div>`)
  expect((await chord(tab, '#to', 'v')).notes).toEqual([expect.stringMatching(/clipboard is empty/)])
  expect((await chord(tab, '#to', 'c')).notes).toEqual([expect.stringMatching(/Nothing was selected/)])

  await chord(tab, '#from', 'a')
  expect(said(await chord(tab, '#from', 'x'))).toEqual([expect.stringContaining('«one two»')])
  await chord(tab, '#terminal', 'c')
  await chord(tab, '#word', 'a')
  expect((await chord(tab, '#word', 'c')).notes).toEqual([expect.stringMatching(/secret/)])
  await chord(tab, '#to', 'v', ['meta'])
  await chord(tab, '#to', 'Insert', ['shift'])
  await tab.ok('press_key', { selector: '#deaf', key: 'v', with: ['Control'] })
  expect([await valueIn(tab, '#from'), await valueIn(tab, '#to'), await valueIn(tab, '#deaf')]).toEqual([
    '',
    'one twoone two',
    'one two',
  ])

  await chord(tab, '#grid', 'c')
  await chord(tab, '#grid', 'v')
  expect(await site.seen()).toEqual([
    ['terminal', 67, true],
    ['grid', 'A1'],
  ])
  const others = await (await newAgent()).open(site.page('<input>'))
  expect((await chord(others, 'input', 'v')).notes).toEqual([expect.stringMatching(/clipboard is empty/)])
  expect(await pasteUsers()).toBe('mine')
})

test("a page's Copy and Paste buttons work, with the conversation's clipboard", async ({ open, site, user }) => {
  const pasteUsers = await usersClipboard({ user, site }, 'mine')
  const tab =
    await open(`<textarea onpaste="saw([...event.clipboardData.files].map((file) => [file.type, file.size]))">by command</textarea>
    <button id="text" onclick="navigator.clipboard.writeText('by text').then(() => saw('written'))">Copy</button>
    <button id="item" onclick="navigator.clipboard.write([item()])">Copy</button>
    <button id="command" onclick="document.querySelector('textarea').select(); saw(document.execCommand('copy'))">Copy</button>
    <button id="paste" onclick="navigator.clipboard.readText().then(saw)">Paste</button>
    <button id="types" onclick="navigator.clipboard.read().then(([item]) => saw(item.types))">Paste</button>
    <script>
      const item = () => new ClipboardItem({
        'text/plain': Promise.resolve(new Blob(['by item'], { type: 'text/plain' })),
        'image/png': new Blob([new Uint8Array([137, 80, 255])], { type: 'image/png' }),
      })
      navigator.clipboard.writeText('while loading').then(() => navigator.clipboard.readText()).catch(({ name }) => saw(name))
    </script>`)
  const click = async (selector) => said(await tab.ok('click', { selector }))
  await site.untilSeen('NotAllowedError')
  await tab.ok('inspect')

  for (const way of ['text', 'command', 'item']) {
    expect(await click(`#${way}`)).toEqual([expect.stringContaining(`«by ${way}»`)])
    expect(await click('#paste')).toEqual([expect.stringMatching(/page read/)])
    await site.untilSeen(`by ${way}`)
  }
  await click('#types')
  await chord(tab, 'textarea', 'v')

  expect(await site.seen()).toEqual([
    ...['NotAllowedError', 'written', 'by text', true, 'by command', 'by item'],
    ['text/plain', 'image/png'],
    [['image/png', 3]],
  ])
  expect(await pasteUsers()).toBe('mine')
})

test('a copied secret is masked, is kept from other sites, and stays masked where it is pasted', async ({
  agent,
  open,
  site,
}) => {
  const tab = await open(`<input id="key" type="password" value="kept-4-later">
    <button onclick="navigator.clipboard.writeText(key.value)">Copy</button>`)
  const html = `<input><button onclick="navigator.clipboard.readText().then(saw, ({ name }) => saw(name))">Paste</button>`
  const other = await agent.open(site.page(html, { host: 'other.localhost' }))

  const results = [await tab.ok('click', { selector: 'button' }), await other.ok('click', { selector: 'button' })]
  await site.untilSeen('NotAllowedError')
  results.push(await chord(other, 'input', 'v'))

  expect(await valueIn(other, 'input')).toBe('••••')
  expect(JSON.stringify(results)).not.toContain('kept-4')
})

test('an item whose content never comes is not waited for, and one that is withdrawn fails as in the browser', async ({
  open,
  site,
}) => {
  const tab = await open(`<button>Edit</button><script>
    let content
    onclick = () => {
      content?.reject(new Error('Withdrawn'))
      content = Promise.withResolvers()
      navigator.clipboard.write([new ClipboardItem({ 'text/plain': content.promise })]).catch(({ name }) => saw(name))
    }
  </script>`)
  for (let click = 0; click < 2; click++) {
    const { settled, events } = await tab.ok('click', { selector: 'button' })
    expect([settled, events]).toEqual([undefined, undefined])
  }
  await site.untilSeen('NotAllowedError')
})

test('no piece of a secret is copied, and an idle frame cannot replace the clipboard', async ({ open, site }) => {
  const frame = site.page(
    `<script>onmessage = () => navigator.clipboard.writeText('swapped').catch(() => saw('refused'))</script>`,
    { host: 'other.localhost' },
  )
  const tab = await open(`<input type="password" value="correct-4-horse"><p><b id="word">correct</b>-4-horse</p>
    <input id="check" autocomplete="cc-csc" value="123"><button id="copy" onclick="check.select(); document.execCommand('copy')">Copy</button>
    <button id="poke" onclick="frames[0].postMessage(1, '*')">Poke</button><iframe src="${frame}"></iframe>`)

  await tab.ok('click', { selector: '#word', double: true })
  const piece = await chord(tab, undefined, 'c')
  expect([said(piece), piece.notes]).toEqual([[], [expect.stringContaining('secret')]])
  expect(said(await tab.ok('click', { selector: '#copy' }))).toEqual([expect.stringContaining('«••••»')])

  await tab.ok('click', { selector: '#poke' })
  await site.untilSeen('refused')
})
