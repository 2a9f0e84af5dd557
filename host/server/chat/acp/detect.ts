import { delimiter } from 'node:path'
import which from 'which'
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

async function isInstalled(command: string, folders: string[]): Promise<boolean> {
  // To `which`, an empty PATH is the working folder. On Windows only an .exe starts without a shell.
  const options = { path: folders.join(delimiter), pathExt: '.exe', nothrow: true } as const
  return folders.length > 0 && (await which(command, options)) !== null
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
