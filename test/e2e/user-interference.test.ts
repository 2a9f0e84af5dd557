import { writeFlow } from '../support/flows.ts'
import { browserTest, expect, until } from '../support/index.ts'

const test = browserTest()

const deletes = (what) => `<h1>${what}</h1><button onclick="saw('${what}')">Delete</button>`

test.for(['a link', 'the address bar', 'Back', 'the app'])(
  'input is refused once, with the new view, after the user has left the page by %s',
  async (way, { agent, site, user }) => {
    const other = site.page(deletes('Account'), { path: '/account' })
    const url = site.page(`${deletes('Draft')}<a href="${other}">Account</a>
      <i onclick="history.pushState(null, '', '/account'); document.querySelector('h1').textContent = 'Account'; document.querySelector('button').onclick = () => saw('Account')">App</i>`)
    const tab = await agent.open(other)
    await tab.ok('open', { url })
    await tab.ok('hover', { selector: 'h1' })
    await user.select(url)
    const page = await user.page(url)

    const { id } = await user.tab(url)
    if (way === 'a link') await page.click('a')
    if (way === 'the app') await page.click('i')
    if (way === 'the address bar') await user.evaluate((id, url) => chrome.tabs.update(id, { url }), id, other)
    if (way === 'Back') await page.goBack()
    await expect.poll(async () => (await user.tab(other)).status).toBe('complete')

    expect(await tab.call('click', { selector: 'text=Delete' })).toMatchObject({
      error: { code: 'TARGET_CHANGED' },
      events: [{ kind: 'navigated', url: other }],
      page: { text: expect.stringContaining('Account') },
    })
    expect(await site.seen()).toEqual([])
    expect((await tab.ok('click', { selector: 'text=Delete' })).events).toBeUndefined()
    expect(await site.seen()).toEqual(['Account'])
  },
)

test('so it is if they left while the agent was waiting', async ({ open, site, user }) => {
  const other = site.page(deletes('Account'))
  const tab = await open(`${deletes('Draft')}<a href="${other}">Go</a>`)
  await user.select(tab.url)
  const page = await user.page(tab.url)

  const waiting = tab.ok('wait_for', { text: 'Account' })
  await page.click('a')
  await waiting

  expect((await tab.call('click', { selector: 'text=Delete' })).error?.code).toBe('TARGET_CHANGED')
  expect(await site.seen()).toEqual([])
})

test('a page that moves on by itself is not put down to the user', async ({ open, site, user }) => {
  const [next, signal] = [site.page(deletes('Next')), site.gate('/signal')]
  const tab = await open(
    `<script>onload = () => new EventSource('/signal').onerror = () => location = '${next}'</script>Wait`,
  )
  signal.release()
  await expect.poll(async () => (await user.tab(next)).status).toBe('complete')

  expect((await tab.ok('click', { selector: 'text=Delete' })).events).toBeUndefined()
})

test('typing stops when the focus is taken to another field or frame', async ({ agent, open, site }) => {
  const frame = site.page(
    `<input oninput="saw('frame')"><script>onmessage = () => document.querySelector('input').focus()</script>`,
  )
  const tab = await open(`<textarea id="chat" oninput="saw('chat')"></textarea><iframe src="${frame}"></iframe>
    <input id="password" type="password" oninput="value.length === 4 && chat.focus()">
    <input id="name" oninput="value.length === 2 && frames[0].document.querySelector('input').focus()">
    <input id="early" onkeydown="value.length === 3 && chat.focus()">`)

  for (const [selector, completed] of [
    ['#password', 4],
    ['#name', 2],
    ['#early', 3],
  ]) {
    const result = await tab.call('type', { selector, text: 'correct-horse' })
    expect(result, selector).toMatchObject({ error: { code: 'TARGET_CHANGED' }, completed, requested: 13 })
  }
  expect(await site.seen()).toEqual([])
  expect(JSON.stringify(await agent.ok('inspect', { tabId: tab.id }))).not.toContain('horse')
})

test('typing follows the focus through code boxes, full parts and a field that is drawn anew', async ({ open }) => {
  const tab = await open(`<p id="code">${'<input maxlength="1" oninput="nextSibling?.focus()">'.repeat(4)}</p>
    <p id="phone">${'<input maxlength="3" oninput="value.length === 3 && nextSibling?.focus()">'.repeat(2)}</p>
    <p id="anew"><input oninput="const copy = cloneNode(); replaceWith(copy); copy.focus(); copy.selectionStart = 9"></p>`)

  for (const [row, text, last] of [
    ['#code', 'wxyz', 'z'],
    ['#phone', '555123', '123'],
    ['#anew', 'Ada', 'Ada'],
  ]) {
    const { observed } = await tab.ok('type', {
      selector: `${row} > :first-child`,
      text,
      observe: `${row} > :last-child`,
    })
    expect(observed.value, row).toBe(last)
  }
})

test("the user's draft is kept though the page trims or redraws it, or the agent sends another form", async ({
  open,
  site,
  user,
}) => {
  const done = site.page('Done', { path: '/done' })
  const tab = await open(`<form action="${done}"><input name="q" id="q"><button>Search</button></form>
    <form action="${done}"><textarea name="note" aria-label="Note" onblur="value = value.trim().replace('teh', 'the')"></textarea><button>Send</button></form>
    <button onclick="const old = document.querySelector('textarea'), copy = old.cloneNode(); copy.value = old.value; old.replaceWith(copy)">Redraw</button>`)
  await user.select(tab.url)
  await (await user.page(tab.url)).type('textarea', ' see teh plan  ')
  await tab.ok('fill', { selector: '#q', value: 'plans' })

  expect((await tab.call('reload')).error?.code).toBe('UNSAVED_CHANGES')
  expect((await tab.call('click', { selector: 'text=Search' })).error?.code).toBe('UNSAVED_CHANGES')
  expect((await tab.call('press_key', { selector: '#q', key: 'Enter' })).error?.code).toBe('UNSAVED_CHANGES')
  await tab.ok('click', { selector: 'text=Redraw' })
  expect((await tab.call('reload')).error?.code).toBe('UNSAVED_CHANGES')
  expect(site.requestsTo('/done')).toEqual([])

  await tab.ok('click', { selector: 'text=Send' })
  expect(site.requestsTo('/done').map(({ path }) => path)).toEqual(['/done?note=see+the+plan'])
})

test("the user's file chooser opens while a click waits for its button", async ({ home, open, site, user }) => {
  // A headless browser closes its chooser at once. One that is intercepted never opens.
  const tab = await open(`<button style="margin-top: 3000px">Send</button><div style="position: fixed; inset: 0"></div>
    <input type="file" style="position: fixed; top: 0" oncancel="saw('chooser')">
    <script>addEventListener('scroll', () => saw('waiting'), { once: true })</script>`)
  await user.select(tab.url)
  const page = await user.page(tab.url)
  const path = await writeFlow(home, [{ tool: 'click', target: { role: 'button', name: 'Send' } }])
  const controller = new AbortController()
  const running = tab.call('run_flow', { path }, { signal: controller.signal })
  await site.untilSeen('waiting')

  await until('a chooser', async () => {
    await page.click('input')
    return (await site.seen()).includes('chooser')
  })

  controller.abort()
  await expect(running, 'the flow was still waiting').rejects.toThrow()
})
