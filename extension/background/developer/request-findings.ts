import type { RankedFinding, Resource } from '../../../protocol/page-methods/developer.ts'
import type { Logged } from '../logs/listing.ts'

type Load = Resource & { name: string; isOpen?: boolean }

const NOTABLE = { ms: 500, bytes: 250_000 }

/** The present page's requests: from our log, which has their IDs, and from the page's own, which knows what blocked. */
function loadsOf(logged: Logged[], resources: Resource[], origin: string): Load[] {
  const pageBegan = logged.findLast(({ kind }) => kind === 'mark')?.number ?? 0
  const entries = logged.filter(
    ({ kind, number, entry }) => kind === 'network' && number > pageBegan && /^http/.test(entry.url ?? ''),
  )
  const brief = (url: string): string => (url.startsWith(`${origin}/`) ? url.slice(origin.length) : url)
  const ours = entries.map(({ entry: { id, method, url = '', ms, bytes, at = 0, mocked } }): Load => {
    const timed = resources.find((resource) => resource.url === url)
    const name = `${method} ${brief(url)} (logs id ${id}${mocked ? ', mocked' : ''})`
    return {
      url,
      name,
      ms: ms ?? Date.now() - at,
      isOpen: ms === undefined,
      bytes: timed?.bytes || bytes || 0,
      blocks: timed?.blocks ?? false,
    }
  })
  const others = resources.filter(({ url }) => !ours.some((load) => load.url === url))
  return [...ours, ...others.map((resource) => ({ ...resource, name: brief(resource.url) }))]
}

/** The slowest, the heaviest, and those that held up the first paint. */
export function requestFindings(logged: Logged[], resources: Resource[], origin: string): RankedFinding[] {
  const loads = loadsOf(logged, resources, origin)
  const worst = (measure: 'ms' | 'bytes', among: Load[]): Load[] =>
    among.toSorted((one, other) => other[measure] - one[measure])
  return [
    ...worst(
      'ms',
      loads.filter(({ ms, blocks }) => ms >= NOTABLE.ms && !blocks),
    ).map(({ name, ms, isOpen }) => ({
      rule: 'slow-request',
      weight: ms >= 2 * NOTABLE.ms ? 4 : 2,
      text: `${name} ${isOpen ? 'has no answer after' : 'took'} ${ms} ms`,
    })),
    ...worst(
      'ms',
      loads.filter(({ blocks }) => blocks),
    ).map(({ name, ms }) => ({
      rule: 'blocking-request',
      weight: ms >= NOTABLE.ms ? 4 : 1,
      text: `${name} held up the first paint for ${ms} ms`,
    })),
    ...worst(
      'bytes',
      loads.filter(({ bytes }) => bytes >= NOTABLE.bytes),
    ).map(({ name, bytes }) => ({
      rule: 'heavy-request',
      weight: 2,
      text: `${name} is ${Math.round(bytes / 1000)} kB`,
    })),
  ]
}
