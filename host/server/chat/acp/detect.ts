import { access, constants, stat } from 'node:fs/promises'
import { join } from 'node:path'
import type { Settings } from '../../../../protocol/settings.ts'

export type AcpSettings = Extract<Settings['agents'][string], { command: string }>
type WellKnown = { id: string; label: string; commands: string[]; args: string[]; signIn: string }

const WELL_KNOWN: WellKnown[] = [
  {
    id: 'claude-code',
    label: 'Claude Code',
    commands: ['claude-agent-acp', 'claude-code-acp'],
    args: [],
    signIn: 'claude /login',
  },
  { id: 'codex', label: 'Codex', commands: ['codex-acp'], args: [], signIn: 'codex login' },
  { id: 'gemini', label: 'Gemini CLI', commands: ['gemini'], args: ['--acp'], signIn: 'gemini' },
  { id: 'opencode', label: 'opencode', commands: ['opencode'], args: ['acp'], signIn: 'opencode auth login' },
]

const EXTENSION = process.platform === 'win32' ? '.exe' : ''

async function isProgram(file: string): Promise<boolean> {
  try {
    await access(file, constants.X_OK)
    return (await stat(file)).isFile()
  } catch {
    return false
  }
}

async function isInstalled(command: string, folders: string[]): Promise<boolean> {
  return (await Promise.all(folders.map((folder) => isProgram(join(folder, command + EXTENSION))))).includes(true)
}

/** The well-known agent that these settings start, directly or through a runner such as npx. */
export function wellKnownAs({ command, args = [] }: AcpSettings): WellKnown | undefined {
  const names = [command, ...args].map((word) => word.replace(/^.*[/\\]/, '').replace(/(-cli|-ai)?(@.*|\.exe)?$/, ''))
  return WELL_KNOWN.find(({ commands }) => commands.some((name) => names.includes(name)))
}

/** The well-known agents in these folders. None is run. */
export async function detectAgents(folders: string[]): Promise<{ id: string; label: string; settings: AcpSettings }[]> {
  const found = WELL_KNOWN.map(async ({ id, label, commands, args }) => {
    for (const command of commands) {
      if (await isInstalled(command, folders)) return [{ id, label, settings: { command, args } }]
    }
    return []
  })
  return (await Promise.all(found)).flat()
}
