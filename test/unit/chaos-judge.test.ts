import { expect, test } from 'vitest'
import { judge, judgeJournal, tagOf } from '../chaos/judge.ts'
import { FAULTS, PRESSES, planChaos } from '../chaos/plan.ts'

const CALL = { tool: 'press_key', numbers: [7], tab: 'own', result: { ok: true }, answeredAt: 100, excuses: [] }
const place = { tab: 'own', load: 'first' }
const down = { ...place, what: 'key', number: 7, at: 100 }
const up = { ...place, what: 'key up' }
const roll = { ...place, what: 'roll call' }
const lost = (dispatched) => ({ ok: false, error: { code: 'CONNECTION_LOST', message: 'Lost.' }, dispatched })

test.each([
  ['done once, in time', {}, [down, up, roll]],
  ['cancelled before it arrived', { result: undefined }, [roll]],
  ['lost to a fault', { result: lost(true), excuses: ['CONNECTION_LOST'] }, [down, up, roll]],
  ['held in a page that then crashed', { result: undefined }, [down, { ...roll, load: 'second' }]],
])('the judge passes an action %s', (_, call, sightings) => {
  expect(judge([{ ...CALL, ...call }], sightings)).toEqual([])
})

test.each([
  ['twice', {}, [down, up, down, up]],
  ['1 ms after its answer', {}, [{ ...down, at: 101 }, up]],
  ['after stop', { press: 'stop' }, [down, up]],
  ['in another tab', {}, [{ ...down, tab: 'other' }]],
  ['never, though it was ok', {}, []],
  ['though it was not dispatched', { result: lost(false), excuses: ['CONNECTION_LOST'] }, [down, up]],
  ['Lost.', { result: lost(true), excuses: ['TAB_CLOSED'] }, []],
  ['of no call', {}, [down, up, { ...down, number: 8 }, up]],
  ['left its key down', {}, [down, roll]],
  ['left its button down', {}, [{ ...down, what: 'button' }, up, roll]],
])('the judge reports "%s"', (finding, call, sightings) => {
  expect(judge([{ ...CALL, ...call }], sightings)).toEqual([expect.stringContaining(finding)])
})

const RECORD = { args: { observe: tagOf(CALL) }, ok: true, dispatched: true }

test.each([
  [undefined, {}, [RECORD], [down]],
  [undefined, { result: lost(true) }, [], []],
  ['on record twice', {}, [RECORD, RECORD], [down]],
  ['not on record', { result: lost(true) }, [], [down]],
  ['on record as not sent', {}, [{ ...RECORD, dispatched: false }], [down]],
  ['did not arrive', {}, [RECORD], []],
  ['on record as TIMEOUT', {}, [{ ...RECORD, ok: false, code: 'TIMEOUT' }], [down]],
])('of the journal, the judge reports %j', (finding, call, journal, sightings) => {
  expect(judgeJournal([{ ...CALL, ...call }], sightings, journal)).toEqual(
    finding ? [expect.stringContaining(finding)] : [],
  )
})

test('a seed decides the plan, which has every fault and no number twice', () => {
  const plan = planChaos(1, 80)
  expect(planChaos(1, 80)).toEqual(plan)
  expect(planChaos(2, 80)).not.toEqual(plan)
  expect(new Set(plan.flatMap(({ fault }) => fault ?? []))).toEqual(new Set(FAULTS))
  expect(new Set(plan.flatMap(({ press }) => press ?? []))).toEqual(new Set(PRESSES))
  const numbers = plan.flatMap((action) => action.numbers)
  expect(new Set(numbers).size).toBe(numbers.length)
})
