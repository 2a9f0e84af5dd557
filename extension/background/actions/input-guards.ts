import type { Interception, PageCall, PageParams } from '../../../protocol/page-api.ts'
import type { Operation } from '../base/operation.ts'
import { allowChoosers, interceptChoosers } from '../cdp/file-chooser.ts'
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

/**
 * Like `aimAt`. Where it can, the same trip sets the guards that `act` and `sendClick` are about to ask for. It tries that
 * once, since the page is the user's for as long as we wait for an element.
 */
export async function aimAndGuard(
  context: ToolContext,
  document: PageDocument,
  params: PageParams<'aim'>,
): Promise<Aim> {
  const { op, tab } = context
  if (!op.isFirst('aim', params) || !canActAtOnce(context, document)) return aimAt(context, document, params)
  // Before the trip, whose answer then shows that the page has got it.
  interceptChoosers(op, tab.debugger)
  endInputWith(op, document)
  const prefetch: PageCall[] = [
    { method: 'beginInput', params: blockedIn(tab) },
    { method: 'guardClick', params: null },
  ]
  const giveChoosersBack = (): void => void (op.dispatched || allowChoosers(tab.debugger))
  const point = await document.call(op, 'aim', params, { prefetch }).catch((error: unknown) => {
    giveChoosersBack()
    throw error
  })
  if (canActAtOnce(context, document)) return { document, local: point, point }
  // Meanwhile the user has taken over or changed a setting, or a frame has come.
  giveChoosersBack()
  await op.do(() => document.tell('endInput', null))
  return aimAt(context, document, params)
}
