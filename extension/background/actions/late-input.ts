import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { PageMethod, PageParams } from '../../../protocol/page-api.ts'
import { ignoring, type Operation } from '../base/operation.ts'
import type { ToolContext } from '../context/tool-context.ts'
import type { PageDocument } from '../page/page-document.ts'

// A hung page hears of a cancellation only after it has worked off its input. So it drops what has waited too long,
// and we send that again for as long as the operation runs. What was dropped never reached the page's handlers.

/** Sends a click or key that `document` is guarding. */
export async function sendUnlessStale(
  context: ToolContext,
  document: PageDocument,
  send: () => Promise<void>,
): Promise<void> {
  const { op, tab } = context
  for (;;) {
    const sentAt = performance.now()
    tab.receipts.expect(op, document)
    await send()
    if (performance.now() - sentAt < LIMITS.lateInputMs / 2) return
    const late = await document.call(op, 'cameLate', null).catch(ignoring(op, 'STALE_FRAME'))
    if (!late) return
    op.allowLateInput(late.patienceMs)
  }
}

function navigatedAway(): ToolError {
  return new ToolError('TARGET_CHANGED', 'The page navigated just as the action began. Inspect it before retrying.')
}

/**
 * Makes a call that changes the page. If a frame goes away without answering, the change is taken to have removed it.
 * A top document always answers before it leaves, so if that goes, the change was not made.
 */
export async function changeUnlessStale<Name extends PageMethod>(
  op: Operation,
  document: PageDocument,
  method: Name,
  params: PageParams<Name>,
): Promise<void> {
  for (let patienceMs: number = LIMITS.lateInputMs; ; patienceMs *= 2) {
    if (document.isGone) throw navigatedAway()
    op.allowLateInput(patienceMs)
    const change = document.call(op, method, params, { notAfter: Math.min(op.endsAt, Date.now() + patienceMs) })
    const isDone = await change
      .then(() => true)
      .catch((error: unknown) => {
        ignoring(op, 'STALE_FRAME')(error)
        if (document.isTop) throw navigatedAway()
        return true
      })
      .catch(ignoring(op, 'TIMEOUT'))
    if (isDone) return
  }
}
