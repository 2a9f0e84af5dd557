import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { table } from '../../bench/report.ts'
import type { Setting } from '../stage/stage.ts'
import type { Chore } from './chore.ts'
import { Driver } from './driver.ts'

export type Done = { app: string; chore: string; calls: number; tokens: number; failure: string | undefined }

/** Does a chore in a new conversation, and saves its calls and results in `folder`. */
export async function doChore(chore: Chore, { name, app, stage, folder }: Setting): Promise<Done> {
  for (const [file, text] of Object.entries(chore.files ?? {})) await writeFile(join(stage.project, file), text)
  const agent = await stage.newAgent()
  const driver = new Driver(agent)
  const path = join(folder, `${name}-${chore.name.toLowerCase().replace(/\W+/g, '-')}`)
  await mkdir(folder, { recursive: true })
  let failure: string | undefined
  try {
    await driver.call('open', { url: app.url + chore.start })
    await chore.check(app, await chore.act(driver))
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
