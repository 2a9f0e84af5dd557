import pLimit from 'p-limit'
import { siteOf } from '../../../protocol/site-list.ts'
import { isWebUrl } from '../../../protocol/urls.ts'
import type { PolicyStore } from '../policy/policy-store.ts'
import { conditionsFor } from '../policy/rule-conditions.ts'
import type { Conversation } from '../tabs/conversation.ts'
import type { Tab } from '../tabs/tab.ts'
import type { Registry } from './registry.ts'
import { writeConditionsOf } from './write-rules.ts'

type Condition = chrome.declarativeNetRequest.RuleCondition
type Rule = Omit<chrome.declarativeNetRequest.Rule, 'id'>

/** Keeps document requests away from blocked sites, and writes away from look-only ones. */
export type RequestRules = {
  /** Resolves once the rules fit the tabs and settings as they are now. */
  inPlace(): Promise<unknown>
  /** To be awaited before input, which may open a window. */
  guardPopups(tab: Tab): Promise<unknown>
}

/** Isolated contexts would all share one set of rules, and have a proxy in their place. */
export const NO_REQUEST_RULES: RequestRules = { inPlace: async () => {}, guardPopups: async () => {} }

const PRIORITY = { unlisted: 1, allowed: 2, denied: 3 }
/** Chrome lets a page open a window for 5 s after input. */
const POPUP_MS = 6_000

function rulesFor(scope: Condition, verdict: keyof typeof PRIORITY, conditions: Condition[]): Rule[] {
  return conditions.map((condition) => ({
    priority: PRIORITY[verdict],
    action: { type: verdict === 'allowed' ? 'allow' : 'block' },
    condition: { resourceTypes: ['main_frame', 'sub_frame', 'object'], ...scope, ...condition },
  }))
}

/** Chrome's own session rules, which cost a page's loading nothing. */
export class SessionRules implements RequestRules {
  readonly #registry: Registry
  readonly #policy: PolicyStore
  readonly #inTurn = pLimit(1)
  /** The sites in tabs that have just had input, and so may open a window. */
  readonly #openers = new Map<Tab, { sites: string[]; timer: number }>()
  #applied: { policy: unknown; state: string } | undefined
  #lastUpdate: Promise<unknown> = Promise.resolve()

  constructor(registry: Registry, policy: PolicyStore) {
    this.#registry = registry
    this.#policy = policy
    policy.changed.listen(() => this.inPlace())
    registry.changed.listen(() => this.inPlace())
    // A tab of the user's that gets its first page is no popup of ours.
    chrome.tabs.onUpdated.addListener(
      (id, { url }) => url && this.#openers.size > 0 && !registry.tabAt(id) && this.#queueUpdate(),
    )
  }

