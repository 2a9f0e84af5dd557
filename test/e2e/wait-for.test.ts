import { browserTest, expect } from '../support/index.ts'

const test = browserTest()

const holds = async (tab, args) => (await tab.call('wait_for', { timeoutMs: 0, ...args })).error?.code ?? 'ok'

/** A page that runs `script` when the test says so. */
async function openWaiting({ open, site }, html, script) {
  const gate = site.gate('/signal')
  const tab = await open(
    `${html}<script>new EventSource('/signal').onerror = (event) => { event.target.close(); ${script} }</script>`,
  )
  return { tab, release: gate.release }
}

test.for([
  [{ text: 'All done' }, 'out.innerHTML = "All\\n  <b>done</b>"'],
  [{ selector: '#late' }, 'late.hidden = false'],
  [{ selector: '#late' }, 'document.styleSheets[0].insertRule("#late { display: block }")'],
  [{ selector: '#out', state: 'hidden' }, 'out.remove()'],
  [{ text: 'Working', state: 'hidden' }, 'out.style.visibility = "hidden"'],
  [{ url: '/orders/7' }, 'history.pushState(null, "", "/orders/7?new")'],
])('waiting for %j ends when the page does %s', async ([condition, script], { open, site }) => {
  const { tab, release } = await openWaiting(
    { open, site },
    '<style></style><p id="out">Working</p><p id="late" hidden>Late</p>',
    script,
  )
  expect(await holds(tab, condition)).toBe('TIMEOUT')
  const waiting = tab.call('wait_for', condition)
  release()
  expect(await waiting).toMatchObject({ ok: true })
})

test('a wait goes on across a navigation', async ({ open, site }) => {
  const next = site.page('<h1>Welcome</h1>', { host: 'other.localhost' })
  const { tab, release } = await openWaiting({ open, site }, 'Signing in', `location = '${next}'`)
  const waiting = tab.ok('wait_for', { text: 'Welcome' })
  release()
  expect((await waiting).url).toBe(next)
})

test('all conditions must hold, text is case-sensitive, and any visible match will do', async ({ open }) => {
  const tab = await open('<p hidden>Unseen</p><p>First</p><p>Second</p><h1>Title</h1>')
  expect(await holds(tab, { selector: 'p', text: 'Second', url: 'localhost' })).toBe('ok')
  for (const args of [
    { text: 'second' },
    { text: 'Unseen' },
    { selector: 'p', text: 'Title' },
    { text: 'First', url: 'nowhere' },
    { selector: 'p', state: 'hidden' },
  ]) {
    expect(await holds(tab, args), JSON.stringify(args)).toBe('TIMEOUT')
  }
})

test("text is looked for in the page's frames too", async ({ open, site }) => {
  const tab = await open(`<iframe src="${site.page('Paid', { host: 'pay.localhost' })}"></iframe>`)
  await tab.ok('wait_for', { text: 'Paid' })
  expect(await holds(tab, { text: 'Paid', state: 'hidden' })).toBe('TIMEOUT')
})

test('a wait needs a condition, valid CSS and at most 50 seconds', async ({ open }) => {
  const tab = await open('Text')
  for (const args of [{}, { selector: '((' }, { text: 'Text', timeoutMs: 50_001 }])
    expect(await holds(tab, args)).toBe('INVALID_ARGUMENT')
})

test('an address is hidden once the tab has left it, and not before', async ({ agent, site }) => {
  const tab = await agent.open(
    site.page(`<button onclick="history.pushState(null, '', '/home')">In</button>`, { path: '/login' }),
  )
  const leaving = { url: '/login', state: 'hidden', timeoutMs: 0 }
  expect((await tab.call('wait_for', leaving)).error?.code).toBe('TIMEOUT')
  await tab.ok('click', { selector: 'button' })
  await tab.ok('wait_for', leaving)
})

test('text in a frame that does not answer has not gone', async ({ open, site }) => {
  const hang = site.hang()
  const frame = site.page(
    `Saving<script>onmessage = () => { ${hang.script}; document.body.textContent = 'Saved' }</script>`,
    { host: 'other.localhost' },
  )
  const tab = await open(
    `<button onclick="frames[0].postMessage('', '*')">Save</button><iframe src="${frame}"></iframe>`,
  )
  await tab.ok('click', { selector: 'button', observe: 'button' })
  await hang.reached()

  const { error } = await tab.call('wait_for', { text: 'Saving', state: 'hidden', timeoutMs: 100 })
  expect(error).toMatchObject({ code: 'TIMEOUT', message: expect.stringContaining('does not answer') })
  hang.release()
  await tab.ok('wait_for', { text: 'Saving', state: 'hidden' })
})
