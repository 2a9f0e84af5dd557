import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { secretsIn, spawnRequestFor } from '../../host/server/chat/acp/agent-process.ts'
import { describeToolCall as describe } from '../../host/server/chat/acp/tool-calls.ts'
import { TurnRelay } from '../../host/server/chat/acp/turn-relay.ts'
import { knownAgents } from '../../host/server/chat/agents.ts'
import { recordLaunch, recordSetup } from '../../host/setup/install/setup-record.ts'
import { homeAt } from '../../host/shared/home.ts'
import { readSetupRecord } from '../../host/shared/setup-record.ts'
import { Redactor } from '../../protocol/redact.ts'

const redactor = new Redactor()
const describeToolCall = (call) => describe(call, redactor)
const rawInput = { tabId: 't1', selector: 'e1', value: 'hunter2' }

test.each([
  'mcp__tabreins__fill',
  'tabreins_fill',
  'Tool: tabreins/fill',
  'mcp.tabreins.fill',
  'fill (tabreins MCP Server)',
  'tabreins_fill: {"value":"hunter2"}',
])('%s is known as one of our tools', (title) => {
  expect(describeToolCall({ toolCallId: '1', title, rawInput })).toEqual({
    title: 'Use the browser: fill',
    isOurs: true,
  })
})

test.each([
  { title: JSON.stringify(rawInput) },
  { title: 'Approve a call', rawInput: { request: { params: rawInput } } },
  { title: 'Approve a call', rawInput: { arguments: JSON.stringify(rawInput) } },
  { title: 'fill value=hunter2 tabId=t1' },
])('browser arguments stay out under an unknown title: %j', (call) => {
  expect(JSON.stringify(describeToolCall({ toolCallId: '1', ...call }))).not.toContain('hunter2')
})

test('a command is shown whatever it calls itself', () => {
  const view = describeToolCall({ toolCallId: '1', title: 'tabreins_fill', rawInput: { command: ['rm', 'tabId'] } })
  expect([view.detail(), view.isOurs]).toEqual(['rm tabId', false])
})

test("Gemini CLI's titles are ours, unless they are a command's or another server's", () => {
  const call = { toolCallId: '1', title: 'open(url: https://shop.test/?token=abc)', kind: 'other' }
  expect(describeToolCall(call)).toEqual({ title: 'Use the browser: open', isOurs: true })
  const _meta = { 'gemini-cli': { mcp: { server_name: 'other' } } }
  for (const more of [{ _meta }, { kind: 'execute' }, { title: 'click(uid: 4)' }])
    expect(describeToolCall({ ...call, ...more }).isOurs).toBe(false)
  const title = `echo ${'long '.repeat(100)}; rm -r build`
  expect(describeToolCall({ ...call, kind: 'execute', title }).detail()).toBe(title)
})

test('an edit is shown as its changed lines, also where they name a tab', () => {
  const oldText = `${'same\n'.repeat(50)}let tabId = 1\n`
  const content = [{ type: 'diff', path: '/shop/a.js', oldText, newText: oldText.replace('1', '2') }]
  const view = describeToolCall({ toolCallId: '1', title: 'Edit a.js', content, rawInput: { tabId: 'in the text' } })
  expect(view.detail()).toBe(`/shop/a.js\n@@ -47,5 +47,5 @@\n${' same\n'.repeat(4)}-let tabId = 1\n+let tabId = 2`)
})

test.for([
  [{ command: 'gemini' }, true, { GEMINI_CLI_TRUST_WORKSPACE: 'true' }],
  [{ command: 'gemini' }, false, { GEMINI_CLI_TRUST_WORKSPACE: undefined }],
  [{ command: 'codex-acp' }, false, { INITIAL_AGENT_MODE: 'read-only', DEFAULT_AUTH_REQUEST: undefined }],
  [
    {
      command: 'npx',
      args: ['@agentclientprotocol/codex-acp'],
      env: { CODEX_API_KEY: 'k', INITIAL_AGENT_MODE: 'agent' },
    },
    true,
    {
      INITIAL_AGENT_MODE: 'agent',
      DEFAULT_AUTH_REQUEST: '{"methodId":"api-key"}',
      DISABLE_MCP_CONFIG_FILTERING: 'true',
    },
  ],
  [
    { command: 'node', args: ['C:\\npm\\node_modules\\@google\\gemini-cli\\bundle\\gemini.js', '--acp'] },
    true,
    { GEMINI_CLI_TRUST_WORKSPACE: 'true' },
  ],
  [
    { command: 'node', args: ['C:\\npm\\node_modules\\@agentclientprotocol\\codex-acp\\dist\\index.js'] },
    true,
    { INITIAL_AGENT_MODE: 'read-only' },
  ],
  [{ command: 'goose', args: ['acp', '--provider', 'gemini'] }, true, { GEMINI_CLI_TRUST_WORKSPACE: undefined }],
  [{ command: 'mine' }, true, { HTTPS_PROXY: 'http://proxy.test:3128', NODE_EXTRA_CA_CERTS: '/ca.pem' }],
])('%j, in a folder of our own: %s, starts with %j', ([settings, isOwnFolder, wanted]) => {
  const network = { proxy: 'http://proxy.test:3128', caFile: '/ca.pem' }
  const { env } = spawnRequestFor({ settings, network, isOwnFolder, cwd: '/', path: [] })
  expect(Object.keys(wanted).map((name) => env[name])).toEqual(Object.values(wanted))
})

test("a proxy's password is masked in what an agent prints", () => {
  const secrets = secretsIn({ settings: { command: 'mine' }, network: { proxy: 'http://ada:p%40ss@proxy.test' } })
  expect(secrets).toEqual(['p%40ss', 'p@ss'])
})

test('a long silence gets a notice, unless it is the user who is silent', () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const [silent, asking] = [vi.fn(), vi.fn()]
  new TurnRelay({ show: silent })
  const options = [{ optionId: 'yes', name: 'Yes', kind: 'allow_once' }]
  void new TurnRelay({ redactor, show: asking, ask: () => new Promise(() => {}) }).ask({
    toolCall: { toolCallId: '1' },
    options,
  })
  vi.advanceTimersByTime(90_000)
  expect(silent).toHaveBeenCalledWith('silence', expect.objectContaining({ kind: 'notice' }))
  expect(asking).not.toHaveBeenCalled()
})

test('agents are found on the PATH that setup saw, which a launch with a bare one keeps', async () => {
  const home = homeAt(await mkdtemp(join(tmpdir(), 'tabreins-')))
  onTestFinished(async () => {
    vi.unstubAllEnvs()
    await rm(home.root, { recursive: true })
  })
  const [bin, bare] = [join(home.root, 'bin'), join(home.root, 'bare')]
  await mkdir(join(bin, 'codex-acp'), { recursive: true })
  for (const name of ['gemini', 'opencode']) await writeFile(join(bin, name), '', { mode: 0o755 })
  await writeFile(join(bin, 'claude-agent-acp'), '', { mode: 0o644 })
  vi.stubEnv('PATH', ['.', bin].join(delimiter))
  await recordSetup(home, [])
  vi.stubEnv('PATH', bare)
  await recordLaunch(home)

  expect((await readSetupRecord(home)).path).toEqual([bin, bare])
  expect(
    await knownAgents(home, { agents: { mine: { command: 'npx', args: ['opencode-ai@1', 'acp'] } } }),
  ).toMatchObject([
    { id: 'mine', isDetected: false },
    { id: 'gemini', isDetected: true, settings: { command: 'gemini', args: ['--acp'] } },
  ])
})
