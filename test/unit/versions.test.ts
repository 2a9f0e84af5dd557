import { expect, test } from 'vitest'
import { replySchema } from '../../protocol/result.ts'
import { mismatch, parseRelayedCall } from '../../protocol/versions.ts'

test('releases with one link version work together, and otherwise the older is named', () => {
  const host = { part: 'host', linkVersion: 2, version: '2.0.0' }
  expect(mismatch(host, { part: 'client', linkVersion: 2, version: '2.7.0' })).toBeUndefined()
  expect(mismatch(host, { part: 'extension', linkVersion: 1, version: '1.0.0' })).toMatch(
    /^The extension \(1\.0\.0\) is too old for the host \(2\.0\.0\)\. Update the extension/,
  )
  expect(mismatch(host, { part: 'client', linkVersion: 3 })).toMatch(/Update the host/)
})

test('a newer tool or argument names the part that lacks it', () => {
  expect(() => parseRelayedCall('host', 'pinch', {})).toThrow(/newer than the host\. Update the host/)
  expect(() => parseRelayedCall('extension', 'reload', { tabId: 't1', hard: true })).toThrow(/Update the extension/)
})

test("a newer part's result is read despite an unknown code, event or field", () => {
  const result = { ok: false, error: { code: 'NEW_CODE', message: 'm' }, events: [{ kind: 'printed', text: 't' }] }
  expect(replySchema.parse({ result: { ...result, added: 1 } }).result).toEqual(result)
})
