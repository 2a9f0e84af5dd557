import { ToolError } from '../../../protocol/errors.ts'
import type { Stakes } from '../../../protocol/page-api.ts'
import { approvalPending } from '../approvals/approvals.ts'
import type { ToolContext } from '../context/tool-context.ts'
import type { Check } from '../guards/gate.ts'
import type { PageDocument } from '../page/page-document.ts'
import { type Risk, riskOf } from '../policy/risk.ts'
import type { Step } from './step.ts'
import { pictureOf, STEP_KEY, stepRequest, wordingFor } from './step-question.ts'

type Judged = { site: string; step: Step; stakes: Stakes; risk: Risk | 'dialog'; print: string }

function riskOfStep(
  { tab }: ToolContext,
  { gesture, choices = [] }: Step,
  stakes: Stakes,
): Risk | 'dialog' | undefined {
  if (gesture === 'upload') return 'send'
  const risk = gesture === 'edit' ? undefined : riskOf(stakes, gesture, choices.join(' '))
  // Nobody can know beforehand what the page's own confirm() will ask.
  return risk ?? (tab.dialogs.accepts ? 'dialog' : undefined)
}

/** Returns once the user has allowed the step. */
async function ask(
  context: ToolContext,
  document: PageDocument,
  { site, step, stakes, risk, print }: Judged,
): Promise<void> {
  const { op, tab, conversation, services } = context
  const { approvals, environment } = services
  const isShown = environment.isHeadless || approvals.has(conversation, { key: STEP_KEY, subject: print })
  const picture = isShown ? undefined : await pictureOf(context, document, stakes)
  const wording = { ...wordingFor(context, site, step, stakes, risk), picture }
  const request = stepRequest(context, { kind: 'step', tabId: tab.id, print, askedAt: Date.now() }, wording)
  for (const reached of tab.documents.known) void reached.tell('suspendInput', null)
  const answer = await approvals.require(op, conversation, request, {
    task: `allow this step on ${site}`,
    remedy: 'The user can take the site off the setting sites.confirm, or do this step themselves.',
  })
  if (answer === 'deny')
    throw new ToolError(
      'BLOCKED_BY_POLICY',
      `The user denied this step on ${site}. Do not try it again, or in another way.`,
    )
  if (answer === undefined) throw approvalPending(`this step on ${site}`)
  await context.resumeInput?.()
}

/**
 * On a site that is to be confirmed, a risky step waits for the user. The gate then finds the control again, and the
 * step goes on only if all is as the user saw it.
 */
export function confirmCheck(step: Step): Check {
  return async (context, { document }) => {
    const { op, tab, conversation, allowedStep } = context
    const site = conversation.access.siteUnder('confirm', document.addresses.toReversed())
    context.allowedStep = undefined
    const mayMatter = site && (step.gesture !== 'edit' || tab.dialogs.accepts)
    const stakes = mayMatter ? await document.call(op, 'stakes', { at: step.at ?? { slot: 'target' } }) : undefined
    const print = JSON.stringify([tab.id, step.doing, step.choices, tab.dialogs.accepts, stakes?.print])
    if (print === allowedStep) return false
    const risk = stakes && riskOfStep(context, step, stakes)
    if (!risk && allowedStep)
      throw new ToolError(
        'TARGET_CHANGED',
        'The page changed while the user decided, so the step was not taken. Inspect it.',
      )
    if (!site || !risk) return false
    await ask(context, document, { site, step, stakes, risk, print })
    context.allowedStep = print
    return true
  }
}
