// The program that stands between the host and an agent, and leads the agent's process group. A host that is killed can
// end nothing, but its channel to this process closes, and then the whole group ends.
import { execFile, spawn } from 'node:child_process'
import { messageOf } from '../../protocol/errors.ts'
import type { Ending, SpawnRequest } from '../server/chat/acp/supervisor-link.ts'
import { systemCode } from '../shared/system-error.ts'

const GRACE_MS = 1_000

function endGroup(): void {
  if (process.platform === 'win32') {
    execFile('taskkill', ['/pid', String(process.pid), '/t', '/f'], { windowsHide: true })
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

function start({ command, args, cwd, env }: SpawnRequest): void {
  try {
    spawn(command, args, { cwd, env, stdio: 'inherit', windowsHide: true })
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
