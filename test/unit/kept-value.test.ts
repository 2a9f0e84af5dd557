import { expect, test } from 'vitest'
import { wasNotKept } from '../../extension/background/acting/kept-value.ts'

test.for([
  ['1200', '$1,200.00'],
  ['1.50', '1.5'],
  ['5551234567', '+1 (555) 123-4567'],
  ['ab12', 'AB-12'],
  ['', '(___) ___'],
])('"%s" was kept by a field that held "%s" and still does', ([expected, held]) => {
  expect(wasNotKept({ before: held, expected, actual: held, isEditor: false })).toBe(false)
})

test.for([
  ['-5', '5'],
  ['1.5', '15'],
  ['new', 'renew'],
  ['', 'old'],
  ['?!', ''],
])('"%s" was not kept by a field that held "%s" and still does', ([expected, held]) => {
  expect(wasNotKept({ before: held, expected, actual: held, isEditor: false })).toBe(true)
})
