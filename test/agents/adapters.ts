import { anthropic } from '../support/providers/anthropic.ts'
import { compatible } from '../support/providers/chat-completions.ts'
import { gemini } from '../support/providers/gemini.ts'
import { openai } from '../support/providers/responses.ts'

export const KEY = 'sk-made-up-0123456789'

const entryFor = ({ cli, path }) =>
  `mcp_servers.tabreins = { command = "${process.execPath}", args = ["${cli}", "mcp"], env = { TABREINS_HOME = "${path}" } }`

/** How each agent is pointed at a scripted model: its variables, and the files in its scratch home. */
export const ADAPTERS = {
  'Claude Code': {
    program: { command: 'claude-agent-acp' },
    dialect: anthropic,
    toolNamed: (tool) => `mcp__tabreins__${tool}`,
    setUp: (model) => ({
      env: {
        ANTHROPIC_BASE_URL: model.origin,
        ANTHROPIC_API_KEY: KEY,
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        ENABLE_TOOL_SEARCH: 'false',
      },
    }),
  },
  Codex: {
    program: { command: 'codex-acp' },
    dialect: openai,
    toolNamed: (tool) => `mcp__tabreins/${tool}`,
    // It has to sign in with the key, and with a `home` it has the entry that `tabreins setup` would add.
    setUp: (model, home) => ({
      env: { CODEX_API_KEY: KEY },
      files: {
        '.codex/config.toml': `
          model = "scripted"
          model_provider = "own"
          check_for_update_on_startup = false
          analytics.enabled = false
          model_providers.own = { name = "own", base_url = "${model.baseUrl}", wire_api = "responses", requires_openai_auth = true }
          ${home ? entryFor(home) : ''}`,
      },
    }),
  },
  'Gemini CLI': {
    program: { command: 'gemini', args: ['--acp'] },
    dialect: gemini,
    toolNamed: (tool) => `mcp_tabreins_${tool}`,
    setUp: (model) => ({
      env: { GOOGLE_GEMINI_BASE_URL: model.origin, GEMINI_API_KEY: KEY, GEMINI_MODEL: 'gemini-3-pro-preview' },
      files: {
        '.gemini/settings.json': JSON.stringify({
          security: { auth: { selectedType: 'gemini-api-key' } },
          privacy: { usageStatisticsEnabled: false },
          general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        }),
      },
    }),
  },
  opencode: {
    program: { command: 'opencode', args: ['acp'] },
    dialect: compatible,
    undercounts: true,
    toolNamed: (tool) => `tabreins_${tool}`,
    setUp: (model) => ({
      env: { OPENCODE_DISABLE_AUTOUPDATE: 'true', OPENCODE_DISABLE_MODELS_FETCH: 'true' },
      files: {
        '.config/opencode/opencode.json': JSON.stringify({
          model: 'own/scripted',
          share: 'disabled',
          provider: {
            own: {
              npm: '@ai-sdk/openai-compatible',
              options: { baseURL: model.baseUrl, apiKey: KEY },
              models: { scripted: {} },
            },
          },
        }),
      },
    }),
  },
}
