import { expect, test } from 'vitest'
import { shownViewOf, supersededBy } from '../../host/server/chat/loop/shown-views.ts'
import { ThinkTags, withoutThinking } from '../../host/server/chat/loop/think-tags.ts'
import { Redactor } from '../../protocol/redact.ts'

function cut(text, size) {
  return text.match(new RegExp(`.{1,${size}}`, 'gs')) ?? []
}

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
  expect(withoutThinking(text)).toBe(expected.answer)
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
