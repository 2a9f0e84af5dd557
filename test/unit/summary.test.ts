import { expect, test } from 'vitest'
import { Redactor } from '../../protocol/redact.ts'
import { parseCall } from '../../protocol/tools/parse-call.ts'
import { describeCall, describeOutcome, summarize } from '../../protocol/tools/summary.ts'

const SECRET = 'dummy-correct-horse-7'
const none = new Redactor()
const on = { tabId: 't1', selector: 'e1' }
const plain = { ok: true, expected: 'Ada', actual: 'Ada', matches: true }
const secret = { ok: true, expected: '••••', actual: '••••', matches: true }

/** All that the timeline shows of a call, from its start to its end. */
function shown(tool, args, result, redactor = none) {
  const call = parseCall(tool, args)
  const words = [summarize(call, undefined, redactor), summarize(call, result, redactor)]
  return [...words, describeCall(call, result, redactor)].join('\n')
}

test.each([
  ['click', on, undefined, 'Clicking an element'],
  ['click', on, { ok: true, target: { role: 'button', name: 'Save' } }, 'Clicked Save'],
  ['click', on, { ok: true, target: { role: 'button', name: '' } }, 'Clicked a button'],
  ['click', { ...on, selector: 'text=Save' }, { ok: false }, 'Could not click Save'],
  ['open', { url: 'https://example.com/a/?q=1' }, { ok: true }, 'Opened example.com/a'],
  ['inspect', { tabId: 't1' }, undefined, 'Looking at the page'],
  ['wait_for', { tabId: 't1', text: 'Done' }, undefined, 'Waiting for Done'],
  ['wait_for', { tabId: 't1', selector: '#done' }, undefined, 'Waiting for #done'],
  ['press_key', { tabId: 't1', key: 'Enter' }, undefined, 'Pressing Enter'],
  ['press_key', { tabId: 't1', key: 'a', modifiers: 'ctrl' }, undefined, 'Pressing ctrl+a'],
  ['press_key', { tabId: 't1', key: 'a', modifiers: 'shift' }, undefined, 'Pressing shift+a key'],
  ['batch', { tabId: 't1', steps: [{ tool: 'hover', selector: 'e1' }] }, undefined, 'Running a step'],
])('%s with %j and the result %j reads %j', (tool, args, result, words) => {
  expect(summarize(parseCall(tool, args), result, none)).toBe(words)
})

test('a filled value shows only once its read-back has shown the field to be plain', () => {
  expect(shown('fill', { ...on, value: 'Ada' }, plain)).toContain('value: Ada')
  for (const result of [secret, { ok: false }]) {
    const text = shown('fill', { ...on, value: SECRET }, result)
    expect(text).toContain('value: ••••')
    expect(text).not.toContain(SECRET)
  }
})

test("the answer to a prompt never shows, also when the fill's own field is plain", () => {
  const text = shown('fill', { ...on, value: 'Ada', dialog: 'accept', promptText: SECRET }, plain)
  expect(text).toContain('value: Ada\ndialog: accept\npromptText: ••••')
})

test.each([
  ['type', { text: SECRET }, 'text: ••••'],
  ['point', { token: 's1', action: 'type', text: SECRET }, 'text: ••••'],
  ['point', { token: 's1', action: 'key', key: 'q' }, 'key: ••••'],
  ['press_key', { key: '🔑' }, 'key: ••••'],
])('what %s types with %j is hidden', (tool, args, line) => {
  const text = shown(tool, { tabId: 't1', ...args }, plain)
  expect(text).toContain(line)
  expect(text).not.toContain(args.text ?? args.key)
})

test('each step of a batch is judged by its own read-back, and one that never ran is hidden', () => {
  const steps = ['Ada', SECRET, `${SECRET}b`].map((value) => ({ tool: 'fill', selector: '#f', value }))
  const call = parseCall('batch', { tabId: 't1', steps })
  const result = { ok: false, steps: [plain, { ...secret, ok: false }] }
  expect(summarize(call, result, none)).toBe('Filled #f · Could not fill #f')
  expect(describeCall(call, result, none).split('\n')).toEqual([
    'fill: selector: #f, value: Ada',
    'fill: selector: #f, value: ••••',
    'fill: selector: #f, value: ••••',
  ])
})

