import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { findHome, type Home } from '../home.ts'
import { installedBrowsers, installFiles, placesFor, registerHost } from '../install/install.ts'
import { quoteForShell } from '../install/launcher.ts'
import { parseJson } from '../json.ts'

const recordSchema = z.object({ version: z.literal(1), registrations: z.array(z.string()) })

async function record(home: Home, written: string[]): Promise<void> {
  const earlier = recordSchema.safeParse(parseJson(await readFile(home.setupRecord, 'utf8').catch(() => ''))).data
  const registrations = [...new Set([...(earlier?.registrations ?? []), ...written])]
  await writeFile(home.setupRecord, `${JSON.stringify({ version: 1, registrations }, null, 2)}\n`)
}

function clientLines(home: Home): string[] {
  const quote = process.platform === 'win32' ? (word: string): string => `"${word}"` : quoteForShell
  const args = [join(home.host, 'cli.js'), 'mcp']
  // MCP clients pass on little of the environment, so a home folder that came from it has to be named.
  const isMoved = Boolean(process.env.TABREINS_HOME || process.env.XDG_DATA_HOME)
  const server = { command: process.execPath, args, ...(isMoved ? { env: { TABREINS_HOME: home.root } } : {}) }
  const envFlag = isMoved ? ` --env ${quote(`TABREINS_HOME=${home.root}`)}` : ''
  const added = `mcp add tabreins${envFlag} -- ${[process.execPath, ...args].map(quote).join(' ')}`
  return [
    `Claude Code:  claude ${added}`,
    `Codex:        codex ${added}`,
    `Cursor (mcp.json) and most others:  ${JSON.stringify({ mcpServers: { tabreins: server } })}`,
    `VS Code (.vscode/mcp.json):         ${JSON.stringify({ servers: { tabreins: server } })}`,
  ]
}

export async function setup({ userDataDir }: { userDataDir?: string }): Promise<void> {
  const home = findHome()
  const places = userDataDir ? placesFor(userDataDir) : installedBrowsers()
  await record(home, await registerHost(places, await installFiles(home)))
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
  .map((line) => `     ${line}`)
  .join('\n')}`)
}
