import { ToolError } from '../../../protocol/errors.ts'
import type { Grant } from '../../../protocol/panel-link.ts'
import { isListed, siteOf, siteVerdict } from '../../../protocol/site-list.ts'
import { isLoopbackHost, isWebUrl } from '../../../protocol/urls.ts'
import type { PolicyStore } from './policy-store.ts'

/** Why a site is blocked: by `sites.deny`, by `allowlist` mode, by the user's answer, or for want of one. */
export type SiteBlock = { site: string; why: 'denied' | 'unlisted' | 'refused' | 'unapproved' }

type Place = { url: string; origin: string | undefined; site: string }

/** Where a conversation's grants are stored. */
type GrantStore = { get(): Grant[]; set(grants: Grant[]): void }

/** What holds on a site that is open: no input but following links, or a question before each risky step. */
export type Restriction = 'look' | 'confirm'

const ANSWERS: Grant['kind'][] = ['site', 'look', 'denied']

export const BLOCK_CODES = ['BLOCKED_BY_POLICY', 'APPROVAL_PENDING'] as const

/** Undefined for an address that names no site, such as about:blank. */
export function originOf(url: string): string | undefined {
  const address = url.replace(/^(blob|filesystem|view-source):/, '')
  return isWebUrl(address) && URL.canParse(address) ? new URL(address).origin : undefined
}

/** What one conversation may do: the settings, and what the user has decided for it alone. */
export class SiteAccess {
  readonly #policy: PolicyStore
  readonly #grants: GrantStore
  #lastParsed: Place | undefined

  constructor(policy: PolicyStore, grants: GrantStore) {
    this.#policy = policy
    this.#grants = grants
  }

  /**
   * What keeps the conversation from an address, if anything. One that names no site, such as about:blank, is never
   * blocked. A preview needs no approval for its own origin.
   */
  blockFor(url: string, previewOrigin?: string): SiteBlock | undefined {
    const { origin, site } = this.#parse(url)
    if (!origin) return undefined
    const [verdict, { mode }] = [this.#policy.verdictOn(origin), this.#policy.current.sites]
    if (verdict === 'denied') return { site, why: 'denied' }
    if (origin === previewOrigin) return undefined
    const allow = [...this.sitesWith('site'), ...this.sitesWith('look')]
    const answer = siteVerdict({ allow, deny: this.sitesWith('denied') }, origin)
    if (answer === 'denied') return { site, why: 'refused' }
    if (verdict === 'allowed' || mode === 'any') return undefined
    if (mode === 'allowlist') return { site, why: 'unlisted' }
    return answer === 'allowed' || isLoopbackHost(site) ? undefined : { site, why: 'unapproved' }
  }

  /** The sites that have this restriction, by the settings or by the user's answer. */
  restrictedTo(restriction: Restriction): string[] {
    return [...this.#policy.current.sites[restriction], ...this.sitesWith(restriction)]
  }

  /** The first site among these addresses that has the restriction, if any has. */
  siteUnder(restriction: Restriction, urls: string[]): string | undefined {
    const list = this.restrictedTo(restriction)
    const origin = list.length > 0 ? urls.map(originOf).find((one) => one && isListed(list, one)) : undefined
    return origin && siteOf(origin)
  }

  allows(what: 'popups' | 'downloads'): boolean {
    return this.#policy.current[what] === 'allow' || this.#grants.get().some(({ kind }) => kind === what)
  }

  allowsTransfer(kind: 'upload' | 'download', site: string): boolean {
    return this.#policy.current.sites.mode !== 'ask' || isLoopbackHost(site) || this.sitesWith(kind).includes(site)
  }

  sitesWith(kind: Grant['kind']): string[] {
    return this.#grants.get().flatMap((grant) => (grant.kind === kind && grant.site ? [grant.site] : []))
  }

  /** The user's latest word on a site replaces the one before. */
  grant(grant: Grant): void {
    const replaced = ANSWERS.includes(grant.kind) ? ANSWERS : [grant.kind]
    const others = this.#grants.get().filter(({ kind, site }) => site !== grant.site || !replaced.includes(kind))
    this.#grants.set([...others, grant])
  }

  revoke(grant: Grant): void {
    this.#grants.set(this.#grants.get().filter(({ kind, site }) => kind !== grant.kind || site !== grant.site))
  }

  /** Handing a tab over approves the site that it shows. */
  grantShared(url: string = ''): void {
    const block = this.blockFor(url)
    // Until the host has sent the settings, every site is unlisted.
    if (block && block.why !== 'denied') this.grant({ kind: 'site', site: block.site, isShared: true })
  }

  /** Revokes what came with tabs that are gone. `origins` are those at which the remaining ones were handed over. */
  keepShared(origins: string[]): void {
    const isLeft = ({ isShared, site = '' }: Grant): boolean =>
      !isShared || origins.some((origin) => isListed([site], origin))
    if (!this.#grants.get().every(isLeft)) this.#grants.set(this.#grants.get().filter(isLeft))
  }

  /** One call asks about the same address a dozen times. */
  #parse(url: string): Place {
    if (this.#lastParsed?.url === url) return this.#lastParsed
    const origin = originOf(url)
    this.#lastParsed = { url, origin, site: origin ? siteOf(origin) : '' }
    return this.#lastParsed
  }
}

export function explainBlock({ site, why }: SiteBlock): string {
  return {
    denied: `${site} is blocked by the setting sites.deny. Only the user can take it off that list.`,
    unlisted: `${site} is not in sites.allow, and sites.mode is allowlist. Only the user can add it.`,
    refused: `The user denied ${site} for this conversation. They can revoke that in the side panel's Settings.`,
    unapproved: `The user has not approved ${site} yet. The next call that reads or acts on it asks them.`,
  }[why]
}

export function blockError(block: SiteBlock, preamble: string = ''): ToolError {
  const code = block.why === 'unapproved' ? 'APPROVAL_PENDING' : 'BLOCKED_BY_POLICY'
  return new ToolError(code, preamble + explainBlock(block))
}
