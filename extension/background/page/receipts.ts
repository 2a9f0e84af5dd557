import { ToolError } from '../../../protocol/errors.ts'
import type { Operation } from '../base/operation.ts'
import type { PageDocument } from './page-document.ts'

/**
 * A page that has gone cannot be asked whether it got a click, and it may have left for a reason of its own. So a top
 * document sends the worker a receipt as each press or key arrives.
 */
export class Receipts {
  /** When input was last sent to each document that has not confirmed it yet. */
  readonly #unconfirmed = new Map<string, { sentAt: number; op: Operation }>()

  expect(op: Operation, document: PageDocument): void {
    if (!document.isTop) return
    const { documentId } = document.address
    this.#unconfirmed.set(documentId, { sentAt: Date.now(), op })
    if (op.isFirst('receipt', document)) op.onEnd(() => void this.#unconfirmed.delete(documentId))
  }

  onReceipt(documentId: string, arrivedAt: number): void {
    const sent = this.#unconfirmed.get(documentId)
    if (!sent || arrivedAt < sent.sentAt) return
    this.#unconfirmed.delete(documentId)
    sent.op.trace.wasDelivered = true
  }

  /** Throws if the document left without the input. For when the page has reacted, by which time any receipt is in. */
  require(document: PageDocument): void {
    if (!this.#unconfirmed.delete(document.address.documentId) || !document.isGone) return
    throw new ToolError(
      'TARGET_CHANGED',
      'The page navigated before it got the input, which may have reached the new page. Inspect it before retrying.',
    )
  }
}
