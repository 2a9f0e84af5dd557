import { setImmediate as turn } from 'node:timers/promises'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Queue } from '../../host/server/conversations/queue.ts'
import { check } from './support/property.ts'

const never = () => new AbortController().signal

test('tasks run one at a time in order, and one cancelled while it waits never starts', () =>
  check(
    fc.asyncProperty(fc.array(fc.record({ cancelled: fc.boolean(), fails: fc.boolean() })), async (plans) => {
      const queue = new Queue()
      const log = []
      const stops = plans.map(() => new AbortController())
      const runs = plans.map(({ fails }, index) =>
        queue.run(async () => {
          log.push(`start ${index}`)
          await turn()
          log.push(`end ${index}`)
          if (fails) throw new Error('failed')
        }, stops[index].signal),
      )
      for (const [index, { cancelled }] of plans.entries()) if (cancelled) stops[index].abort()
      await Promise.allSettled(runs)
      // The first is already running when it is cancelled, and keeps its place to the end.
      const expected = plans.flatMap(({ cancelled }, index) =>
        cancelled && index ? [] : [`start ${index}`, `end ${index}`],
      )
      expect(log).toEqual(expected)
    }),
  ))

test('a hundred may wait, one more is BUSY, and there is room again afterwards', async () => {
  const queue = new Queue()
  const accepted = Array.from({ length: 101 }, (_, index) => queue.run(() => turn(index), never()))
  await expect(queue.run(async () => 'late', never())).rejects.toMatchObject({ code: 'BUSY' })
  expect(await Promise.all(accepted)).toHaveLength(101)
  expect(await queue.run(async () => 'again', never())).toBe('again')
})
