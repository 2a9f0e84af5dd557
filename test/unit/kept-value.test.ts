import fc from 'fast-check'
import { expect, test } from 'vitest'
import { lostContent, lostKeys, wasNotKept } from '../../extension/background/actions/kept-value.ts'
import { check } from './support/property.ts'

test.for([
  ['1200', '$1,200.00', 'kept'],
  ['1.50', '1.5', 'kept'],
  ['5551234567', '+1 (555) 123-4567', 'kept'],
  ['ab12', 'AB-12', 'kept'],
  ['', '(___) ___', 'kept'],
  ['-5', '5', 'rejected'],
  ['1.5', '15', 'rejected'],
  ['A+', 'A-', 'rejected'],
  ['A+', 'A', 'rejected'],
  ['C#', 'C++', 'rejected'],
  ['<5', '>5', 'rejected'],
  ['👍', '👎', 'rejected'],
  ['new', 'renew', 'rejected'],
  ['', 'old', 'rejected'],
  ['?!', '', 'rejected'],
])('"%s" in a field that held "%s" and still does counts as %s', ([expected, held, verdict]) => {
  expect(wasNotKept({ before: held, expected, actual: held, isEditor: false })).toBe(verdict === 'rejected')
})

test.for([
  ['ABCDEFGH12345', 'ABCDEFGH', true],
  ['Zoë Müller', 'Zo Mller', true],
  ['12.75', '12', true],
  ['1,5', '15', true],
  ['Yes!!!', 'Yes', true],
  ['1200', '$1,200.00', false],
  ['5551234567', '(555) 123-4567', false],
  ['+44 20 7946 0000', '020 7946 0000', false],
  ['4242 4242 4242 4242', '4242424242424242', false],
  ['1234', '1.234 €', false],
  ['1234567', '1.234.567,00', false],
  ['0112', '01.12', false],
  ['1234', '12.34', true],
  ['007', '7', false],
  [' ada ', 'Ada', false],
  ['2026-01-05', '5 Jan 2026', false],
])('"%s" kept as "%s" lost content: %s', ([expected, actual, isLost]) => {
  expect(lostContent(expected, actual)).toBe(isLost)
})

test('a value whose symbol the page swaps for another is rejected, whatever the field held', () => {
  expect(wasNotKept({ before: '', expected: 'A+', actual: 'A-', isEditor: false })).toBe(true)
  expect(wasNotKept({ before: '', expected: 'a+', actual: 'A+', isEditor: false })).toBe(false)
})

test.for([
  ['1234567890123', '12345678', true],
  ['1,5', '15', true],
  ['more', '', true],
  ['5551234567', '(555) 123-4567', false],
  ['red, green', 'green', false],
  ['hello\nand', 'and', false],
  ['one\ntwo', 'one\ntwo', false],
  ['query\n', 'query', false],
])('typing %j that enters %j lost keys: %s', ([typed, entered, isLost]) => {
  expect(lostKeys(typed, entered)).toBe(isLost)
})

test('a word loses content whenever it is cut, and never by spaces or capitals', () => {
  check(
    fc.property(fc.stringMatching(/^[a-z][a-z1-9]{1,30}$/), fc.nat(), (word, place) => {
      const at = 1 + (place % (word.length - 1))
      expect(lostContent(word, word.slice(0, at))).toBe(true)
      expect(lostContent(word, `${word.slice(0, at)} ${word.slice(at)}`.toUpperCase())).toBe(false)
    }),
  )
})
