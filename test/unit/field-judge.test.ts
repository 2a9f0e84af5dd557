import { expect, test } from 'vitest'
import { effectsOf } from '../../field/walk/judge/causes.ts'
import { judgeSettling } from '../../field/walk/judge/settling.ts'
import { judgeUse } from '../../field/walk/judge/usability.ts'
import { judgeWarnings } from '../../field/walk/judge/warnings.ts'
import { judgeList, judgeQuery, judgeValue, judgeView } from '../../field/walk/judge/wholeness.ts'
import { Tally, walkReport } from '../../field/walk/tally.ts'

// In every case the call is made at 10,000 ms, its input arrives at 10,010, and its result at 10,100.

const wake = (kind, begunAt, from) => ({ kind, label: kind, begunAt, from, to: from })
const timer = (begunAt, from) => wake('timer', begunAt, from)
const longTask = (from, to) => ({ ...wake('task', from, from), to })
const request = (begunAt, endedAt, type = 'Fetch') => ({ method: 'GET', url: 'http://app/', type, begunAt, endedAt })
const change = (sign, text, at, place = 'p') => ({ sign, kind: 'text', text, at, place, isNew: true })
const look = (at, changes = [], more = {}) => ({ document: 1, url: 'http://app/', at, changes, inputs: [], ...more })
const kinds = (failures) => failures.map(({ kind }) => kind)

function watched({ during = [], late = [], ...more }) {
  return {
    calledAt: 10_000,
    answeredAt: 10_100,
    before: look(9_990),
    atResult: look(10_110, during, { inputs: [wake('input', 10_010, 10_010)] }),
    later: [look(12_100, late), look(13_100)],
    timers: [],
    exchanges: [],
    happenings: [],
    undrawn: [],
    ...more,
  }
}

const SAVED = [change('+', 'Saved', 11_010)]

test.each([
  ['a timer that the input set', { late: SAVED, timers: [timer(10_010, 11_010)] }, ['unsettled']],
  ['a request that the input sent', { late: SAVED, exchanges: [request(10_012, 11_000)] }, ['unsettled']],
  ['something unseen, such as a worker', { late: SAVED }, ['unsettled']],
  [
    'something unseen, beside a fast ticker',
    { late: SAVED, timers: [timer(0, 10_000), timer(10_970, 10_990)] },
    ['unsettled'],
  ],
  ['a style alone', { late: [change('+', 'Tip', undefined)] }, ['unsettled']],
  ['a new document', { later: [look(12_100, [], { document: 11_000 })] }, ['unsettled']],
  ['the input, before the result', { during: [change('-', 'Menu', 10_011)] }, ['unsettled']],
  ['a timer from before the call', { late: SAVED, timers: [timer(6_000, 11_000)] }, []],
  ['a poll', { late: SAVED, timers: [timer(6_000, 10_500)], exchanges: [request(10_501, 11_000)] }, []],
  ['what was changing before', { late: [change('+', '17', 11_010, 'ticker')] }, []],
  ['something unseen, where an interval draws', { late: [change('+', 'Tip', 11_010, 'tips')] }, []],
  [
    'a long task, where an interval draws',
    { late: [change('+', 'Tip', 11_010, 'tips')], timers: [longTask(11_000, 11_070)] },
    [],
  ],
  ['the input, where an interval draws', { during: [change('+', 'Tip', 10_011, 'tips')] }, ['unsettled']],
  ['a clock', { late: [change('+', '2 minutes ago', 11_010), change('-', '1 minute ago', 11_010)] }, []],
  [
    'a poll, drawn by a long task',
    { late: SAVED, timers: [timer(6_000, 10_400), longTask(10_610, 11_010)], exchanges: [request(10_401, 10_600)] },
    [],
  ],
  [
    'the input, drawn by a long task that began just after a timer of the page',
    { late: SAVED, timers: [timer(6_000, 10_002), longTask(10_009, 11_010)] },
    ['unsettled'],
  ],
  ['a stopwatch', { late: [change('+', '1h 2m', 11_010), change('-', '1h 1m', 11_010)] }, []],
  ['a count', { late: [change('+', '2', 11_010), change('-', '1', 11_010)] }, ['unsettled']],
  [
    'twin clocks',
    { late: [change('+', '1 minute ago', 11_010, 'p > time'), change('-', 'now', 11_010, 'li > time')] },
    [],
  ],
  ['a highlighter', { late: [change('+', 'let', 11_010), change('+', 'x', 11_010), change('-', 'let x', 11_010)] }, []],
])('"no change", and a change by %s', (_, facts, expected) => {
  const effects = effectsOf(watched(facts), { restless: new Set(['ticker']), own: new Set(['tips']) })
  expect(kinds(judgeSettling({ ok: true, changes: '' }, 'no change', effects))).toEqual(expected)
  expect(judgeSettling({ ok: true, changes: '', settled: false }, 'no change', effects)).toEqual([])
})

test.each([
  ['+ Row 1\n+ Row 2', []],
  ['+ Row 1', ['incomplete']],
  ['+ Row 1\n(1 more lines changed: inspect to see them)', []],
])('two new rows, told as %j', (changes, expected) => {
  const effects = effectsOf(watched({ during: ['Row 1', 'Row 2'].map((row) => change('+', row, 10_011)) }))
  expect(kinds(judgeSettling({ ok: true, changes }, changes, effects))).toEqual(expected)
})

