import { ToolError } from '../../../protocol/errors.ts'
import type { Stakes } from '../../../protocol/page-api.ts'
import { type ApprovalRequest, approvalPending } from '../approvals/approvals.ts'
import type { CallContext, ToolContext } from '../context/tool-context.ts'
import type { Check } from '../guards/gate.ts'
import type { PageDocument } from '../page/page-document.ts'
import { type Risk, riskOf, riskOfAddress } from '../policy/risk.ts'
import { requireChangeable } from './look-only.ts'
import type { Step } from './step.ts'
import { pictureOf, STEP_KEY, stepRequest, wordingFor, wordingForAddress, wordingForChange } from './step-question.ts'

type Judged = { site: string; step: Step; stakes: Stakes; risk: Risk | 'dialog'; print: string }

const CHANGED_MEANWHILE = 'The page changed while the user decided, so the step was not taken. Inspect it.'

/** A question is stored, and what it is about may be long. */
async function digestOf(text: string): Promise<string> {
  return new Uint32Array(await crypto.subtle.digest('SHA-256', new TextEncoder().encode(text))).join()
}

function riskOfStep({ tab }: ToolContext, { gesture, at }: Step, stakes: Stakes): Risk | 'dialog' | undefined {
  if (gesture === 'upload') return 'send'
  const risk = gesture === 'edit' ? undefined : riskOf(stakes, gesture, stakes.choices)
  // Nobody can know beforehand what the page's own confirm() will ask. For keys, that is asked once for the whole call.
  const isOneKey = at === 'focus' && gesture !== 'edit'
  return risk ?? (tab.dialogs.accepts && !isOneKey ? 'dialog' : undefined)
}

/** Returns once the user has allowed the step. */
async function requireAllowed(
  { op, conversation, services }: CallContext,
  site: string,
  request: ApprovalRequest,
): Promise<void> {
  const answer = await services.approvals.require(op, conversation, request, {
    task: `allow this step on ${site}`,
    remedy: 'The user can take the site off the setting sites.confirm, or do this step themselves.',
  })
  if (answer === 'deny')
    throw new ToolError(
      'BLOCKED_BY_POLICY',
      `The user denied this step on ${site}. Do not try it again, or in another way.`,
    )
  if (answer === undefined) throw approvalPending(`this step on ${site}`)
}

async function ask(
  context: ToolContext,
  document: PageDocument,
  { site, step, stakes, risk, print }: Judged,
): Promise<void> {
  const { tab, conversation, services } = context
  const { approvals, environment } = services
  const isShown = environment.isHeadless || approvals.has(conversation, { key: STEP_KEY, subject: print })
  const picture = isShown ? undefined : await pictureOf(context, document, stakes)
  const wording = { ...wordingFor(context, site, step, stakes, risk), picture }
  for (const reached of tab.documents.known) void reached.tell('suspendInput', null)
  await requireAllowed(context, site, stepRequest(context, { kind: 'step', tabId: tab.id, print }, wording))
  await context.resumeInput?.()
}

/** An address that acts when it is loaded is a step like any other. */
export async function confirmAddress(context: CallContext, href: string): Promise<void> {
  const site = context.conversation.access.siteUnder('confirm', [href])
  const risk = site && riskOfAddress(href)
  if (!site || !risk) return
  const wording = wordingForAddress(context, site, href, risk)
  await requireAllowed(context, site, stepRequest(context, { kind: 'step', print: href }, wording))
}

/** For a change that has no control by which to judge it. Where steps are confirmed, each of these is. */
export async function consentToChange(
  context: ToolContext,
  document: PageDocument,
  doing: string,
  details: string[] = [],
): Promise<void> {
  const { tab, conversation } = context
  requireChangeable(context, document.addresses)
  const site = conversation.access.siteUnder('confirm', document.addresses.toReversed())
  if (!site) return
  const print = await digestOf(JSON.stringify([tab.id, document.address, doing, details, tab.dialogs.accepts]))
  const wording = wordingForChange(context, site, doing, details)
  await requireAllowed(context, site, stepRequest(context, { kind: 'step', tabId: tab.id, print }, wording))
  requireChangeable(context, document.addresses)
  if (document.isGone) throw new ToolError('TARGET_CHANGED', CHANGED_MEANWHILE)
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
    const { at = { slot: 'target' }, choices } = step
    const stakes = mayMatter ? await document.call(op, 'stakes', { at, choices }) : undefined
    const print = JSON.stringify([tab.id, step.doing, step.choices, tab.dialogs.accepts, stakes?.print])
    if (print === allowedStep) return false
    const risk = stakes && riskOfStep(context, step, stakes)
    if (!risk && allowedStep) throw new ToolError('TARGET_CHANGED', CHANGED_MEANWHILE)
    if (!site || !risk) return false
    await ask(context, document, { site, step, stakes, risk, print })
    context.allowedStep = print
    return true
  }
}
