import { LIMITS } from '../../../protocol/limits.ts'
import type { Stakes } from '../../../protocol/page-api.ts'
import type { ApprovalRequest } from '../approvals/approvals.ts'
import { closeUpOf, pngSize } from '../base/pictures.ts'
import type { ConversationContext, ToolContext } from '../context/tool-context.ts'
import { liftToTab } from '../page/frame-tree.ts'
import type { PageDocument } from '../page/page-document.ts'
import type { Risk } from '../policy/risk.ts'
import { captureForUser } from '../reading/capture.ts'
import type { Matter } from '../storage/records.ts'
import type { Step } from './step.ts'

type Wording = ApprovalRequest['wording']

const CONSEQUENCES: Record<Risk | 'dialog', string> = {
  buy: 'This may buy something.',
  pay: 'This may pay or move money.',
  send: 'This may send something.',
  publish: 'This may publish something.',
  delete: 'This may delete something.',
  access: 'This may change who has access.',
  unknown: 'This sends a form, and it is not clear what for.',
  dialog: 'It will also say yes to any question that the page then asks.',
}

export const STEP_KEY: string = 'step'

export function stepRequest(
  { conversation, services }: ConversationContext,
  matter: Matter<'step'>,
  wording: Wording,
): ApprovalRequest {
  const hasTab = (): boolean => services.registry.tabsOf(conversation).some(({ id }) => id === matter.tabId)
  const isMoot = (): boolean => !hasTab() || Date.now() - matter.askedAt > LIMITS.allowedStepMs
  return { key: STEP_KEY, subject: matter.print, matter, wording, isMoot }
}

/** The page around the control. The question is worth asking without it, so a failure only leaves it out. */
export async function pictureOf(
  context: ToolContext,
  document: PageDocument,
  { box }: Stakes,
): Promise<string | undefined> {
  const { op, tab } = context
  try {
    const png = await captureForUser(context)
    const { viewport } = await (await tab.documents.main(op)).call(op, 'about', null)
    const inTab = box
      ? { ...box, ...(await liftToTab(op, document, box, false)) }
      : { x: -20, y: -20, width: 0, height: 0 }
    return await closeUpOf(png, inTab, pngSize(png).width / viewport.width)
  } catch {
    op.throwIfOver()
    return undefined
  }
}

export function wordingFor(
  { op, tab }: ToolContext,
  site: string,
  step: Step,
  stakes: Stakes,
  risk: Risk | 'dialog',
): Wording {
  const { redactor } = op
  const control = stakes.name
    ? redactor.quote(stakes.name)
    : stakes.kind === 'none'
      ? 'the page'
      : 'a control without a name'
  const lines = [
    ...(stakes.dialog?.title ? [`In the dialog: ${stakes.dialog.title}`] : []),
    ...(stakes.row ? [`In the row: ${stakes.row}`] : []),
    ...(step.choices ?? []).map((choice) => `Picks: ${redactor.clip(choice, LIMITS.messageChars)}`),
    ...stakes.values,
  ]
  return {
    icon: 'shield',
    title: `Allow this step on ${site}?`,
    explanation: `The agent wants to ${step.doing} ${control}. ${CONSEQUENCES[risk]}`,
    details: lines.length > 0 ? { look: 'list', lines } : undefined,
    tabId: tab.id,
    choices: [
      { answer: 'allow', label: 'Allow', hint: 'Allow this one step, as it is shown here' },
      { answer: 'deny', label: 'Deny' },
    ],
    needsReading: true,
  }
}
