import { LIMITS } from '../../../protocol/limits.ts'
import type { PageAnswer } from '../../../protocol/page-api.ts'
import type { RankedFinding, Resource } from '../../../protocol/page-methods/developer.ts'
import type { DeveloperContext } from './context.ts'
import { type Fault, findingsOf } from './findings.ts'

// Chrome keeps these entries from the start of each page, so nothing has to watch a page until it is audited.

type Entries = {
  'largest-contentful-paint': { element: Element | null }
  'layout-shift': { value: number; hadRecentInput: boolean; sources: { node: Node | null }[] }
  event: { interactionId: number; target: Node | null; processingStart: number; processingEnd: number }
  'first-input': { target: Node | null }
  longtask: object
  'long-animation-frame': {
    scripts: { startTime: number; duration: number; invoker: string; sourceURL: string; sourceFunctionName: string }[]
  }
  resource: PerformanceResourceTiming & { renderBlockingStatus: string }
  navigation: PerformanceNavigationTiming
}
type Entry<Type extends keyof Entries> = PerformanceEntry & Entries[Type]

/** Past these, Web Vitals no longer count as good. */
const GOOD = { lcp: 2_500, cls: 0.1, inp: 200, ttfb: 800 }
/** Chrome keeps no interaction that was quicker, and no more requests than this. */
const KEPT = { interactionMs: 104, resources: 250 }
const NOTABLE_TASK_MS = 100

function entriesOf<Type extends keyof Entries>(type: Type): Entry<Type>[] {
  if (!PerformanceObserver.supportedEntryTypes.includes(type)) return []
  const observer = new PerformanceObserver(() => {})
  observer.observe({ type, buffered: true })
  const entries = observer.takeRecords()
  observer.disconnect()
  return entries as Entry<Type>[]
}

function elementOf(node: Node | null | undefined): Element | undefined {
  return node instanceof Element ? node : (node?.parentElement ?? undefined)
}

/** The worst run of shifts, each under 1 s after the last and all within 5 s. */
function worstShifts(): { cls: number; element?: Element } {
  const runs: Entry<'layout-shift'>[][] = []
  for (const shift of entriesOf('layout-shift').filter(({ hadRecentInput }) => !hadRecentInput)) {
    const run = runs.at(-1) ?? []
    const [first, last] = [run[0], run.at(-1)]
    if (first && last && shift.startTime - last.startTime < 1_000 && shift.startTime - first.startTime < 5_000)
      run.push(shift)
    else runs.push([shift])
  }
  const sum = (run: Entry<'layout-shift'>[]): number => run.reduce((total, { value }) => total + value, 0)
  const [worst = []] = runs.sort((one, other) => sum(other) - sum(one))
  const [largest] = worst.toSorted((one, other) => other.value - one.value)
  return { cls: Math.round(sum(worst) * 1000) / 1000, element: elementOf(largest?.sources[0]?.node) }
}

function longTasks(): Fault[] {
  const scripts = entriesOf('long-animation-frame').flatMap((frame) => frame.scripts)
  const tasks = entriesOf('longtask').filter(({ duration }) => duration >= NOTABLE_TASK_MS)
  return tasks
    .sort((one, other) => other.duration - one.duration)
    .flatMap(({ startTime, duration }) => {
      const during = scripts.filter(
        (script) => script.startTime >= startTime - 1 && script.startTime < startTime + duration,
      )
      const [script] = during.sort((one, other) => other.duration - one.duration)
      // Our own reading of the page is no fault of the page's.
      if (script?.sourceURL.startsWith('chrome-extension:')) return []
      const where = [script?.invoker, script?.sourceFunctionName, script?.sourceURL].filter(Boolean)
      const cause = where.length > 0 ? `, in ${[...new Set(where)].join(' ').replaceAll(origin, '')}` : ''
      return {
        text: `the page was blocked for ${Math.round(duration)} ms, ${(startTime / 1000).toFixed(1)} s after it began to load${cause}`,
      }
    })
}

export function auditPerformance(page: DeveloperContext): PageAnswer<'auditPerformance'> {
  const paint = entriesOf('largest-contentful-paint').at(-1)
  const { cls, element: shifted } = worstShifts()
  const interactions = entriesOf('event').filter(({ interactionId }) => interactionId > 0)
  const [slowest] = interactions.sort((one, other) => other.duration - one.duration)
  // The events of one interaction all end at the same paint, so the first is the longest, whichever did the work.
  const [busiest] = interactions
    .filter(({ interactionId }) => interactionId === slowest?.interactionId)
    .sort((one, other) => other.processingEnd - other.processingStart - (one.processingEnd - one.processingStart))
  const ttfb = entriesOf('navigation')[0]?.responseStart
  const metrics = {
    lcp: paint && Math.round(paint.startTime),
    cls,
    inp: slowest?.duration,
    ttfb: ttfb && Math.round(ttfb),
  }
  const vital = (name: keyof typeof GOOD, text: string, element?: Element): RankedFinding[] => {
    const value = metrics[name] ?? 0
    const fault = { element, text: `${text} ${value}${name === 'cls' ? '' : ' ms'}, where up to ${GOOD[name]} is good` }
    return value > GOOD[name] ? findingsOf(page, name, value > 2 * GOOD[name] ? 5 : 3, [fault]) : []
  }
  const findings = [
    ...vital('lcp', 'the largest part of the first screen was drawn after', elementOf(paint?.element)),
    ...vital('cls', 'it moved most, in layout shifts that add up to', shifted),
    ...vital('inp', `the page answered a ${busiest?.name} after`, elementOf(busiest?.target)),
    ...vital('ttfb', "the server's first byte came after"),
    ...findingsOf(page, 'long-task', 3, longTasks()),
  ]
  const resources = entriesOf('resource').map(
    ({ name, duration, encodedBodySize, renderBlockingStatus }): Resource => ({
      url: page.redactor.clip(name, LIMITS.urlChars),
      ms: Math.round(duration),
      bytes: encodedBodySize,
      blocks: renderBlockingStatus === 'blocking',
    }),
  )
  const omissions = [
    !paint && 'There is no LCP: Chrome does not measure it for a page that loads while hidden. Reload and audit again.',
    !slowest &&
      entriesOf('first-input').length > 0 &&
      `No interaction took ${KEPT.interactionMs} ms or more, so there is no INP.`,
    resources.length >= KEPT.resources && `Only the first ${KEPT.resources} requests were checked for blocking.`,
  ]
  return { findings, metrics, resources, omissions: omissions.flatMap((text) => text || []) }
}
