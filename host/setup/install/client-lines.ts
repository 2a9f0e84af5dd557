import { join } from 'node:path'
import type { Home } from '../../shared/home.ts'
import { quoteArgument } from '../../shared/shell.ts'
import { commandPath } from './launcher.ts'

type ServerCommand = { command: string; args: string[]; env?: { TABREINS_HOME: string } }

/** How a client starts our MCP server. On Windows many cannot start a batch file, so there it names Node. */
function serverCommand(home: Home, platform: NodeJS.Platform = process.platform): ServerCommand {
  if (platform !== 'win32') return { command: commandPath(home), args: ['mcp'] }
  return { command: process.execPath, args: [join(home.host, 'cli.js'), 'mcp'], env: { TABREINS_HOME: home.root } }
}

/** What each known client needs, to start our MCP server. */
export function clientLines(
  home: Home,
  platform: NodeJS.Platform = process.platform,
): { client: string; line: string }[] {
  const quote = (word: string): string => quoteArgument(word, platform)
  const server = serverCommand(home, platform)
  const envFlag = server.env ? ` --env ${quote(`TABREINS_HOME=${home.root}`)}` : ''
  const started = `${envFlag} -- ${[server.command, ...server.args].map(quote).join(' ')}`
  return [
    { client: 'Claude Code', line: `claude mcp add tabreins --scope user${started}` },
    { client: 'Codex', line: `codex mcp add tabreins${started}` },
    { client: 'Cursor (mcp.json) and most others', line: JSON.stringify({ mcpServers: { tabreins: server } }) },
    {
      client: 'VS Code (.vscode/mcp.json)',
      line: JSON.stringify({ servers: { tabreins: { type: 'stdio', ...server } } }),
    },
  ]
}
