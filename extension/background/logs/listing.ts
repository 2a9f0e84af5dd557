import { LIMITS } from '../../../protocol/limits.ts'
import type { LogEntry } from '../../../protocol/result.ts'
import { estimateTokens } from '../../../protocol/text.ts'
import type { Arguments } from '../../../protocol/tools/index.ts'

export type Logged = {
  /** Its place among all of a tab's entries. */
  number: number
  kind: 'console' | 'network' | 'mark'
  entry: LogEntry
  isFailure?: boolean
  /** A script, style sheet, image or font that loaded. */
  isQuietLoad?: boolean
  /** The console's word on a request that has an entry of its own. */
  isEcho?: boolean
}
type Wanted = Pick<Arguments<'logs'>, 'kind' | 'query' | 'limit'>

const ROW_TOKENS = 9
const UNFOLDED_LOADS = 5
const OVERVIEW_TOKENS = 1_200
const SLOW_MS = 1_000

function tokensOf({ entry }: Logged): number {
  return estimateTokens(entry.text) + ROW_TOKENS
}

function foldLoads(items: Logged[]): Logged[] {
  const loads = items.filter(({ isQuietLoad, entry }) => isQuietLoad && (entry.ms ?? 0) < SLOW_MS && !entry.mocked)
  const last = loads.at(-1)
  if (!last || loads.length <= UNFOLDED_LOADS) return items
  const text = `${loads.length} scripts, styles and images loaded (query finds one)`
  const folded: Logged = { ...last, entry: { at: last.entry.at, text } }
  return items.flatMap((item) => (item === last ? folded : loads.includes(item) ? [] : item))
}

/** The latest of each page's like entries stands for all of them. */
function foldRepeats(items: Logged[]): Logged[] {
  const latest = new Map<string, { item: Logged; times: number }>()
  let page = 0
  for (const item of items) {
    const key = `${item.kind === 'mark' ? ++page : page} ${item.entry.level} ${item.entry.text}`
    latest.set(key, { item, times: (latest.get(key)?.times ?? 0) + 1 })
  }
  const folded = [...latest.values()].map(({ item, times }) =>
    times > 1 ? { ...item, entry: { ...item.entry, text: `${item.entry.text} (${times} times)` } } : item,
  )
  return folded.sort((one, other) => one.number - other.number)
}

/** Errors, other lines, failed requests and other requests each get a share, so that none pushes another out. */
function withinBudget(items: Logged[], tokens: number): Set<Logged> {
  const groups = ['console true', 'console false', 'network true', 'network false'].map((name) =>
    items.filter(({ kind, isFailure = false }) => `${kind} ${isFailure}` === name).reverse(),
  )
  const kept = new Set<Logged>()
  let left = tokens
  const take = (group: Logged[], share: number): void => {
    const floor = Math.max(0, left - share)
    for (const item of group.filter((one) => !kept.has(one))) {
      if (left - tokensOf(item) < floor && kept.size > 0) return
      left -= tokensOf(item)
      kept.add(item)
    }
  }
  for (const group of groups) take(group, tokens / groups.length)
  for (const group of groups) take(group, tokens)
  return kept
}

/** Keeps the mark of a new page only where something is listed before it, and not two in a row. */
function withMarks(items: Logged[], kept: Set<Logged>): Logged[] {
  const shown = items.filter((item) => item.kind === 'mark' || kept.has(item))
  const first = shown.findIndex((item) => kept.has(item))
  return shown.filter(
    ({ kind }, index) => kind !== 'mark' || (first >= 0 && index > first && shown[index + 1]?.kind !== 'mark'),
  )
}

function failuresFirst(items: Logged[]): LogEntry[] {
  const pageBegan = items.findLast(({ kind }) => kind === 'mark')?.number ?? 0
  const failures = items.filter(({ isFailure }) => isFailure)
  const earlier = failures.filter(({ number }) => number < pageBegan)
  return [
    ...failures.slice(earlier.length).map(({ entry }) => entry),
    ...earlier.map(({ entry }) => ({ ...entry, text: `${entry.text} (before the last page load)` })),
    ...items.filter(({ isFailure }) => !isFailure).map(({ entry }) => entry),
  ]
}

/** What `logs` shows of `all`, which is oldest first. With no arguments that is an overview, and otherwise in order. */
export function listEntries(all: Logged[], { kind, query, limit }: Wanted): { entries: LogEntry[]; leftOut: number } {
  const isOverview = !kind && !query && !limit
  const isWanted = ({ kind: own, entry, isEcho }: Logged): boolean =>
    own !== 'mark' &&
    (kind ? own === kind : !isEcho) &&
    `${entry.level ?? ''} ${entry.text}`.toLowerCase().includes(query?.toLowerCase() ?? '')
  const latest = new Set(all.filter(isWanted).slice(-(limit ?? all.length)))
  const matching = all.filter((item) => latest.has(item) || (item.kind === 'mark' && !query && !limit))
  const short = query || limit ? matching : foldLoads(matching)
  const items = isOverview ? foldRepeats(short) : short
  const kept = withinBudget(items, isOverview ? OVERVIEW_TOKENS : LIMITS.viewTokens)
  const shown = withMarks(items, kept)
  const leftOut = items.filter((item) => item.kind !== 'mark').length - kept.size
  return { entries: isOverview ? failuresFirst(shown) : shown.map(({ entry }) => entry), leftOut }
}
