import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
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
  expect(view).toMatchObject({ detail: 'rm tabId', isOurs: false })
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
