import type { Interception } from '../../../protocol/page-api.ts'

/** Who is working the page. The agent's input is as real as the user's, so the two are told apart by when they arrive. */
export class Driver {
  /** Set from the agent's input until the user's next: what the page does in that time is the agent's doing. */
  interception: Interception | undefined
  /** The agent gave the tab its last input or address, in whichever document. */
  isAgentsTurn = false
  /** The site is look only, and Chrome blocks this document's writes until the user takes over. */
  blocksWrites = false
  #agentInputUntil = 0

  get isAgentInput(): boolean {
    return Date.now() < this.#agentInputUntil
  }

  get catchesFile(): boolean {
    return this.isAgentInput && this.interception?.catchesFile === true
  }

  /** One input gives one file. Any further one is a download like any other. */
  noteFileCaught(): void {
    if (this.interception) this.interception = { ...this.interception, catchesFile: false }
  }

  beginInput(interception: Interception, until: number): void {
    this.#agentInputUntil = until
    this.interception = interception
    this.isAgentsTurn = true
  }

  endInput(): void {
    this.#agentInputUntil = 0
  }
}
