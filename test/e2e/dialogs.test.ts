import { browserTest, expect } from '../support/index.ts'

// With a window, because only there does Chrome show dialogs and select their tabs.
const test = browserTest({ headed: true })

const dialogs = ({ events = [] }) => events.filter(({ kind }) => kind === 'dialog').map(({ text }) => text)
const naming = (pattern) => expect.stringMatching(pattern)

/** Drags the user's tab in beside the agent's one tab, and gives its new ID. */
async function handOver(user, url, { agent, url: besideUrl }) {
  await user.dragIntoGroup(url, besideUrl)
  await expect.poll(() => agent.tabs()).toHaveLength(2)
  return (await agent.tabs()).find((tab) => tab.url === url).tabId
}

test('confirm and prompt are dismissed unless accepted, and reported with their text', async ({ open, site, user }) => {
  const tab = await open(`<button onclick="saw(confirm('Delete it?'))">Delete</button>
    <button onclick="saw(prompt('New name?', 'old'))">Rename</button>`)
  const click = async (name, wishes = {}) => dialogs(await tab.ok('click', { selector: `text=${name}`, ...wishes }))

  expect(await click('Delete')).toEqual([naming(/Dismissed.*Delete it\?/)])
  expect(await click('Delete', { dialog: 'accept' })).toEqual([naming(/Accepted.*Delete it\?/)])
  expect(await click('Rename')).toEqual([naming(/New name\?/)])
  await click('Rename', { dialog: 'accept' })
  await click('Rename', { dialog: 'accept', promptText: 'new' })

  expect(await site.seen()).toEqual([false, true, null, 'old', 'new'])
  expect(await user.selectedUrl()).toBe('about:blank')
})

test('alerts while loading and in a cross-site frame are answered', async ({ open, site }) => {
  const frame = site.page(
    `<script>alert('Frame loads')</script><button onclick="saw(confirm('In frame'))">Go</button>`,
    { host: 'other.localhost' },
  )
  const tab = await open(`<script>alert('Page loads')</script><iframe src="${frame}"></iframe>`)
  expect(dialogs(tab.opened)).toEqual([naming(/Page loads/), naming(/Frame loads/)])

  const result = await tab.ok('click', { selector: tab.opened.page.controls[0].ref, dialog: 'accept' })

  expect([dialogs(result), await site.seen()]).toEqual([[naming(/In frame/)], [true]])
})

test('alerts without end are named, and the tab can be closed', async ({ open, user }) => {
  const tab = await open(`<button onclick="for (;;) alert('Again')">Go</button>`)

  const result = await tab.call('click', { selector: 'button' })

  expect(result).toMatchObject({ error: { code: 'DIALOG_OPEN', message: naming(/Again/) }, dispatched: true })
  await tab.ok('close_tab')
  expect(await user.urls()).toEqual(['about:blank'])
})

test('so are alerts without end while loading', async ({ agent, site }) => {
  const { error, tabId } = await agent.call('open', { url: site.page(`<script>for (;;) alert('Again')</script>`) })

  expect(error).toMatchObject({ code: 'DIALOG_OPEN', message: naming(/Again/) })
  await agent.ok('close_tab', { tabId })
})

test("a dialog between operations is the user's until the next one dismisses it", async ({ agent, open, site }) => {
  const later = site.gate('/later')
  const tab = await open(`<button onclick="saw('click')">Go</button>
    <script>fetch('/later').then(() => { saw('asking'); saw(confirm('Still there?')) })</script>`)
  later.release()
  await site.untilSeen('asking')
  await agent.open(site.page('Another tab', { host: 'other.localhost' }))
  expect(await site.seen()).toEqual(['asking'])

  const result = await tab.ok('click', { selector: 'button', dialog: 'accept' })

  expect(dialogs(result)).toEqual([naming(/Dismissed.*Still there\?/)])
  expect(await site.seen()).toEqual(['asking', false, 'click'])
})

