import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll } from 'vitest'
import { browserTest, expect, until } from '../support/index.ts'
import { Model } from '../support/model.ts'
import { Panel } from '../support/panel.ts'
import { expectAccessible, focused, pressByKeys, texts } from '../support/panel-checks.ts'

const model = await Model.start()
afterAll(() => model.close())

const test = browserTest({ fresh: true }).extend({
  /** The panel, beside a page with a Buy button, with the scripted model as the one agent. */
  panel: async ({ home, site, user }, use) => {
    model.reset()
    await home.writeConfig({ agents: { scripted: model.settings() } })
    await user.open(site.page('<title>Shop</title><button onclick="saw(\'bought\')">Buy</button>', { path: '/shop' }))
    const panel = new Panel(await user.openPanel())
    await panel.shows('scripted')
    await use(panel)
  },
})

const draft = (page) => () => page.$eval('textarea', (box) => box.value)
const rows = (page) => texts(page, '.step .words, [data-kind=user] > p, [data-kind=answer] p')
const buy = ({ thisPage }) => ({ text: 'Buying.', calls: [['click', { tabId: thisPage, selector: 'button' }]] })

async function say(panel, message, ...steps) {
  model.script(...steps)
  await panel.enter('Message', message)
  await panel.shows(steps.at(-1))
  await panel.shows('Retry')
}

test('an answer is Markdown that loads nothing, and a chat works by keyboard alone', async ({ panel, site, user }) => {
  const { page } = panel
  const leak = site.url('/leak')
  const terms = site.page('<title>Terms</title>')
  const text = [
    `**Bold** [terms](${terms}) [script](javascript:void(0)) [inside](/sidepanel/index.html) <mail@shop.test>`,
    `![chart](${leak}) ![again][ref] <img src="${leak}"> <code><img/src="${leak}"></code>`,
    `[ref]: ${leak}`,
    `<style>@import "${leak}";</style><form action="${leak}"><input autofocus></form><video poster="${leak}">`,
    '- [x] done',
    '| Part |\n|-|\n| Chain |',
  ].join('\n\n')
  model.script({ thought: 'Pondering', text }, { text: 'Once more', end: 'hang' })
  await page.setViewport({ width: 320, height: 700 })

  await pressByKeys(page, 'Message', 'A')
  await page.$eval('textarea', (box) =>
    box.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', isComposing: true })),
  )
  await page.keyboard.down('Shift')
  await page.keyboard.press('Enter')
  await page.keyboard.up('Shift')
  await page.keyboard.type('<b>B</b>\n')
  await panel.shows('Retry')

  expect(model.requests.map(({ last }) => last)).toEqual([expect.stringMatching(/^A\n<b>B<\/b>\n/)])
  expect(await draft(page)()).toBe('')
  const tags = await page.$$eval('[data-kind=answer] .markdown *', (all) => all.map((one) => one.localName))
  expect(new Set(tags)).toEqual(new Set('p strong a em ul li table thead tbody tr th td'.split(' ')))
  expect(await page.$$eval('.markdown a', (links) => links.map(({ href }) => href))).toEqual([terms])
  expect(await panel.text()).not.toContain('Pondering')
  await pressByKeys(page, 'Thoughts')
  await panel.shows('Pondering')
  await expectAccessible(page)
  expect(await page.$eval('.scroller', (feed) => feed.clientHeight)).toBeGreaterThan(350)

  await pressByKeys(page, 'Retry')
  await panel.shows('Once more')
  expect(await focused(page)()).toBe('Message')
  await page.keyboard.type('Too soon\n')
  await panel.shows('still answering')
  expect(await draft(page)()).toBe('Too soon')
  await pressByKeys(page, 'Stop')
  await expect.poll(texts(page, '.turn-end [data-look=primary]')).toEqual(['Retry'])
  await expectAccessible(page)

  await pressByKeys(page, 'terms')
  await user.tab(terms)
  expect(site.requestsTo('/leak')).toEqual([])
})

test('the chip leaves the page out, takes it back, and asks before taking it from an agent', async ({
  home,
  newAgent,
  panel,
  site,
  user,
}) => {
  const groupOfShop = async () => (await user.tab(site.url('/shop'))).groupId
  await panel.press('New conversation')
  await panel.shows('Say what to do')
  await panel.enter('Project', home.project)
  await panel.page.waitForSelector('[data-project]')
  await panel.press('Remove this page')
  await say(panel, 'Without', 'First.')
  expect(model.requests[0].text).not.toContain('/shop')
  expect(await groupOfShop()).toBe(-1)

  await panel.press('Add this page')
  await say(panel, 'With', 'Second.')
  expect(model.requests[1].last).toContain('/shop')
  expect(await groupOfShop()).not.toBe(-1)
  await panel.press('Remove this page')
  await expect.poll(groupOfShop).toBe(-1)

  const agent = await newAgent({ name: 'outsider' })
  const { url } = await agent.open(site.page('<title>Theirs</title>'))
  await user.select(url)
  await expect.poll(texts(panel.page, '.switcher [aria-current=true]')).toEqual([expect.stringContaining('outsider')])
  await say(panel, 'Beside', 'Third.')
  expect(model.requests[2].thisPage).toBeUndefined()
  expect(await agent.tabs()).toHaveLength(1)

  await panel.press('Take this page')
  await say(panel, 'Mine now', 'Fourth.')
  expect(model.requests[3].last).toContain(url)
  expect(await agent.tabs()).toEqual([])
})

test('History reopens a chat with its steps, exports it and deletes it', async ({ chromium, home, panel, site }) => {
  const { page } = panel
  const told = ['Buy it', 'Buying.', 'Clicked Buy', 'Bought.']
  await panel.press('New conversation')
  await panel.shows('Say what to do')
  await say(panel, 'Buy it', buy, 'Bought.')
  expect(await site.seen()).toEqual(['bought'])
  expect(await rows(page)()).toEqual(told)
  await panel.press('End')
  await panel.press('Dismiss')

  await panel.press('History')
  await panel.press('Buy it')
  await expect.poll(rows(page)).toEqual(told)
  await say(panel, 'Again', buy, 'Twice.')
  expect(await rows(page)()).toEqual([...told, 'Again', 'Buying.', 'Clicked Buy', 'Twice.'])

  await panel.press('History')
  await panel.press('Export')
  const exported = await until('the export', () =>
    readFile(join(chromium.downloads, 'buy-it.md'), 'utf8').catch(() => ''),
  )
  expect(exported).toMatch(/Buy it.*Clicked Buy.*Bought\..*Again.*Twice\./s)

  const files = () => readdir(join(home.path, 'transcripts'))
  const before = await files()
  await panel.press('Delete')
  await expectAccessible(page)
  await panel.press('Delete for good')
  await expect.poll(panel.text.bind(panel)).not.toContain('Buy it')
  expect(await files()).toHaveLength(before.length - 1)
  await panel.press('Done')
  await panel.shows('Send')
  expect(await panel.text()).not.toContain('Buy it')
})
