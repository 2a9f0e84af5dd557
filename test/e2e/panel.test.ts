import { rename } from 'node:fs/promises'
import { join } from 'node:path'
import { NATIVE_HOST_NAME } from '../../protocol/identity.ts'
import { PANEL_PAGE } from '../../protocol/panel-link.ts'
import { EXTENSION_ORIGIN } from '../support/chromium.ts'
import { browserTest, expect, until } from '../support/index.ts'
import { expectAccessible, focused, pressByKeys, texts } from '../support/panel-checks.ts'

const test = browserTest({ fresh: true })

const status = (panel) => async () => (await texts(panel, '[role=status]')())[0]
const text = (panel) => () => panel.evaluate(() => document.body.textContent)
const titles = (panel) => texts(panel, '[aria-label=Tabs] .title')
const steps = (panel) => texts(panel, '[aria-label=Timeline] .words')
const shown = (panel) => async () => (await texts(panel, '.switcher [aria-current=true]')())[0]
const press = (panel, name) => panel.locator(`::-p-aria([name="${name}"][role="button"])`).click()

/** Opens the panel, and gives a way to send it more of the worker's notices over its real port. */
async function openTappedPanel(user) {
  await user.evaluate(() => chrome.runtime.onConnect.addListener((port) => Object.assign(self, { port })))
  const panel = await user.openPanel()
  await expect.poll(status(panel)).toBe('Connected')
  const send = (method, all) =>
    user.evaluate(
      (method, all) => {
        for (const params of all) self.port.postMessage({ type: 'notice', method, params })
      },
      method,
      all,
    )
  return { panel, send }
}

test('with no agent the panel says how to add one, and it all works by keyboard alone', async ({
  home,
  site,
  user,
}) => {
  const panel = await user.openPanel()
  await expect.poll(status(panel)).toBe('Connected')
  expect(await text(panel)()).toContain('claude mcp add tabreins')
  await expectAccessible(panel)

  await pressByKeys(panel, 'Share this tab')
  await expect.poll(text(panel)).toContain('Only web pages can be shared')
  expect(await shown(panel)()).toBeUndefined()

  await pressByKeys(panel, 'New conversation')
  await pressByKeys(panel, 'Rename')
  await expect.poll(focused(panel)).toBe('Name')
  await panel.keyboard.type('Errands\n')
  await expect.poll(shown(panel)).toBe('Errands')
  await expect.poll(focused(panel)).toBe('Rename')

  await pressByKeys(panel, 'Address', 'End')
  await panel.keyboard.type(`${site.page('<title>Shop</title>')}\n`)
  await expect.poll(titles(panel)).toEqual(['Shop'])
  await pressByKeys(panel, 'Pause')
  await pressByKeys(panel, 'Resume')
  await expect.poll(texts(panel, '.state')).toEqual(['Idle'])
  await pressByKeys(panel, 'Close tab')
  await expect.poll(titles(panel)).toEqual([])

  await pressByKeys(panel, 'Settings')
  await pressByKeys(panel, 'Denied sites', 'End')
  await panel.keyboard.type('https://Bank.example/\n')
  await expect.poll(texts(panel, '.entries span')).toEqual(['bank.example'])
  await expectAccessible(panel)
  await pressByKeys(panel, 'Remove bank.example')
  await expect.poll(texts(panel, '.entries span')).toEqual([])
  await home.writeConfig('{ "popup": "allow" }')
  await until('the broken file to be explained', async () => (await text(panel)()).includes('line 1: popup'))
  await pressByKeys(panel, 'Done')
  await expect.poll(text(panel)).toContain('line 1: popup')
  expect(await status(panel)()).toBe('Settings broken')
  await home.writeConfig({})
  await expect.poll(status(panel)).toBe('Connected')
  await pressByKeys(panel, 'End')
  await pressByKeys(panel, 'Dismiss')
  await expect.poll(text(panel)).toContain('No agent is working here')
})

test('questions are accessible at 320 px, and one out of sight is announced', async ({ user }) => {
  const { panel, send } = await openTappedPanel(user)
  await panel.setViewport({ width: 320, height: 700 })
  const site = `${'long'.repeat(15)}.example`
  const choices = ['This conversation', 'Always', 'All sites', 'Deny'].map((label) => ({ answer: label, label }))
  const questions = [
    { look: 'address', lines: [`https://${site}/`] },
    { look: 'list', lines: ['report.pdf'] },
    { look: 'quotation', lines: ['<b>Sign in</b>'], tabId: 't1' },
    { look: 'code', lines: ['rm -r build'], needsReading: true },
  ].map(({ look, lines, ...more }) => ({
    id: look,
    icon: 'shield',
    title: `A ${look} of ${site}?`,
    details: { look, lines },
    choices,
    ...more,
  }))
  const common = { fromPanel: false, tabs: [], grants: [] }
  const conversations = [
    { ...common, id: 'one', label: 'Asker', color: 'yellow', state: 'waiting', questions },
    { ...common, id: 'two', label: 'Other', color: 'red', state: 'working', questions: [] },
  ]
  await send('state', [{ connection: { state: 'connected' }, conversations }])
  await expect.poll(shown(panel)).toBe('Other')

  await press(panel, 'Show Asker')

  for (const [index, { details }] of questions.entries()) {
    conversations[0].questions = questions.slice(index)
    await send('state', [{ connection: { state: 'connected' }, conversations }])
    await expect.poll(texts(panel, '.matter')).toEqual(details.lines)
    if (details.look === 'address' || details.look === 'code') await expectAccessible(panel)
  }
})

