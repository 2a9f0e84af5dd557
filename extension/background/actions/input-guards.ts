import type { Interception, PageCall, PageParams } from '../../../protocol/page-api.ts'
import type { Operation } from '../base/operation.ts'
import { interceptChoosers } from '../cdp/file-chooser.ts'
import type { ToolContext } from '../context/tool-context.ts'
import type { PageDocument } from '../page/page-document.ts'
import type { Tab } from '../tabs/tab.ts'
import { type Aim, aimAt } from './pointer.ts'

/** What the settings and the user's answers keep the agent's input from setting off. */
export function blockedIn({ conversation: { access } }: Tab): Interception {
  return { popups: !access.allows('popups'), downloads: !access.allows('downloads') }
}

export function endInputWith(op: Operation, document: PageDocument): void {
  if (op.isFirst('input', document)) op.onEnd(() => void document.tell('endInput', null))
}

/** Whether input can follow the aim at once: the tab needs no setting up, and the gate has nothing to ask or refuse. */
function canActAtOnce({ tab, conversation }: ToolContext, document: PageDocument): boolean {
  const isRestricted = (['look', 'confirm'] as const).some((one) =>
    conversation.access.siteUnder(one, document.addresses),
  )
  const isSetUp = tab.driver.isAgent && tab.emulation.isAwake && !tab.wasEdited
  return document.isTop && isSetUp && !isRestricted && !tab.documents.known.some(({ block }) => block)
}

/** Like `aimAt`. Where it can, the same trip sets the guards that `act` and `sendClick` are about to ask for. */
export async function aimAndGuard(
  context: ToolContext,
  document: PageDocument,
  params: PageParams<'aim'>,
): Promise<Aim> {
  const { op, tab, services } = context
  if (!canActAtOnce(context, document)) return aimAt(context, document, params)
  await op.do(() => services.requestRules.guardPopups(tab))
  // Only a trip that is sent after this shows that the page has got it.
  interceptChoosers(op, tab.debugger, () => {})
  endInputWith(op, document)
  const guards: PageCall[] = [
    { method: 'beginInput', params: blockedIn(tab) },
    { method: 'guardClick', params: null },
  ]
  const aim = await aimAt(context, document, params, guards)
  if (canActAtOnce(context, document)) return aim
  // The user has taken over or changed a setting meanwhile.
  document.callAhead(op, 'endInput', null)
  return aimAt(context, document, params)
}
