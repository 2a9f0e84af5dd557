import { existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { INSTALLED_FILE } from './installed.ts'

const STAMP = join(import.meta.dirname, INSTALLED_FILE)

function isReplaced(): boolean {
  const writtenAt = statSync(STAMP, { throwIfNoEntry: false })?.mtimeMs
  // A time in the future comes from a wrong clock, and would end every new host at once.
  const isNew = writtenAt === undefined || (writtenAt > performance.timeOrigin && writtenAt <= Date.now())
  return isNew || !existsSync(process.execPath)
}

/** Call it at the start. The check that it gives tells whether this host's files or its Node have changed since. */
export function replacementCheck(): () => boolean {
  const wasInstalled = existsSync(STAMP)
  return () => wasInstalled && isReplaced()
}
