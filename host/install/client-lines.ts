import { join } from 'node:path'
import { defaultHome, type Home } from '../home.ts'
import { quoteForShell } from './launcher.ts'

/** What each known client needs, to start our MCP server. */
export function clientLines(home: Home): { client: string; line: string }[] {
  const quote = process.platform === 'win32' ? (word: string): string => `"${word}"` : quoteForShell
  const args = [join(home.host, 'cli.js'), 'mcp']
  // MCP clients pass on little of the environment, so a home folder that came from it has to be named.
  const isMoved = Boolean(process.env.XDG_DATA_HOME) || home.root !== defaultHome().root
  const server = { command: process.execPath, args, ...(isMoved ? { env: { TABREINS_HOME: home.root } } : {}) }
  const envFlag = isMoved ? ` --env ${quote(`TABREINS_HOME=${home.root}`)}` : ''
  const added = `mcp add tabreins${envFlag} -- ${[process.execPath, ...args].map(quote).join(' ')}`
  return [
    { client: 'Claude Code', line: `claude ${added}` },
    { client: 'Codex', line: `codex ${added}` },
    { client: 'Cursor (mcp.json) and most others', line: JSON.stringify({ mcpServers: { tabreins: server } }) },
    { client: 'VS Code (.vscode/mcp.json)', line: JSON.stringify({ servers: { tabreins: server } }) },
  ]
}
