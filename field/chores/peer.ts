import { mkdir, mkdtemp, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { commandLine } from '../../bench/contenders/agent-browser.ts'
import { messageOf } from '../../protocol/errors.ts'
import type { Setting } from '../stage/stage.ts'
import { type Chore, valuesOf } from './chore.ts'
import { type Done, pathOf } from './run.ts'

/** A command of agent-browser's. A pattern stands for the ref on the last snapshot's line that it matches. */
type Command = (string | RegExp)[]
/** Each turn is one `batch`, which ends with a pause and a snapshot of the controls. */
type Route = (inputs: Record<string, string>) => Command[][]

const PAUSE_MS = '2500'

/** The chores that suit it: they need only clicks and fields, and no reading. */
const ROUTES: Record<string, Route> = {
  'Search for an issue and close it with a comment': ({ title = '', comment = '' }) => [
    [
      ['fill', /searchbox/, title],
      ['press', 'Enter'],
    ],
    [['click', new RegExp(`link "${title}"`)]],
    [
      ['fill', /textbox ".*comment/i, comment],
      ['click', /button "Close Issue"/],
    ],
  ],
  'Merge a pull request': () => [
    [['click', /link "Describe returns"/]],
    [['click', /button "Create merge commit"/]],
    [['click', /button "Create merge commit"/]],
  ],
  'Move two posts to the trash at once': ({ newer, older }) => [
    [
      ...[newer, older].map((title) => ['check', new RegExp(`checkbox "Select ${title}`)]),
      ['select', /combobox "Select bulk action"/, 'trash'],
      ['click', /button "Apply"/],
    ],
  ],
  'Add a contact in a framed form': ({ first = '', email = '' }) => [
    [['click', /button ".*Create"/]],
    [
      ['fill', /textbox "First Name"/, first],
      ['fill', /textbox "Last Name"/, 'Office'],
      ['fill', /textbox "Email"/, email],
      ['click', /button ".*Save"/],
    ],
  ],
  'Find a page by a suggestion and rename it': ({ order }) => [
    [['fill', /(searchbox|combobox) "Search Tea shop/, 'Order 412']],
    [['click', new RegExp(`option "Order ${order}`)]],
    [['click', /"More"/]],
    [['click', /link "Move"/]],
    [
      ['fill', new RegExp(`combobox.*: Order ${order}`), `Cancelled ${order}`],
      ['click', /button "Move page"/],
    ],
  ],
}

export function hasPeerRoute({ name }: Chore): boolean {
  return name in ROUTES
}

function refIn(snapshot: string, pattern: RegExp): string {
  const ref = /ref=(\w+)/.exec(snapshot.split('\n').find((line) => pattern.test(line)) ?? '')?.[1]
  if (!ref) throw new Error(`The snapshot has no ${pattern}.`)
  return `@${ref}`
}

/** Does a chore with agent-browser's command line, the peer whose results are the shortest. */
export async function doChoreByPeer(chore: Chore, setting: Setting): Promise<Done> {
  const { name, app, stage, folder } = setting
  const { batch, end } = await commandLine({ cdpUrl: stage.cdpUrl, folder: await mkdtemp(join(stage.home, 'p')) })
  const inputs = valuesOf(chore, 0)
  const results: string[] = []
  let failure: string | undefined
  try {
    for (const turn of [[['open', app.url + chore.start]], ...(ROUTES[chore.name]?.(inputs) ?? [])]) {
      const commands = turn.map((words) =>
        words.map((word) => (word instanceof RegExp ? refIn(results.at(-1) ?? '', word) : word)),
      )
      results.push(await batch(...commands, ['wait', PAUSE_MS], ['snapshot', '-i']))
    }
    await chore.check(app, undefined, inputs)
  } catch (error) {
    failure = messageOf(error)
  }
  await end()
  await mkdir(folder, { recursive: true })
  await writeFile(`${pathOf(chore, setting)}-peer.txt`, results.join('\n\n'))
  return { app: name, chore: chore.name, calls: results.length, tokens: countTokens(results.join('\n')), failure }
}