test.each([
  ['that the result showed goes', '+ Saved', [change('-', 'Saved', 12_010)], ['expired']],
  ['that the result left out goes', '+ Row', [change('-', 'Saved', 12_010)], ['unsettled']],
  ['gives way to another', '+ Saved', [change('-', 'Saved', 12_010), change('+', 'Lost', 12_010)], ['unsettled']],
])('a notice %s', (_, changes, late, expected) => {
  const timers = [{ ...timer(10_010, 12_010), label: 'setTimeout of 2000 ms' }]
  const effects = effectsOf(watched({ during: [change('+', 'Saved', 10_011)], late, timers }))
  expect(kinds(judgeSettling({ ok: true, changes }, changes, effects))).toEqual(expected)
})

const UNDRAWN = { evidence: '', isCertain: true, isOnScreen: true, isHeld: true, html: '' }
const LONG = { ...UNDRAWN, isCertain: false, isLongValue: true }
const CHOOSER = { notes: ['This opens a file chooser, which was blocked.'] }

test.each([
  ['busy, and a change follows', { settled: false }, { late: SAVED }, []],
  ['busy, with its request open', { settled: false }, { exchanges: [request(10_012, undefined)] }, []],
  ['busy, with a poll open', { settled: false }, { exchanges: [request(9_000, undefined)] }, ['needless']],
  [
    'busy, with an image on its way',
    { settled: false },
    { exchanges: [request(10_012, 12_000, 'Image')] },
    ['needless'],
  ],
  ['busy, for a timer that shows nothing', { settled: false }, { timers: [timer(10_010, 11_010)] }, ['needless']],
  ['partial, of a recycling list', { partial: 'rows' }, { undrawn: [UNDRAWN] }, []],
  ['partial, of a whole page', { partial: 'rows' }, {}, ['needless']],
  ['partial, of a long value', { partial: 'The value is cut here' }, { undrawn: [LONG] }, []],
  ['partial of rows, beside a long value', { partial: 'rows' }, { undrawn: [LONG] }, ['needless']],
  ['a true note', CHOOSER, { happenings: [{ kind: 'chooser', at: 10_020 }] }, []],
  ['a false note', CHOOSER, {}, ['needless']],
  ['a note that has no rule', { notes: ['Take care.'] }, {}, ['needless']],
])('a warning: %s', (_, result, facts, expected) => {
  const seen = watched(facts)
  expect(kinds(judgeWarnings({ ok: true, ...result }, seen, effectsOf(seen)))).toEqual(expected)
})

const HELD = { reach: 'hit', text: 'Save', surroundings: '', field: 'text', value: 'old' }

test.each([
  ['COVERED', { reach: 'covered' }, []],
  ['COVERED', {}, ['unusable']],
  ['NOT_VISIBLE', { reach: 'away' }, ['unusable']],
  ['STALE_REF', { reach: 'gone' }, []],
  ['STALE_REF', {}, ['unusable']],
  ['VALUE_REJECTED', {}, []],
  ['VALUE_REJECTED', { value: 'new' }, ['unusable']],
  ['INTERNAL', {}, ['unusable']],
])('%s, where the observer sees %j', (code, after, expected) => {
  const move = { tool: 'fill', args: { value: 'new' } }
  const seen = watched({ held: { ...HELD, ...after } })
  expect(kinds(judgeUse({ ok: false, error: { code, message: '' } }, move, HELD, seen))).toEqual(expected)
})

test('what is not whole passes only if it says so', () => {
  const list = { texts: ['Ada', 'Grace'], html: '' }
  const judgements = (more) => [
    judgeView({ page: { text: '' }, ...more }, [UNDRAWN]),
    judgeValue({ observed: { value: 'ol' }, ...more }, HELD, []),
    judgeValue({ observed: { value: 'line 1' }, ...more }, { field: 'editor' }, [UNDRAWN]),
    judgeList({ text: '- Ada', ...more }, list, []),
    judgeList({ text: '- Ada\n- Grace', ...more }, list, [UNDRAWN]),
  ]
  expect(judgements({}).map(kinds)).toEqual(Array(5).fill(['incomplete']))
  expect(judgements({ partial: 'Scroll for more.' }).flat()).toEqual([])
  expect(judgeList({ text: '| Ada | Grace |' }, list, [])).toEqual([])
  expect(kinds(judgeQuery({ page: { text: '(nothing matches)' } }, 'Grace', list))).toEqual(['incomplete'])
})

test.each([
  ['nothing amiss', {}, true],
  ['too few actions', { actions: 299 }, false],
  ['one false claim', { failures: [{ kind: 'unsettled' }] }, false],
  ['one timeout', { failures: [{ kind: 'timeout' }] }, false],
  ['1% needless warnings', { failures: [{ kind: 'needless' }] }, true],
  ['2% needless warnings', { failures: [{ kind: 'needless' }, { kind: 'needless' }] }, false],
  ['2% unlisted', { unlisted: new Set([1, 2]) }, false],
  ['2% unusable', { unusable: new Set([1, 2]) }, false],
  ['no control seen', { onScreen: new Set() }, false],
])('the targets, with %s', (_, counts, isMet) => {
  const hundred = new Set(Array(100).keys())
  const tally = Object.assign(new Tally(), { actions: 300, results: 100, onScreen: hundred, tried: hundred }, counts)
  expect(walkReport(new Map([['app', tally]]), 300).missed).toHaveLength(isMet ? 0 : 1)
})
