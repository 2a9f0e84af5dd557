import { spawn } from 'node:child_process'
import { delimiter } from 'node:path'
import { ToolError } from '../../protocol/errors.ts'
import { LIMITS } from '../../protocol/limits.ts'
import type { Home } from '../shared/home.ts'
import { searchPath } from '../shared/setup-record.ts'

const IS_WINDOWS = process.platform === 'win32'

/** Neither the command nor what it printed is repeated: either may hold the secret. */
export function commandFailed(name: string, how: string): ToolError {
  const advice =
    'Nothing was entered. Ask the user to unlock their password manager, or to try the command in a terminal.'
  return new ToolError('INVALID_CONFIG', `The command of the secret "${name}" ${how}. ${advice}`)
}

/** The first line that the command prints. Some password managers print notes below the password. */
export async function runSecretCommand(
  home: Home,
  name: string,
  command: string,
  signal: AbortSignal,
): Promise<string> {
  const env = { ...process.env, PATH: (await searchPath(home)).join(delimiter) }
  signal.throwIfAborted()
  // In a process group of its own, so that a stop reaches what the shell has started.
  const child = spawn(command, {
    shell: true,
    env,
    cwd: home.root,
    stdio: ['ignore', 'pipe', 'ignore'],
    detached: !IS_WINDOWS,
  })
  const stop = AbortSignal.any([signal, AbortSignal.timeout(LIMITS.secretCommandMs)])
  let output = ''
  child.stdout.setEncoding('utf8').on('data', (piece: string) => {
    if (output.length <= LIMITS.secretChars) output += piece
  })
  const status = await new Promise<number | null>((resolve) => {
    const kill = (): void => {
      resolve(null)
      if (IS_WINDOWS || !child.pid) child.kill()
      else if (child.exitCode === null) process.kill(-child.pid, 'SIGKILL')
    }
    stop.addEventListener('abort', kill)
    child.on('error', () => resolve(null))
    child.on('close', (code) => {
      stop.removeEventListener('abort', kill)
      resolve(code)
    })
  })
  signal.throwIfAborted()
  if (stop.aborted) throw commandFailed(name, `did not finish in ${LIMITS.secretCommandMs / 1000} s`)
  if (status !== 0)
    throw commandFailed(name, status === null ? 'did not run to its end' : `failed with exit status ${status}`)
  const [line] = output.split(/\r?\n/, 1)
  if (!line?.trim() || line.length > LIMITS.secretChars)
    throw commandFailed(name, 'printed no secret on its first line')
  return line
}
