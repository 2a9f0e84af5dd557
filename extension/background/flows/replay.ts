import type { ErrorCode } from '../../../protocol/envelope.ts'
import { ToolError } from '../../../protocol/errors.ts'
import type { FlowStep } from '../../../protocol/flows/step.ts'
import type { DialogWishes } from '../cdp/dialogs.ts'
import type { ToolContext } from '../context/tool-context.ts'
import { requireExpected, requireList, type Since } from './expecting.ts'
import { refOf } from './finding.ts'

/** A page that is still loading gives these, and a moment later may not. */
const MAY_PASS: ErrorCode[] = [
  'NOT_VISIBLE',
  'DISABLED',
  'COVERED',
  'TARGET_CHANGED',
  'STALE_REF',
  'STALE_FRAME',
  'NO_SUCH_OPTION',
]
const RETRY_MS = 50

async function withRefs<Args>(context: ToolContext, step: FlowStep, args: Args, giveUpAt: number): Promise<Args> {
  const refs: Record<string, string> = {}
  for (const [name, target] of Object.entries(step.targets)) refs[name] = await refOf(context, target, giveUpAt)
  return { ...args, ...refs }
}

/** Runs a handler as a flow's step: on the elements that its targets mean, and then until what it expects has come. */
export async function replay<Args extends DialogWishes & { selector?: string }, Returned>(
  context: ToolContext,
  step: FlowStep,
  args: Args,
  handler: (context: ToolContext, args: Args) => Promise<Returned>,
): Promise<Returned | undefined> {
  const { op, tab } = context
  const giveUpAt = Date.now() + step.timeoutMs
  for (;;) {
    const live = await withRefs(context, step, args, giveUpAt)
    await requireList(context, step, live.selector, giveUpAt)
    const { top } = tab.documents
    const since: Since = { url: top?.address.url, watch: tab.requests.watch(top?.lastSaid?.workerOrigin), passed: [] }
    op.onEnd(() => since.watch?.stop())
    op.onEnd(tab.announced.listen((text) => since.passed.push(text)))
    const done = await (step.isCheck ? Promise.resolve(undefined) : handler(context, live)).then(
      (output) => ({ output }),
      (error: unknown) => {
        // Only what has sent nothing is ever tried again.
        const mayPass = error instanceof ToolError && MAY_PASS.includes(error.code)
        if (!mayPass || op.dispatched || op.isOver || Date.now() > giveUpAt) throw error
      },
    )
    if (done) {
      if (context.services.registry.tabsOf(context.conversation).includes(tab))
        await requireExpected(context, step, since, args.dialog === 'accept')
      return done.output
    }
    await op.pause(RETRY_MS)
  }
}

/** For a step that has opened an address. */
export async function checkArrival(
  context: ToolContext,
  step: FlowStep,
  asked: string,
  { dialog }: DialogWishes,
): Promise<void> {
  await requireExpected(context, step, { url: asked, passed: [] }, dialog === 'accept')
}
