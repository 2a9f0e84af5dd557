import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { LONG_PYTHON, paragraph } from '../apps/samples.ts'
import { changeWord, NEW_WORD, OLD_WORD } from './change-word.ts'
import type { Chore } from './chore.ts'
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
  {
    name: 'Change one word in a 400-line file',
    start: '/lab?reset',
    async act(driver): Promise<void> {
      await driver.on({ label: /^rates\.py/, row: 'rates.py' }, 'click', { double: true })
      const editor = await driver.find({ role: 'textbox', row: 'def rate_0' })
      await changeWord(driver, editor)
      await driver.call('press_key', SAVE)
    },
    async check(app): Promise<void> {
      assert.equal(
        await fileOf(app, 'shop/rates.py'),
        LONG_PYTHON.replace(OLD_WORD, NEW_WORD),
        'The file is not right.',
      )
    },
  },
  {
    name: 'Rename a file far down a long list',
    start: '/lab/tree/notes?reset',
    async act(driver): Promise<void> {
      await driver.click({ label: /^order-4237/, row: 'order-4237.txt' }, { button: 'right' })
      await driver.click({ role: 'menuitem', label: /^Rename/ })
      await driver.on({ role: 'textbox', row: 'order-4237.txt' }, 'fill', { value: 'late-4237.txt' })
      await driver.call('press_key', { key: 'Enter' })
    },
    async check(app): Promise<void> {
      assert.equal(await fileOf(app, 'shop/notes/late-4237.txt'), `${paragraph(137)}\n`)
      assert.equal(existsSync(join(app.folder, 'shop/notes/order-4237.txt')), false)
    },
  },
  {
    name: 'Upload a file',
    start: '/lab?reset',
    files: { 'prices.csv': PRICES },
    act: (driver) => driver.on(/^Upload Files/, 'upload', { paths: ['prices.csv'] }),
    check: async (app) => assert.equal(await fileOf(app, 'shop/prices.csv'), PRICES),
  },
  {
    name: 'Edit a notebook cell, run it and save',
    start: '/lab/tree/sales.ipynb?reset',
    async act(driver): Promise<void> {
      await driver.on({ role: 'textbox', row: 'boxes = 1' }, 'fill', { value: 'boxes = 37\nboxes * 12' })
      await driver.call('press_key', { key: 'Enter', modifiers: ['ctrl'] })
      // A kernel takes as long as it likes, and answers over a socket.
      await driver.call('wait_for', { text: '444' })
      await driver.call('press_key', SAVE)
    },
    async check(app): Promise<void> {
      const { cells } = notebookSchema.parse(JSON.parse(await fileOf(app, 'shop/sales.ipynb')))
      assert.equal(cells.length, 40)
      assert.deepEqual(cells[1], {
        source: ['boxes = 37\n', 'boxes * 12'],
        outputs: [{ data: { 'text/plain': ['444'] } }],
      })
    },
  },
  {
    name: 'List the 150 files of a folder',
    start: '/lab/tree/notes?reset',
    async act(driver): Promise<string | undefined> {
      await driver.find({ label: /^order-4100/, row: 'order-4100.txt' })
      return saveList(driver, 'notes.csv')
    },
    async check(app, path): Promise<void> {
      const names = (await rowsAt(path)).slice(1).map(([name]) => name)
      assert.deepEqual(names, (await readdir(join(app.folder, 'shop/notes'))).filter((name) => name[0] !== '.').sort())
    },
  },
]
