import { existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { INSTALLED_FILE } from './installed.ts'

const POLL_MS = 300

function isReplaced(stamp: string): boolean {
  const writtenAt = statSync(stamp, { throwIfNoEntry: false })?.mtimeMs
  // A time in the future comes from a wrong clock, and would end every new host at once.
  const isNew = writtenAt === undefined || (writtenAt > performance.timeOrigin && writtenAt <= Date.now())
  return isNew || !existsSync(process.execPath)
}

/**
 * Calls `leave` once this host's files or its Node have been replaced or removed, at a moment when no work is lost.
 * The extension then starts whatever is installed.
 */
export function whenReplaced(isBusy: () => boolean, leave: () => void): void {
  const stamp = join(import.meta.dirname, INSTALLED_FILE)
  if (!existsSync(stamp)) return
  const timer = setInterval(() => {
    if (isBusy() || !isReplaced(stamp)) return
    clearInterval(timer)
    leave()
  }, POLL_MS).unref()
}
