import { existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { INSTALLED_FILE } from './installed.ts'

const STAMP = join(import.meta.dirname, INSTALLED_FILE)
const WAS_INSTALLED = existsSync(STAMP)

/** Whether this host's files or its Node have been replaced or removed since it started. */
export function isReplaced(): boolean {
  if (!WAS_INSTALLED) return false
  const writtenAt = statSync(STAMP, { throwIfNoEntry: false })?.mtimeMs
  // A time in the future comes from a wrong clock, and would end every new host at once.
  const isNew = writtenAt === undefined || (writtenAt > performance.timeOrigin && writtenAt <= Date.now())
  return isNew || !existsSync(process.execPath)
}