test('a known secret is masked wherever a cut would fall', () => {
  const redactor = new Redactor([SECRET])
  for (let before = 30; before < 210; before++) {
    const text = `${'x'.repeat(before)}${SECRET}`
    expect(shown('wait_for', { tabId: 't1', text }, { ok: true }, redactor)).not.toMatch(/xd/)
    expect(shown('click', on, { ok: true, target: { role: 'button', name: text } }, redactor)).not.toMatch(/xd/)
  }
})

test('a secret that is a common word is masked as a value, and left in our words', () => {
  const redactor = new Redactor([{ text: 'element', isCommon: true }])
  expect(shown('select', { ...on, value: 'element' }, plain, redactor)).toBe(
    'Choosing in an element\nChose in an element\nselector: e1\nvalue: ••••',
  )
})

test.each([
  'https://ada:hunter2@example.com/',
  'ada:hunter2@example.com',
  'https://ada:hun/ter2@example.com/',
  'https://ada:hun@ter2@example.com/',
  'example.com/in?password=hunter2',
  'https://example.com/#access_token=hunter2',
])('opening %s shows the site and not the password', (url) => {
  const text = shown('open', { url }, { ok: false })
  expect(text).toContain('example.com')
  expect(text).not.toMatch(/hun|ter2/)
})

test('the outcome is the error, or what was read, without the credentials of an address', () => {
  const read = parseCall('read', { tabId: 't1' })
  const error = { code: 'NAVIGATION_FAILED', message: '«http://localhost:1/?token=hunter2» did not load.' }
  expect(describeOutcome(read, { ok: false, error })).toBe('«http://localhost:1/?token=••••» did not load.')
  expect(describeOutcome(read, { ok: true, url: 'http://localhost/', text: '# Hello' })).toBe('# Hello')
  expect(describeOutcome(parseCall('click', on), { ok: true, changes: '' })).toBe('Nothing changed.')
})

test.each([
  ['click', 'CANCELLED', { dispatched: true, wasDelivered: true }, 'Clicked Pay now, then stopped'],
  ['click', 'CANCELLED', { dispatched: false }, 'Could not click Pay now: it was stopped first'],
  ['click', 'TIMEOUT', { dispatched: true, wasDelivered: true }, 'Clicked Pay now, then ran out of time'],
  ['click', 'TIMEOUT', { dispatched: true }, 'Was clicking Pay now, then ran out of time; it may have had an effect'],
  ['click', 'CONNECTION_LOST', { dispatched: true }, 'Was clicking Pay now when the connection broke'],
  ['click', 'TARGET_CHANGED', { dispatched: true }, 'Tried to click Pay now, which may have had an effect'],
  ['click', 'PAUSED', { dispatched: false }, 'Could not click Pay now: the conversation was paused'],
  [
    'type',
    'CANCELLED',
    { dispatched: true, completed: 53, requested: 200 },
    'Typed in Pay now (53 of 200), then stopped',
  ],
])('a %s that ends in %s with %j reads %j', (tool, code, progress, words) => {
  const call = parseCall(tool, tool === 'type' ? { ...on, text: 'x' } : on)
  const result = { ok: false, error: { code }, target: { role: 'button', name: 'Pay now' }, ...progress }
  expect(summarize(call, result, none, progress)).toBe(words)
})

test('a long batch keeps the words of its last step, and a tab goes by its title', () => {
  const steps = Array.from({ length: 25 }, () => ({ tool: 'click', selector: 'text=Add one more to the basket' }))
  const results = [...Array(24).fill({ ok: true }), { ok: false, error: { code: 'CANCELLED' }, dispatched: true }]
  expect(
    summarize(parseCall('batch', { tabId: 't1', steps }), { ok: false, steps: results }, none, {
      steps: steps.map(() => ({ wasDelivered: true })),
    }),
  ).toMatch(/…? · Clicked [^·]*, then stopped$/)
  const [closing, page] = [parseCall('close_tab', { tabId: 't1' }), { title: 'Inbox', url: 'https://mail.example/' }]
  expect([summarize(closing, { ok: true }, none, { page }), describeCall(closing, { ok: true }, none, page)]).toEqual([
    'Closed the tab Inbox',
    'tab: Inbox',
  ])
})
