import { describeError } from '../../../protocol/errors.ts'
import type { Result } from '../../../protocol/result.ts'
import { type Arguments, declarationOf, type Step } from '../../../protocol/tools/index.ts'
import { reportObserved } from '../acting/outcome.ts'
import type { Operation } from '../operation.ts'
import type { Tab } from '../tabs/tab.ts'

export type StepRunner = (op: Operation, tab: Tab, step: Step) => Promise<void>

function observedBy(step: Step): string | undefined {
  return 'observe' in step ? step.observe : undefined
}

/** Runs one step with facts of its own, and adds its result to `results` however it ends. */
async function runStep(op: Operation, tab: Tab, step: Step, run: StepRunner, results: Result[]): Promise<void> {
  const batchFacts = op.facts
  op.facts = {}
  op.isInStep = true
  try {
    await run(op, tab, step)
    const selector = observedBy(step)
    if (selector) await reportObserved(op, tab, selector)
    results.push({ ok: true, ...op.facts })
  } catch (error) {
    results.push({ ok: false, error: describeError(error), ...op.facts })
    throw error
  } finally {
    const { status, contentType, settled } = op.facts
    op.facts = { ...batchFacts, settled, ...(status === undefined ? {} : { status, contentType }) }
    op.isInStep = false
  }
}

export async function batch(op: Operation, tab: Tab, args: Arguments<'batch'>, run: StepRunner): Promise<void> {
  const steps: Result[] = []
  op.report({ steps })
  op.count(0, args.steps.length)
  for (const [index, step] of args.steps.entries()) {
    const next = args.steps[index + 1]
    op.isFollowedByInput = !observedBy(step) && next !== undefined && declarationOf(next.tool).effect === 'acts'
    op.observes = observedBy(step) ?? (next ? undefined : args.observe)
    tab.dialogs.wishes = { ...args, ...step }
    await runStep(op, tab, step, run, steps)
    op.count(steps.length, args.steps.length)
  }
  // The batch's own observe is of the top document, whatever frame the last step was in.
  if (args.observe) tab.actedIn = undefined
}
