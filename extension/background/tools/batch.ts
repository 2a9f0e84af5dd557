import { describeError } from '../../../protocol/errors.ts'
import type { Result } from '../../../protocol/result.ts'
import { type Arguments, declarationOf, type Step } from '../../../protocol/tools/index.ts'
import { reportObserved } from '../actions/outcome.ts'
import type { ToolContext } from '../context/tool-context.ts'

type StepRunner = (context: ToolContext, step: Step) => Promise<void>

function observedBy(step: Step): string | undefined {
  return 'observe' in step ? step.observe : undefined
}

/** Runs one step, and adds its result to `results` however it ends. */
async function runStep(context: ToolContext, step: Step, run: StepRunner, results: Result[]): Promise<void> {
  const { op } = context
  try {
    await run(context, step)
    const selector = observedBy(step)
    if (selector) await reportObserved(context, selector)
    results.push({ ok: true, ...op.findings })
  } catch (error) {
    results.push({ ok: false, error: describeError(error), dispatched: op.hasSentInput || undefined, ...op.findings })
    throw error
  }
}

export async function batch(context: ToolContext, args: Arguments<'batch'>, run: StepRunner): Promise<void> {
  const { op, tab } = context
  const steps: Result[] = []
  op.report({ steps })
  op.count(0, args.steps.length)
  for (const [index, step] of args.steps.entries()) {
    const next = args.steps[index + 1]
    const inStep: ToolContext = {
      ...context,
      op: op.child(),
      observes: observedBy(step) ?? (next ? undefined : args.observe),
      hasNextStep: next !== undefined,
      isFollowedByInput: !observedBy(step) && next !== undefined && declarationOf(next.tool).effect === 'acts',
    }
    op.trace.steps = [...(op.trace.steps ?? []), inStep.op.trace]
    tab.dialogs.answerAs({ ...args, ...step })
    await runStep(inStep, step, run, steps).finally(() => {
      const { status, contentType, settled, pending } = inStep.op.findings
      op.report({ settled, pending, ...(status === undefined ? {} : { status, contentType }) })
    })
    // The batch's own observe is of the top document, whatever frame the last step was in.
    context.actedIn = !next && args.observe ? undefined : inStep.actedIn
    op.count(steps.length, args.steps.length)
  }
}
