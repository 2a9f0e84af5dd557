import { LIMITS } from '../../../protocol/limits.ts'
import type { EmulationManager } from './emulation.ts'
import type { DebuggerSession } from './session.ts'

/** Between calls, a tab first stops being drawn, and later loses the debugger unless something has retained it. */
export class IdleTimers {
  readonly #session: DebuggerSession
  readonly #emulation: EmulationManager
  #timers: number[] = []

  constructor(session: DebuggerSession, emulation: EmulationManager) {
    this.#session = session
    this.#emulation = emulation
  }

  start(): void {
    this.cancel()
    const session = this.#session
    if (!session.isAttached) return
    this.#timers = [
      setTimeout(() => this.#emulation.sleep(), LIMITS.awakeMs),
      setTimeout(() => session.isRetained || session.detach(), LIMITS.attachedMs),
    ]
  }

  cancel(): void {
    for (const timer of this.#timers.splice(0)) clearTimeout(timer)
  }
}
