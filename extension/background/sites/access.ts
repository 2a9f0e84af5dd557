import { ToolError } from '../../../protocol/errors.ts'
import type { Grant } from '../../../protocol/panel-link.ts'
import { siteOf, siteVerdict } from '../../../protocol/site-list.ts'
import { isLoopbackHost, isWebUrl } from '../../../protocol/urls.ts'
import { policy, policyChanged } from '../policy.ts'

/** Why a site is closed: by `sites.deny`, by `allowlist` mode, by the user's answer, or for want of one. */
export type Bar = { site: string; why: 'denied' | 'unlisted' | 'refused' | 'unapproved' }

/** Who wants in: a tab, or one that is about to be opened. */
export type Visitor = { conversation: { record: { grants: Grant[] } }; record: { preview?: { origin: string } } }

export const BAR_CODES = ['BLOCKED_BY_POLICY', 'APPROVAL_PENDING'] as const

const REMEMBERED_ORIGINS = 1_000
const verdicts = new Map<string, ReturnType<typeof siteVerdict>>()
policyChanged.listen(() => verdicts.clear())

function verdictOn(origin: string): ReturnType<typeof siteVerdict> {
  if (verdicts.size > REMEMBERED_ORIGINS) verdicts.clear()
  const verdict = verdicts.get(origin) ?? siteVerdict(policy().sites, origin)
  verdicts.set(origin, verdict)
  return verdict
}

export function grantedSites({ record }: Visitor['conversation'], kind: Grant['kind']): string[] {
  return record.grants.flatMap((grant) => (grant.kind === kind && grant.site ? [grant.site] : []))
}

/** The user's latest word on a site replaces the one before. */
export function grantSite({ record }: Visitor['conversation'], kind: 'site' | 'denied' | 'upload', site: string): void {
  const replaced: Grant['kind'][] = kind === 'upload' ? [kind] : ['site', 'denied']
  const others = record.grants.filter((grant) => grant.site !== site || !replaced.includes(grant.kind))
  record.grants = [...others, { kind, site }]
}

/** Handing a tab over approves the site that it shows. */
export function grantShared(conversation: Visitor['conversation'], url: string = ''): void {
  const why = barTo({ conversation, record: {} }, url)?.why
  // Until the host has sent the settings, every site is unlisted.
  if (why && why !== 'denied') grantSite(conversation, 'site', siteOf(url.replace(/^blob:/, '')))
}

/** What keeps the visitor from an address, if anything. One that names no site, such as about:blank, has no bar. */
export function barTo({ conversation, record }: Visitor, url: string): Bar | undefined {
  const address = url.replace(/^(blob|filesystem|view-source):/, '')
  const origin = isWebUrl(address) && URL.canParse(address) && new URL(address).origin
  if (!origin) return undefined
  const [site, verdict, { mode }] = [siteOf(origin), verdictOn(origin), policy().sites]
  if (verdict === 'denied') return { site, why: 'denied' }
  if (origin === record.preview?.origin) return undefined
  const answers = { allow: grantedSites(conversation, 'site'), deny: grantedSites(conversation, 'denied') }
  const answer = siteVerdict(answers, origin)
  if (answer === 'denied') return { site, why: 'refused' }
  if (verdict === 'allowed' || mode === 'any') return undefined
  if (mode === 'allowlist') return { site, why: 'unlisted' }
  return answer === 'allowed' || isLoopbackHost(site) ? undefined : { site, why: 'unapproved' }
}

export function explainBar({ site, why }: Bar): string {
  return {
    denied: `${site} is blocked by the setting sites.deny. Only the user can take it off that list.`,
    unlisted: `${site} is not in sites.allow, and sites.mode is allowlist. Only the user can add it.`,
    refused: `The user denied ${site} for this conversation. They can revoke that in the side panel's Settings.`,
    unapproved: `The user has not approved ${site} yet. The next call that reads or acts on it asks them.`,
  }[why]
}

export function barError(bar: Bar, preamble: string = ''): ToolError {
  return new ToolError(bar.why === 'unapproved' ? 'APPROVAL_PENDING' : 'BLOCKED_BY_POLICY', preamble + explainBar(bar))
}

/** A title is a page's own words. */
export function withoutClosedTitle<Shown extends { url: string; title: string }>(
  visitor: Visitor,
  shown: Shown,
): Shown {
  return barTo(visitor, shown.url) ? { ...shown, title: '' } : shown
}
