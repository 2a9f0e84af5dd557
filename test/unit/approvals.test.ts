import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { Approvals } from '../../extension/background/approvals/approvals.ts'
import { ShownStates } from '../../extension/background/ui/shown-states.ts'
import { INFO, newRegistry, policyWith, startOperation } from './support/worker.ts'

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

async function setUp(environment = {}) {
  const registry = await newRegistry()
  const approvals = new Approvals(environment)
  const states = new ShownStates(registry, approvals)
  const conversation = registry.conversationFor(INFO)
  const choices = ['yes', 'no'].map((answer) => ({ answer, label: answer }))
  const require = (more = {}, { op } = startOperation()) => {
    const request = { key: 'pay', subject: '$10', wording: { title: 'Pay?', choices }, isMoot: () => false, ...more }
    return approvals.require(op, conversation, request, { task: 'agree', remedy: 'Show it.' })
  }
  const open = () => approvals.openIn(conversation)
  const answer = (word, id = open()[0].id) => approvals.answer(conversation, id, word)
  return { approvals, conversation, states, require, open, answer }
}

test('the wait for an answer does not count against the call', async () => {
  const { require, answer, open } = await setUp()
  const started = startOperation()
  const { deadline } = started.op
  const asked = require({}, started)
  await vi.advanceTimersByTimeAsync(40_000)
  await answer('yes')
  expect([await asked, started.op.deadline - deadline, open()]).toEqual(['yes', 40_000, []])
})

test('an answer that comes after the call serves the next call, once', async () => {
  const { require, answer, open } = await setUp()
  const first = require()
  await vi.advanceTimersByTimeAsync(50_000)
  expect(await first).toBeUndefined()
  await answer('no')
  expect(await require()).toBe('no')
  void require()
  expect(open()).toHaveLength(1)
})

test('an answer to one subject is never taken for another', async () => {
  const { require, answer, open } = await setUp()
  void require()
  const [{ id }] = open()
  void require({ subject: '$1,000' })
  await answer('yes', id)
  expect(open()).toHaveLength(1)
})

test('a question stays open if the answer is none of its choices, or cannot be stored', async () => {
  const { require, answer, open } = await setUp()
  void require({ remember: () => Promise.reject(new Error('The disk is full.')) })
  await expect(answer('maybe')).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' })
  await expect(answer('yes')).rejects.toThrow('full')
  expect(open()).toHaveLength(1)
})

test('an answer that became a grant is not kept, so revoking the grant asks again', async () => {
  const { require, answer, open } = await setUp()
  let isGranted = false
  const request = { remember: () => (isGranted = true), isMoot: () => isGranted }
  const asked = require(request)
  await answer('yes')
  await asked
  isGranted = false
  void require(request)
  expect(open()).toHaveLength(1)
})

test('a question shows no secret, and a headless browser asks none', async () => {
  const { require, open, conversation } = await setUp()
  conversation.vault.addEntered({ text: 'hunter-2' }, 'bank.example')
  void require({ wording: { title: 'Help?', details: { look: 'quotation', lines: ['Type hunter-2'] }, choices: [] } })
  expect(open()[0].details.lines).toEqual(['Type ••••'])
  await expect((await setUp({ isHeadless: true })).require()).rejects.toMatchObject({ code: 'NO_USER' })
})

test('between two calls an agent is still shown as working, and a question comes before that', async () => {
  const { conversation, states, require, answer } = await setUp()
  const shown = []
  states.changed.listen(() => shown.at(-1) !== states.of(conversation) && shown.push(states.of(conversation)))
  conversation.run({})()
  vi.advanceTimersByTime(1_400)
  const finish = conversation.run({})
  void require()
  await answer('yes')
  finish()
  vi.advanceTimersByTime(1_499)
  expect(shown).toEqual(['working', 'waiting', 'working'])
  vi.advanceTimersByTime(1)
  expect(shown.at(-1)).toBe('idle')
})

test.for([
  [{}, [], 'unapproved'],
  [{}, ['site'], undefined],
  [{}, ['site', 'denied'], 'refused'],
  [{}, ['denied', 'site'], undefined],
  [{}, ['upload'], 'unapproved'],
  [{ mode: 'any' }, ['denied'], 'refused'],
  [{ mode: 'allowlist' }, ['site'], 'unlisted'],
  [{ deny: ['shop.example'] }, ['site'], 'denied'],
])('with the settings %j and the grants %j, a site is %s', async ([sites, grants, why]) => {
  const { access } = (await newRegistry({ policy: policyWith({ sites }) })).conversationFor(INFO)
  for (const kind of grants) access.grant({ kind, site: 'shop.example' })
  expect(access.blockFor('blob:https://shop.example/1')?.why).toBe(why)
})
