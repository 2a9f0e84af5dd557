import fc from 'fast-check'
import { expect, test } from 'vitest'
import { clipboardCommandOf, parseKey } from '../../protocol/keys.ts'
import { check } from './support/property.ts'

test.each([
  ['ENTER', [], { key: 'Enter', keyCode: 13, text: '\r' }],
  ['space', [], { key: ' ', code: 'Space' }],
  ['down', [], { key: 'ArrowDown' }],
  ['f12', [], { key: 'F12', keyCode: 123 }],
  ['a', ['shift'], { key: 'A', code: 'KeyA', text: 'A' }],
  ['1', ['shift'], { key: '!', code: 'Digit1' }],
  ['a', ['ctrl'], { key: 'a', text: undefined }],
  ['👩‍💻', [], { text: '👩‍💻' }],
])('%s with %j is the key that a keyboard would send', (key, modifiers, stroke) => {
  expect(parseKey(key, modifiers)).toMatchObject(stroke)
})

test('every printable ASCII character has a physical key and inserts itself', () => {
  check(
    fc.property(fc.integer({ min: 32, max: 126 }).map(String.fromCharCode), (character) => {
      expect(parseKey(character, [])).toMatchObject({ text: character, code: expect.stringMatching(/./) })
    }),
    600,
  )
})

test.each(['ab', 'F13', '\u0007', '\ud83d', 'constructor'])('%j is no key, and the refusal lists the names', (key) => {
  expect(() => parseKey(key, [])).toThrow(
    expect.objectContaining({ code: 'UNKNOWN_KEY', message: expect.stringContaining('PageDown') }),
  )
})

test.each([
  ['c', ['ctrl'], 'copy'],
  ['V', ['meta'], 'paste'],
  ['v', ['ctrl', 'shift'], 'paste'],
  ['x', ['ctrl'], 'cut'],
  ['Insert', ['shift'], 'paste'],
  ['Insert', ['ctrl'], 'copy'],
  ['Delete', ['shift'], 'cut'],
  ['c', ['ctrl', 'shift'], undefined],
  ['v', ['ctrl', 'alt'], undefined],
  ['v', ['shift'], undefined],
])('%s with %j has the clipboard command %s', (key, modifiers, command) => {
  expect(clipboardCommandOf(parseKey(key, modifiers))).toBe(command)
})
