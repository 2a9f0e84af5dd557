import { expect, test } from 'vitest'
import type { JobReport } from '../../extension/content/main-world/jobs.ts'
import { type Evidence, type Verdict, verdictOn } from '../../extension/content/settle/verdict.ts'

const SINCE = 10_000
const yes = () => true
const no = () => false
const JOB: JobReport = { kind: 'timer', setAt: SINCE, loopAt: SINCE, origin: 'press', isPassing: false }
const EVIDENCE: Evidence = {
  now: SINCE + 20,
  since: SINCE,
  isLoad: false,
  hasAnswered: true,
  rewrittenAt: SINCE,
  restyledAt: 0,
  showsWork: no,
  showsNotice: no,
  isIdle: no,
}
const LATER = { now: SINCE + 1_000 }
const LOOPING = { repeats: 5, setAt: LATER.now }

test.for<[string, Partial<JobReport>, Partial<Evidence>, Verdict]>([
  ['a timer of 600 ms', { delayMs: 600 }, {}, 'wait'],
  ['a timer of 4 s after a press with no answer', { delayMs: 4_000 }, { hasAnswered: false }, 'pending'],
  ['the same of 8 s', { delayMs: 8_000 }, { hasAnswered: false }, 'pending'],
  ['the same after an answer', { delayMs: 4_000 }, {}, 'ignore'],
  ['the same after typing', { delayMs: 4_000, origin: 'key' }, { hasAnswered: false }, 'ignore'],
  ['the same beside a spinner', { delayMs: 4_000 }, { showsWork: yes }, 'pending'],
  ['a slow search', { delayMs: 1_000, origin: 'key' }, { hasAnswered: false }, 'pending'],
  ['the same, nearly due', { delayMs: 1_500, origin: 'key' }, { ...LATER, hasAnswered: false }, 'wait'],
  ["a toast's timer", { delayMs: 1_000, intent: 'resumes' }, { showsNotice: yes }, 'ignore'],
  ['a timer too short to be that', { delayMs: 900, intent: 'resumes' }, { showsNotice: yes }, 'pending'],
  ['a timer of 1 s after an answer', { delayMs: 1_000 }, {}, 'ignore'],
  ['the same that code awaits', { delayMs: 1_000, intent: 'resumes' }, {}, 'pending'],
  ['a poll of 10 s beside a spinner', { delayMs: 10_000 }, { showsWork: yes }, 'ignore'],
  ['a slow worker of a loading page', { kind: 'worker', owesSince: SINCE }, { ...LATER, isLoad: true }, 'pending'],
  ['an idle timer that was set anew', { delayMs: 1_000, replaces: 0 }, { hasAnswered: false }, 'ignore'],
  ['a timer that did nothing last time', { delayMs: 1_000, intent: 'resumes' }, { isIdle: yes }, 'ignore'],
  ["a tooltip's timer on the way to a click", { delayMs: 1_000, isPassing: true }, {}, 'pending'],
  ["a hover's timer that did nothing last time", { delayMs: 1_000, origin: 'move' }, { isIdle: yes }, 'pending'],
  ['a longer timer on that way', { delayMs: 2_000, isPassing: true }, {}, 'ignore'],
  ['a slow search that more typing put off', { delayMs: 1_000, origin: 'key', replaces: 0 }, {}, 'pending'],
  ['a poll that was set anew beside a spinner', { delayMs: 9_000, replaces: 0 }, { showsWork: yes }, 'ignore'],
  ['a long timer of a loading page', { delayMs: 1_000 }, { isLoad: true }, 'ignore'],
  ['the same that draws', { delayMs: 1_000, intent: 'draws' }, { isLoad: true }, 'pending'],
  ["a loading page's interval", { kind: 'interval', delayMs: 100, repeats: 1 }, { isLoad: true }, 'ignore'],
  ['a pause that start-up takes again', { delayMs: 500, repeats: 1, hasAsked: true }, { isLoad: true }, 'wait'],
  ['its first round', { kind: 'interval', delayMs: 400 }, { isLoad: true }, 'wait'],
  ['its clock', { kind: 'interval', delayMs: 1_000, intent: 'draws' }, { isLoad: true }, 'ignore'],
  ["a loading page's poll", { delayMs: 100, repeats: 1 }, { isLoad: true }, 'ignore'],
  ['frames that go on moving something', { ...LOOPING, delayMs: 0 }, { ...LATER, restyledAt: LATER.now }, 'wait'],
  ['frames that go on for nothing', { ...LOOPING, delayMs: 0 }, LATER, 'ignore'],
  ['a progress counter', { ...LOOPING, delayMs: 200 }, { ...LATER, rewrittenAt: LATER.now }, 'pending'],
  [
    'the same loop, if other code wrote',
    { ...LOOPING, delayMs: 500 },
    { ...LATER, rewrittenAt: SINCE + 600 },
    'ignore',
  ],
  ['a job that is polled', { ...LOOPING, delayMs: 300, hasAsked: true }, { ...LATER, hasAnswered: false }, 'pending'],
  ['a blinking caret', { ...LOOPING, delayMs: 500 }, { ...LATER, restyledAt: LATER.now }, 'ignore'],
  ['a worker that was just asked', { kind: 'worker', owesSince: SINCE }, {}, 'wait'],
  ['a slow worker', { kind: 'worker', owesSince: SINCE }, LATER, 'pending'],
  ['a worker that never answers', { kind: 'worker', owesSince: 0 }, {}, 'ignore'],
  ['a shared worker that a loading page greets', { kind: 'shared', owesSince: SINCE }, { isLoad: true }, 'ignore'],
  ['news for other tabs', { kind: 'shared', owesSince: SINCE }, {}, 'ignore'],
  ['the same with no answer shown', { kind: 'shared', owesSince: SINCE }, { hasAnswered: false }, 'wait'],
  ['a worker that has answered', { kind: 'worker' }, {}, 'ignore'],
  ['a socket that only hears of what is shown already', { kind: 'socket', owesSince: SINCE }, LATER, 'ignore'],
])('%s', ([, job, evidence, verdict]) => {
  expect(verdictOn({ ...JOB, ...job }, { ...EVIDENCE, ...evidence })).toBe(verdict)
})
