import { siteOf } from '../../../protocol/site-list.ts'
import { isWebUrl } from '../../../protocol/urls.ts'
import { IS_ISOLATED } from '../isolation.ts'
import { policy, policyChanged } from '../policy.ts'
import type { Conversation } from '../tabs/conversation.ts'
import { conversations, ownedTabs, registryChanged, restored, tabsOf } from '../tabs/registry.ts'
import type { Tab } from '../tabs/tab.ts'
import { grantedSites } from './access.ts'
import { conditionsFor } from './conditions.ts'

// Chrome's own rules keep document requests from blocked sites, at no cost to a page's loading.

type Condition = chrome.declarativeNetRequest.RuleCondition
type Rule = Omit<chrome.declarativeNetRequest.Rule, 'id'>

const PRIORITY = { unlisted: 1, allowed: 2, denied: 3 }
/** Chrome lets a page open a window for 5 s after input. */
const POPUP_MS = 6_000

/** The sites in tabs that have just had input, and so may open a window. */
const openers = new Map<Tab, { sites: string[]; timer: number }>()
let hasPolicy = false
let applied: { policy: unknown; state: string } | undefined
let lastUpdate: Promise<unknown> = Promise.resolve()

function rulesFor(scope: Condition, verdict: keyof typeof PRIORITY, conditions: Condition[]): Rule[] {
  return conditions.map((condition) => ({
    priority: PRIORITY[verdict],
    action: { type: verdict === 'allowed' ? 'allow' : 'block' },
    condition: { resourceTypes: ['main_frame', 'sub_frame', 'object'], ...scope, ...condition },
  }))
}

function blocksAnything(conversation: Conversation): boolean {
  const { mode, deny } = policy().sites
  return mode === 'allowlist' || deny.length > 0 || grantedSites(conversation, 'denied').length > 0
}

function rulesOf(conversation: Conversation, scope: Condition): Rule[] {
  const { mode, allow, deny } = policy().sites
  const denying = rulesFor(scope, 'denied', conditionsFor([...deny, ...grantedSites(conversation, 'denied')]))
  if (mode !== 'allowlist') return denying
  return [
    ...denying,
    ...rulesFor(scope, 'allowed', conditionsFor(allow)),
    ...rulesFor(scope, 'unlisted', conditionsFor(['*'])),
  ]
}

/** A popup's first request leaves before its tab is known. It is told by who sent it, from a tab that has no page yet. */
async function popupRules(): Promise<Rule[]> {
  if (openers.size === 0) return []
  const withPages = (await chrome.tabs.query({})).flatMap(({ id, url }) => (id && isWebUrl(url ?? '') ? [id] : []))
  const excludedTabIds = [...new Set([chrome.tabs.TAB_ID_NONE, ...withPages, ...ownedTabs.keys()])]
  return [...openers].flatMap(([{ conversation }, { sites }]) =>
    rulesOf(conversation, { excludedTabIds, initiatorDomains: sites, resourceTypes: ['main_frame'] }),
  )
}

function tabRules(conversation: Conversation): Rule[] {
  const tabs = tabsOf(conversation)
  if (tabs.length === 0 || !blocksAnything(conversation)) return []
  const previews = tabs.flatMap(({ chromeId, record: { preview } }) =>
    preview ? rulesFor({ tabIds: [chromeId] }, 'allowed', [{ urlFilter: `|${preview.origin}/` }]) : [],
  )
  return [...rulesOf(conversation, { tabIds: tabs.map(({ chromeId }) => chromeId) }), ...previews]
}

/** Until the host has sent the settings, an earlier worker's rules hold for the tabs that are still ours. */
function stillOurs(rules: Rule[]): Rule[] {
  return rules.flatMap((rule) => {
    const tabIds = rule.condition.tabIds?.filter((id) => ownedTabs.has(id)) ?? []
    return tabIds.length > 0 ? [{ ...rule, condition: { ...rule.condition, tabIds } }] : []
  })
}

async function update(): Promise<void> {
  await restored
  const [present, forPopups] = await Promise.all([chrome.declarativeNetRequest.getSessionRules(), popupRules()])
  const rules = hasPolicy ? [...[...conversations.values()].flatMap(tabRules), ...forPopups] : stillOurs(present)
  await chrome.declarativeNetRequest.updateSessionRules({
    removeRuleIds: present.map(({ id }) => id),
    addRules: rules.map((rule, index) => ({ ...rule, id: index + 1 })),
  })
}

function queueUpdate(): void {
  lastUpdate = lastUpdate.then(update, update)
  lastUpdate.catch(() => {
    applied = undefined
  })
}

/** Resolves once Chrome has the rules for the tabs and settings as they are now. */
export function rulesInPlace(): Promise<unknown> {
  // Isolated contexts share their rules, and have a proxy in their place.
  if (IS_ISOLATED) return lastUpdate
  const guarded = [...ownedTabs.values()].filter(({ conversation }) => blocksAnything(conversation))
  const state = guarded.map((tab) => `${tab.chromeId} ${tab.id} ${grantedSites(tab.conversation, 'denied')}`).join()
  if (applied?.policy !== policy() || applied.state !== state) queueUpdate()
  applied = { policy: policy(), state }
  return lastUpdate
}

/** To be awaited before input, which may open a window. */
export function guardPopups(tab: Tab): Promise<unknown> {
  if (IS_ISOLATED || !blocksAnything(tab.conversation)) return lastUpdate
  const urls = tab.documents.known.map(({ address }) => address.url).filter(isWebUrl)
  const sites = [...new Set(urls.map(siteOf))]
  if (sites.length === 0) return lastUpdate
  const earlier = openers.get(tab)
  clearTimeout(earlier?.timer)
  openers.set(tab, { sites, timer: setTimeout(() => openers.delete(tab) && queueUpdate(), POPUP_MS) })
  if (earlier?.sites.join() !== sites.join()) queueUpdate()
  return rulesInPlace()
}

export function keepRequestRules(): void {
  if (IS_ISOLATED) return
  policyChanged.listen(() => {
    hasPolicy = true
    void rulesInPlace()
  })
  registryChanged.listen(rulesInPlace)
  // A tab of the user's that gets its first page is no popup of ours.
  chrome.tabs.onUpdated.addListener((id, { url }) => url && openers.size > 0 && !ownedTabs.has(id) && queueUpdate())
  void rulesInPlace()
}
