import { expect, test } from 'vitest'
import { wasNotKept } from '../../extension/background/actions/kept-value.ts'

test.for([
  ['1200', '$1,200.00', 'kept'],
  ['1.50', '1.5', 'kept'],
  ['5551234567', '+1 (555) 123-4567', 'kept'],
  ['ab12', 'AB-12', 'kept'],
  ['', '(___) ___', 'kept'],
  ['-5', '5', 'rejected'],
  ['1.5', '15', 'rejected'],
  ['new', 'renew', 'rejected'],
  ['', 'old', 'rejected'],
  ['?!', '', 'rejected'],
])('"%s" in a field that held "%s" and still does counts as %s', ([expected, held, verdict]) => {
  expect(wasNotKept({ before: held, expected, actual: held, isEditor: false })).toBe(verdict === 'rejected')
})
