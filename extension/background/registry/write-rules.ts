import { entriesOf, siteOf } from '../../../protocol/site-list.ts'
import { isWebUrl } from '../../../protocol/urls.ts'
import { conditionsFor } from '../policy/rule-conditions.ts'
import type { Tab } from '../tabs/tab.ts'

type Condition = chrome.declarativeNetRequest.RuleCondition

/** Naming any excluded type brings in the top frame, which is otherwise left out. A socket has no method to go by. */
const WRITES: Condition = { excludedRequestMethods: ['get', 'head', 'options'], excludedResourceTypes: ['websocket'] }

/** The first requests of the next page may leave before the rule for the whole tab is lifted. */
function wholeTab({ documents, writeGuard }: Tab): Condition {
  const next = documents.pending.get(0)?.url ?? ''
  return isWebUrl(next) && !writeGuard.covers([next]) ? { excludedInitiatorDomains: [siteOf(next)] } : {}
}

/** The writes that a tab may not send: to a look-only site, from one, and all of them while it shows one. */
export function writeConditionsOf(tab: Tab): Condition[] {
  const { sites, coversTab } = tab.writeGuard
  // Chrome knows a sender by its name alone.
  const senders = entriesOf(sites).flatMap(({ host, port, subdomainsOnly }) =>
    port || subdomainsOnly || host === '*' ? [] : host,
  )
  return [
    ...conditionsFor(sites),
    ...(senders.length > 0 ? [{ initiatorDomains: senders }] : []),
    ...(coversTab ? [wholeTab(tab)] : []),
  ].map((condition) => ({ tabIds: [tab.chromeId], ...WRITES, ...condition }))
}
