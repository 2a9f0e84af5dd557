import { ToolError } from '../../../protocol/errors.ts'
import type { Check } from '../guards/gate.ts'
import { riskOf } from '../policy/risk.ts'
import type { Step } from './step.ts'

/** On a look-only site, the only input is a click on a link. */
export function lookOnlyCheck({ gesture, at = { slot: 'target' } }: Step): Check {
  return async ({ op, conversation: { access } }, { document }) => {
    const site = access.siteUnder('look', document.addresses)
    if (!site) return false
    const stakes = gesture === 'click' ? await document.call(op, 'stakes', { at }) : undefined
    // Some links delete at once, and Chrome's rules let every GET through.
    if (stakes?.kind === 'link' && riskOf(stakes, 'click') !== 'delete') return false
    const why = access.sitesWith('look').includes(site)
      ? "by the user's choice for this conversation"
      : 'by the setting sites.look'
    const advice = 'You can read, scroll, hover and follow links. For anything else, use ask_user.'
    throw new ToolError('BLOCKED_BY_POLICY', `${site} is look only, ${why}. ${advice}`)
  }
}
