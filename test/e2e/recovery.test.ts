import { join } from 'node:path'
import { browserTest, expect } from '../support/index.ts'

const test = browserTest({ headed: true, extensions: [join(import.meta.dirname, '../support/other-extension')] })

/** It counts presses and releases in the page, and tells them with the values when it is sent. */
const form = (menu) => `<form onsubmit="event.preventDefault(); saw({ name: who.value, code: code.value, ...counts })">
  <input id="who" data-menu="${menu}"> <input id="code" data-menu="${menu}"> <button>Send</button></form>
  <script>
    const counts = {}
    for (const type of ['keydown', 'keyup', 'mousedown', 'mouseup', 'click'])
      addEventListener(type, () => { counts[type] = (counts[type] ?? 0) + 1 }, true)
  </script>`
const SENT = { name: 'Ada', code: 'lovelace', keydown: 8, keyup: 8, mousedown: 2, mouseup: 2, click: 2 }

async function sendForm(tab, place = {}) {
  const results = [
    await tab.ok('fill', { ...place, selector: '#who', value: 'Ada' }),
    await tab.ok('screenshot'),
    await tab.ok('click', { ...place, selector: '#code' }),
    await tab.ok('type', { ...place, text: 'lovelace' }),
    await tab.ok('click', { ...place, selector: 'button' }),
  ]
  expect(results.filter(({ settled }) => settled === false)).toEqual([])
  expect(results.flatMap(({ events = [] }) => events)).toContainEqual({
    kind: 'recovered',
    text: expect.stringMatching(/extension/),
  })
}

for (const [menu, how] of Object.entries({
  plain: 'at every focus',
  shadow: 'inside a closed shadow root',
  late: 'a moment after every focus',
  stubborn: 'again whenever it is removed',
})) {
  test(`a form is sent once though another extension adds its frame ${how}`, async ({ open, site, user }) => {
    await sendForm(await open(form(menu)))

    expect(await site.seen()).toEqual([SENT])
    expect(await user.selectedUrl()).toBe('about:blank')
  })
}

test("a frame whose address was set from script goes, and the page's own look-alike stays", async ({ open, site }) => {
  const own = site.page('Our own frame', { host: 'other.localhost' })
  const tab = await open(
    `${form('script')}<iframe id="own"></iframe><script>own.contentWindow.location = '${own}'</script>`,
  )
  await tab.ok('wait_for', { text: 'Our own frame' })

  await sendForm(tab)

  expect(await site.seen()).toEqual([SENT])
  expect((await tab.ok('inspect')).page.text).toContain('Our own frame')
  expect(site.requestsTo(new URL(own).pathname)).toHaveLength(1)
})

test('a form in a cross-site frame is sent though the other frame appears inside it', async ({ open, site }) => {
  const tab = await open(
    `<iframe width="600" height="400" src="${site.page(form('plain'), { host: 'other.localhost' })}"></iframe>`,
  )

  await sendForm(tab, { frameId: tab.opened.page.frames[0].frameId })

  expect(await site.seen()).toEqual([SENT])
})

test('a frame that comes at every key costs no key and repeats none, and dialogs are still answered', async ({
  open,
  site,
}) => {
  const tab = await open(`${form('')}<script>
    code.onkeydown = () => void dispatchEvent(new Event('show-menu'))
    who.onchange = () => saw(confirm('Sure?'))
  </script>`)

  await tab.ok('click', { selector: '#code' })
  await tab.ok('type', { text: 'lovelace' })
  await tab.ok('fill', { selector: '#who', value: 'Ada', dialog: 'accept' })
  await tab.ok('click', { selector: 'button' })

  expect(await site.seen()).toEqual([true, SENT])
})

test('time without the debugger is reported as a gap in the diagnostics', async ({ open, site, user }) => {
  const menu = site.gate('/menu')
  const tab = await open(
    `<button onclick="setTimeout(() => fetch('/menu').then(() => top.dispatchEvent(new Event('show-menu'))), 300)">Go</button>`,
  )
  expect((await tab.ok('click', { selector: 'button' })).diagnostics ?? []).toEqual([])

  menu.release()
  await expect.poll(() => user.isDebugged(tab.url)).toBe(false)

  expect((await tab.ok('inspect')).diagnostics).toMatchObject([{ text: expect.stringContaining('may be missing') }])
})

test('a frame that cannot be removed is DEBUGGER_UNAVAILABLE, and reading still works', async ({
  open,
  site,
  user,
}) => {
  const [menu, hang] = [site.gate('/menu'), site.hang()]
  const holder = site.page(
    `<body><script>
      fetch('/menu').then(() => dispatchEvent(new Event('show-menu')))
      document.addEventListener('load', () => ${hang.script}, true)
    </script>`,
    { host: 'other.localhost' },
  )
  const tab = await open(`<button onclick="saw('click')">Go</button><iframe src="${holder}"></iframe>`)
  menu.release()
  await hang.reached()
  await expect.poll(() => user.isDebugged(tab.url)).toBe(false)

  const result = await tab.call('click', { selector: 'button' })

  expect(result.error).toMatchObject({ code: 'DEBUGGER_UNAVAILABLE', message: expect.stringContaining('extension') })
  expect(result.dispatched).toBeFalsy()
  expect((await tab.ok('inspect')).page.text).toContain('button "Go"')
  hang.release()
  await tab.ok('click', { selector: 'button' })
  expect(await site.seen()).toEqual(['click'])
})

test('after 5 idle minutes the debugger leaves a tab, but no resized one and no preview', async ({
  agent,
  chromium,
  open,
  site,
  user,
}) => {
  // The real wait would take as long as all the other tests together.
  await chromium.inWorker(() => {
    const setRealTimeout = self.setTimeout.bind(self)
    self.setTimeout = (work, ms, ...args) => setRealTimeout(work, ms === 5 * 60_000 ? 500 : ms, ...args)
  })
  const preview = await agent.ok('open_server', { url: site.page('Preview') })
  const resized = await open('Resized')
  await resized.ok('resize', { width: 500 })
  const plain = await open(`<button onclick="saw('click')">Go</button>`)

  await expect.poll(() => user.isDebugged(plain.url)).toBe(false)

  expect([await user.isDebugged(preview.url), await user.isDebugged(resized.url)]).toEqual([true, true])
  await plain.ok('click', { selector: 'button' })
  expect(await site.seen()).toEqual(['click'])
})
