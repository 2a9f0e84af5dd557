import type { DebuggerSession } from './session.ts'

const FLOOD = { lines: 500, withinMs: 250 }

/** One worker receives every line of every tab, so a console that floods holds up all conversations. */
export class ConsoleFloods {
  readonly #session: DebuggerSession
  /** The tab's own session has no ID. */
  readonly #muted = new Set<string | undefined>()
  #lines = 0
  #countedSince = 0

  /** A flood is shut out only while `isInTheWay`. */
  constructor(session: DebuggerSession, isInTheWay: () => boolean, onMute: () => void) {
    this.#session = session
    session.on('Inspector.detached', () => this.#muted.clear())
    session.on('Runtime.consoleAPICalled', ({ timestamp }, child) => {
      if (timestamp - this.#countedSince > FLOOD.withinMs) [this.#lines, this.#countedSince] = [0, timestamp]
      if (++this.#lines < FLOOD.lines || this.#muted.has(child) || !isInTheWay()) return
      if (!this.isMuted) onMute()
      this.#muted.add(child)
      session.send('Runtime.disable', undefined, child).catch(() => {})
    })
  }

  get isMuted(): boolean {
    return this.#muted.size > 0
  }

  /** Chrome then repeats the last 1,000 lines. */
  async listenAgain(): Promise<void> {
    const muted = [...this.#muted]
    this.#muted.clear()
    await Promise.allSettled(muted.map((child) => this.#session.send('Runtime.enable', undefined, child)))
  }
}
