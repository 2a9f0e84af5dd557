import { findHome } from '../home.ts'
import { clientLines } from '../install/client-lines.ts'
import { installedBrowsers, installFiles, placesFor, registerHost } from '../install/install.ts'
import { recordSetup } from '../install/setup-record.ts'

export async function setup({ userDataDir }: { userDataDir?: string }): Promise<void> {
  const home = findHome()
  const places = userDataDir ? placesFor(userDataDir) : installedBrowsers()
  await recordSetup(home, await registerHost(places, await installFiles(home)))
  const registered =
    places.length > 0
      ? `Registered the host with: ${places.map(({ browser }) => browser).join(', ')}`
      : 'Found no browser profile to register with. Start your browser once and run this again, or pass --user-data-dir.'
  console.log(`${registered}

1. Open chrome://extensions, turn on Developer mode, choose "Load unpacked" and pick this folder:

     ${home.extension}

   If the picker hides it, paste the path (Ctrl+L; on macOS Cmd+Shift+G).
   If it is loaded already, press its reload button.

2. Add the MCP server to your agent:

${clientLines(home)
  .map(({ client, line }) => `     ${client}:\n       ${line}`)
  .join('\n')}`)
}
