import { browserTest, expect } from '../support/index.ts'

// Only a browser with a window throttles hidden tabs and drops their input.
const test = browserTest({ headed: true })

const FORM = `<body style="height: 3000px">
  <button onpointerenter="saw('hover')" onclick="saw(['click', event.isTrusted])">Go</button>
  <input onchange="saw(['change', this.value])" onkeydown="event.key === 'F2' && saw(['key', event.isTrusted])">
  <select onchange="saw(['select', this.value])"><option>Red<option>Blue</select>`

/** From now on, records each tab that is selected and each window that is raised. */
async function watchSelection(user) {
  await user.evaluate(() => {
    if (!self.selections) {
      chrome.tabs.onActivated.addListener((tab) => self.selections.push(tab))
      chrome.windows.onFocusChanged.addListener((windowId) => self.selections.push({ windowId }))
    }
    self.selections = []
  })
  return () => user.evaluate(() => self.selections)
}

test("a tab of the user's that is hidden gets no frames here, as in any real browser", async ({ site, user }) => {
  const url = site.page(`<script>
    requestAnimationFrame(() => saw('frame'))
    setTimeout(() => saw(document.visibilityState), 500)
  </script>`)

  await user.evaluate((url) => chrome.tabs.create({ url, active: false }), url)

  await site.untilSeen('hidden')
  expect(await site.seen()).toEqual(['hidden'])
})

test('the tools work on a tab that was never shown, and select nothing', async ({ open, site, user }) => {
  const { url: reading } = await user.open(site.page('What the user is reading'))
  const selections = await watchSelection(user)

  const tab = await open(FORM)
  await tab.ok('hover', { selector: 'button' })
  await tab.ok('click', { selector: 'button' })
  await tab.ok('fill', { selector: 'input', value: 'Ada' })
  await tab.ok('press_key', { selector: 'input', key: 'F2' })
  await tab.ok('select', { selector: 'select', value: 'Blue' })
  expect((await tab.ok('screenshot')).image).toMatchObject({ possiblyBlank: false })
  expect((await tab.ok('scroll', { deltaY: 400 })).scrolled).toMatchObject({ y: 400 })
  expect((await tab.ok('inspect')).page.viewport).toMatchObject({ scrollY: 400 })
  expect((await tab.ok('observe', { selector: 'input' })).observed).toMatchObject({ value: 'Ada' })
  await tab.ok('reload')
  await tab.ok('open', { url: site.page('Next') })
  await tab.ok('wait_for', { text: 'Next' })
  await tab.ok('go', { to: 'back' })
  const seen = await site.seen()
  await tab.ok('close_tab')

  expect(seen.slice(0, 5)).toEqual(['hover', ['click', true], ['change', 'Ada'], ['key', true], ['select', 'Blue']])
  expect(await selections()).toEqual([])
  expect(await user.selectedUrl()).toBe(reading)
})

test('what a hidden page draws on animation frames is in the result', async ({ open }) => {
  const tab = await open(`<p>Idle</p><button onclick="requestAnimationFrame(() => {
    document.querySelector('p').textContent = 'Drawn'
  })">Go</button>`)

  const result = await tab.ok('click', { selector: 'button', observe: 'p' })

  expect(result.observed.text).toBe('Drawn')
  expect(result.settled).toBeUndefined()
})

test('input still arrives after a move to another site, in a collapsed group that stays collapsed', async ({
  open,
  site,
  user,
}) => {
  const tab = await open(`<a href="${site.page(FORM, { host: 'other.localhost' })}">Next</a>`)
  await user.evaluate((id) => chrome.tabGroups.update(id, { collapsed: true }), (await user.tab(tab.url)).groupId)

  await tab.ok('click', { selector: 'a' })
  await tab.ok('click', { selector: 'button' })

  expect(await site.seen()).toEqual(['hover', ['click', true]])
  expect(await user.groups()).toMatchObject([{ collapsed: true }])
})

test('the user types undisturbed while the agent types in another tab', async ({ open, site, user }) => {
  const field = (who) =>
    `<input onblur="saw('${who} lost focus')" oninput="this.value.length === 12 && saw(this.value)">`
  const { url } = await user.open(site.page(field('user')))
  const page = await user.page(url)
  await page.click('input')

  await Promise.all([
    page.keyboard.type('u'.repeat(12), { delay: 60 }),
    open(field('agent')).then((tab) => tab.ok('press_key', { selector: 'input', key: 'a', count: 12 })),
  ])

  expect((await site.seen()).sort()).toEqual(['a'.repeat(12), 'u'.repeat(12)])
})

test('where Chrome selects the tab to ask about leaving, the selection is put back', async ({ open, site, user }) => {
  const { url: reading } = await user.open(site.page('What the user is reading'))
  const tab = await open('<button onclick="onbeforeunload = (event) => event.preventDefault()">Edit</button>')
  await tab.ok('click', { selector: 'button' })

  expect((await tab.call('reload')).error?.code).toBe('UNSAVED_CHANGES')

  await expect.poll(() => user.selectedUrl()).toBe(reading)
})

test('a discarded tab comes back at its size and unselected, by any call', async ({ open, site, user }) => {
  const tab = await open(`${FORM}<script>saw(confirm('Welcome'))</script>`)
  const { width } = tab.opened.page.viewport
  const selections = await watchSelection(user)

  for (const tool of ['inspect', 'reload']) {
    await user.discard(tab.url)
    const { page, events } = await tab.ok(tool)
    expect(page.viewport.width, tool).toBe(width)
    expect(events, tool).toContainEqual({ kind: 'dialog', text: expect.stringContaining('Welcome') })
    await tab.ok('click', { selector: 'button' })
  }

  const visit = [false, 'hover', ['click', true]]
  expect(await site.seen()).toEqual([false, ...visit, ...visit])
  await user.discard(tab.url)
  await tab.ok('close_tab')
  expect([await selections(), await user.urls()]).toEqual([[], ['about:blank']])
})
