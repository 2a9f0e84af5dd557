import { type Entry, entriesOf } from '../../../protocol/site-list.ts'

type Condition = Pick<chrome.declarativeNetRequest.RuleCondition, 'requestDomains' | 'regexFilter'>

/** The name itself stays out of the pattern, since Chrome refuses one that compiles to more than 2 kB. */
function patternFor({ host, subdomainsOnly, port }: Entry): string {
  const name = subdomainsOnly ? `([^/.]+\\.){${host.split('.').length}}[^/.:][^/:]*` : '(\\[[^/]*\\]|[^/:]*)'
  const plain = { '80': 'http', '443': 'https' }[port ?? '']
  if (!port) return `^https?://${name}[:/]`
  return plain ? `^(${plain}://${name}|https?://${name}:${port})/` : `^https?://${name}:${port}/`
}

/** Conditions that between them match the requests which a site list covers. */
export function conditionsFor(list: string[]): Condition[] {
  const entries = entriesOf(list)
  if (entries.some(({ host }) => host === '*')) return [{ regexFilter: '^https?:' }]
  const hostsByPattern = Map.groupBy(entries, (entry) =>
    entry.port || entry.subdomainsOnly ? patternFor(entry) : undefined,
  )
  return [...hostsByPattern].map(([regexFilter, alike]) => ({
    regexFilter,
    requestDomains: alike.map(({ host }) => host),
  }))
}
