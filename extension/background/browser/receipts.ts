import { z } from 'zod'
import { ToolError } from '../../../protocol/errors.ts'
import type { Operation } from '../operation.ts'
import type { PageDocument } from './page-document.ts'

// A page that has gone cannot be asked whether it got a click, and it may have left for a reason of its own. So a top
// document sends a receipt down its lifeline as each press or key arrives.

/** When input was last sent to each document that has not confirmed it yet. */
const unconfirmed = new Map<string, number>()

export function hearLifeline(port: chrome.runtime.Port): void {
  const documentId = port.sender?.documentId ?? ''
  port.onMessage.addListener((message: unknown) => {
    const arrivedAt = z.number().safeParse(message).data ?? 0
    if (arrivedAt >= (unconfirmed.get(documentId) ?? 0)) unconfirmed.delete(documentId)
  })
  // Reading the error keeps it off the extension's error list: Chrome breaks the line of a page that it caches.
  port.onDisconnect.addListener(() => chrome.runtime.lastError)
}

export function expectReceipt(op: Operation, document: PageDocument): void {
  if (!document.isTop) return
  const { documentId } = document.address
  unconfirmed.set(documentId, Date.now())
  if (op.isFirst('receipt', document)) op.onEnd(() => void unconfirmed.delete(documentId))
}

/** For when the page has reacted, by which time any receipt is in. */
export function requireReceipt(document: PageDocument): void {
  if (!unconfirmed.delete(document.address.documentId) || !document.isGone) return
  throw new ToolError(
    'TARGET_CHANGED',
    'The page navigated before it got the input, which may have reached the new page. Inspect it before retrying.',
  )
}
