import type { Settings } from '../../../../protocol/settings.ts'
import { findProgram } from '../../../shared/programs.ts'

export type AcpSettings = Extract<Settings['agents'][string], { command: string }>
type WellKnown = {
  id: string
  label: string
  commands: string[]
  args: string[]
  /** The adapters bring no command of their agent's name, so these go through npx. */
  signIn: string
  keyVariable?: string
  /** What it needs in order to work in the panel. The user's own `env` goes before this. */
  env?(start: { env: Record<string, string>; isOwnFolder: boolean }): Record<string, string | undefined>
  /** Why it may have started without our MCP server. */
  whyNoTools?: string
  /** What it gives as a turn's tokens are those of the last request alone, so they are not shown. */
  undercounts?: true
}

const WELL_KNOWN: WellKnown[] = [
  {
    id: 'claude-code',
    label: 'Claude Code',
    commands: ['claude-agent-acp', 'claude-code-acp'],
    args: [],
    signIn: 'npx @anthropic-ai/claude-code /login',
    keyVariable: 'ANTHROPIC_API_KEY',
  },
  {
    id: 'codex',
    label: 'Codex',
    commands: ['codex-acp'],
    args: [],
    signIn: 'npx @openai/codex login',
    keyVariable: 'CODEX_API_KEY',
    env: ({ env }) => ({
      // Else the `tabreins` server of the user's own Codex settings takes the place of this conversation's.
      DISABLE_MCP_CONFIG_FILTERING: 'true',
      // In its default mode a second model, and not the user, grants its requests.
      INITIAL_AGENT_MODE: 'read-only',
      DEFAULT_AUTH_REQUEST: env.CODEX_API_KEY || env.OPENAI_API_KEY ? '{"methodId":"api-key"}' : undefined,
    }),
  },
  {
    id: 'gemini',
    label: 'Gemini CLI',
    commands: ['gemini'],
    args: ['--acp'],
    signIn: 'gemini',
    keyVariable: 'GEMINI_API_KEY',
    // Trust lets a folder's own settings run programs, so for a project that stays the user's decision.
    env: ({ isOwnFolder }) => ({ GEMINI_CLI_TRUST_WORKSPACE: isOwnFolder ? 'true' : undefined }),
    whyNoTools:
      'Gemini CLI starts no MCP server in a folder that you have not trusted. Run `gemini` in the project and trust it, or clear Project.',
  },
  {
    id: 'opencode',
    label: 'opencode',
    commands: ['opencode'],
    args: ['acp'],
    signIn: 'opencode auth login',
    undercounts: true,
  },
]

/** The well-known agent that these settings start, directly or through a runner such as npx or node. */
export function wellKnownAs({ command, args = [] }: AcpSettings): WellKnown | undefined {
  const started = args.find((word) => !/^(-|(dlx|exec|x)$)/.test(word)) ?? ''
  const itsPackage = /.*node_modules[/\\](?:@[^/\\]+[/\\])?([^/\\]+)/.exec(started)?.[1] ?? ''
  const names = [command, started, itsPackage].map((word) =>
    word.replace(/^.*[/\\]/, '').replace(/(-cli|-ai)?(@.*|\.(exe|cmd))?$/i, ''),
  )
  return WELL_KNOWN.find(({ commands }) => commands.some((name) => names.includes(name)))
}

/** The well-known agents in these folders. None is run. */
export async function detectAgents(folders: string[]): Promise<{ id: string; label: string; settings: AcpSettings }[]> {
  const found = WELL_KNOWN.map(async ({ id, label, commands, args }) => {
    for (const command of commands) {
      if (await findProgram(command, folders)) return [{ id, label, settings: { command, args } }]
    }
    return []
  })
  return (await Promise.all(found)).flat()
}
