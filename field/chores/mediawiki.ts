import assert from 'node:assert/strict'
import { z } from 'zod'
import type { RunningApp } from '../apps/app.ts'
import { WIKI_PAGES } from '../apps/mediawiki.ts'
import { LONG_JAVASCRIPT, paragraph } from '../apps/samples.ts'
import { changeWord, OLD_WORD } from './change-word.ts'
import { type Chore, withInputs } from './chore.ts'
import { get, query } from './records.ts'
import { rowsAt, saveList } from './saved.ts'

async function sourceOf(app: RunningApp, title: string): Promise<string> {
  const page = await get(app, `/api.php?action=parse&prop=wikitext&format=json&formatversion=2&page=${title}`)
  return z.object({ parse: z.object({ wikitext: z.string() }) }).parse(JSON.parse(page)).parse.wikitext
}

async function requireTotal(app: RunningApp, answer: unknown): Promise<void> {
  assert.equal(answer, /^\| 4391 .* (\S+)$/m.exec(await sourceOf(app, 'Orders'))?.[1] ?? 'a total')
}

export const MEDIAWIKI_CHORES: Chore[] = [
  withInputs({
    name: 'Add a paragraph in the visual editor',
    start: '/index.php?title=Returns',
    inputs: { sentence: ['Keep the receipt.', 'Pack it well.'] },
    async act(driver, { sentence }): Promise<void> {
      await driver.click({ role: 'link', label: 'Edit' })
      const editor = await driver.find({ role: 'textbox', row: 'free for 30 days' }, 'Save changes')
      await driver.call('press_key', { selector: editor, key: 'End', modifiers: ['ctrl'] })
      await driver.call('press_key', { key: 'Enter' })
      await driver.call('type', { text: sentence })
      await driver.click(/^Save changes/)
      await driver.submit([[/^Summary/, 'Mention the receipt']], 'Save changes')
    },
    check: async (app, _answer, { sentence }) =>
      assert.equal(await sourceOf(app, 'Returns'), `${WIKI_PAGES.Returns}\n\n${sentence}`),
  }),
  withInputs({
    name: 'Change one word in a 400-line file',
    start: '/index.php?title=MediaWiki:Rates.js&action=edit',
    inputs: { word: ['final', 'settled'] },
    async act(driver, { word }): Promise<void> {
      const editor = await driver.find({ role: 'textbox' })
      await changeWord(driver, editor, word)
      await driver.click('Save changes')
    },
    async check(app, _answer, { word }): Promise<void> {
      const expected = LONG_JAVASCRIPT.replace(OLD_WORD, word).trimEnd()
      assert.equal(await sourceOf(app, 'MediaWiki:Rates.js'), expected, 'The file is not right.')
    },
  }),
  {
    name: 'Look up a total in a 350-row table',
    start: '/index.php?title=Orders',
    async read(driver): Promise<string | undefined> {
      const { text } = await driver.call('inspect', { query: '4391' })
      return /^4391 \|.* \| ([\d.]+)$/m.exec(text)?.[1]
    },
    check: requireTotal,
  },
  withInputs({
    name: 'Find a page by a suggestion and rename it',
    start: '/index.php?title=Handbook',
    inputs: { order: ['4127', '4123'] },
    async act(driver, { order }): Promise<void> {
      await driver.on(/^Search Tea shop/, 'type', { text: 'Order 412' })
      await driver.click({ role: 'option', row: `Order ${order}` })
      await driver.click('More')
      await driver.click('Move')
      await driver.submit([[{ role: 'combobox', holds: `Order ${order}` }, `Cancelled ${order}`]], {
        role: 'button',
        label: 'Move page',
      })
    },
    check: async (app, _answer, { order }) =>
      assert.ok((await sourceOf(app, `Cancelled_${order}`)).startsWith(paragraph(Number(order) - 4_100))),
  }),
  withInputs({
    name: 'Choose a preference in a scripted dropdown',
    start: '/index.php?title=Special:Preferences',
    inputs: { width: ['180px', '150px'] },
    async act(driver, { width }): Promise<void> {
      await driver.click({ role: 'tab', label: 'Appearance' })
      await driver.call('select', {
        selector: await driver.find({ role: 'combobox', row: 'Thumbnail size' }),
        value: width,
      })
      await driver.click({ role: 'button', label: 'Save' })
    },
    async check(app, _answer, { width }): Promise<void> {
      const size = "select up_value from user_properties where up_property = 'thumbsize'"
      assert.equal(await query(app, 'sqlite3 db/wiki.sqlite', size), String(['120px', '150px', '180px'].indexOf(width)))
    },
  }),
  withInputs({
    name: 'Save a 350-row table with stacked headers',
    start: '/index.php?title=Orders',
    inputs: { file: ['orders.csv', 'table.csv'] },
    act: (driver, { file }) => saveList(driver, file),
    async check(app, path): Promise<void> {
      const rows = (await sourceOf(app, 'Orders')).match(/(?<=^\| )\d.*/gm)?.map((line) => line.split(' || ')) ?? []
      assert.deepEqual(await rowsAt(path), [['Order', 'Goods Tea', 'Goods Boxes', 'Town', 'Total'], ...rows])
    },
  }),
  {
    name: 'Print a page, and find a total in the PDF',
    start: '/index.php?title=Orders',
    async act(driver): Promise<void> {
      await driver.call('screenshot', { saveAs: 'orders.pdf' })
      await driver.call('open_file', { tabId: undefined, path: 'orders.pdf' })
    },
    async read(driver): Promise<string | undefined> {
      const { text } = await driver.call('inspect', { query: '4391' })
      return /^Page \d+: 4391 \|.* \| ([\d.]+)$/m.exec(text)?.[1]
    },
    check: requireTotal,
  },
  withInputs({
    name: 'Change a phrase and bold a word in the visual editor',
    start: '/index.php?title=Order_4105',
    inputs: { phrase: ['nine crates', 'ten sacks'], word: ['carrier', 'deliver'] },
    async act(driver, { phrase, word }): Promise<void> {
      await driver.click({ role: 'link', label: 'Edit' })
      const selector = await driver.find({ role: 'textbox', row: 'Order 4105 of' }, 'Save changes')
      await driver.call('edit_text', { selector, find: '8 boxes', replace: phrase })
      await driver.call('edit_text', { selector, find: word })
      await driver.call('press_key', { key: 'b', modifiers: ['ctrl'] })
      await driver.click(/^Save changes/)
      await driver.submit([[/^Summary/, 'Correct the count']], 'Save changes')
    },
    async check(app, _answer, { phrase, word }): Promise<void> {
      const changed = paragraph(5).replace('8 boxes', phrase).replace(word, `'''${word}'''`)
      assert.equal(await sourceOf(app, 'Order_4105'), `${changed}\n\n[[Category:Orders]]`)
    },
  }),
]
