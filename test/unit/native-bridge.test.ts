import fc from 'fast-check'
import { expect, test } from 'vitest'
import { encodeMessage, FrameReader, OUTGOING_BYTES } from '../../host/native-bridge.ts'
import { check } from './support/property.ts'

const framed = (text) => Buffer.concat([Buffer.from(Uint32Array.of(Buffer.byteLength(text)).buffer), Buffer.from(text)])

test('messages arrive whole and in order however the stream is cut', () => {
  const messages = fc.array(fc.record({ text: fc.string({ unit: 'binary' }) }, { noNullPrototype: true }))
  check(
    fc.property(messages, fc.integer({ min: 1, max: 40 }), (sent, size) => {
      const bytes = Buffer.concat(sent.flatMap(encodeMessage))
      const reader = new FrameReader()
      const received = []
      for (let at = 0; at < bytes.length; at += size) received.push(...reader.read(bytes.subarray(at, at + size)))
      expect(received).toEqual(sent)
    }),
  )
})

test.each(['a', '"', '\u0001', '語', '😀', 'x😀', '\ud83d'])('a long run of %j travels in pieces that fit', (unit) => {
  const message = { value: unit.repeat(1_100_000) }
  const frames = encodeMessage(message)
  expect(Math.max(...frames.map((frame) => frame.length - 4))).toBeLessThanOrEqual(OUTGOING_BYTES)
  const pieces = [...new FrameReader().read(Buffer.concat(frames))]
  expect(pieces.map(({ last }) => last)).toEqual([...Array(pieces.length - 1).fill(false), true])
  expect(pieces.every(({ piece }) => piece.isWellFormed())).toBe(true)
  expect(JSON.parse(pieces.map(({ piece }) => piece).join('')).value === message.value).toBe(true)
})

test('a message of exactly the limit is not split, and one byte more is', () => {
  expect(encodeMessage('a'.repeat(OUTGOING_BYTES - 2))).toHaveLength(1)
  expect(encodeMessage('a'.repeat(OUTGOING_BYTES - 1)).length).toBeGreaterThan(1)
})

test('an oversized, empty or malformed message is dropped and the next is read', () => {
  const bytes = Buffer.concat([`"${'a'.repeat(50)}"`, '', '{oops', '{"a":1}'].map(framed))
  expect([...new FrameReader(20).read(bytes)]).toEqual([{ a: 1 }])
})
