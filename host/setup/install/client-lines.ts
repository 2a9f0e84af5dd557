import { join } from 'node:path'
import { VIA_VARIABLE } from '../../../protocol/relay-link.ts'
import type { Home } from '../../shared/home.ts'
import { quoteArgument } from '../../shared/shell.ts'
import { commandPath } from './launcher.ts'

export type ServerCommand = { command: string; args: string[]; env?: Record<string, string> }

/** How a client starts our MCP server. On Windows many cannot start a batch file, so there it names Node. */
export function serverCommand(home: Home, platform: NodeJS.Platform = process.platform): ServerCommand {
  // A client passes on little of its environment.
  const via = process.env[VIA_VARIABLE] ? { [VIA_VARIABLE]: process.env[VIA_VARIABLE] } : undefined
  if (platform !== 'win32') return { command: commandPath(home), args: ['mcp'], ...(via && { env: via }) }
  return {
    command: process.execPath,
    args: [join(home.host, 'cli.js'), 'mcp'],
    env: { TABREINS_HOME: home.root, ...via },
  }
}

/** What each known client needs, to start our MCP server. */
export function clientLines(
  home: Home,
  platform: NodeJS.Platform = process.platform,
): { client: string; line: string }[] {
  const quote = (word: string): string => quoteArgument(word, platform)
  const server = serverCommand(home, platform)
  const envFlag = Object.entries(server.env ?? {})
    .map((pair) => ` --env ${quote(pair.join('='))}`)
    .join('')
  const started = [server.command, ...server.args].map(quote).join(' ')
  // PowerShell may swallow a bare --.
  const [optional, needed] = platform === 'win32' ? ['', ' "--"'] : [' --', ' --']
  return [
    { client: 'Claude Code', line: `claude mcp add tabreins${envFlag} --scope user${optional} ${started}` },
    { client: 'Codex', line: `codex mcp add tabreins${envFlag}${needed} ${started}` },
    { client: 'Cursor (mcp.json) and most others', line: JSON.stringify({ mcpServers: { tabreins: server } }) },
    {
      client: 'VS Code (.vscode/mcp.json)',
      line: JSON.stringify({ servers: { tabreins: { type: 'stdio', ...server } } }),
    },
    { client: 'Gemini CLI', line: `gemini mcp add${envFlag} --scope user tabreins ${started}` },
  ]
}
