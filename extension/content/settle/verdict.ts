import type { JobReport } from '../main-world/jobs.ts'

/** `pending`: too far off to wait for, and likely to change the page. */
export type Verdict = 'wait' | 'pending' | 'ignore'

/** What the page shows of its answer so far. Times are those of `performance.now()`. */
export type Evidence = {
  now: number
  /** When the action began. */
  since: number
  /** The document got no input: it has just loaded, or is around the frame that did. */
  isLoad: boolean
  /** Text has come, changed or gone. */
  hasAnswered: boolean
  rewrittenAt: number
  restyledAt: number
  /** A spinner, or words such as "Loading…". */
  showsWork(): boolean
  /** A toast or an alert. */
  showsNotice(): boolean
  /** The last timer from this place in the page's code changed nothing. */
  isIdle(site: string): boolean
}

/** A little over 600 ms, which pages often choose. */
const AWAITED_MS = 650
/** A loop with no effect so far is followed for this long. */
const LOOP_MS = 950
/** Work in many small steps is followed for this long. On a new page it may be the page's own, and go on for ever. */
const QUEUE_MS = { loading: 1_500, answering: 5_000 }
const FRAME_LIKE_MS = 50
const LIVELY_MS = 200
/** A worker or socket that has owed an answer for this long gives none. */
const SILENT_MS = 5_000
/** A scroll is followed by frames, and a document that is not drawn has none. */
const LONGEST_SCROLL_MS = 1_800
/** No toast is taken away sooner. */
const SHORTEST_NOTICE_MS = 1_000
/** Up to which delay a timer is taken for a part of the answer. */
const LIKELY_MS = { unanswered: 9_500, renewed: 5_000, draws: 3_000, debounce: 2_000, pointed: 1_500 }

function ofChannel({ kind, setAt, owesSince }: JobReport, evidence: Evidence): Verdict {
  const { now, since, isLoad, hasAnswered } = evidence
  if (owesSince !== undefined && owesSince < since - SILENT_MS) return 'ignore'
  const isEarly = now - setAt < AWAITED_MS
  const showsNothing = !isLoad && !hasAnswered
  // These are mostly for news, which may be long in coming.
  const isForNews = kind === 'shared' || kind === 'stream'
  if (isForNews && (isLoad || (hasAnswered && !evidence.showsWork()))) return 'ignore'
  // What has come back may be only a receipt, or a message about something else.
  if (isEarly && (owesSince !== undefined || showsNothing)) return 'wait'
  if (evidence.showsWork()) return isEarly ? 'wait' : 'pending'
  return owesSince !== undefined && (showsNothing || kind === 'worker') ? 'pending' : 'ignore'
}

function ofLoop(job: JobReport, evidence: Evidence): Verdict {
  const { setAt, delayMs = 0, repeats = 0, loopAt = 0 } = job
  const { now, isLoad, rewrittenAt, restyledAt } = evidence
  // A module loader or a queue of promises goes round too, but comes to an end.
  if (job.isYield && setAt - loopAt <= QUEUE_MS[isLoad ? 'loading' : 'answering']) return 'wait'
  const isFast = delayMs <= FRAME_LIKE_MS
  // The loops that a page starts as it loads are its tickers. Two frames in a row are no loop yet.
  // Nor is the second use of one pause by an app that is fetching what it starts with.
  const isStartUp = job.kind === 'timer' && job.hasAsked && repeats === 1 && delayMs <= AWAITED_MS
  if (isLoad) return isStartUp || (delayMs <= FRAME_LIKE_MS / 2 && repeats <= 2) ? 'wait' : 'ignore'
  if (setAt + delayMs - loopAt <= (isFast ? AWAITED_MS : LOOP_MS)) return 'wait'
  if (isFast && now - Math.max(rewrittenAt, restyledAt) < LIVELY_MS) return 'wait'
  // A slow loop that only restyles is a blinking caret. What it writes comes as it goes round.
  const isWriting =
    evidence.hasAnswered && rewrittenAt > loopAt + delayMs / 2 && Math.abs(rewrittenAt - setAt) < LIVELY_MS
  const awaitsServer = job.hasAsked && job.origin === 'press' && !evidence.hasAnswered
  return isWriting || awaitsServer || evidence.showsWork() ? 'pending' : 'ignore'
}

