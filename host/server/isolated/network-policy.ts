import ipaddr from 'ipaddr.js'
import type { Settings } from '../../../protocol/settings.ts'
import { isListed, normalizeSiteEntry, siteVerdict } from '../../../protocol/site-list.ts'
import { quote } from '../../../protocol/text.ts'
import { quoteArgument } from '../../shared/shell.ts'

export type NetworkPolicy = Pick<Settings['isolated'], 'allow' | 'deny' | 'privateNetwork'>

/** `message` gives the cause and the command that would allow the connection. */
export type Refusal = { host: string; port: number; message: string }

/** ipaddr.js calls every unassigned IPv6 range unicast, `::10.0.0.1` included. Only this one is given out. */
const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3')
const LONGEST_HOST_NAME = 253
/** Names that public DNS never has, such as that of a container. */
const LOCAL_NAME = /^[^.]+$|\.(test|internal|local)$/

export function isPublicAddress(text: string): boolean {
  if (!ipaddr.isValid(text)) return false
  const address = ipaddr.process(text)
  return address.range() === 'unicast' && (address.kind() === 'ipv4' || address.match(GLOBAL_IPV6))
}

export function isLocalhost(url: URL): boolean {
  return /(^|\.)localhost\.*$/.test(url.hostname)
}

/** The address that a URL has in place of a name. `URL` has already turned `0x7f.1` and its kin into the usual form. */
export function literalAddress(url: URL): string | undefined {
  const bare = url.hostname.replace(/^\[|\]$/g, '')
  return ipaddr.isValid(bare) ? bare : undefined
}

export function portOf(url: URL): number {
  if (url.port) return Number(url.port)
  return /^(https|wss):$/.test(url.protocol) ? 443 : 80
}

/**
 * The policy for one URL, in a conversation that may also reach `sites`. Naming a site that can only be local opens its
 * private address. A wildcard or a public name does not, since whoever runs its DNS could point it anywhere.
 */
export function policyAllowing(policy: NetworkPolicy, sites: string[], url: URL): NetworkPolicy {
  if (!isListed(sites, url.href)) return policy
  const named = sites.filter((site) => !site.includes('*'))
  const isLocal = isLocalhost(url) || literalAddress(url) !== undefined || LOCAL_NAME.test(url.hostname)
  return { ...policy, allow: sites, privateNetwork: policy.privateNetwork || (isLocal && isListed(named, url.href)) }
}

function setCommand(key: keyof NetworkPolicy, values: string[]): string {
  const words = values.length > 0 ? values : ['[]']
  const endOfFlags = words.some((word) => word.startsWith('-')) ? ['--'] : []
  const quoted = words.map((word) => quoteArgument(word))
  return ['tabreins config set', `isolated.${key}`, ...endOfFlags, ...quoted].join(' ')
}

/** The entry that allows a URL. A page must not get a wildcard suggested by asking for `http://*.com`. */
function entryFor(url: URL): string | undefined {
  if (url.hostname.includes('*') || url.hostname.length > LONGEST_HOST_NAME) return undefined
  const normalized = normalizeSiteEntry(url.host)
  return 'entry' in normalized ? normalized.entry : undefined
}

function withAddress(url: URL, address: string): string {
  const host = address.includes(':') ? `[${address.replace(/%.*/, '')}]` : address
  return `http://${host}:${portOf(url)}`
}

/**
 * Why the policy refuses a URL, if it does. Without `resolved`, the answer of DNS for its name, it judges the name or
 * the literal address alone.
 */
export function refusalFor(url: URL, policy: NetworkPolicy, resolved: string[] = []): Refusal | undefined {
  const causes: string[] = []
  const commands: string[] = []

  const spellings = [url.href, ...resolved.map((address) => withAddress(url, address))]
  const stillDenied = policy.deny.filter((entry) =>
    spellings.every((spelling) => siteVerdict({ allow: [], deny: [entry] }, spelling) !== 'denied'),
  )
  if (stillDenied.length < policy.deny.length) {
    causes.push('is covered by isolated.deny')
    commands.push(setCommand('deny', stillDenied))
  }

  const entry = entryFor(url)
  const isUnlisted = siteVerdict({ allow: policy.allow, deny: [] }, url.href) === 'unlisted'
  if (isUnlisted) causes.push('is not in isolated.allow')
  if (isUnlisted && entry) commands.push(setCommand('allow', [...policy.allow, entry]))

  const literal = literalAddress(url)
  const isPrivate = isLocalhost(url) || !(literal ? [literal] : resolved).every(isPublicAddress)
  if (isPrivate && !policy.privateNetwork) {
    causes.push('has a private, loopback or reserved address')
    commands.push(setCommand('privateNetwork', ['true']))
  }

  if (causes.length === 0) return undefined
  const remedy =
    isUnlisted && !entry ? 'It is not a valid site name.' : `To allow it, the user can run: ${commands.join(' && ')}`
  return { host: url.hostname, port: portOf(url), message: `${quote(url.host)} ${causes.join(' and ')}. ${remedy}` }
}
