import { LIFELINE_PORT } from '../../../protocol/identity.ts'

// Chrome starts a stopped service worker only for an event, and the next alarm may be 30 s away. A key might be down
// all that time. So an owned page holds a port to the worker, and when that breaks, it sends the event.

let port: chrome.runtime.Port | undefined

/** `onBreak` runs once. The next worker greets the page, which ties a new line. */
export function tieLifeline(onBreak: () => void): void {
  if (port) return
  port = chrome.runtime.connect({ name: LIFELINE_PORT })
  // Chrome breaks the line of a page that it caches, and does not tell the page when it comes back.
  addEventListener('pagehide', untieLifeline)
  port.onDisconnect.addListener(() => {
    // Reading the error keeps it out of the page's console.
    void chrome.runtime?.lastError
    port = undefined
    onBreak()
  })
}

export function untieLifeline(): void {
  port?.disconnect()
  port = undefined
}

/** Tells the worker that its input has arrived, in a way that outlasts this document. */
export function sendReceipt(): void {
  port?.postMessage(Date.now())
}
