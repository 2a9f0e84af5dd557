import { ToolError } from '../../protocol/errors.ts'
import { clip } from '../../protocol/text.ts'
import type { Flow } from './format.ts'
import type { Values } from './template.ts'

/** People write `First Name` for `first_name`. */
export function bareName(name: string): string {
  return name
    .normalize()
    .toLowerCase()
    .replace(/[\s_-]+/g, '')
}

/** A list of `name=value`. */
export function parsePairs(pairs: string[] = []): Map<string, string> {
  const values = new Map<string, string>()
  for (const pair of pairs) {
    const at = pair.indexOf('=')
    const name = pair.slice(0, Math.max(at, 0)).trim().normalize()
    if (!name) throw new ToolError('INVALID_ARGUMENT', 'Give each input as name=value, such as customer=Ada.')
    if (values.has(name)) throw new ToolError('INVALID_ARGUMENT', `The input "${clip(name, 64)}" is given twice.`)
    values.set(name, pair.slice(at + 1))
  }
  return values
}

export function variableFor(name: string): string {
  return `TABREINS_INPUT_${name.toUpperCase().replaceAll('-', '_')}`
}

/** What the environment has for a flow's inputs, which is where CI keeps its secrets. */
export function inputsFromEnvironment({ inputs = {} }: Flow): Map<string, string> {
  const entries = Object.keys(inputs).map((name) => [name, process.env[variableFor(name)]] as const)
  return new Map(entries.flatMap(([name, value]) => (value === undefined ? [] : [[name, value]])))
}

/** A value for each of a flow's inputs: the one given, or else its default. */
export function valuesFor({ inputs = {} }: Flow, given: Values): Values {
  const names = Object.keys(inputs)
  const values = new Map(
    Object.entries(inputs).flatMap(([name, input]) => (input.default === undefined ? [] : [[name, input.default]])),
  )
  for (const [typed, value] of given) {
    const name = names.find((one) => one === typed) ?? names.find((one) => bareName(one) === bareName(typed))
    const valid = names.length > 0 ? `Its inputs are: ${names.join(', ')}.` : 'It has none.'
    if (!name) throw new ToolError('INVALID_ARGUMENT', `The flow has no input "${clip(typed, 64)}". ${valid}`)
    values.set(name, value)
  }
  const missing = names.filter((name) => !values.has(name))
  if (missing.length === 0) return values
  throw new ToolError(
    'INVALID_ARGUMENT',
    `The flow needs a value for ${missing.join(', ')}. Give it in inputs, as name=value.`,
  )
}
