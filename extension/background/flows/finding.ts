import { ToolError } from '../../../protocol/errors.ts'
import { fits, placeOf } from '../../../protocol/flows/pattern.ts'
import { describeTarget, type Target } from '../../../protocol/flows/step.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { PageAnswer } from '../../../protocol/page-api.ts'
import { ignoring } from '../base/operation.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { admitDocument } from '../guards/sites.ts'
import { bestEffort, canAnswer, isOnShow } from '../page/frame-tree.ts'
import type { PageDocument } from '../page/page-document.ts'

export type Found = PageAnswer<'findTarget'>

const LOOK_AGAIN_MS = 150
const PAUSE_MS = 10

async function documentsFor(context: ToolContext, { frame }: Target): Promise<PageDocument[]> {
  const { op, tab } = context
  const top = await tab.documents.main(op)
  if (!frame) return [top]
  const frames = (await tab.documents.all(op)).filter(
    (document) => !document.isTop && canAnswer(document) && fits(frame, placeOf(document.address.url, top.address.url)),
  )
  const shown = await Promise.all(frames.map((document) => document.block || bestEffort(op, isOnShow(op, document))))
  return frames.filter((_document, index) => shown[index])
}

/** What fits a target now, in the documents that it names. Undefined while one of them is being replaced or parsed. */
export async function findNow(context: ToolContext, target: Target): Promise<Found | undefined> {
  const { op } = context
  const all: Found = { found: [] }
  for (const document of await documentsFor(context, target)) {
    await admitDocument(context, document)
    // A twin may be further down.
    if (document.stage === 'committed') return undefined
    const answer = await document
      .call(op, 'findTarget', { target })
      .catch(ignoring(op, 'STALE_FRAME', 'FRAME_UNAVAILABLE'))
    if (!answer) return undefined
    all.found.push(...answer.found.map((control) => document.withFrameId(control)))
    all.doubt ??= answer.doubt
  }
  return all
}

/** Asks until there is an answer, again whenever the page has changed. Undefined at `giveUpAt`. */
export async function lookUntil<Answer>(
  { op, tab }: ToolContext,
  giveUpAt: number,
  look: () => Promise<Answer | undefined | false>,
): Promise<Answer | undefined> {
  for (;;) {
    const answer = await look()
    if (answer || Date.now() >= giveUpAt) return answer || undefined
    const changed = tab.documents.top?.call(op, 'nextMutation', null).catch(() => {})
    await Promise.all([op.pause(PAUSE_MS), changed && op.within(LOOK_AGAIN_MS, changed)])
  }
}

/** The ref of the one element that a target means. Several get a moment too, as a list does that is being filtered. */
export async function refOf(context: ToolContext, target: Target, giveUpAt: number): Promise<string> {
  const { redactor } = context.op
  let last: Found = { found: [] }
  let twinsSince: number | undefined
  await lookUntil(context, giveUpAt, async () => {
    last = (await findNow(context, target)) ?? { found: [] }
    twinsSince = last.found.length > 1 ? (twinsSince ?? Date.now()) : undefined
    return last.found.length === 1 || Date.now() - (twinsSince ?? Date.now()) > LIMITS.actionableMs
  })
  const { found, doubt = '' } = last
  if (found[0] && found.length === 1) return found[0].ref
  const what = describeTarget(target, (text) => redactor.quote(text))
  if (found.length === 0) throw new ToolError('NOT_FOUND', `There is no ${what}. ${doubt}`.trim())
  throw new ToolError('AMBIGUOUS_SELECTOR', `There is more than one ${what}.`, {
    candidates: found.map(({ whole: _, ...control }) => control),
  })
}
