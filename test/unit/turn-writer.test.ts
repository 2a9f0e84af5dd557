import { randomUUID } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { TurnRelay } from '../../host/server/chat/acp/turn-relay.ts'
import { Transcript } from '../../host/server/chat/transcript.ts'
import { TurnWriter } from '../../host/server/chat/turn-writer.ts'
import { entryAfter } from '../../protocol/chat.ts'
import { Redactor } from '../../protocol/redact.ts'
import { scratchFolder } from './support/scratch.ts'

const SECRET = 'hunter2-x9'
const SAID = `Sign in with ${SECRET}`

beforeEach(() => vi.useFakeTimers())
afterEach(() => vi.useRealTimers())

async function start(secret = SECRET) {
  const [folder, id, notices, redactor] = [scratchFolder(), randomUUID(), [], new Redactor([secret])]
  const transcript = await Transcript.open(folder, id)
  const writer = new TurnWriter(transcript, redactor, (entry, offset) => notices.push({ entry, offset }))
  const everything = () => readFileSync(join(folder, `${id}.jsonl`), 'utf8') + JSON.stringify(notices)
  return { writer, redactor, transcript, notices, everything }
}

test.each([
  { kind: 'plan', items: [{ text: SAID, status: 'pending' }] },
  { kind: 'tool', title: SAID, status: 'pending' },
  { kind: 'permission', title: SAID, detail: SAID, options: [{ id: 'y', label: SAID, allows: true }] },
  { kind: 'notice', level: 'error', text: SAID },
  { kind: 'step', step: { id: 1, tool: 'open', text: SAID, startedAt: 1, events: [{ text: SAID, url: SAID }] } },
  { kind: 'user', text: 'Go', agentId: 'a', page: { tabId: 't1', url: SAID, title: SAID } },
])('a secret in a $kind entry is neither stored nor shown', async (body) => {
  const { writer, everything } = await start()
  writer.put(body)
  expect(everything()).toMatch(/^(?!.*hunter2).*Sign in with ••••/s)
})

test("IDs and the user's own words stay as they are", async () => {
  const { writer, transcript } = await start('allow_once')
  const bodies = [
    {
      kind: 'permission',
      title: 'Run',
      options: [{ id: 'allow_once', label: 'Yes', allows: true }],
      chosen: 'allow_once',
    },
    { kind: 'user', text: 'Use allow_once', agentId: 'a' },
  ]
  for (const body of bodies) writer.put(body)
  expect(transcript.entries.map(({ body }) => body)).toEqual(bodies)
})

test("a secret is masked before an agent's long line is cut", async () => {
  const { writer, redactor, everything } = await start()
  const relay = new TurnRelay({ redactor, show: (_key, body) => writer.put(body) })
  relay.update({ sessionUpdate: 'plan', entries: [{ content: '.'.repeat(496) + SECRET, status: 'pending' }] })
  relay.update({ sessionUpdate: 'tool_call', toolCallId: '1', title: '.'.repeat(196) + SECRET })
  expect(everything()).toMatch(/^(?!.*\.hun).*••••/s)
})

test('a streamed answer is sent once, in pieces that hide a secret wherever it is split', async () => {
  const { writer, transcript, notices, everything } = await start()
  for (const letter of `${SAID}, then hunt.`) {
    writer.stream('answer', letter)
    vi.advanceTimersByTime(50)
  }
  writer.endStream()
  const [whole] = transcript.entries
  expect(whole.body.text).toBe('Sign in with ••••, then hunt.')
  expect(notices.map(({ entry }) => entry.body.text).join('')).toBe(whole.body.text)
  expect(everything()).not.toContain('hunter')
  expect(notices.reduce(entryAfter, undefined)).toEqual(whole)
  // A panel that opens in mid-answer loads a text which has some of the pieces already.
  expect(notices.slice(5).reduce(entryAfter, whole)).toEqual(whole)
})
