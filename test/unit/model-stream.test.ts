import fc from 'fast-check'
import { expect, test } from 'vitest'
import { joinPieces } from '../../host/server/chat/loop/call-pieces.ts'
import { shownViewOf, supersededBy } from '../../host/server/chat/loop/shown-views.ts'
import { ThinkTags } from '../../host/server/chat/loop/think-tags.ts'
import { understandCalls } from '../../host/server/chat/loop/tool-calls.ts'
import { Redactor } from '../../protocol/redact.ts'
import { check } from './support/property.ts'

function cut(text, size) {
  return text.match(new RegExp(`.{1,${size}}`, 'gs')) ?? []
}

test('calls are joined however a server numbers, names and cuts them', () => {
  const call = fc.record({
    name: fc.constantFrom('click', 'inspect'),
    arguments: fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 1 })).map((args) => JSON.stringify(args)),
  })
  const habits = fc.record({
    index: fc.constantFrom('own', 'zero', 'none'),
    id: fc.constantFrom('own', 'shared', 'none'),
    repeatsId: fc.boolean(),
    repeatsName: fc.boolean(),
    size: fc.integer({ min: 1, max: 40 }),
  })
  check(
    fc.property(fc.array(call, { maxLength: 4 }), habits, (calls, { index, id, repeatsId, repeatsName, size }) => {
      const pieces = calls.flatMap((call, number) =>
        cut(call.arguments, size).map((part, place) => ({
          index: { own: number, zero: 0 }[index],
          id: place === 0 || repeatsId ? { own: `c${number}`, shared: 'c' }[id] : undefined,
          function: { name: place === 0 || repeatsName ? call.name : undefined, arguments: part },
        })),
      )
      const joined = joinPieces(pieces)
      expect(joined).toMatchObject(calls.map((call) => ({ ...call })))
      expect(new Set(understandCalls(joined, new Set()).map((one) => one.id)).size).toBe(calls.length)
    }),
  )
})

test('interleaved calls, a name in two pieces and arguments as an object are understood', () => {
  const piece = (index, name, args) => ({ index, function: { name, arguments: args } })
  const pieces = [piece(0, 'list_'), piece(1, 'read', '{"a"'), piece(0, 'tabs', {}), piece(1, null, ':1}')]
  expect(joinPieces(pieces)).toMatchObject([
    { name: 'list_tabs', arguments: '{}' },
    { name: 'read', arguments: '{"a":1}' },
  ])
})

test('calls without arguments that share an index stay apart', () => {
  const pieces = ['list_tabs', 'list_frames'].map((name) => ({ index: 0, function: { name, arguments: '' } }))
  expect(joinPieces(pieces).map(({ name }) => name)).toEqual(['list_tabs', 'list_frames'])
})

test.for([
  ['\n<think>a < b</think>So <think> it is', { thought: 'a < b', answer: 'So <think> it is' }],
  ['<th>A cell', { thought: '', answer: '<th>A cell' }],
  ['<think>cut off </thi', { thought: 'cut off </thi', answer: '' }],
])('%j is split alike wherever it is cut', ([text, expected]) => {
  for (let size = 1; size <= text.length; size++) {
    const written = { thought: '', answer: '' }
    const tags = new ThinkTags((kind, words) => {
      written[kind] += words
    })
    for (const part of cut(text, size)) tags.add(part)
    tags.flush()
    expect(written).toEqual(expected)
  }
})

function view(refs, { args = {}, tabId = 't1', url = 'a', ...page } = {}) {
  const controls = refs.map((ref) => ({ ref }))
  return shownViewOf({ tool: 'inspect', args }, { tabId, url, page: { text: '', frames: [], controls, ...page } })
}
const changes = (text, url = 'a') => shownViewOf({ tool: 'click', args: {} }, { tabId: 't1', url, changes: text })

test('a complete view replaces the views and changes of its own page', () => {
  const replaced = [view(['e1']), changes('+ [e2 button "Go"]'), view(['e1'], { args: { query: 'x' } })]
  expect(supersededBy(view(['e3']), [...replaced, view(['e4'], { tabId: 't2' })])).toEqual(replaced)
})

test('changes and partial views displace no ref', () => {
  const earlier = [view(['e1', 'e2']), changes('+ [e3 button "Go"]')]
  const partial = [{ args: { query: 'x' } }, { args: { offset: 5 } }, { nextOffset: 1 }, { text: '(more above: use' }]
  for (const how of partial) expect(supersededBy(view(['e2'], how), earlier)).toEqual([])
  for (const url of 'abcd') expect(supersededBy(changes('- gone', url), earlier)).toEqual([])
  expect(supersededBy(view(['e1', 'e2'], { nextOffset: 2 }), earlier)).toEqual([earlier[0]])
})

test('a tab keeps the views of its last three pages', () => {
  const [a, b, c, d] = [...'abcd'].map((url, number) => view([`e${number}`], { url }))
  expect(supersededBy(c, [a, b])).toEqual([])
  expect(supersededBy(d, [a, b, c])).toEqual([a])
})

test('a secret is masked wherever a stream is cut', () => {
  const text = 'hunt for hunhunter-2, then hunter'
  for (let size = 1; size <= text.length; size++) {
    let [shown, waiting] = ['', '']
    for (const part of cut(text, size)) {
      const { safe, held } = new Redactor(['hunter-2']).redactStreamed(waiting + part)
      shown += safe
      waiting = held
    }
    expect(shown + waiting).toBe('hunt for hun••••, then hunter')
  }
})
