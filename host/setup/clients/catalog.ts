import { posix, win32 } from 'node:path'
import type { Machine } from '../install/browsers.ts'
import type { ServerCommand } from '../install/client-lines.ts'

export const CLIENT_NAMES = ['claude', 'codex', 'gemini', 'cursor', 'vscode', 'claude-desktop', 'opencode'] as const
type ClientName = (typeof CLIENT_NAMES)[number]

/** An MCP client, as it is on one machine. */
export type McpClient = {
  name: ClientName
  label: string
  /** It counts as installed if its program is on the PATH, or if it has none and its file's folder exists. */
  program?: string
  /** The arguments of its own commands. */
  add?(server: ServerCommand): string[]
  remove?: string[]
  /** Where it keeps its servers. In a JSON file, they are under `key`. */
  file: string
  key?: string
  entry?(server: ServerCommand): object
  skills?: string
}

export const SERVER_NAME: string = 'tabreins'

function envFlags({ env = {} }: ServerCommand): string[] {
  return Object.entries(env).map(([name, value]) => `--env=${name}=${value}`)
}

function started({ command, args }: ServerCommand): string[] {
  return [command, ...args]
}

export function clientsOn({ platform, userHome, env }: Machine): McpClient[] {
  const { join } = platform === 'win32' ? win32 : posix
  const dotConfig = env.XDG_CONFIG_HOME || join(userHome, '.config')
  const appData =
    platform === 'win32'
      ? (env.APPDATA ?? join(userHome, 'AppData/Roaming'))
      : platform === 'darwin'
        ? join(userHome, 'Library/Application Support')
        : dotConfig
  const codex = env.CODEX_HOME || join(userHome, '.codex')
  const gemini = join(env.GEMINI_CLI_HOME || userHome, '.gemini')
  const user = ['--scope', 'user']
  return [
    {
      name: 'claude',
      label: 'Claude Code',
      program: 'claude',
      // Its --env takes every word up to the next flag.
      add: (server) => ['mcp', 'add', ...envFlags(server), ...user, SERVER_NAME, '--', ...started(server)],
      remove: ['mcp', 'remove', ...user, SERVER_NAME],
      file: join(env.CLAUDE_CONFIG_DIR || userHome, '.claude.json'),
      key: 'mcpServers',
      skills: join(env.CLAUDE_CONFIG_DIR || join(userHome, '.claude'), 'skills'),
    },
    {
      name: 'codex',
      label: 'Codex',
      program: 'codex',
      add: (server) => ['mcp', 'add', SERVER_NAME, ...envFlags(server), '--', ...started(server)],
      remove: ['mcp', 'remove', SERVER_NAME],
      file: join(codex, 'config.toml'),
      skills: join(codex, 'skills'),
    },
    {
      name: 'gemini',
      label: 'Gemini CLI',
      program: 'gemini',
      add: (server) => ['mcp', 'add', ...envFlags(server), ...user, SERVER_NAME, ...started(server)],
      remove: ['mcp', 'remove', ...user, SERVER_NAME],
      file: join(gemini, 'settings.json'),
      key: 'mcpServers',
      skills: join(gemini, 'skills'),
    },
    {
      name: 'cursor',
      label: 'Cursor',
      file: join(userHome, '.cursor/mcp.json'),
      key: 'mcpServers',
      skills: join(userHome, '.cursor/skills'),
    },
    {
      name: 'vscode',
      label: 'VS Code',
      program: 'code',
      add: (server) => ['--add-mcp', JSON.stringify({ name: SERVER_NAME, ...server })],
      file: join(appData, 'Code/User/mcp.json'),
      key: 'servers',
      entry: (server) => ({ type: 'stdio', ...server }),
      skills: join(userHome, '.copilot/skills'),
    },
    {
      name: 'claude-desktop',
      label: 'Claude Desktop',
      file: join(appData, 'Claude/claude_desktop_config.json'),
      key: 'mcpServers',
    },
    {
      name: 'opencode',
      label: 'opencode',
      program: 'opencode',
      file: join(dotConfig, 'opencode/opencode.json'),
      key: 'mcp',
      entry: (server) => ({ type: 'local', command: started(server), environment: server.env }),
      skills: join(dotConfig, 'opencode/skills'),
    },
  ]
}
