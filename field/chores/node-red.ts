import assert from 'node:assert/strict'
import { z } from 'zod'
import type { RunningApp } from '../apps/app.ts'
import { LONG_JAVASCRIPT } from '../apps/samples.ts'
import { changeWord, NEW_WORD, OLD_WORD } from './change-word.ts'
import type { Chore } from './chore.ts'
import type { Driver } from './driver.ts'
import { get } from './records.ts'
import { saveFile, textAt } from './saved.ts'

const flowsSchema = z.array(z.record(z.string(), z.unknown()))

async function deployed(app: RunningApp): Promise<Record<string, unknown>[]> {
  return flowsSchema.parse(JSON.parse(await get(app, '/flows')))
}

async function nodeOf(app: RunningApp, id: string): Promise<Record<string, unknown>> {
  return (await deployed(app)).find((node) => node.id === id) ?? {}
}

async function deploy(driver: Driver): Promise<void> {
  await driver.click('Deploy')
  await driver.expect('Successfully deployed')
}

export const NODE_RED_CHORES: Chore[] = [
  {
    name: "Change a node's topic and deploy",
    start: '/#flow/tab0',
    async act(driver): Promise<void> {
      await driver.click('Order 3', { double: true })
      await driver.submit([[{ role: 'textbox', holds: 'Damaged box' }, 'Replaced box']], 'Done')
      await deploy(driver)
    },
    check: async (app) => assert.equal((await nodeOf(app, 'in02')).topic, 'Replaced box'),
  },
  {
    name: 'Drag a node from the palette',
    start: '/#flow/tab1',
    async act(driver): Promise<void> {
      await driver.on('comment', 'drag', { deltaX: 400, deltaY: 150 })
      await deploy(driver)
    },
    async check(app): Promise<void> {
      assert.deepEqual(
        (await deployed(app)).filter(({ type }) => type === 'comment').map(({ z }) => z),
        ['tab1'],
      )
    },
  },
  {
    name: 'Change one word in a 400-line file',
    start: '/#flow/tab0',
    async act(driver): Promise<void> {
      await driver.click('Rates', { double: true })
      const editor = await driver.find({ role: 'textbox', row: 'function rate0' })
      await changeWord(driver, editor)
      await driver.click('Done')
      await deploy(driver)
    },
    async check(app): Promise<void> {
      const expected = `${LONG_JAVASCRIPT.replace(OLD_WORD, NEW_WORD)}return msg;`
      assert.equal((await nodeOf(app, 'step00')).func, expected, 'The file is not right.')
    },
  },
  {
    name: 'Rename a flow',
    start: '/#flow/tab0',
    async act(driver): Promise<void> {
      await driver.click({ role: 'link', label: 'Stock' }, { double: true })
      await driver.submit([[{ role: 'textbox', label: 'Name' }, 'Warehouse']], 'Done')
      await deploy(driver)
    },
    check: async (app) => assert.equal((await nodeOf(app, 'tab2')).label, 'Warehouse'),
  },
  {
    name: 'Export all flows, which a script makes into a file',
    start: '/#flow/tab0',
    async act(driver): Promise<string | undefined> {
      await driver.find('Rates')
      await driver.call('press_key', { key: 'e', modifiers: ['ctrl'] })
      await driver.click('all flows')
      return saveFile(driver, 'Download')
    },
    async check(app, path): Promise<void> {
      const idsOf = (nodes: Record<string, unknown>[]): unknown[] => nodes.map(({ id }) => id).sort()
      assert.deepEqual(idsOf(flowsSchema.parse(JSON.parse(await textAt(path)))), idsOf(await deployed(app)))
    },
  },
]
