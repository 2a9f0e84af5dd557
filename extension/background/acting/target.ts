import { ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { PageAnswer, PageParams, Slot } from '../../../protocol/page-api.ts'
import type { ErrorCode } from '../../../protocol/result.ts'
import { refIn } from '../../../protocol/selectors.ts'
import type { PageDocument } from '../browser/page-document.ts'
import type { Operation } from '../operation.ts'
import { documentFor, requireOnShow } from '../reading/frames.ts'
import type { Tab } from '../tabs/tab.ts'

export type Named = { selector: string; frameId?: string }
/** An element that the script in `document` holds for us. */
export type Target = { document: PageDocument; slot: Slot }
type Wanted = Partial<Omit<PageParams<'locate'>, 'selector'>> & { onFound?(found: PageAnswer<'locate'>): void }

const MAY_PASS: ErrorCode[] = ['NOT_FOUND', 'NOT_VISIBLE', 'DISABLED', 'COVERED', 'TARGET_CHANGED']

/** Tries again frame by frame, for up to a second, while the refusal is one that a moment may cure. */
export async function patiently<Value>(
  op: Operation,
  document: PageDocument,
  attempt: () => Promise<Value>,
): Promise<Value> {
  const giveUpAt = Date.now() + LIMITS.actionableMs
  for (;;) {
    try {
      return await attempt()
    } catch (error) {
      if (!(error instanceof ToolError && MAY_PASS.includes(error.code)) || Date.now() > giveUpAt) throw error
    }
    await document.call(op, 'nextFrame', null)
  }
}

/** In the words of the element that was named: the agent need not know that a document went away under the call. */
function explainLoss(error: unknown, { selector, frameId }: Named): unknown {
  if (!(error instanceof ToolError) || error.code !== 'STALE_FRAME' || frameId) return error
  const ref = refIn(selector)
  return ref
    ? new ToolError('STALE_REF', `${ref} is from a document that has gone. Inspect again for a fresh ref.`)
    : new ToolError('TARGET_CHANGED', 'The page navigated just as the action began. Inspect it again.')
}

/**
 * Finds the one element that a call names, and runs `prepare` on it, which must begin with a call to its document.
 * Both are tried again while the page catches up.
 */
export async function findReady<Value>(
  op: Operation,
  tab: Tab,
  named: Named,
  { slot = 'target', need = 'enabled', onFound }: Wanted,
  prepare: (target: Target) => Promise<Value>,
): Promise<[Target, Value]> {
  const document = await documentFor(op, tab, named)
  if (slot === 'target') tab.actedIn = document
  const attempt = async (): Promise<[Target, Value]> => {
    document.callAhead(op, 'locate', { selector: named.selector, slot, need }, (found) => {
      if (slot === 'target') op.report({ target: { role: found.role, name: found.name } })
      onFound?.(found)
    })
    if (!document.isTop) await document.flush(op)
    await requireOnShow(op, tab, document, need)
    const target = { document, slot }
    return [target, await prepare(target)]
  }
  return patiently(op, document, attempt).catch((error: unknown) => Promise.reject(explainLoss(error, named)))
}

export async function find(op: Operation, tab: Tab, named: Named, options: Wanted = {}): Promise<Target> {
  const [target] = await findReady(op, tab, named, options, ({ document }) => document.flush(op))
  return target
}