test('5,000 steps keep the DOM small, and scrolling reaches the first that is kept', async ({ user }) => {
  const { panel, send } = await openTappedPanel(user)
  const conversation = { id: 'long', label: 'Long', color: 'blue', state: 'idle', fromPanel: false }
  const conversations = [{ ...conversation, tabs: [], grants: [], questions: [] }]
  await send('state', [{ connection: { state: 'connected' }, conversations }])
  await expect.poll(text(panel)).toContain('shows here')
  const notice = (id) => ({
    conversationId: 'long',
    step: { id, tool: 'click', text: `Clicked ${id}`, startedAt: 0, durationMs: 5 },
  })
  const size = () => panel.evaluate(() => document.querySelectorAll('*').length)

  await send(
    'step',
    Array.from({ length: 5_010 }, (_, index) => notice(index + 1)),
  )
  await expect.poll(async () => (await steps(panel)()).at(-1)).toBe('Clicked 5010')
  expect(await size()).toBeLessThan(1_000)

  const firstsSeen = await panel.$eval('.scroller', async (scroller) => {
    const firsts = []
    do {
      firsts.push(scroller.querySelector('.words').textContent)
      scroller.scrollTop = 0
      await new Promise(requestAnimationFrame)
      await new Promise((resolve) => setTimeout(resolve))
    } while (scroller.scrollTop > 0)
    return firsts
  })
  expect(firstsSeen.at(-1)).toBe('Clicked 11')
  expect(await size()).toBeLessThan(1_000)

  await press(panel, 'Latest')
  await expect.poll(async () => (await steps(panel)()).at(-1)).toBe('Clicked 5010')
})

test('in a tab, the page shares the last other tab viewed, and shows the conversation that owns it', async ({
  newAgent,
  site,
  user,
}) => {
  const agent = await newAgent({ name: 'reader' })
  const [viewed, panelUrl] = [site.page('<title>Viewed</title>'), `${EXTENSION_ORIGIN}/${PANEL_PAGE}`]
  await user.open(site.page('<title>Private</title>'))
  await user.open(viewed)
  await user.open(panelUrl)
  const panel = await user.page(panelUrl)
  await expect.poll(texts(panel, '.share-row span')).toEqual(['Viewed'])
  const background = await agent.open(site.page('<title>Background</title>'))

  await press(panel, 'Share this tab')

  await expect.poll(async () => (await agent.tabs()).find((tab) => tab.thisPage)?.url).toBe(viewed)
  await expect.poll(async () => (await titles(panel)()).sort()).toEqual(['Background', 'Viewed'])
  expect(await text(panel)()).not.toContain('Private')

  await press(panel, 'New conversation')
  await expect.poll(shown(panel)).toBe('Conversation 1')
  await user.select(background.url)
  await expect.poll(shown(panel)).toContain('reader')
  await user.select(panelUrl)
  await press(panel, 'Conversation 1, Idle')
  await expect.poll(shown(panel)).toBe('Conversation 1')
})

test('HTML from a page stays text, and the panel outlives the worker', async ({ chromium, newAgent, site, user }) => {
  const title = '<img src=x onerror=alert(1)><b>Sale</b>'
  const agent = await newAgent({ name: 'shopper' })
  const tab = await agent.open(site.page(`<title>${title}</title><button>&lt;i>Buy&lt;/i></button>`))
  await tab.ok('click', { selector: 'button' })
  await tab.call('click', { selector: '#absent' })
  await user.select(tab.url)
  const panel = await user.openPanel()

  await expect.poll(titles(panel)).toEqual([title])
  await expect.poll(steps(panel)).toContain('Clicked <i>Buy</i>')
  await panel.click('[data-failed=true] button')
  await expect.poll(texts(panel, '.details pre')).toEqual([expect.stringContaining('#absent')])
  expect(await panel.$('main img, main b, main i')).toBeNull()
  await expectAccessible(panel)

  await chromium.stopWorker()
  await agent.connected()
  await agent.open(site.page('<title>After</title>'))
  await expect.poll(titles(panel)).toEqual([title, 'After'])
  await expect.poll(async () => (await steps(panel)()).at(-1)).toMatch(/^Opened/)
  expect(await steps(panel)()).toContain('Clicked <i>Buy</i>')
})

test('without the host the panel gives the fix, and connects after it', async ({ chromium, home, user }) => {
  const manifest = join(chromium.profile, 'NativeMessagingHosts', `${NATIVE_HOST_NAME}.json`)
  await rename(manifest, `${manifest}.gone`)
  await chromium.restart()
  const panel = await user.openPanel()
  await expect.poll(status(panel)).toBe('Not set up')
  expect(await texts(panel, '.copy-line code')()).toEqual(['tabreins setup'])

  await press(panel, 'Check again')
  await expect.poll(text(panel)).toContain('The host has not answered')

  await home.run('setup', '--user-data-dir', chromium.profile)
  // The worker also retries by itself, and may have got there first.
  await panel.evaluate(() => document.querySelector('.repair > button')?.click())

  await expect.poll(status(panel)).toBe('Connected')
})
