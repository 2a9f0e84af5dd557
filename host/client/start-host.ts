import { spawn } from 'node:child_process'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { ToolError } from '../../protocol/errors.ts'
import type { Home } from '../home.ts'

const START_MS = 20_000
const POLL_MS = 20

/** Starts one of our programs so that it outlives this process, and waits until `find` gives what it offers. */
export async function startDetached<Found>(
  home: Home,
  [script = '', ...args]: string[],
  find: () => Promise<Found | undefined>,
): Promise<Found> {
  const child = spawn(process.execPath, [join(import.meta.dirname, script), ...args], {
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
    // It must not hold on to a project folder that the user may want to remove.
    cwd: tmpdir(),
    env: { ...process.env, TABREINS_HOME: home.root },
  })
  child.on('error', () => {}).unref()
  for (const giveUpAt = Date.now() + START_MS; Date.now() < giveUpAt; await delay(POLL_MS)) {
    const hasExited = child.exitCode !== null
    const found = await find()
    if (found) return found
    if (hasExited) break
  }
  throw new ToolError('LAUNCH_FAILED', `The host did not start. Check that ${home.run} can be written.`)
}
