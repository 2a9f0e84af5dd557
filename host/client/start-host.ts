import { spawn } from 'node:child_process'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { ToolError } from '../../protocol/errors.ts'
import { clip } from '../../protocol/text.ts'
import type { Home } from '../shared/home.ts'
import { poll } from '../shared/poll.ts'

/** A little more than `tabreins launch` gives a browser before it says what went wrong. */
const START_MS = 55_000
const POLL_MS = 20
const COMPLAINT_CHARS = 1_200

/** What --launch starts: a browser with a window, unless there is no display to show one on. */
export function launchCommand({ platform, env }: Pick<NodeJS.Process, 'platform' | 'env'> = process): string[] {
  const hasDisplay = platform === 'darwin' || platform === 'win32' || env.DISPLAY || env.WAYLAND_DISPLAY
  return ['cli.js', 'launch', ...(hasDisplay ? [] : ['--headless'])]
}

/** Starts one of our programs so that it outlives this process, and waits until `find` gives what it offers. */
export async function startDetached<Found>(
  home: Home,
  [script = '', ...args]: string[],
  find: () => Promise<Found | undefined>,
): Promise<Found> {
  const child = spawn(process.execPath, [join(import.meta.dirname, script), ...args], {
    detached: true,
    stdio: ['ignore', 'ignore', 'pipe'],
    windowsHide: true,
    // It must not hold on to a project folder that the user may want to remove.
    cwd: tmpdir(),
    env: { ...process.env, TABREINS_HOME: home.root },
  })
  let complaint = ''
  let hasClosed = false
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    complaint += text
  })
  child.on('close', () => {
    hasClosed = true
  })
  child.on('error', () => {}).unref()
  try {
    const look = async (): Promise<{ found?: Found } | undefined> => {
      const isLastLook = hasClosed
      const found = await find()
      return found || isLastLook ? { found } : undefined
    }
    const outcome = await poll(look, { everyMs: POLL_MS, forMs: START_MS })
    if (outcome?.found) return outcome.found
  } finally {
    child.stderr.destroy()
  }
  const cause = clip(complaint.replace(/^[A-Z_]+: /, '').trim(), COMPLAINT_CHARS)
  throw new ToolError('LAUNCH_FAILED', cause || `The host did not start. Check that ${home.run} can be written.`)
}
