import fc from 'fast-check'
import { expect, test } from 'vitest'
import { valuesFor } from '../../host/flows/inputs.ts'
import { planFlow } from '../../host/flows/plan.ts'
import { literal } from '../../host/flows/playwright/expressions.ts'
import { parseFlow } from '../../host/flows/read.ts'
import { templateOf, toPattern } from '../../host/flows/template.ts'
import { check } from './support/property.ts'

function plan(text, given = {}) {
  const file = parseFlow('a.flow.json', text)
  return planFlow(file, valuesFor(file.flow, new Map(Object.entries(given))))
}
const withStep = (step) => `{ "version": 1, "steps": [\n{ "tool": "open", "url": "localhost" },\n${step}\n] }`

test.for([
  ['{ "tool": "evaluate" }', 'tool'],
  ['{ "tool": "click", "target": { "nmae": "Save" } }', 'nmae'],
  ['{ "tool": "click", "target": {} }', 'needs a role'],
  ['{ "tool": "click", "selector": "e3" }', 'ref'],
  ['{ "tool": "fill", "target": { "name": "A" }, "value": "{{who}}" }', 'who'],
  ['{ "tool": "click", "target": { "name": "A" }, "tab": 2 }', 'no earlier step opens'],
  ['{ "tool": "open", "url": "javascript:alert(1)" }', 'http'],
  ['{ "tool": "run_flow", "path": "a.flow.json" }', 'tool'],
  ['{ "tool": "check" }', 'needs expect'],
  ['{ "tool" "click" }', ''],
])('%s is refused with its line', ([step, cause]) => {
  expect(() => plan(withStep(step))).toThrow(
    expect.objectContaining({ code: 'INVALID_FLOW', message: expect.stringMatching(new RegExp(`line 3: .*${cause}`)) }),
  )
})

test('comments and trailing commas pass, and a newer version is named', () => {
  expect(plan(withStep('// wait\n{ "tool": "reload", },'))).toHaveLength(2)
  expect(() => plan(withStep('').replace('1', '2'))).toThrow('newer tabreins')
  expect(() => plan('['.repeat(100_000))).toThrow(expect.objectContaining({ code: 'INVALID_FLOW' }))
})

test('any step is planned, or refused with a code', () => {
  const keys = fc.constantFrom('target', 'value', 'url', 'expect', 'to', 'key', 'tab', '__proto__')
  const tool = fc.constantFrom('click', 'fill', 'open', 'drag', 'check', 'press_key', 'extract')
  check(
    fc.property(tool, fc.dictionary(keys, fc.jsonValue(), { maxKeys: 2 }), (name, fields) => {
      try {
        plan(withStep(JSON.stringify({ ...fields, tool: name })))
      } catch (error) {
        expect(error.code).toBe('INVALID_FLOW')
      }
    }),
  )
})

test('any text stays itself in a template, as an input and in an export', () => {
  const awkward = fc.string({ unit: fc.constantFrom('{', '}', '{{', '}}', '*', 'a', "'", '\\', '\n', '\u2028', '`') })
  check(
    fc.property(awkward, (text) => {
      const values = new Map([['a', text]])
      expect(toPattern(templateOf([{ literal: text }]), values)).toEqual([text])
      expect(toPattern('{{a}}', values)).toEqual([text])
      expect(new Function(`return ${literal(text)}`)()).toBe(text)
    }),
  )
})

test('a secret input is masked in the words of a step, in an address too', () => {
  const text =
    '{ "version": 1, "inputs": { "key": { "secret": true } }, "steps": [{ "tool": "open", "url": "http://localhost/in/{{key}}" }] }'
  expect(plan(text, { key: 'p@ss+word==' })[0].words(String)).toBe('open localhost/in/••••')
})
