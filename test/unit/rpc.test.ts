import { once } from 'node:events'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { ToolError } from '../../protocol/errors.ts'
import { Peer } from '../../protocol/rpc.ts'
import { check } from './support/property.ts'

const METHODS = { ask: { params: z.string(), result: z.string() } }

function link(ask) {
  const wire = (receiver) => (message) => queueMicrotask(() => receiver().receive(JSON.parse(JSON.stringify(message))))
  const caller = new Peer({ local: {}, remote: METHODS, handlers: {}, send: wire(() => server) })
  const server = new Peer({ local: METHODS, remote: {}, handlers: { ask }, send: wire(() => caller) })
  return { caller, server }
}

test('an expected failure keeps its code and details, and any other is INTERNAL', async () => {
  const { caller } = link((what) => {
    throw what === 'known' ? new ToolError('NO_SUCH_OPTION', 'No.', { options: ['a'] }) : new Error('boom')
  })
  await expect(caller.request('ask', 'known')).rejects.toMatchObject({
    code: 'NO_SUCH_OPTION',
    details: { options: ['a'] },
  })
  await expect(caller.request('ask', 'other')).rejects.toMatchObject({ code: 'INTERNAL' })
})

test("cancelling still waits for the other side's answer", async () => {
  const { caller } = link((_, signal) => once(signal, 'abort').then(() => 'stopped halfway'))
  expect(await caller.request('ask', '', AbortSignal.abort())).toBe('stopped halfway')
})

test('closing fails waiting and later requests', async () => {
  const { caller } = link(() => new Promise(() => {}))
  const waiting = caller.request('ask', '')
  caller.close(new Error('gone'))
  await expect(waiting).rejects.toThrow('gone')
  await expect(caller.request('ask', '')).rejects.toThrow('gone')
})

test('parameters and results of the wrong type are refused', async () => {
  const { caller } = link(() => 7)
  await expect(caller.request('ask', 7)).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' })
  await expect(caller.request('ask', '')).rejects.toThrow(/expected string/)
})

test('no message, however odd, stops a peer from serving', async () => {
  const { caller, server } = link((text) => text)
  const odd = fc.record({
    type: fc.constantFrom('request', 'notice', 'cancel', 'answer', 'refusal'),
    id: fc.integer({ max: 0 }),
    method: fc.constantFrom('ask', '__proto__', 'constructor', ''),
    params: fc.jsonValue(),
  })
  check(fc.property(fc.oneof(odd, fc.jsonValue()), (message) => server.receive(message)))
  expect(await caller.request('ask', 'still here')).toBe('still here')
})

test('a notice that cannot be read, or whose handler fails, is reported', async () => {
  const errors = []
  const peer = new Peer({
    local: { tell: { params: z.string() } },
    remote: {},
    handlers: { tell: (text) => Promise.reject(new Error(text)) },
    send() {},
    onError: (error, method) => errors.push([method, error.code ?? error.message]),
  })
  peer.receive('nonsense')
  peer.receive({ type: 'notice', method: 'tell', params: 7 })
  peer.receive({ type: 'notice', method: 'unknown', params: '' })
  peer.receive({ type: 'notice', method: 'tell', params: 'boom' })
  await expect
    .poll(() => errors)
    .toEqual([
      [undefined, 'INVALID_ARGUMENT'],
      ['tell', 'INVALID_ARGUMENT'],
      [undefined, 'INVALID_ARGUMENT'],
      ['tell', 'boom'],
    ])
})
