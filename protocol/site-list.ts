/** A list entry taken apart. A `host` of `*` stands for every site. */
export type SiteEntry = { host: string; subdomainsOnly: boolean; port?: string }

const HOST_NAME = /^[a-z\d_-]+(\.[a-z\d_-]+)*$/
const IP_ADDRESS = /^(\[.*\]|[\d.]+)$/
const MAPPED_IPV4 = /^\[::ffff:([\da-f]{1,4}):([\da-f]{1,4})\]$/

/** One spelling for each host: no final dot, and an IPv4 address as such even when it is wrapped in IPv6. */
function canonicalHost(url: URL): string {
  const [, high, low] = MAPPED_IPV4.exec(url.hostname) ?? []
  if (high && low) return new URL(`http://0x${high}${low.padStart(4, '0')}`).hostname
  return url.hostname.replace(/\.+$/, '')
}

/** The name by which the user is asked about an absolute URL. It is also a list entry that covers it. */
export function siteOf(url: string): string {
  return canonicalHost(new URL(url))
}

function parseEntry(typed: string): SiteEntry | { problem: string } {
  const text = typed
    .trim()
    .replace(/^(https?|wss?):\/\//i, '')
    .replace(/\/$/, '')
  if (text === '*') return { host: '*', subdomainsOnly: false }
  if (/[/\\?#]/.test(text)) return { problem: 'has a path or a scheme other than http(s); give the site alone' }
  const subdomainsOnly = text.startsWith('*.')
  const bare = subdomainsOnly ? text.slice(2) : text
  const authority = /^[^[]*:.*:/.test(bare) ? `[${bare}]` : bare
  const notASite = { problem: 'is not a site; write example.com, *.example.com, example.com:8443, an IP address or *' }
  if (/[@\s]/.test(authority) || !URL.canParse(`http://${authority}`)) return notASite
  const url = new URL(`http://${authority}`)
  const host = canonicalHost(url)
  if (url.hostname.includes('..')) return notASite
  if (IP_ADDRESS.test(host) ? subdomainsOnly : !HOST_NAME.test(host)) return notASite
  // Read from the text, because URL drops a default port.
  return { host, subdomainsOnly, port: /:0*(\d+)$/.exec(authority)?.[1] }
}

/** The one spelling of an allow or deny entry, or why it is not one. */
export function normalizeSiteEntry(typed: string): { entry: string } | { problem: string } {
  const parsed = parseEntry(typed)
  if ('problem' in parsed) return parsed
  return { entry: `${parsed.subdomainsOnly ? '*.' : ''}${parsed.host}${parsed.port ? `:${parsed.port}` : ''}` }
}

export function entriesOf(list: string[]): SiteEntry[] {
  return list.map(parseEntry).filter((entry) => 'host' in entry)
}

function covers({ host, subdomainsOnly, port }: SiteEntry, url: URL): boolean {
  if (host === '*') return true
  if (port && port !== (url.port || (/^(https|wss):$/.test(url.protocol) ? '443' : '80'))) return false
  const actual = canonicalHost(url)
  return actual.endsWith(`.${host}`) || (actual === host && !subdomainsOnly)
}

/** Whether a list covers an absolute URL. */
export function isListed(list: string[], url: string): boolean {
  return entriesOf(list).some((entry) => covers(entry, new URL(url)))
}

/** What a pair of lists says of an absolute URL. Deny beats allow. */
export function siteVerdict(
  lists: { allow: string[]; deny: string[] },
  url: string,
): 'denied' | 'allowed' | 'unlisted' {
  if (isListed(lists.deny, url)) return 'denied'
  return isListed(lists.allow, url) ? 'allowed' : 'unlisted'
}
