import fc from 'fast-check'
import { expect, test } from 'vitest'
import { ToolError } from '../../protocol/errors.ts'
import { deadlineMs, declarationOf, TOOL_NAMES } from '../../protocol/tools/index.ts'
import { parseCall } from '../../protocol/tools/parse-call.ts'
import { check } from './support/property.ts'

const on = { tabId: 't1', selector: 'e1' }

function refusalOf(tool, args) {
  try {
    parseCall(tool, args)
  } catch (error) {
    return error
  }
}

test.each([
  ['click', { count: '3', double: 'False', button: ' Right ' }, { count: 3, double: false, button: 'right' }],
  ['click', { count: null, observe: '', modifiers: [] }, {}],
  ['click', { observe: false, frameId: 'null', count: 'null' }, {}],
  ['fill', { value: 'null', observe: 'None' }, { value: 'null' }],
  ['fill', { value: 9007199254740991 }, { value: '9007199254740991' }],
  ['click', { modifiers: 'Control+Shift' }, { modifiers: ['ctrl', 'shift'] }],
  ['click', { modifiers: '["cmd"]' }, { modifiers: ['meta'] }],
  ['fill', { value: '' }, { value: '' }],
  ['fill', { value: 42 }, { value: '42' }],
  ['fill', { value: true }, { value: 'true' }],
  ['select', { value: '', values: ['a'] }, { values: ['a'] }],
  ['select', { value: 'a', values: [] }, { value: 'a' }],
  ['select', { values: [] }, { values: [] }],
  ['upload', { paths: 'my file, final.txt' }, { paths: ['my file, final.txt'] }],
])('%s takes %j as models send it', (tool, given, meant) => {
  expect(parseCall(tool, { ...on, ...given }).args).toEqual({ ...on, ...meant })
})

test.each(['press-key', 'pressKey', 'Press Key'])('a batch takes the step %s', (tool) => {
  const { steps } = parseCall('batch', { tabId: 't1', steps: [{ tool, key: 'Enter' }] }).args
  expect(steps).toEqual([{ tool: 'press_key', key: 'Enter' }])
})

test("a batch takes its steps as JSON text, with other tools' arguments left blank", () => {
  const steps = JSON.stringify([{ tool: 'click', selector: 'e1', value: '', key: null, count: '2' }])
  expect(parseCall('batch', { tabId: 't1', steps }).args.steps).toEqual([{ tool: 'click', selector: 'e1', count: 2 }])
})

test.each([
  ['click', { ...on, ref: 'e1' }, 'INVALID_ARGUMENT', /Valid: tabId, selector/],
  ['click', { tabId: 't1' }, 'INVALID_ARGUMENT', /selector is required/],
  ['click', { ...on, count: 26 }, 'INVALID_ARGUMENT', /count/],
  ['click', { ...on, count: '0x2' }, 'INVALID_ARGUMENT', /count/],
  ['fill', { ...on, value: JSON.parse('9400111899223456789012') }, 'INVALID_ARGUMENT', /in quotes/],
  ['fill', { ...on, value: JSON.parse('12345678901234567') }, 'INVALID_ARGUMENT', /in quotes/],
  ['click', { ...on, double: true, holdMs: 100 }, 'INVALID_ARGUMENT', /not both/],
  ['press_key', { tabId: 't1', key: 'a', with: ['Hyper'] }, 'UNKNOWN_KEY', /Hyper/],
  [
    'point',
    { tabId: 't1', token: 's1', action: 'drag', x: 1, y: 1, toX: 2, toY: 2, path: [1] },
    'INVALID_ARGUMENT',
    /an x and a y/,
  ],
  ['wait_for', { tabId: 't1', text: 'a', timeoutMs: 50_001 }, 'INVALID_ARGUMENT', /timeoutMs/],
  ['wait_for', { tabId: 't1' }, 'INVALID_ARGUMENT', /selector, text or url/],
  ['evaluate', {}, 'INVALID_ARGUMENT', /Tools: list_tabs/],
  ['press_key', { tabId: 't1', key: 'Ctrl+A' }, 'UNKNOWN_KEY', /modifiers/],
  [
    'batch',
    { tabId: 't1', steps: [{ tool: 'hover', selector: 'e1' }, { tool: 'fill' }] },
    'INVALID_ARGUMENT',
    /Step 2/,
  ],
  [
    'batch',
    { tabId: 't1', steps: [{ tool: 'hover', selector: 'e1', tabId: 't2' }] },
    'INVALID_ARGUMENT',
    /another tab/,
  ],
])('%s with %j is refused with the cause', (tool, args, code, message) => {
  expect(refusalOf(tool, args)).toMatchObject({ code, message: expect.stringMatching(message) })
})

test('input past a limit is TOO_LARGE, and input at it is not', () => {
  expect(refusalOf('fill', { ...on, value: 'é'.repeat(524_288) })).toBeUndefined()
  expect(refusalOf('fill', { ...on, value: 'é'.repeat(524_289) }).code).toBe('TOO_LARGE')
  expect(refusalOf('type', { ...on, text: '😀'.repeat(10_000) })).toBeUndefined()
  expect(refusalOf('type', { ...on, text: 'a'.repeat(10_001) }).code).toBe('TOO_LARGE')
  expect(refusalOf('click', { ...on, selector: 'a'.repeat(8_193) }).code).toBe('TOO_LARGE')
  const steps = Array(5).fill({ tool: 'fill', selector: 'e1', value: 'a'.repeat(1_000_000) })
  expect(refusalOf('batch', { tabId: 't1', steps }).code).toBe('TOO_LARGE')
})

test('any arguments give a coded refusal or a call that parses to itself and has a bounded deadline', () => {
  const value = fc.oneof(
    fc.constantFrom('', null, 'a', '2', 'true', 'back', 'click', []),
    fc.jsonValue({ maxDepth: 1 }),
  )
  const calls = fc.constantFrom(...TOOL_NAMES).chain((tool) => {
    const names = Object.keys(declarationOf(tool).shape)
    const plain = Object.fromEntries(names.filter((name) => name in on).map((name) => [name, on[name]]))
    const changes = fc.dictionary(fc.constantFrom('tabId', ...names), value, { maxKeys: 2 })
    return changes.map((changed) => [tool, { ...plain, ...changed }])
  })
  let accepted = 0
  check(
    fc.property(calls, ([tool, args]) => {
      const refusal = refusalOf(tool, args)
      if (refusal) return refusal instanceof ToolError
      accepted++
      const call = parseCall(tool, args)
      expect(parseCall(tool, JSON.parse(JSON.stringify(call.args)))).toEqual(call)
      return deadlineMs(call) >= 15_000 && deadlineMs(call) <= 75_000
    }),
    3_000,
  )
  expect(accepted).toBeGreaterThan(300)
})

test('holds extend the deadline, to 75 s at most', () => {
  const hold = (count) => deadlineMs(parseCall('press_key', { tabId: 't1', key: 'a', holdMs: 5_000, count }))
  expect([hold(1), hold(25)]).toEqual([20_000, 75_000])
})
