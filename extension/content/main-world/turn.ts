import type { Hooks } from './hooks.ts'

/** The content script that answers for a window. */
export type Line = {
  isAgents: boolean
  /** Where its events travel. Unlike the window, the visual viewport keeps its listeners through document.open(). */
  target: EventTarget
  /** False if it refuses. */
  tell(topic: string, detail?: string): boolean
}

/** A document that has had no content script for this long is getting none. */
const GREETING_MS = 3_000
const later = setTimeout

export function refusal(message: string, name: 'NotAllowedError' | 'AbortError'): Promise<never> {
  return Promise.reject(new DOMException(message, name))
}

/** Finds out whether what the page does now is the agent's doing or the user's. */
export class Turn {
  readonly #hooks: Hooks

  constructor(hooks: Hooks) {
    this.#hooks = hooks
  }

  /** A frame or popup that was made a moment ago has no content script yet, so its maker answers for it. */
  lineOf(scope: Window): Line | undefined {
    const { parent } = scope
    const line = this.#ownLineOf(scope) ?? (parent && parent !== scope ? this.lineOf(parent) : undefined)
    return line ?? this.#ownLineOf(window)
  }

  /** Runs `asAgent` in place of `call` in the agent's turn. In a document that is just starting, it waits to know. */
  choose(call: () => unknown, asAgent: (line: Line) => unknown, scope: Window = window): unknown {
    const run = (line: Line | undefined): unknown => (line?.isAgents ? asAgent(line) : call())
    const line = this.lineOf(scope)
    return line ? run(line) : this.#greeted().then(() => run(this.lineOf(scope)))
  }

  #greeted(): Promise<unknown> {
    return new Promise((resolve) => {
      this.#hooks.on('greeted', resolve, window.visualViewport ?? window)
      later(resolve, GREETING_MS)
    })
  }

  #ownLineOf(scope: Window): Line | undefined {
    try {
      const target = scope.visualViewport ?? scope
      const tell = (topic: string, detail: string = ''): boolean => this.#hooks.tell(topic, detail, target)
      const isAgents = !tell('agentsTurn')
      return isAgents || !tell('usersTurn') ? { isAgents, target, tell } : undefined
    } catch {
      // The window is another origin's.
      return undefined
    }
  }
}
