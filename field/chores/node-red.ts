import assert from 'node:assert/strict'
import { z } from 'zod'
import type { RunningApp } from '../apps/app.ts'
import { LONG_JAVASCRIPT } from '../apps/samples.ts'
import { changeWord, OLD_WORD } from './change-word.ts'
import { type Chore, withInputs } from './chore.ts'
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
  withInputs({
    name: "Change a node's topic and deploy",
    start: '/#flow/tab0',
    inputs: { topic: ['Replaced box', 'Spare lid'] },
    async act(driver, { topic }): Promise<void> {
      await driver.click('Order 3', { double: true })
      await driver.submit([[{ role: 'textbox', holds: 'Damaged box' }, topic]], 'Done')
      await deploy(driver)
    },
    check: async (app, _answer, { topic }) => assert.equal((await nodeOf(app, 'in02')).topic, topic),
  }),
  withInputs({
    name: 'Drag a node from the palette',
    start: '/#flow/tab1',
    inputs: { kind: ['comment', 'catch'] },
    async act(driver, { kind }): Promise<void> {
      await driver.on(kind, 'drag', { deltaX: 400, deltaY: 150 })
      await deploy(driver)
    },
    async check(app, _answer, { kind }): Promise<void> {
      assert.deepEqual(
        (await deployed(app)).filter(({ type }) => type === kind).map(({ z }) => z),
        ['tab1'],
      )
    },
  }),
  withInputs({
    name: 'Change one word in a 400-line file',
    start: '/#flow/tab0',
    inputs: { word: ['final', 'settled'] },
    async act(driver, { word }): Promise<void> {
      await driver.click('Rates', { double: true })
      const editor = await driver.find({ role: 'textbox', row: 'function rate0' })
      await changeWord(driver, editor, word)
      await driver.click('Done')
      await deploy(driver)
    },
    async check(app, _answer, { word }): Promise<void> {
      const expected = `${LONG_JAVASCRIPT.replace(OLD_WORD, word)}return msg;`
      assert.equal((await nodeOf(app, 'step00')).func, expected, 'The file is not right.')
    },
  }),
  withInputs({
    name: 'Rename a flow',
    start: '/#flow/tab0',
    inputs: { tab: ['Stock', 'Billing'], label: ['Warehouse', 'Accounts'] },
    async act(driver, { tab, label }): Promise<void> {
      await driver.click({ role: 'link', label: tab }, { double: true })
      await driver.submit([[{ role: 'textbox', label: 'Name' }, label]], 'Done')
      await deploy(driver)
    },
    check: async (app, _answer, { tab, label }) =>
      assert.equal((await nodeOf(app, tab === 'Stock' ? 'tab2' : 'tab1')).label, label),
  }),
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
