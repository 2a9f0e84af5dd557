import { rename } from 'node:fs/promises'
import { join } from 'node:path'
import { NATIVE_HOST_NAME } from '../../protocol/identity.ts'
import { browserTest, expect } from '../support/index.ts'

const test = browserTest()

const status = (panel) => () => panel.evaluate(() => document.querySelector('[role=status]')?.textContent)
const text = (panel) => () => panel.evaluate(() => document.body.textContent)
/** The titles listed under the conversation whose name contains `name`. */
const titles = (panel, name) => () =>
  panel.$$eval(`section[aria-label*="${name}"] li > :first-child`, (all) => all.map((one) => one.textContent))

test('with no agent, the panel says that it is connected and how to add one', async ({ user }) => {
  const panel = await user.openPanel()

  await expect.poll(status(panel)).toBe('Connected')
  await expect.poll(text(panel)).toContain('tabreins mcp')
})

test("the panel follows each conversation's tabs, and shows none of the user's", async ({ newAgent, site, user }) => {
  await user.open(site.page('<title>Private</title>'))
  const panel = await user.openPanel()
  const [writer, tester] = [await newAgent({ name: 'writer' }), await newAgent({ name: 'tester' })]

  const draft = await writer.open(
    site.page(`<title>Draft</title><button onclick="document.title = 'Saved'">Save</button>`),
  )
  const notes = await writer.open(site.page('<title>Notes</title>'))
  await tester.open(site.page('<title>Report</title>'))
  await expect.poll(titles(panel, 'writer')).toEqual(['Draft', 'Notes'])
  await expect.poll(titles(panel, 'tester')).toEqual(['Report'])
  expect(await text(panel)()).not.toContain('Private')

  await draft.ok('click', { selector: 'button' })
  await user.dragOutOfGroup(notes.url)
  await expect.poll(titles(panel, 'writer')).toEqual(['Saved'])

  await tester.close()
  await expect.poll(text(panel)).not.toContain('tester')
})

test('a title full of HTML stays text', async ({ newAgent, site, user }) => {
  const title = '<img src=x onerror=alert(1)><b>Sale</b>'
  await (await newAgent({ name: 'shopper' })).open(site.page(`<title>${title}</title>`))

  const panel = await user.openPanel()

  await expect.poll(titles(panel, 'shopper')).toEqual([title])
  expect(await panel.$('li img, li b')).toBeNull()
})

test('the panel follows the light or dark scheme', async ({ user }) => {
  const panel = await user.openPanel()
  await expect.poll(status(panel)).toBe('Connected')
  const brightness = async (value) => {
    await panel.emulateMediaFeatures([{ name: 'prefers-color-scheme', value }])
    return panel.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)))
  }

  expect(await brightness('light')).toBeGreaterThan(200)
  expect(await brightness('dark')).toBeLessThan(50)
})

test('an open panel carries on when the service worker restarts', async ({ chromium, newAgent, site, user }) => {
  const agent = await newAgent({ name: 'steady' })
  await agent.open(site.page('<title>Before</title>'))
  const panel = await user.openPanel()
  await expect.poll(titles(panel, 'steady')).toEqual(['Before'])

  await chromium.stopWorker()
  await agent.connected()
  await agent.open(site.page('<title>After</title>'))

  await expect.poll(titles(panel, 'steady')).toEqual(['Before', 'After'])
})

test('without the host the panel gives the fix, and Retry connects after it', async ({
  chromium,
  home,
  newAgent,
  user,
}) => {
  const manifest = join(chromium.profile, 'NativeMessagingHosts', `${NATIVE_HOST_NAME}.json`)
  await rename(manifest, `${manifest}.gone`)
  await chromium.restart()
  const panel = await user.openPanel()
  await expect.poll(status(panel)).toBe('Not set up')
  expect(await text(panel)()).toContain('tabreins setup')

  await home.run('setup', '--user-data-dir', chromium.profile)
  // The worker also retries by itself, and may have got there first.
  await panel.evaluate(() => document.querySelector('button')?.click())

  await expect.poll(status(panel)).toBe('Connected')
  expect(await (await newAgent()).tabs()).toEqual([])
})
