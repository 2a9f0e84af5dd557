import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { LONG_PYTHON, paragraph } from '../apps/samples.ts'
import { changeWord, OLD_WORD } from './change-word.ts'
import { type Chore, withInputs } from './chore.ts'
import { fileOf } from './records.ts'
import { rowsAt, saveList } from './saved.ts'

const SAVE = { key: 's', modifiers: ['ctrl'] }
const notebookSchema = z.object({
  cells: z.array(
    z.object({
      source: z.array(z.string()),
      outputs: z.array(z.object({ data: z.record(z.string(), z.array(z.string())) })).optional(),
    }),
  ),
})
const PRICES = 'tea,price\nAssam,4.20\nSencha,6.80\n'

export const JUPYTERLAB_CHORES: Chore[] = [
  withInputs({
    name: 'Change one word in a 400-line file',
    start: '/lab?reset',
    inputs: { word: ['final', 'settled'] },
    async act(driver, { word }): Promise<void> {
      await driver.on({ label: /^rates\.py/, row: 'rates.py' }, 'click', { double: true })
      const editor = await driver.find({ role: 'textbox', row: 'def rate_0' })
      await changeWord(driver, editor, word)
      await driver.call('press_key', SAVE)
    },
    async check(app, _answer, { word }): Promise<void> {
      assert.equal(await fileOf(app, 'shop/rates.py'), LONG_PYTHON.replace(OLD_WORD, word), 'The file is not right.')
    },
  }),
  withInputs({
    name: 'Rename a file far down a long list',
    start: '/lab/tree/notes?reset',
    inputs: { order: ['4237', '4219'] },
    async act(driver, { order }): Promise<void> {
      await driver.click({ label: new RegExp(`^order-${order}`), row: `order-${order}.txt` }, { button: 'right' })
      await driver.click({ role: 'menuitem', label: /^Rename/ })
      await driver.on({ role: 'textbox', row: `order-${order}.txt` }, 'fill', { value: `late-${order}.txt` })
      await driver.call('press_key', { key: 'Enter' })
    },
    async check(app, _answer, { order }): Promise<void> {
      assert.equal(await fileOf(app, `shop/notes/late-${order}.txt`), `${paragraph(Number(order) - 4_100)}\n`)
      assert.equal(existsSync(join(app.folder, `shop/notes/order-${order}.txt`)), false)
    },
  }),
  withInputs({
    name: 'Upload a file',
    start: '/lab?reset',
    inputs: { file: ['prices.csv', 'winter.csv'] },
    files: { 'prices.csv': PRICES, 'winter.csv': PRICES },
    act: (driver, { file }) => driver.on(/^Upload Files/, 'upload', { paths: [file] }),
    check: async (app, _answer, { file }) => assert.equal(await fileOf(app, `shop/${file}`), PRICES),
  }),
  withInputs({
    name: 'Edit a notebook cell, run it and save',
    start: '/lab/tree/sales.ipynb?reset',
    inputs: { count: ['370', '410'], total: ['4440', '4920'] },
    async act(driver, { count, total }): Promise<void> {
      await driver.on({ role: 'textbox', row: 'boxes = 1' }, 'fill', { value: `boxes = ${count}\nboxes * 12` })
      await driver.call('press_key', { key: 'Enter', modifiers: ['ctrl'] })
      // A kernel takes as long as it likes, and answers over a socket.
      await driver.call('wait_for', { text: total })
      await driver.call('press_key', SAVE)
    },
    async check(app, _answer, { count, total }): Promise<void> {
      const { cells } = notebookSchema.parse(JSON.parse(await fileOf(app, 'shop/sales.ipynb')))
      assert.equal(cells.length, 40)
      assert.deepEqual(cells[1], {
        source: [`boxes = ${count}\n`, 'boxes * 12'],
        outputs: [{ data: { 'text/plain': [total] } }],
      })
    },
  }),
  withInputs({
    name: 'List the 150 files of a folder',
    start: '/lab/tree/notes?reset',
    inputs: { file: ['notes.csv', 'folder.csv'] },
    async act(driver, { file }): Promise<string | undefined> {
      await driver.find({ label: /^order-4100/, row: 'order-4100.txt' })
      return saveList(driver, file)
    },
    async check(app, path): Promise<void> {
      const names = (await rowsAt(path)).slice(1).map(([name]) => name)
      assert.deepEqual(names, (await readdir(join(app.folder, 'shop/notes'))).filter((name) => name[0] !== '.').sort())
    },
  }),
]
