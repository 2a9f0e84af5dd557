import { z } from 'zod'
import { ToolError } from '../errors.ts'
import { LIMITS } from '../limits.ts'
import { byteLength, clip } from '../text.ts'
import { type Fields, isBlank, marksOf, nameMarked, withoutOptional } from './argument.ts'
import { coerce } from './coerce.ts'
import { type Call, declarationOf, isToolName, TOOL_NAMES, type ToolName, tabNamedBy } from './index.ts'

const fieldsSchema = z.record(z.string(), z.unknown())
const stepsSchema = z.array(fieldsSchema)
const NOTHING = /^\s*(null|undefined)\s*$/
const NO_NAME = /^\s*(null|undefined|none|false)\s*$/i
const schemas = new Map<ToolName, z.ZodObject>()

function schemaOf(tool: ToolName): z.ZodObject {
  const schema = schemas.get(tool) ?? z.object(declarationOf(tool).shape)
  schemas.set(tool, schema)
  return schema
}

function isLeftOut(schema: z.core.$ZodType, value: unknown, given: Fields): boolean {
  if (value === null || value === undefined) return true
  const { isName } = marksOf(schema)
  if (isName && typeof value === 'boolean') return true
  // In free text, such as a value to fill in, these are words like any other.
  const isFreeText = withoutOptional(schema) instanceof z.ZodString && !isName
  const mayBeLeftOut = schema instanceof z.ZodOptional && !isFreeText
  if (mayBeLeftOut && typeof value === 'string' && (isName ? NO_NAME : NOTHING).test(value)) return true
  return isBlank(value) && !marksOf(schema).meansBlank?.(value, given)
}

/** Models send an object where the argument is JSON text, or a list of `name=value`. */
function inMarkedForm(schema: z.core.$ZodType, value: unknown): unknown {
  const { isJsonText, isPairs } = marksOf(schema)
  if (typeof value !== 'object' || value === null) return value
  if (isPairs && !Array.isArray(value)) return Object.entries(value).map(([name, own]) => `${name}=${own ?? ''}`)
  return isJsonText ? JSON.stringify(value) : value
}

function refusal(tool: ToolName, subject: string, issue: z.core.$ZodIssue, given: Fields): ToolError {
  const name = issue.path.join('.')
  if (issue.code === 'custom' && issue.params?.tooLarge) {
    return new ToolError('TOO_LARGE', `${subject}: ${name} ${issue.message}. Send less.`)
  }
  if (issue.code === 'invalid_type' && issue.expected === 'string' && typeof issue.input === 'number') {
    const advice = 'so it may have lost digits on the way. Send it as a string, in quotes.'
    return new ToolError('INVALID_ARGUMENT', `${subject}: ${name} is a number that is too long for JSON, ${advice}`)
  }
  const list = nameMarked(declarationOf(tool).shape, 'isSteps')
  const steps = list && given[list]
  if (name === `${list}.0` && Array.isArray(steps) && typeof steps[0] === 'string') {
    const example = '[{"tool":"click","selector":"e1"}]'
    return new ToolError('INVALID_ARGUMENT', `${subject}: ${list} is not a JSON list of objects, such as ${example}.`)
  }
  const problem = issue.path.length === 1 && !(name in given) ? 'is required' : `is wrong: ${issue.message}`
  return new ToolError('INVALID_ARGUMENT', `${subject}: ${name} ${problem}.`)
}

function parseArguments(tool: ToolName, given: Fields, subject: string): Fields {
  const { shape, check } = declarationOf(tool)
  const tidy: Fields = {}
  for (const name of Object.keys(given)) {
    const schema = Object.hasOwn(shape, name) ? shape[name] : undefined
    if (!schema) {
      const valid = Object.keys(shape).join(', ') || 'none'
      throw new ToolError('INVALID_ARGUMENT', `${subject} has no argument "${clip(name, 40)}". Valid: ${valid}.`)
    }
    const value = inMarkedForm(schema, given[name])
    if (!isLeftOut(schema, value, given)) tidy[name] = coerce(schema, value)
  }
  const { data, error } = schemaOf(tool).safeParse(tidy, { reportInput: true })
  if (error?.issues[0]) throw refusal(tool, subject, error.issues[0], tidy)
  const args = data ?? {}
  const problem = check?.(args)
  if (problem) throw new ToolError('INVALID_ARGUMENT', `${subject} ${problem}.`)
  return args
}

function parseStep({ tool: toolName, ...given }: Fields, index: number, tabId: string | undefined): Fields {
  const tool = toolNamed(String(toolName))
  const subject = `Step ${index + 1} (${tool})`
  const { shape } = declarationOf(tool)
  const tab = nameMarked(shape, 'isTab')
  if (!tab) throw new Error(`${tool} is declared as a step, and has no argument for its tab.`)
  if (!isBlank(given[tab]) && given[tab] !== tabId) {
    throw new ToolError('INVALID_ARGUMENT', `${subject} names another tab. A batch works in one tab.`)
  }
  // Steps are published as one flat object, so a strict model sends every other tool's arguments as blanks.
  const own = Object.entries(given).filter(([name, value]) => name in shape || !isBlank(value))
  const { [tab]: _, ...args } = parseArguments(tool, { ...Object.fromEntries(own), [tab]: tabId }, subject)
  return { tool, ...args }
}

function toolNamed(name: string): ToolName {
  if (isToolName(name)) return name
  throw new ToolError('INVALID_ARGUMENT', `There is no tool "${clip(name, 40)}". Tools: ${TOOL_NAMES.join(', ')}.`)
}

/** Checks a call from any client and returns it in clean form. Parsing a clean call changes nothing. */
export function parseCall(toolName: string, rawArguments: unknown): Call {
  const tool = toolNamed(toolName)
  const given = fieldsSchema.safeParse(rawArguments ?? {}).data
  if (!given) throw new ToolError('INVALID_ARGUMENT', `${tool} takes its arguments as one object.`)
  if (byteLength(JSON.stringify(given)) > LIMITS.callBytes) {
    throw new ToolError('TOO_LARGE', `${tool}: the call is larger than 4 MB. Split it up.`)
  }
  const args = parseArguments(tool, given, tool)
  const list = nameMarked(declarationOf(tool).shape, 'isSteps')
  if (list)
    args[list] = stepsSchema.parse(args[list]).map((step, index) => parseStep(step, index, tabNamedBy({ tool, args })))
  // The arguments have just passed this tool's own schema, which the compiler cannot follow through the lookup.
  return { tool, args } as Call
}
