import { ToolError } from '../../../protocol/errors.ts'
import type { CallContext } from '../context/tool-context.ts'
import type { Check } from '../guards/gate.ts'
import { mayLinkAct, riskOfAddress } from '../policy/risk.ts'
import type { Step } from './step.ts'

// Chrome's rules let every GET through, so an address that acts when it is loaded has to be refused here.

function refusal({ conversation: { access } }: CallContext, site: string, mayAct: boolean): ToolError {
  const why = access.sitesWith('look').includes(site)
    ? "by the user's choice for this conversation"
    : 'by the setting sites.look'
  const advice = mayAct
    ? 'Loading this address may change something there. Use ask_user.'
    : 'You can read, scroll, hover and follow links. For anything else, use ask_user.'
  return new ToolError('BLOCKED_BY_POLICY', `${site} is look only, ${why}. ${advice}`)
}

/** On a look-only site, the only input is a click on a link. */
export function lookOnlyCheck({ gesture, at = { slot: 'target' } }: Step): Check {
  return async (context, { document }) => {
    const site = context.conversation.access.siteUnder('look', document.addresses)
    if (!site) return false
    const stakes = gesture === 'click' ? await document.call(context.op, 'stakes', { at }) : undefined
    const isLink = stakes?.kind === 'link'
    if (isLink && !mayLinkAct(stakes)) return false
    throw refusal(context, site, isLink)
  }
}

/** For a change that is no input to a control, in the document with these addresses. */
export function requireChangeable(context: CallContext, addresses: string[]): void {
  const site = context.conversation.access.siteUnder('look', addresses)
  if (site) throw refusal(context, site, false)
}

export function requireInertAddress(context: CallContext, href: string): void {
  const site = context.conversation.access.siteUnder('look', [href])
  if (site && riskOfAddress(href)) throw refusal(context, site, true)
}