  inPlace(): Promise<unknown> {
    const policy = this.#policy.current
    const guarded = this.#registry.tabs.filter(({ conversation }) => this.#blocksAnything(conversation))
    const denials = guarded.map((tab) => [tab.chromeId, tab.id, tab.conversation.access.sitesWith('denied')])
    const usersTabs = this.#policy.isKnown ? [] : this.#registry.tabs.map(({ driver }) => driver.hasUserActed)
    const state = JSON.stringify([denials, this.#writeRules(), usersTabs])
    if (this.#applied?.policy !== policy || this.#applied.state !== state) this.#queueUpdate()
    this.#applied = { policy, state }
    return this.#lastUpdate
  }

  guardPopups(tab: Tab): Promise<unknown> {
    if (!this.#blocksAnything(tab.conversation)) return this.inPlace()
    const urls = tab.documents.known.map(({ address }) => address.url).filter(isWebUrl)
    const sites = [...new Set(urls.map(siteOf))]
    if (sites.length === 0) return this.inPlace()
    const earlier = this.#openers.get(tab)
    clearTimeout(earlier?.timer)
    this.#openers.set(tab, {
      sites,
      timer: setTimeout(() => this.#openers.delete(tab) && this.#queueUpdate(), POPUP_MS),
    })
    if (earlier?.sites.join() !== sites.join()) this.#queueUpdate()
    return this.inPlace()
  }

  #blocksAnything({ access }: Conversation): boolean {
    const { mode, deny } = this.#policy.current.sites
    return mode === 'allowlist' || deny.length > 0 || access.sitesWith('denied').length > 0
  }

  #rulesOf({ access }: Conversation, scope: Condition): Rule[] {
    const { mode, allow, deny } = this.#policy.current.sites
    const denying = rulesFor(scope, 'denied', conditionsFor([...deny, ...access.sitesWith('denied')]))
    if (mode !== 'allowlist') return denying
    return [
      ...denying,
      ...rulesFor(scope, 'allowed', conditionsFor(allow)),
      ...rulesFor(scope, 'unlisted', conditionsFor(['*'])),
    ]
  }

  /** A popup's first request leaves before its tab is known. It is told by who sent it, from a tab that has no page yet. */
  async #popupRules(): Promise<Rule[]> {
    if (this.#openers.size === 0) return []
    const withPages = (await chrome.tabs.query({})).flatMap(({ id, url }) => (id && isWebUrl(url ?? '') ? [id] : []))
    const owned = this.#registry.tabs.map(({ chromeId }) => chromeId)
    const excludedTabIds = [...new Set([chrome.tabs.TAB_ID_NONE, ...withPages, ...owned])]
    return [...this.#openers].flatMap(([{ conversation }, { sites }]) =>
      this.#rulesOf(conversation, { excludedTabIds, initiatorDomains: sites, resourceTypes: ['main_frame'] }),
    )
  }

  #tabRules(conversation: Conversation): Rule[] {
    const tabs = this.#registry.tabsOf(conversation)
    if (tabs.length === 0 || !this.#blocksAnything(conversation)) return []
    const previews = tabs.flatMap(({ chromeId, record: { preview } }) =>
      preview ? rulesFor({ tabIds: [chromeId] }, 'allowed', [{ urlFilter: `|${preview.origin}/` }]) : [],
    )
    return [...this.#rulesOf(conversation, { tabIds: tabs.map(({ chromeId }) => chromeId) }), ...previews]
  }

  #writeRules(): Rule[] {
    const conditions = this.#registry.tabs.flatMap(writeConditionsOf)
    return conditions.map((condition) => ({ priority: PRIORITY.denied, action: { type: 'block' }, condition }))
  }

  /** Until the host has sent the settings, an earlier worker's rules hold for the tabs that are still ours. */
  #stillOurs(rules: Rule[]): Rule[] {
    return rules.flatMap((rule) => {
      const isAgainstWrites = rule.condition.excludedRequestMethods !== undefined
      const stillHolds = (tab: Tab | undefined): boolean =>
        tab !== undefined && !(isAgainstWrites && tab.driver.hasUserActed)
      const tabIds = rule.condition.tabIds?.filter((id) => stillHolds(this.#registry.tabAt(id))) ?? []
      return tabIds.length > 0 ? [{ ...rule, condition: { ...rule.condition, tabIds } }] : []
    })
  }

  async #update(): Promise<void> {
    await this.#registry.restored
    const [present, forPopups] = await Promise.all([chrome.declarativeNetRequest.getSessionRules(), this.#popupRules()])
    const rules = this.#policy.isKnown
      ? [
          ...this.#registry.conversations.flatMap((conversation) => this.#tabRules(conversation)),
          ...this.#writeRules(),
          ...forPopups,
        ]
      : this.#stillOurs(present)
    await chrome.declarativeNetRequest.updateSessionRules({
      removeRuleIds: present.map(({ id }) => id),
      addRules: rules.map((rule, index) => ({ ...rule, id: index + 1 })),
    })
  }

  #queueUpdate(): void {
    this.#lastUpdate = this.#inTurn(() => this.#update())
    this.#lastUpdate.catch(() => {
      this.#applied = undefined
    })
  }
}
