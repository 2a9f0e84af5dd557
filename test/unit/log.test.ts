import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { crashOf, lastHostEvent, openLog } from '../../host/shared/log.ts'
import { LIMITS } from '../../protocol/limits.ts'
import { scratchFolder } from './support/scratch.ts'

test('the log never takes more than two files of its size, and keeps the newest', () => {
  const folder = scratchFolder()
  const log = openLog(join(folder, 'host.log'))
  for (let count = 0; count < 1_500; count++) log({ event: 'refused', reason: 'ü'.repeat(5_000) })
  log({ event: 'stopped', why: 'last' })
  log({ event: 'failed', tool: 'click', code: 'TIMEOUT', ms: 1 })
  expect(readdirSync(folder)).toEqual(['host.log', 'host.log.1'])
  for (const name of readdirSync(folder))
    expect(statSync(join(folder, name)).size).toBeLessThanOrEqual(LIMITS.hostLogBytes)
  expect(lastHostEvent(join(folder, 'host.log'))).toMatchObject({ why: 'last' })
})

test("a crash is logged by kind and place, without its message, which may be a page's", () => {
  const crash = crashOf(new TypeError('secret\n    at secret.js:1:2'))
  expect(crash).toMatchObject({ error: 'TypeError', at: expect.arrayContaining([expect.stringMatching(/^log\.test/)]) })
  expect(JSON.stringify([crash, crashOf('secret')])).not.toContain('secret')
})
