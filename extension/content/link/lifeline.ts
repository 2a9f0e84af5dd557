import { LIFELINE_PORT } from '../../../protocol/identity.ts'
import type { Scope } from '../dom/scope.ts'

// Chrome starts a stopped service worker only for an event, and the next alarm may be 30 s away. A key might be down
// all that time. So an owned page holds a port to the worker, and when that breaks, it sends the event.

export class Lifeline {
  #port: chrome.runtime.Port | undefined

  constructor(scope: Scope) {
    // Chrome breaks the line of a page that it caches, and does not tell the page when it comes back.
    scope.listen(window, 'pagehide', () => this.#untie())
    scope.onEnd(() => this.#untie())
  }

  /** `onBreak` runs once. The next worker greets the page, which ties a new line. */
  tie(onBreak: () => void): void {
    if (this.#port) return
    this.#port = chrome.runtime.connect({ name: LIFELINE_PORT })
    this.#port.onDisconnect.addListener(() => {
      // Reading the error keeps it out of the page's console.
      void chrome.runtime?.lastError
      this.#port = undefined
      onBreak()
    })
  }

  /** Tells the worker that its input has arrived, in a way that outlasts this document. */
  sendReceipt(): void {
    this.#port?.postMessage(Date.now())
  }

  #untie(): void {
    this.#port?.disconnect()
    this.#port = undefined
  }
}