test('a dialog that opened before we came is DIALOG_OPEN, and is left to the user', async ({
  agent,
  open,
  site,
  user,
}) => {
  const own = await open('Ours')
  const later = site.gate('/later')
  const url = site.page(`<script>fetch('/later').then(() => { saw('asking'); saw(confirm('Theirs')) })</script>`, {
    host: 'other.localhost',
  })
  await user.open(url)
  later.release()
  await site.untilSeen('asking')
  const tabId = await handOver(user, url, own)

  for (const tool of ['inspect', 'reload']) expect((await agent.call(tool, { tabId })).error?.code).toBe('DIALOG_OPEN')
  expect(await site.seen()).toEqual(['asking'])
})

const EXITS = {
  open: (next) => ['open', { url: next }],
  reload: () => ['reload', {}],
  go: () => ['go', { to: 'back' }],
  link: () => ['click', { selector: 'a' }],
  close_tab: () => ['close_tab', {}],
}

test('a page that objects to leaving stays, by every way out, until dialog is accept', async ({ open, site, user }) => {
  const next = site.page('Next')
  const url = site.page(
    `<input onkeydown="onbeforeunload = (event) => event.preventDefault()"><a href="${next}">Next</a>`,
  )
  const tab = await open('First')

  for (const [name, exit] of Object.entries(EXITS)) {
    const [tool, args] = exit(next)
    await tab.ok('open', { url })
    await tab.ok('type', { selector: 'input', text: 'x' })

    expect((await tab.call(tool, args)).error?.code, name).toBe('UNSAVED_CHANGES')
    expect((await tab.ok('observe', { selector: 'input' })).observed.value, name).toBe('x')
    await expect.poll(() => user.selectedUrl()).toBe('about:blank')

    const left = await tab.ok(tool, { ...args, dialog: 'accept' })
    if (tool !== 'close_tab') expect(left.page.text, name).not.toContain('"x"')
    await expect.poll(() => user.selectedUrl()).toBe('about:blank')
  }
  expect(await user.urls()).toEqual(['about:blank'])
})

test('what the user typed is kept by every way out, even with accept, until it is gone', async ({
  open,
  site,
  user,
}) => {
  const next = site.page('Next')
  const url = site.page(`<input aria-label="Note"><input id="other"><a href="${next}">Next</a>`)
  const tab = await open('First')
  await tab.ok('open', { url })
  await tab.ok('type', { selector: '#other', text: "the agent's" })
  await user.select(url)
  const page = await user.page(url)
  await page.type('input', 'mine')

  for (const [name, exit] of Object.entries(EXITS)) {
    const [tool, args] = exit(next)
    const { error } = await tab.call(tool, { ...args, dialog: 'accept' })
    expect(error, name).toMatchObject({ code: 'UNSAVED_CHANGES', message: naming(/Note/) })
  }
  expect(await page.$eval('input', (input) => input.value)).toBe('mine')

  await page.$eval('input', (input) => input.select())
  await page.keyboard.press('Backspace')
  await tab.ok('reload')
})

test('so is what they typed in a frame, before dragging the tab into the group', async ({
  agent,
  open,
  site,
  user,
}) => {
  const own = await open('Ours')
  const url = site.page(
    `<iframe src="${site.page('<textarea aria-label="Letter"></textarea>', { host: 'other.localhost' })}"></iframe>`,
  )
  await user.open(url)
  const page = await user.page(url)
  const frame = await page.waitForFrame((frame) => frame.url().includes('other.localhost'))
  await frame.type('textarea', 'Dear Ada')
  const tabId = await handOver(user, url, own)

  expect((await agent.call('close_tab', { tabId })).error).toMatchObject({
    code: 'UNSAVED_CHANGES',
    message: naming(/Letter/),
  })
  expect(await frame.$eval('textarea', (field) => field.value)).toBe('Dear Ada')
})
