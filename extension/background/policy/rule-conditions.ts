import { entriesOf, type SiteEntry } from '../../../protocol/site-list.ts'

type Condition = Pick<chrome.declarativeNetRequest.RuleCondition, 'requestDomains' | 'regexFilter'>

/** The name itself stays out of the pattern, since Chrome refuses one that compiles to more than 2 kB. */
function patternsFor({ host, subdomainsOnly, port }: SiteEntry): string[] {
  const name = subdomainsOnly ? `([^/.@]+\\.){${host.split('.').length}}[^/.:@][^/:@]*` : '(\\[[^/]*\\]|[^/:@]*)'
  const authority = `://([^/]*@)?${name}`
  if (!port) return [`^https?${authority}(:\\d+)?/`]
  // An address leaves out its scheme's own port.
  const scheme = { '80': 'http', '443': 'https' }[port]
  return [`^https?${authority}:${port}/`, ...(scheme ? [`^${scheme}${authority}/`] : [])]
}

/** An IPv4 address can also be written inside an IPv6 one. */
function spellingsOf({ host }: SiteEntry): string[] {
  return /^[\d.]+$/.test(host) ? [host, new URL(`http://[::ffff:${host}]`).hostname] : [host]
}

/** Conditions that between them match the requests which a site list covers. */
export function conditionsFor(list: string[]): Condition[] {
  const entries = entriesOf(list)
  if (entries.some(({ host }) => host === '*')) return [{ regexFilter: '^https?:' }]
  const hostsByPattern = new Map<string | undefined, string[]>()
  for (const entry of entries) {
    for (const pattern of entry.port || entry.subdomainsOnly ? patternsFor(entry) : [undefined]) {
      const hosts = hostsByPattern.get(pattern) ?? []
      hosts.push(...spellingsOf(entry))
      hostsByPattern.set(pattern, hosts)
    }
  }
  return [...hostsByPattern].map(([regexFilter, requestDomains]) => ({ regexFilter, requestDomains }))
}
