import type { Result } from '../../../protocol/result.ts'
import type { Watch } from '../observer/watch.ts'
import type { Held, Undrawn } from '../sightings.ts'
import type { Effects } from './causes.ts'
import type { Failure } from './failure.ts'

type NoteRule = { says: RegExp; isTrue(seen: Watch, effects: Effects, result: Result): boolean }

/** The result is made a moment before it arrives, so what ended this much earlier was still going on. */
const TRANSIT_MS = 150
/** Requests whose answers a page draws. */
const AWAITED = /^(Document|Fetch|XHR|Script|Stylesheet)$/

function isBusy({ calledAt, answeredAt, atResult }: Watch, { during, late, requests }: Effects): boolean {
  // The end of a worker's script is told to the worker alone.
  const wasOpen = requests.some(
    ({ type, begunAt, endedAt = type === 'Script' ? begunAt : answeredAt }) =>
      AWAITED.test(type) && begunAt <= answeredAt && endedAt >= answeredAt - TRANSIT_MS,
  )
  const wasChanging = during.some(({ at }) => at !== undefined && at >= answeredAt - TRANSIT_MS)
  return late.length > 0 || wasOpen || wasChanging || atResult.isLoading || (atResult.animatingSince ?? 0) >= calledAt
}

/** What each note claims. A note that is not here counts as needless, so that a new one cannot pass unjudged. */
const NOTES: NoteRule[] = [
  { says: /^Chose /, isTrue: ({ held }) => held?.field === 'select' },
  { says: /^The page sent /, isTrue: (_, { requests }) => requests.some(({ method }) => method !== 'GET') },
  { says: /refused to send/, isTrue: ({ atResult }) => atResult.inputs.some(({ label }) => label === 'invalid') },
  { says: /file chooser/, isTrue: ({ happenings }) => happenings.some(({ kind }) => kind === 'chooser') },
  { says: /still waiting for/, isTrue: isBusy },
  { says: /not in a text field/, isTrue: ({ atResult }) => !atResult.isFocusInField },
  { says: /removed the field/, isTrue: ({ held }) => held === undefined || held.reach !== 'hit' },
  { says: /kept only a part/, isTrue: ({ held }, _, { expected }) => held?.value !== expected },
  { says: /list is still open/, isTrue: ({ held }) => held?.isExpanded === true },
  { says: /^Could not confirm/, isTrue: ({ held }, _, { expected }) => !held?.surroundings.includes(`${expected}`) },
  { says: /native select/, isTrue: ({ held }) => held?.field === 'select' },
  { says: /with its own script/, isTrue: ({ atResult }) => atResult.hasMutated },
  { says: /the press but no click/, isTrue: ({ held }) => !held?.gotClick },
]

function needless(what: string): Failure[] {
  return [{ kind: 'needless', why: `Nothing was amiss, but the result says: ${what}` }]
}

/** `partial` needs a list or editor that may draw only a part, or a value that is longer than the one given. */
export function judgePartial(result: Result, held: Held | undefined, undrawn: Undrawn[]): Failure[] {
  if (!result.partial) return []
  const isOfValue = result.partial.includes('is cut here')
  if (undrawn.some(({ isLongValue }) => isOfValue || !isLongValue)) return []
  const given = result.observed?.value ?? result.observed?.text ?? result.actual
  const isCut = typeof given === 'string' && (given.endsWith('…') || given.length < (held?.value?.length ?? 0))
  return isCut ? [] : needless(result.partial)
}

/** Judges `settled: false`, `pending`, `partial` and the notes of an action's result. */
export function judgeWarnings(result: Result, seen: Watch, effects: Effects): Failure[] {
  if (result.settled === false && !isBusy(seen, effects))
    return needless(`still busy (${result.pending ?? 'no reason'})`)
  const idle = result.notes?.find((note) => !NOTES.find(({ says }) => says.test(note))?.isTrue(seen, effects, result))
  return idle ? needless(idle) : judgePartial(result, seen.held, seen.undrawn)
}
