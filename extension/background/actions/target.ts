import type { ErrorCode } from '../../../protocol/envelope.ts'
import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { PageParams, Slot } from '../../../protocol/page-api.ts'
import { refIn } from '../../../protocol/selectors.ts'
import type { Operation } from '../base/operation.ts'
import { checksFor } from '../consent/checks.ts'
import type { Step } from '../consent/step.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { type Check, type Found, passGate } from '../guards/gate.ts'
import { requireOnShow } from '../page/frame-tree.ts'
import type { PageDocument } from '../page/page-document.ts'
import { placed } from '../page/tracing.ts'
import { documentFor } from '../reading/frames.ts'

export type Named = { selector: string; frameId?: string }
/** An element that the script in `document` holds for us. */
export type Target = { document: PageDocument; slot: Slot }
/** `step` is the input that will follow, or `look` if that changes nothing. `checks` are the action's own, for the gate. */
type Wanted = Partial<Omit<PageParams<'locate'>, 'selector'>> & { step: Step | 'look'; checks?: Check[] }

const MAY_PASS: ErrorCode[] = ['NOT_FOUND', 'NOT_VISIBLE', 'DISABLED', 'COVERED', 'TARGET_CHANGED']
/** Most transitions are over by then. */
const EAGER_MS = 300
const RETRY_PAUSE_MS = 50

/** Tries again for up to a second, while the refusal is one that a moment may cure: frame by frame, and then less often. */
export async function retryUntilActionable<Value>(
  op: Operation,
  document: PageDocument,
  attempt: () => Promise<Value>,
): Promise<Value> {
  const startedAt = Date.now()
  const giveUpAt = startedAt + LIMITS.actionableMs
  for (;;) {
    try {
      return await attempt()
    } catch (error) {
      if (!(error instanceof ToolError && MAY_PASS.includes(error.code)) || Date.now() > giveUpAt) throw error
    }
    if (Date.now() - startedAt > EAGER_MS) await op.pause(RETRY_PAUSE_MS)
    await document.call(op, 'nextFrame', null)
  }
}

/** The agent named an element and no frame, so STALE_FRAME becomes an error about that element. */
function explainLoss(error: unknown, { selector, frameId }: Named): unknown {
  if (!(error instanceof ToolError) || error.code !== 'STALE_FRAME' || frameId) return error
  const ref = refIn(selector)
  return ref
    ? new ToolError('STALE_REF', `${ref} is from a document that has gone. Inspect again for a fresh ref.`)
    : new ToolError('TARGET_CHANGED', 'The page navigated just as the action began. Inspect it again.')
}

/**
 * Finds the one element that a call names, and runs `prepare` on it, which must begin with a call to its document.
 * Both are tried again while the page catches up, and after the gate has waited for the user.
 */
export async function findReady<Value>(
  context: ToolContext,
  named: Named,
  { slot = 'target', need = 'enabled', step, checks }: Wanted,
  prepare: (target: Target) => Promise<Value>,
): Promise<[Target, Value]> {
  const { op } = context
  const attempt = async (document: PageDocument): Promise<Found & { prepared: Value }> => {
    let element: Found['element']
    document.callAhead(op, 'locate', { selector: named.selector, slot, need }, (locator) => {
      element = { role: locator.role, name: locator.name }
      op.trace[slot === 'target' ? 'target' : 'other'] = placed(locator, document, op.redactor)
      if (slot === 'target') op.report({ target: element })
    })
    if (!document.isTop) await document.flush(op)
    await requireOnShow(op, document, need)
    const prepared = await prepare({ document, slot })
    return { document, element, prepared }
  }
  const findOnce = async (): Promise<Found & { prepared: Value }> => {
    const document = await documentFor(context, named)
    if (slot === 'target') context.actedIn = document
    const found = retryUntilActionable(op, document, () => attempt(document))
    return found.catch((error: unknown) => Promise.reject(explainLoss(error, named)))
  }
  const { document, prepared } = await passGate(context, findOnce, step === 'look' ? checks : checksFor(step, checks))
  return [{ document, slot }, prepared]
}

export async function find(context: ToolContext, named: Named, options: Wanted): Promise<Target> {
  const { op } = context
  const [target] = await findReady(context, named, options, ({ document }) => document.flush(op))
  return target
}
