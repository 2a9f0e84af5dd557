import { mkdir, readFile, rm, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { lock } from 'proper-lockfile'
import type { Home } from '../shared/home.ts'
import { poll } from '../shared/poll.ts'
import { systemCode } from '../shared/system-error.ts'

/** Longer than any start takes, for when another program has come by the ID of a holder that died. */
const STALE_MS = 60_000
const POLL_MS = 50

async function isAbandoned(file: string): Promise<boolean> {
  try {
    // Empty while it is being written, and signal 0 to process 0 always succeeds.
    process.kill(Number(await readFile(file, 'utf8')), 0)
    return Date.now() - (await stat(file)).mtimeMs > STALE_MS
  } catch (error) {
    return systemCode(error) !== 'ENOENT'
  }
}

async function take(file: string): Promise<boolean> {
  try {
    await writeFile(file, String(process.pid), { flag: 'wx' })
    return true
  } catch (error) {
    if (systemCode(error) !== 'EEXIST') throw error
    return false
  }
}

/** One at a time. Two waiters could otherwise both find it abandoned, and the second remove the first's new lock. */
async function removeIfAbandoned(file: string): Promise<void> {
  const release = await lock(file, { realpath: false, retries: { retries: 400, factor: 1, minTimeout: POLL_MS } })
  try {
    if (await isAbandoned(file)) await rm(file, { force: true })
  } finally {
    await release()
  }
}

/** Several clients may want the browser at the same moment, and a profile takes only one. */
export async function withLaunchLock<Value>(home: Home, work: () => Promise<Value>): Promise<Value> {
  const file = join(home.run, 'launch.lock')
  await mkdir(home.run, { recursive: true, mode: 0o700 })
  const tryToTake = async (): Promise<true | undefined> => {
    if (await isAbandoned(file)) await removeIfAbandoned(file)
    return (await take(file)) || undefined
  }
  await poll(tryToTake, { everyMs: POLL_MS, forMs: Number.POSITIVE_INFINITY })
  try {
    return await work()
  } finally {
    await rm(file, { force: true })
  }
}
