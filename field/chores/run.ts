import { mkdir, readFile, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { table } from '../../bench/report.ts'
import type { Setting } from '../stage/stage.ts'
import { type Chore, valuesOf } from './chore.ts'
import { Driver } from './driver.ts'

export type Done = { app: string; chore: string; calls: number; tokens: number; failure: string | undefined }

const FLOW = 'chore.flow.json'

export function pathOf(chore: Chore, { name, folder }: Setting): string {
  return join(folder, `${name}-${chore.name.toLowerCase().replace(/\W+/g, '-')}`)
}

function pairsOf(inputs: Record<string, string>, { app }: Setting): string[] {
  return Object.entries({ site: app.url, ...inputs }).map((pair) => pair.join('='))
}

/** Does a chore as an agent would. With `savesFlow`, its flow is kept in the setting's folder. */
export function doChore(chore: Chore, setting: Setting, savesFlow: boolean = false): Promise<Done> {
  const { app, stage } = setting
  const inputs = valuesOf(chore, 0)
  return inConversation(chore, setting, pathOf(chore, setting), async (driver) => {
    await driver.call('open', { url: app.url + chore.start })
    const saved = await chore.act?.(driver, inputs)
    await chore.check(app, (await chore.read?.(driver)) ?? saved, inputs)
    if (!savesFlow) return
    await driver.call('save_flow', { tabId: undefined, path: FLOW, inputs: pairsOf(inputs, setting) })
    await writeFile(`${pathOf(chore, setting)}.flow.json`, await readFile(join(stage.project, FLOW)))
    await rm(join(stage.project, FLOW))
  })
}

/** Runs the flow that `doChore` has kept, with the other inputs. */
export function replayChore(chore: Chore, setting: Setting): Promise<Done> {
  const inputs = valuesOf(chore, 1)
  return inConversation(chore, setting, `${pathOf(chore, setting)}-replay`, async (driver) => {
    await writeFile(join(setting.stage.project, FLOW), await readFile(`${pathOf(chore, setting)}.flow.json`))
    const { table, file } = (await driver.call('run_flow', { path: FLOW, inputs: pairsOf(inputs, setting) })).result
    await chore.check(setting.app, (await chore.read?.(driver)) ?? table?.path ?? file?.path, inputs)
  })
}

/** Works in a new conversation, and saves its calls and results at `path`. */
async function inConversation(
  chore: Chore,
  { name, stage, folder }: Setting,
  path: string,
  work: (driver: Driver) => Promise<void>,
): Promise<Done> {
  for (const [file, text] of Object.entries(chore.files ?? {})) await writeFile(join(stage.project, file), text)
  const agent = await stage.newAgent()
  const driver = new Driver(agent)
  await mkdir(folder, { recursive: true })
  let failure: string | undefined
  try {
    await work(driver)
  } catch (error) {
    failure = error instanceof Error ? error.message : String(error)
  }
  const record = [...driver.transcript, failure ? `Failed: ${failure}` : 'Passed.']
  for (const { tabId } of (await agent.ok('list_tabs')).result.tabs ?? []) {
    if (failure) {
      record.push(`The page afterwards:\n${(await agent.call('inspect', { tabId })).text}`)
      const { imageData, result } = await agent.call('screenshot', { tabId })
      if (imageData) await writeFile(`${path}.${result.image?.mimeType.split('/')[1]}`, imageData, 'base64')
    }
    await agent.call('close_tab', { tabId, dialog: 'accept' })
  }
  await agent.close()
  await writeFile(`${path}.txt`, `${record.join('\n\n')}\n`)
  return { app: name, chore: chore.name, calls: driver.transcript.length, tokens: driver.tokens, failure }
}

/** The table, and a sentence for each chore that failed. */
export function choreReport(all: Done[]): { text: string; missed: string[] } {
  const failed = all.filter(({ failure }) => failure !== undefined)
  const sum = (key: 'calls' | 'tokens'): number => all.reduce((total, done) => total + done[key], 0)
  const rows = [
    ...all.map(({ app, chore, calls, tokens, failure }) => [
      app,
      chore,
      calls,
      tokens,
      failure ? '**failed**' : 'passed',
    ]),
    ['All', `${all.length} chores`, sum('calls'), sum('tokens'), `${all.length - failed.length} passed`],
  ]
  return {
    text: table(
      ['App', 'Chore', 'Calls', 'Tokens', 'Result'],
      rows.map((row) => row.map((cell) => cell.toLocaleString('en'))),
    ),
    missed: failed.map(({ app, chore, failure }) => `${app}, "${chore}": ${failure?.split('\n')[0]}`),
  }
}
