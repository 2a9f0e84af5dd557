import { mkdirSync, writeFileSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { withLaunchLock } from '../../host/browser/launch-lock.ts'
import { homeAt } from '../../host/shared/home.ts'
import { scratchFolder } from './support/scratch.ts'

test('of many that find an abandoned lock at once, one holds it at a time', async () => {
  for (let round = 0; round < 5; round++) {
    const home = homeAt(scratchFolder())
    mkdirSync(home.run)
    // No system has a process with this ID.
    writeFileSync(join(home.run, 'launch.lock'), '99999999')
    const [holders, together, waiters] = [new Set(), [], []]
    for (let waiter = 0; waiter < 8; waiter++) {
      const work = async () => {
        together.push(holders.add(waiter).size)
        for (let count = 0; count < 20; count++) await readdir(home.run)
        holders.delete(waiter)
      }
      waiters.push(withLaunchLock(home, work))
      await nextTurn()
    }
    await Promise.all(waiters)
    expect(together).toEqual(Array(8).fill(1))
    expect(await readdir(home.run)).toEqual([])
  }
})
