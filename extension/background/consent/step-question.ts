import { LIMITS } from '../../../protocol/limits.ts'
import type { Stakes } from '../../../protocol/page-api.ts'
import { withoutCredentials } from '../../../protocol/urls.ts'
import type { ApprovalRequest } from '../approvals/approvals.ts'
import { closeUpOf, pngSize } from '../base/pictures.ts'
import type { CallContext, ConversationContext, ToolContext } from '../context/tool-context.ts'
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
  unknown: 'This may change something, and it is not clear what.',
  dialog: 'It will also say yes to any question that the page then asks.',
}

export const STEP_KEY: string = 'step'

export function stepRequest(
  { conversation, services }: ConversationContext,
  matter: Matter<'step'>,
  wording: Wording,
): ApprovalRequest {
  const { tabId, print } = matter
  const hasTab = (): boolean => !tabId || services.registry.tabsOf(conversation).some(({ id }) => id === tabId)
  const hasLapsed = (): boolean => Date.now() - (matter.answeredAt ?? Date.now()) > LIMITS.allowedStepMs
  const remember = (): void => {
    matter.answeredAt = Date.now()
  }
  return { key: STEP_KEY, subject: print, matter, wording, isMoot: () => !hasTab() || hasLapsed(), remember }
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

function questionOf(site: string, doing: string, risk: Risk | 'dialog'): Wording {
  return {
    icon: 'shield',
    title: `Allow this step on ${site}?`,
    explanation: `The agent wants to ${doing}. ${CONSEQUENCES[risk]}`,
    choices: [
      { answer: 'allow', label: 'Allow', hint: 'Allow this one step, as it is shown here' },
      { answer: 'deny', label: 'Deny' },
    ],
    needsReading: true,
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
    ...(stakes.dialog ? [`In the dialog: ${redactor.clip(stakes.dialog.text, LIMITS.messageChars)}`] : []),
    ...(stakes.row ? [`In the row: ${stakes.row}`] : []),
    ...(stakes.choices ?? []).map((choice) => `Picks: ${choice}`),
    ...stakes.values,
  ]
  const details: Wording['details'] = lines.length > 0 ? { look: 'list', lines } : undefined
  return { ...questionOf(site, `${step.doing} ${control}`, risk), details, tabId: tab.id }
}

export function wordingForChange({ op, tab }: ToolContext, site: string, doing: string, details: string[]): Wording {
  const lines = details.map((text) => op.redactor.clip(text, LIMITS.questionChars))
  return {
    ...questionOf(site, doing, 'unknown'),
    details: lines.length > 0 ? { look: 'code', lines } : undefined,
    tabId: tab.id,
  }
}

export function wordingForAddress({ op }: CallContext, site: string, href: string, risk: Risk): Wording {
  const lines = [op.redactor.clip(withoutCredentials(href), LIMITS.urlChars)]
  return { ...questionOf(site, 'open this address', risk), details: { look: 'address', lines } }
}
