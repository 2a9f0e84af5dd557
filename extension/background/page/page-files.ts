import { LIMITS } from '../../../protocol/limits.ts'
import type { Operation } from '../base/operation.ts'
import type { Pieces } from '../cdp/streams.ts'
import type { PageDocument } from './page-document.ts'

/** For a file that is large or slow, but keeps coming. */
function keepGoing(op: Operation): void {
  if (op.deadline - Date.now() < LIMITS.deadlineMs) op.moveDeadline(Date.now() + 2 * LIMITS.deadlineMs)
}

/** Sends bytes to the host, reading the next piece while it writes the last. */
export async function sendToHost(op: Operation, pieces: Pieces): Promise<void> {
  const reader = pieces[Symbol.asyncIterator]()
  try {
    for (let next = await op.do(() => reader.next()); !next.done; ) {
      const base64 = next.value
      keepGoing(op)
      ;[next] = await op.do(() => Promise.all([reader.next(), op.host.files.addBytes({ base64 })]))
    }
  } finally {
    reader.return?.().catch(() => {})
  }
}

/** The bytes of the file that `holdFile` has put by in this document. */
export async function* heldPieces(op: Operation, document: PageDocument): Pieces {
  for (;;) {
    const base64 = await document.call(op, 'nextFilePiece', null)
    if (!base64) return
    yield base64
  }
}
