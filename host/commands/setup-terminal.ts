import { execFile } from 'node:child_process'
import { createInterface } from 'node:readline/promises'
import type { McpClient } from '../setup/clients/catalog.ts'
import type { BrowserLocation } from '../setup/install/browsers.ts'
import type { Home } from '../shared/home.ts'
import { poll } from '../shared/poll.ts'
import { runningHosts } from '../transport/running-hosts.ts'

// What `setup` does only with a person at the terminal.

const WAIT = { everyMs: 300, forMs: 600_000 }
const MAC_APPS: Record<string, string> = { Chrome: 'Google Chrome', Edge: 'Microsoft Edge', Brave: 'Brave Browser' }

export async function askWhich(clients: McpClient[]): Promise<McpClient[]> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout }).on('SIGINT', () =>
    process.exit(130),
  )
  const answers = terminal[Symbol.asyncIterator]()
  const chosen: McpClient[] = []
  for (const client of clients) {
    terminal.setPrompt(`Add the MCP server${client.skills ? ' and the skill' : ''} to ${client.label}? [Y/n] `)
    terminal.prompt()
    const { value = 'no' } = await answers.next()
    if (/^\s*(y(es)?)?\s*$/i.test(value)) chosen.push(client)
  }
  terminal.close()
  return chosen
}

/** Only on macOS does a browser take such an address from another program. */
function openExtensionsPage([first]: BrowserLocation[]): void {
  if (process.platform !== 'darwin' || !first) return
  execFile('/usr/bin/open', ['-a', MAC_APPS[first.browser] ?? first.browser, 'chrome://extensions'], () => {})
}

export async function waitForBrowser(home: Home, browsers: BrowserLocation[]): Promise<void> {
  const connected = async (): Promise<string | undefined> =>
    (await runningHosts(home)).find(({ isolatedSince, launcherPid }) => !isolatedSince && !launcherPid)?.name
  if (!(await connected())) {
    openExtensionsPage(browsers)
    console.log('\nWaiting for the extension. Setup is done, so Ctrl+C loses nothing.')
  }
  const name = await poll(connected, WAIT)
  console.log(name ? `\nConnected as "${name}".` : 'It has not connected. `tabreins doctor` says why.')
}
