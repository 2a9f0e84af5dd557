import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { dispatch } from '../../extension/background/link/dispatch.ts'
import { Ownership } from '../../extension/background/registry/ownership.ts'
import { ScreenshotToken } from '../../extension/background/tabs/screenshot-token.ts'
import { ToolError } from '../../protocol/errors.ts'
import { INFO, newRegistry, startOperation } from './support/worker.ts'

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

const never = () => new Promise(() => {})

test('nothing starts once the time is up, which is a moment before the host would answer', async () => {
  const { op } = startOperation({ ms: 1_000 })
  const waiting = expect(op.do(never)).rejects.toMatchObject({ code: 'TIMEOUT' })
  await vi.advanceTimersByTimeAsync(699)
  expect(op.isOver).toBe(false)
  await vi.advanceTimersByTimeAsync(1)
  await waiting
  const start = vi.fn()
  expect(() => op.sendInput(start)).toThrow('did not finish')
  expect([start.mock.calls, op.dispatched]).toEqual([[], false])
})

test('a call that was cancelled before it began is over', () => {
  const { op } = startOperation({ cancelled: AbortSignal.abort(new ToolError('CANCELLED', 'No.')) })
  expect(() => op.markDispatched()).toThrow('No.')
})

test('undo steps start latest first, and one that hangs holds up neither the others nor the answer', async () => {
  const { op } = startOperation()
  const started = []
  op.onEnd(() => started.push('key up'))
  op.onEnd(() => started.push('hangs') && never())
  const ended = op.end()
  expect(started).toEqual(['hangs', 'key up'])
  await vi.advanceTimersByTimeAsync(150)
  await ended
})

test("a step has findings of its own, and shares its batch's input, undoing and end", async () => {
  const { op, progress } = startOperation()
  const step = op.child()
  const undo = vi.fn()
  step.onEnd(undo)
  step.count(1, 3)
  step.markDispatched()
  expect([op.findings, step.findings]).toEqual([{}, { completed: 1, requested: 3 }])
  expect([op.dispatched, progress]).toEqual([true, [{ dispatched: true }]])
  await op.end()
  expect([step.isOver, undo.mock.calls.length]).toEqual([true, 1])
})

test('a call that waits behind the end of its conversation does not bring it back', async () => {
  const registry = await newRegistry()
  const ownership = new Ownership(registry, {})
  registry.conversationFor(INFO)
  const run = { runId: 1, conversation: INFO, tool: 'list_tabs', args: {}, deadline: Date.now() + 15_000 }

  const ending = ownership.endConversation(INFO.id)
  const { result } = await dispatch({ registry, ownership }, run, new AbortController().signal, {})
  await ending

  expect(result.error?.code).toBe('CANCELLED')
  expect(registry.conversations).toEqual([])
})

test("a screenshot's pixels are let go when its token expires", () => {
  const token = new ScreenshotToken()
  const issued = token.issue({ png: 'pixels' })
  vi.advanceTimersByTime(59_999)
  expect(token.shotFor(issued).png).toBe('pixels')
  vi.advanceTimersByTime(1)
  expect(() => token.shotFor(issued)).toThrow('more than 60 s old')
})

test('what is begun as the call ends is undone at once', async () => {
  const { op } = startOperation()
  await op.end()
  const undo = vi.fn()
  op.onEnd(undo)
  await vi.advanceTimersByTimeAsync(0)
  expect(undo).toHaveBeenCalledOnce()
})
