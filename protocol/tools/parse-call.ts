import { z } from 'zod'
import { ToolError } from '../errors.ts'
import { parseKey } from '../keys.ts'
import { LIMITS } from '../limits.ts'
import { byteLength, clip } from '../text.ts'
import { forgive } from './forgive.ts'
import { type Call, declarationOf, isToolName, TOOL_NAMES, type ToolName } from './index.ts'

type Fields = Record<string, unknown>

const fieldsSchema = z.record(z.string(), z.unknown())
const stepsSchema = z.array(fieldsSchema)
const schemas = new Map<ToolName, z.ZodObject>()

function schemaOf(tool: ToolName): z.ZodObject {
  const schema = schemas.get(tool) ?? z.object(declarationOf(tool).shape)
  schemas.set(tool, schema)
  return schema
}

function isBlank(value: unknown): boolean {
  return value === null || value === undefined || value === '' || (Array.isArray(value) && value.length === 0)
}

/** Models fill unused arguments with null, "" or []. Only an empty choice in `select` means something. */
function isLeftOut(tool: ToolName, name: string, given: Fields): boolean {
  const value = given[name]
  if (value === null || value === undefined) return true
  if (tool === 'fill' && name === 'value') return false
  if (tool === 'select' && name === 'value') return value === '' && !isBlank(given.values)
  if (tool === 'select' && name === 'values') return value === '' || (isBlank(value) && typeof given.value === 'string')
  return isBlank(value)
}

function refusal(subject: string, issue: z.core.$ZodIssue, given: Fields): ToolError {
  const name = issue.path.join('.')
  if (issue.code === 'custom' && issue.params?.tooLarge) {
    return new ToolError('TOO_LARGE', `${subject}: ${name} ${issue.message}. Send less.`)
  }
  if (name === 'steps.0' && Array.isArray(given.steps) && typeof given.steps[0] === 'string') {
    const example = '[{"tool":"click","selector":"e1"}]'
    return new ToolError('INVALID_ARGUMENT', `${subject}: steps is not a JSON list of objects, such as ${example}.`)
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
    if (!isLeftOut(tool, name, given)) tidy[name] = forgive(schema, given[name])
  }
  const { data, error } = schemaOf(tool).safeParse(tidy)
  if (error?.issues[0]) throw refusal(subject, error.issues[0], tidy)
  const args = data ?? {}
  const problem = check?.(args)
  if (problem) throw new ToolError('INVALID_ARGUMENT', `${subject} ${problem}.`)
  if (typeof args.key === 'string') parseKey(args.key, Array.isArray(args.modifiers) ? args.modifiers : [])
  return args
}

function parseSteps(batch: Fields): Fields[] {
  return stepsSchema.parse(batch.steps).map(({ tool, ...given }, index) => {
    const name = toolNamed(String(tool))
    const subject = `Step ${index + 1} (${name})`
    if (!isBlank(given.tabId) && given.tabId !== batch.tabId) {
      throw new ToolError('INVALID_ARGUMENT', `${subject} names another tab. A batch works in one tab.`)
    }
    // Steps are published as one flat object, so a strict model sends every other tool's arguments as blanks.
    const own = Object.entries(given).filter(([key, value]) => key in declarationOf(name).shape || !isBlank(value))
    const { tabId: _, ...args } = parseArguments(name, { ...Object.fromEntries(own), tabId: batch.tabId }, subject)
    return { tool: name, ...args }
  })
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
  if (tool === 'batch') args.steps = parseSteps(args)
  // The arguments have just passed this tool's own schema, which the compiler cannot follow through the lookup.
  return { tool, args } as Call
}