/** Most long timers end a session, dismiss a toast, save a draft or send statistics. */
function isAnswer(job: JobReport, evidence: Evidence): boolean {
  const { delayMs = 0, intent, site = '', origin, replaces = Infinity } = job
  // One timer often serves all of a page's tooltips, those with nothing to say too.
  if (intent !== 'draws' && origin !== 'move' && evidence.isIdle(site) && !evidence.showsWork()) return false
  if (job.isPassing || (origin === 'move' && delayMs <= LIKELY_MS.pointed))
    return delayMs <= LIKELY_MS.pointed && intent !== 'tidies'
  // An idle timer or a poll is set anew at every input. So is a search that waits for a pause in typing.
  const isDebounce = origin === 'key' && delayMs <= LIKELY_MS.debounce
  const isRenewed = replaces < evidence.since && intent !== 'draws' && !isDebounce
  if (isRenewed) return delayMs <= LIKELY_MS.renewed && evidence.showsWork()
  if (evidence.showsWork()) return delayMs <= LIKELY_MS.unanswered
  if (evidence.isLoad) return job.kind === 'timer' && intent === 'draws' && delayMs <= LIKELY_MS.draws
  if (intent === 'draws') return delayMs <= (evidence.hasAnswered ? LIKELY_MS.draws : LIKELY_MS.unanswered)
  const mayDismiss = delayMs >= SHORTEST_NOTICE_MS && evidence.showsNotice()
  // Typing and pointing need no answer, so the lack of one says nothing.
  if (!evidence.hasAnswered && origin === 'press') return delayMs <= LIKELY_MS.unanswered && !mayDismiss
  if (intent === 'tidies' || mayDismiss) return false
  if (intent === 'resumes') return delayMs <= LIKELY_MS.draws
  // Once a press has been answered, other timers hardly ever show anything.
  return delayMs <= LIKELY_MS.debounce && (origin === 'key' || !evidence.hasAnswered)
}

/** What to do about one job that the action set off. */
export function verdictOn(job: JobReport, evidence: Evidence): Verdict {
  if (job.kind === 'task') return 'wait'
  if (job.kind === 'scroll') return evidence.now - job.setAt < LONGEST_SCROLL_MS ? 'wait' : 'ignore'
  if (job.kind !== 'timer' && job.kind !== 'interval') return ofChannel(job, evidence)
  // Some libraries use an interval for a timer that runs once, so its first round counts as one.
  if (job.repeats) return ofLoop(job, evidence)
  const { setAt, delayMs = 0 } = job
  if (delayMs <= AWAITED_MS) return 'wait'
  if (!isAnswer(job, evidence)) return 'ignore'
  // While other things were waited for, a longer timer may have come near.
  return setAt + delayMs - evidence.now <= AWAITED_MS ? 'wait' : 'pending'
}

export function describeJob({ kind, setAt, delayMs = 0, repeats, isPassing, isYield }: JobReport, now: number): string {
  if (kind === 'worker' || kind === 'shared') return "a worker's answer"
  if (kind === 'socket' || kind === 'stream') return 'a message from its server'
  if (kind === 'task') return 'an answer from storage or another task'
  if (kind === 'scroll') return 'scrolling'
  if (repeats && isYield) return 'work in many small steps'
  if (repeats) return delayMs <= FRAME_LIKE_MS ? 'an animation' : `a timer that repeats every ${Math.round(delayMs)} ms`
  const seconds = Math.max(0.1, (setAt + delayMs - now) / 1000).toFixed(1)
  return `${isPassing ? "a hover timer, such as a tooltip's," : 'a timer'} due in ${seconds} s`
}
