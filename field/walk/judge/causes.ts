import type { Exchange } from '../observer/traffic.ts'
import type { Watch } from '../observer/watch.ts'
import type { Change, Look, Wake } from '../sightings.ts'

export type Effect = Change & { cause: string; afterMs: number }

/** What a page has been seen to do by itself. */
export type Habits = {
  /** The places that were still changing at the end of the latest watch. */
  restless: Set<string>
  /** The places that one of its intervals has changed. A change there whose cause is unknown is taken for another. */
  own: Set<string>
}

/** What an action did, without what the page did by itself meanwhile. */
export type Effects = {
  /** Between the call and its result. */
  during: Effect[]
  /** In the 3 s after the result. */
  late: Effect[]
  requests: Exchange[]
  habits: Habits
}

/**
 * How long after its code has run a wake-up may still be what changes the page, since libraries draw a little later.
 * A short timer gets almost none, or a page with a fast ticker would seem to have done everything by itself.
 */
const REACH_MS = { input: 150, request: 300, timer: 150, shortTimer: 5, task: 5 }
const SHORT_TIMER_MS = 500
const NAMED_CAUSES = 5
const TIME_TEXT = /\bago\b|\bnow\b|\d:\d\d|^(\d+ ?[dhms] ?)+$/i

function reachOf({ kind, begunAt, from }: Wake): number {
  return REACH_MS[kind === 'timer' && from - begunAt < SHORT_TIMER_MS ? 'shortTimer' : kind]
}

/** A wake-up lasts as long as the long task that it began in. Any other long task is a link of its own. */
function withLongTasks(wakes: Wake[]): Wake[] {
  const [tasks, others] = [wakes.filter(({ kind }) => kind === 'task'), wakes.filter(({ kind }) => kind !== 'task')]
  const holds = (task: Wake, { kind, from }: Wake): boolean =>
    kind !== 'request' && task.from <= from + 1 && from < task.to
  const stretched = others.map((wake) => ({
    ...wake,
    to: Math.max(wake.to, tasks.find((task) => holds(task, wake))?.to ?? 0),
  }))
  return [...stretched, ...tasks.filter((task) => !others.some((wake) => holds(task, wake)))]
}

/** Traces a moment back through the timers and requests that led to it. */
class Causes {
  readonly #wakes: Wake[]
  readonly #calledAt: number

  constructor({ calledAt, atResult, later, timers, exchanges }: Watch) {
    const answers = exchanges.flatMap(({ method, url, begunAt, endedAt: from }): Wake[] =>
      from ? [{ kind: 'request', label: `${method} ${new URL(url).pathname}`, begunAt, from, to: from }] : [],
    )
    const inputs = [atResult, ...later].flatMap((look) => look.inputs)
    this.#wakes = withLongTasks([...timers, ...answers, ...inputs]).sort((one, other) => one.from - other.from)
    this.#calledAt = calledAt
  }

  /** The wake-ups that led to `time`, the last first. It ends at input, before the call, or where nothing is known. */
  chain(time: number): Wake[] {
    const chain: Wake[] = []
    for (let [at, end] = [time, this.#wakes.length]; at >= this.#calledAt; ) {
      end = this.#wakes.findLastIndex((wake, index) => index < end && wake.from <= at && at <= wake.to + reachOf(wake))
      const wake = this.#wakes[end]
      if (!wake) break
      chain.push(wake)
      if (wake.kind === 'input') break
      at = wake.begunAt
    }
    return chain
  }

  /** Whether what happened at `time` was set going before the call. */
  isEarlier(time: number): boolean {
    return (this.chain(time).at(-1)?.begunAt ?? time) < this.#calledAt
  }
}

/** The places that were still changing at each of the last two looks, long after any input. */
function restlessPlaces({ later }: Watch): Set<string> {
  const [one, other] = later.slice(-2).map(({ changes }) => new Set(changes.map(({ place }) => place)))
  return new Set([...(one ?? [])].filter((place) => other?.has(place)))
}

/** Leaves out a clock that moves on, and text that is only split up anew, as by a syntax highlighter. */
function realChanges({ changes }: Look): Change[] {
  const times = changes.filter(({ text }) => TIME_TEXT.test(text))
  // Two clocks that showed the same time may be taken for each other, so only the innermost element has to agree.
  const holderOf = ({ place }: Change): string | undefined => place.split(' > ').at(-1)
  const isClock = (change: Change): boolean =>
    times.includes(change) && times.some((other) => other.sign !== change.sign && holderOf(other) === holderOf(change))
  const rest = changes.filter((change) => !isClock(change))
  const isText = ({ kind }: Change): boolean => kind !== 'control' && kind !== 'address'
  const [come, gone] = ['+', '-'].map((wanted) =>
    rest
      .flatMap((change) => (change.sign === wanted && isText(change) ? change.text.replaceAll(' ', '') : []))
      .join(''),
  )
  return come === gone ? rest.filter((change) => !isText(change)) : rest
}

/** `habits` is what the watch before this one gave. */
export function effectsOf(seen: Watch, habits?: Habits): Effects {
  const causes = new Causes(seen)
  const isSamePage = seen.atResult.document === seen.before.document
  // Of a page that has only just loaded, this watch is all the evidence there is.
  const restless = isSamePage ? habits?.restless : restlessPlaces(seen)
  const own = new Set(isSamePage ? habits?.own : [])
  const isOwn = ({ place, at }: Change): boolean => {
    const chain = at === undefined ? [] : causes.chain(at)
    const isUnknown = chain.every(({ kind }) => kind === 'task')
    if (at === undefined || !causes.isEarlier(at)) return restless?.has(place) || (own.has(place) && isUnknown)
    if (chain.some(({ label }) => label.startsWith('setInterval'))) own.add(place)
    return true
  }
  const effectsIn = (look: Look, previous: Look): Effect[] => {
    const arrival: Change = { sign: '+', kind: 'address', text: look.url, place: '', at: look.document, isNew: true }
    return (look.document === previous.document ? realChanges(look) : [arrival])
      .filter((change) => !isOwn(change))
      .map((change) => {
        const labels = (change.at ? causes.chain(change.at) : []).map(({ label }) => label)
        const afterMs = Math.round((change.at ?? look.at) - seen.answeredAt)
        return { ...change, cause: labels.slice(0, NAMED_CAUSES).join(' after '), afterMs }
      })
  }
  return {
    during: effectsIn(seen.atResult, seen.before),
    late: seen.later.flatMap((look, index) => effectsIn(look, seen.later[index - 1] ?? seen.atResult)),
    requests: seen.exchanges.filter(({ begunAt }) => !causes.isEarlier(begunAt)),
    habits: { restless: restlessPlaces(seen), own },
  }
}
