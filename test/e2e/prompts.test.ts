import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { browserTest, expect, until } from '../support/index.ts'

const test = browserTest({ headed: true })

const said = ({ events = [] }, wanted = 'prompt') =>
  events.filter(({ kind }) => kind === wanted).map(({ text }) => text)
const one = (pattern) => [expect.stringMatching(pattern)]

test('printing is reported at once and the tab goes on, wherever and whenever the page prints', async ({
  open,
  site,
}) => {
  const framed = site.page('<script>onmessage = () => { print(); saw("framed") }</script>', { host: 'other.localhost' })
  const tab = await open(`<iframe src="${framed}"></iframe>
    <button id="plain" onclick="print()">Go</button>
    <button id="command" onclick="document.execCommand('print')">Go</button>
    <button id="written" onclick="printInFrame()">Go</button>
    <button id="framed" onclick="frames[0].postMessage('', '*')">Go</button>
    <script>
      onafterprint = () => saw('after')
      function printInFrame() {
        const { contentWindow: inner } = document.body.appendChild(document.createElement('iframe'))
        inner.document.write('Receipt')
        inner.print()
        inner.frameElement.remove()
      }
      print()
    </script>`)
  expect(said(tab.opened)).toEqual(one(/print/))
  for (const way of ['plain', 'command', 'written'])
    expect(said(await tab.ok('click', { selector: `#${way}` })), way).toEqual(one(/nothing was printed/))
  const clicked = await tab.ok('click', { selector: '#framed' })
  await site.untilSeen('framed')
  expect([...said(clicked), ...said(await tab.ok('inspect'))]).toEqual(one(/print/))
  expect(await site.seen()).toEqual(['after', 'after', 'after', 'framed'])
})

test('a permission prompt is reported, and a request that the browser refuses by itself is not', async ({
  agent,
  site,
}) => {
  const html = `<button id="place" onclick="navigator.geolocation.getCurrentPosition(saw)">Go</button>
    <button id="notify" onclick="Notification.requestPermission()">Go</button>
    <button id="camera" onclick="navigator.mediaDevices.getUserMedia({ video: true }).catch(() => {})">Go</button>
    <button id="passkey" onclick="navigator.credentials.get({ publicKey: {} }).catch(() => {})">Go</button>`
  const tab = await agent.open(site.page(html, { headers: { 'permissions-policy': 'camera=()' } }))
  const click = async (selector) => said(await tab.ok('click', { selector }))

  expect(await click('#place')).toEqual(one(/location.*ask_user/))
  expect(await click('#notify')).toEqual(one(/notifications.*ask_user/))
  expect([await click('#camera'), await click('#passkey')]).toEqual([[], []])
})

const PICKERS = `<button id="open" onclick="pick().catch(failed)">Open</button>
  <button id="save" onclick="showSaveFilePicker({ suggestedName: 'made.txt' }).then(save).catch(failed)">Save as</button>
  <button id="again" onclick="save(handle).catch(failed)">Save</button>
  <button id="folder" onclick="showDirectoryPicker().catch(failed)">Folder</button>
  <script>
    const failed = ({ name }) => saw(name)
    async function pick() {
      ;[window.handle] = await showOpenFilePicker({ types: [{ accept: { 'text/plain': '.txt' } }], excludeAcceptAllOption: true })
      structuredClone(handle)
      saw([handle instanceof FileSystemFileHandle, handle.name, await (await handle.getFile()).text()])
    }
    async function save(handle) {
      const writable = await handle.createWritable()
      await writable.write('figures, and more')
      await writable.write({ type: 'write', position: 0, data: new TextEncoder().encode('F') })
      await writable.truncate(7)
      await writable.close()
    }
  </script>`

test('upload serves a file picker, and saving through one is a download', async ({ home, open, site }) => {
  for (const name of ['notes.txt', 'table.csv']) await writeFile(join(home.project, name), 'Some notes')
  const tab = await open(PICKERS)
  const click = (selector) => tab.ok('click', { selector })

  expect(said(await click('#open'))).toEqual(one(/Use upload/))
  expect((await tab.call('upload', { selector: '#open', paths: ['table.csv'] })).error.code).toBe('VALUE_REJECTED')
  await tab.ok('upload', { selector: '#open', paths: ['notes.txt'] })
  expect(said(await click('#folder'))).toEqual(one(/folder.*ask_user/))
  for (const selector of ['#save', '#again']) expect(said(await click(selector), 'download')).toEqual(one(/blocked/))
  expect(await site.seen()).toEqual([
    ...['AbortError', 'AbortError', [true, 'notes.txt', 'Some notes']],
    ...['AbortError', 'AbortError', 'NotAllowedError'],
  ])

  await home.writeConfig({ downloads: 'allow' })
  const saved = async (selector) => (await click(selector)).events.find(({ kind }) => kind === 'download').path
  const paths = [await until('the setting to apply', () => saved('#save')), await saved('#again')]
  expect(paths).toEqual([expect.stringMatching(/made\.txt$/), expect.stringMatching(/notes\.txt$/)])
  for (const path of paths) expect(await readFile(path, 'utf8')).toBe('Figures')
})

test('a blocked window comes with advice that works for it, and a floating one is blocked too', async ({
  home,
  open,
  site,
}) => {
  const tab = await open(`<a href="/help" target="_blank">Help</a>
    <button id="in" onclick="window.open('/sign-in', 'auth', 'width=400')">Go</button>
    <button id="float" onclick="documentPictureInPicture.requestWindow().catch(({ name }) => saw(name))">Go</button>
    <button id="receipt" onclick="const made = window.open(); made.document.write('Receipt'); made.print()">Go</button>`)
  const click = async (selector) => said(await tab.ok('click', { selector }), 'popup')

  expect(await click('a')).toEqual(one(/Use open/))
  expect(await click('#in')).toEqual(one(/side panel.*popups allow.*ask_user/))
  expect(await click('#float')).toEqual(one(/blocked/))
  expect(await site.seen()).toEqual(['NotAllowedError'])

  await home.writeConfig({ popups: 'allow' })
  const print = async () => said(await tab.ok('click', { selector: '#receipt' }))[0]
  expect(await until('the setting to apply', print)).toMatch(/print/)
})
