// The program that stands between the host and an agent, and leads the agent's process group. A host that is killed can
// end nothing, but its channel to this process closes, and then the whole group ends.
import { execFile } from 'node:child_process'
import { delimiter } from 'node:path'
import spawn from 'cross-spawn'
import { messageOf } from '../../protocol/errors.ts'
import type { Ending, SpawnRequest } from '../server/chat/acp/supervisor-link.ts'
import { findProgram } from '../shared/programs.ts'
import { systemCode } from '../shared/system-error.ts'
import { systemProgram } from '../shared/system-program.ts'

const GRACE_MS = 1_000

function endGroup(): void {
  if (process.platform === 'win32') {
    // Should taskkill fail, our own exit still ends the program that we started.
    execFile(systemProgram('taskkill.exe'), ['/pid', String(process.pid), '/t', '/f'], { windowsHide: true }, () =>
      process.exit(1),
    )
    return
  }
  process.kill(-process.pid, 'SIGTERM')
  setTimeout(() => process.kill(-process.pid, 'SIGKILL'), GRACE_MS)
}

function report(ending: Ending): void {
  process.send?.(ending, () => process.connected && process.disconnect())
}

function reportFailure(error: unknown): void {
  report({ startError: systemCode(error) ?? messageOf(error) })
}

async function start({ command, args, cwd, env }: SpawnRequest): Promise<void> {
  try {
    // Windows looks in the working folder first, where a project could put a program of that name.
    const program =
      process.platform === 'win32' ? await findProgram(command, env.PATH?.split(delimiter) ?? [], cwd) : command
    if (!program) return report({ startError: 'ENOENT' })
    spawn(program, args, {
      cwd,
      env: { ...env, NoDefaultCurrentDirectoryInExePath: '1' },
      stdio: 'inherit',
      windowsHide: true,
    })
      .on('error', reportFailure)
      .on('exit', (code, signal) => report({ exit: signal ?? `exit code ${code}` }))
  } catch (error) {
    reportFailure(error)
  }
}

process.once('message', start)
process.once('disconnect', endGroup)
// Our own signal to the group reaches this process too, which must live to send the second.
process.on('SIGTERM', () => process.connected && process.disconnect())
