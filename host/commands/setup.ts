import { messageOf, ToolError } from '../../protocol/errors.ts'
import {
  type BrowserLocation,
  CONFINED_CAUSE,
  CONFINED_FIX,
  confinedBrowsers,
  installedBrowsers,
  locationFor,
} from '../setup/install/browsers.ts'
import { clientLines } from '../setup/install/client-lines.ts'
import { installFiles } from '../setup/install/install.ts'
import { commandPath } from '../setup/install/launcher.ts'
import { register } from '../setup/install/registration.ts'
import { recordSetup } from '../setup/install/setup-record.ts'
import { findHome, type Home } from '../shared/home.ts'

const PASTE_HINTS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'press Cmd+Shift+G in it and paste the path',
  win32: 'paste the path into its Folder box',
}

function namesOf(browsers: Pick<BrowserLocation, 'browser'>[]): string {
  return browsers.map(({ browser }) => browser).join(', ')
}

function nextSteps(home: Home): string {
  const lines = clientLines(home).map(({ client, line }) => `     ${client}:\n       ${line}`)
  return `1. Open chrome://extensions, turn on Developer mode, choose "Load unpacked" and pick this folder:

     ${home.extension}

   If the picker hides it, ${PASTE_HINTS[process.platform] ?? 'press Ctrl+L in it and paste the path'}.
   If it is loaded already, it updates itself as soon as no agent is at work.

2. Add the MCP server to your agent:

${lines.join('\n')}

\`tabreins doctor\` checks it all. Where \`tabreins\` is not on the PATH, it is ${commandPath(home)}`
}

export async function setup({ userDataDir }: { userDataDir?: string }): Promise<void> {
  const home = findHome()
  const launcher = await installFiles(home)
  const registered: BrowserLocation[] = []
  const failures: string[] = []
  for (const place of userDataDir ? [locationFor(userDataDir)] : installedBrowsers()) {
    await register(place, launcher).then(
      () => registered.push(place),
      (error: unknown) => failures.push(`${place.browser} (${messageOf(error)})`),
    )
  }
  await recordSetup(
    home,
    registered.map(({ dataFolder }) => dataFolder),
  )

  const confined = userDataDir ? [] : confinedBrowsers()
  if (registered.length > 0) console.log(`Registered the host with: ${namesOf(registered)}`)
  else if (failures.length + confined.length === 0) {
    console.log(
      'Found no browser profile to register with. Start your browser once and run this again, or pass --user-data-dir.',
    )
  }
  if (confined.length > 0) console.log(`Left out ${namesOf(confined)}. ${CONFINED_CAUSE} ${CONFINED_FIX}`)
  console.log(`\n${nextSteps(home)}`)
  if (failures.length > 0) {
    throw new ToolError(
      'PATH_REFUSED',
      `Could not register with ${failures.join(', ')}. Make that writable, and run this again.`,
    )
  }
}
