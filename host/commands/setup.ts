import { realpath } from 'node:fs/promises'
import { messageOf, ToolError } from '../../protocol/errors.ts'
import { clientsOn, type McpClient } from '../setup/clients/catalog.ts'
import { installedClients, isRegistered, registerClient } from '../setup/clients/registration.ts'
import {
  type BrowserLocation,
  CONFINED_CAUSE,
  CONFINED_FIX,
  confinedBrowsers,
  installedBrowsers,
  locationFor,
  thisMachine,
} from '../setup/install/browsers.ts'
import { clientLines } from '../setup/install/client-lines.ts'
import { installFiles } from '../setup/install/install.ts'
import { commandPath } from '../setup/install/launcher.ts'
import { register } from '../setup/install/registration.ts'
import { recordSetup } from '../setup/install/setup-record.ts'
import { IN_WSL, isInAppPackage, isWsl } from '../setup/install/surroundings.ts'
import { findHome, type Home } from '../shared/home.ts'
import { readSetupRecord } from '../shared/setup-record.ts'
import { askWhich, waitForBrowser } from './setup-terminal.ts'

export type SetupFlags = { userDataDir?: string; client?: string[]; extensionId?: string[] }

const PASTE_HINTS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'press Cmd+Shift+G in it and paste the path',
  win32: 'paste the path into its Folder box',
}

function namesOf(browsers: Pick<BrowserLocation, 'browser'>[]): string {
  return browsers.map(({ browser }) => browser).join(', ')
}

function nextSteps(home: Home, hasClient: boolean): string {
  const lines = clientLines(home).map(({ client, line }) => `     ${client}:\n       ${line}`)
  const addServer = `2. Add the MCP server to your agent, with \`tabreins setup --client NAME\` or by hand:\n\n${lines.join('\n')}\n\n`
  return `1. Open chrome://extensions, turn on Developer mode, choose "Load unpacked" and pick this folder:

     ${home.extension}

   If the picker hides it, ${PASTE_HINTS[process.platform] ?? 'press Ctrl+L in it and paste the path'}.
   If it is loaded already, it updates itself as soon as no agent is at work.

${hasClient ? '' : addServer}To check the set-up, run \`tabreins doctor\`. If your shell does not find \`tabreins\`, use ${commandPath(home)}`
}

/** Those for which `work` succeeds. The causes of the others go into `failures`. */
async function tryEach<Item>(
  items: Item[],
  nameOf: (item: Item) => string,
  work: (item: Item) => Promise<void>,
  failures: string[],
): Promise<Item[]> {
  const done: Item[] = []
  for (const item of items) {
    await work(item).then(
      () => done.push(item),
      (error: unknown) => failures.push(`${nameOf(item)} (${messageOf(error)})`),
    )
  }
  return done
}

function reportBrowsers(registered: BrowserLocation[], isChosen: boolean, hasFailed: boolean): void {
  const confined = isChosen ? [] : confinedBrowsers()
  const isInWsl = !isChosen && isWsl(thisMachine())
  if (registered.length > 0) console.log(`Registered the host with: ${namesOf(registered)}`)
  else if (!hasFailed && confined.length === 0 && !isInWsl) {
    console.log(
      'Found no browser profile to register with. Start your browser once and run this again, or pass --user-data-dir. If it is on another machine, use --via.',
    )
  }
  if (isInWsl) console.log(`${IN_WSL.cause} ${IN_WSL.fix}`)
  if (confined.length > 0) console.log(`Left out ${namesOf(confined)}. ${CONFINED_CAUSE} ${CONFINED_FIX}`)
}

async function chosenClients(
  names: string[] | undefined,
  isAtTerminal: boolean,
  known: string[],
): Promise<McpClient[]> {
  const all = clientsOn(thisMachine())
  if (names) return all.filter(({ name }) => names.includes(name))
  // Those of an earlier run get the new skill.
  const kept: McpClient[] = []
  for (const client of all) if (known.includes(client.name) && (await isRegistered(client))) kept.push(client)
  if (!isAtTerminal) return kept
  const others = (await installedClients()).filter((client) => !kept.some(({ name }) => name === client.name))
  return [...kept, ...(await askWhich(others))]
}

export async function setup({ userDataDir, client: names, extensionId = [] }: SetupFlags): Promise<void> {
  const home = findHome()
  const launcher = await installFiles(home)
  if (isInAppPackage(home.root, await realpath(home.root)))
    throw new ToolError(
      'PATH_REFUSED',
      'This runs inside a packaged app, whose files the browser cannot see. Run `tabreins setup` in a terminal of your own.',
    )
  const isAtTerminal = process.stdin.isTTY && process.stdout.isTTY
  const earlier = await readSetupRecord(home)
  const extensionIds = [...new Set([...(earlier.extensionIds ?? []), ...extensionId])]
  const failures: string[] = []
  const places = userDataDir ? [locationFor(userDataDir)] : installedBrowsers()
  const browsers = await tryEach(
    places,
    ({ browser }) => browser,
    (place) => register(place, launcher, extensionIds),
    failures,
  )
  await recordSetup(home, { browsers: browsers.map(({ dataFolder }) => dataFolder), extensionIds })
  reportBrowsers(browsers, userDataDir !== undefined, failures.length > 0)

  const wanted = await chosenClients(names, isAtTerminal, earlier.clients ?? [])
  const clients = await tryEach(
    wanted,
    ({ label }) => label,
    (client) => registerClient(client, home).then(console.log),
    failures,
  )
  await recordSetup(home, { clients: clients.map(({ name }) => name) })
  console.log(`\n${nextSteps(home, clients.length > 0)}`)
  if (failures.length > 0)
    throw new ToolError(
      'PATH_REFUSED',
      `Could not register with ${failures.join(', ')}. Correct that, and run this again.`,
    )
  if (isAtTerminal && browsers.length > 0) await waitForBrowser(home, browsers)
}
