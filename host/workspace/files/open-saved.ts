import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import { ToolError } from '../../../protocol/errors.ts'
import { isSaveable } from './file-kinds.ts'

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'open', win32: 'explorer.exe' }

/** Opens a saved file, or its folder, in the program that the system has for it. */
export async function openSaved(path: string, isFolder: boolean): Promise<void> {
  if (!isSaveable(path) || !existsSync(path)) throw new ToolError('PATH_REFUSED', `${path} is no longer there.`)
  const opener = OPENERS[process.platform] ?? 'xdg-open'
  const child = spawn(opener, [isFolder ? dirname(path) : path], { detached: true, stdio: 'ignore' })
  child.unref()
  await once(child, 'spawn').catch(() => {
    throw new ToolError('LAUNCH_FAILED', `There is no ${opener} to open it with. The file is ${path}.`)
  })
}
