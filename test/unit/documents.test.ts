import { expect, test } from 'vitest'
import { Documents } from '../../extension/background/page/documents.ts'
import { RefRanges } from '../../extension/background/page/refs.ts'
import { RequestWatch } from '../../extension/background/page/request-watch.ts'
import { Vault } from '../../extension/background/policy/vault.ts'
import { Emitter } from '../../protocol/emitter.ts'

/** A page with a frame of another site, which holds a blank frame. */
function pageWithFrames() {
  const blockFor = (url) => (url.includes('ads.') ? { site: 'ads.example', why: 'denied' } : undefined)
  const documents = new Documents({ changed: new Emitter(), vault: new Vault(), blockFor })
  documents.onCommit({ frameId: 0, documentId: 'top', url: 'https://shop.example/' })
  documents.onCommit({ frameId: 1, documentId: 'ad', parentDocumentId: 'top', url: 'https://ads.example/' })
  documents.onCommit({ frameId: 2, documentId: 'blank', parentDocumentId: 'ad', url: 'about:blank' })
  return documents
}

const ids = (documents) => documents.known.map(({ address }) => address.documentId)

test('a blank frame has the site and the block of the document around it', () => {
  const [top, , blank] = pageWithFrames().known
  expect([top.block, blank.site, blank.block?.why]).toEqual([undefined, 'ads.example', 'denied'])
})

test('frames go with their page, and come back with it from the back-forward cache', () => {
  const documents = pageWithFrames()
  const [, frame] = documents.known
  documents.onCommit({ frameId: 0, documentId: 'next', url: 'https://shop.example/next' })
  expect([ids(documents), frame.isGone]).toEqual([['next'], true])
  documents.onCommit({ frameId: 0, documentId: 'top', url: 'https://shop.example/' })
  expect([ids(documents), frame.isGone]).toEqual([['top', 'ad', 'blank'], false])
})

test.for([
  ['net::ERR_ABORTED', ['top', 'ad', 'blank'], true],
  ['net::ERR_CONNECTION_REFUSED', ['error'], false],
])('a navigation that ends in %s leaves %j', ([error, left, wasAborted]) => {
  const documents = pageWithFrames()
  documents.onStart({ frameId: 0, url: 'https://shop.example/file' })
  documents.onError({ frameId: 0, url: 'https://shop.example/file', documentId: 'error', processId: -1, error })
  expect([ids(documents), documents.wasAborted, documents.isNavigating]).toEqual([left, wasAborted, false])
})

test('refs that an unanswered call may have given out are never used again', () => {
  const counter = { nextRef: 1 }
  const [silent, frame] = [new RefRanges(counter, true), new RefRanges(counter, true)]
  const unanswered = silent.reserve(true)
  frame.reserve(true).settle(1_004)
  unanswered.settle(8)
  expect([counter.nextRef, silent.includes('e7'), frame.includes('e7'), frame.includes('e1003')]).toEqual([
    1_004,
    true,
    false,
    true,
  ])
})

const get = (url) => ({ url, kind: `GET ${url.replace(/\?.*/, '')}`, isRead: true })

test.for([
  ['a new request', '/save', true, true],
  ['the poll, with a new clock', '/api?t=20002', true, false],
  ["the poll's address with another query, straight after the input", '/api?q=shoes', true, true],
  ['the same, later', '/api?q=shoes', false, false],
])('whether an action waits for %s', ([, url, isDirect, isAwaited]) => {
  const watch = new RequestWatch([get('/api?t=10001')], () => {})
  if (!isDirect) watch.endDirectAnswer()
  const request = get(url)
  watch.onBegin(request)
  expect(watch.isBusy).toBe(isAwaited)
  watch.onEnd(request, true)
  expect([watch.isBusy, watch.takeEnded()]).toEqual([false, isAwaited ? [url] : []])
})
