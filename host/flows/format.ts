import { basename } from 'node:path'
import { z } from 'zod'
import { expectationSchemaOf, targetSchemaOf } from '../../protocol/flows/step.ts'
import { LIMITS } from '../../protocol/limits.ts'
import { marksOf } from '../../protocol/tools/argument.ts'
import { declarationOf, TOOL_NAMES, type ToolName } from '../../protocol/tools/index.ts'

// A flow's file. It is stored: a field may be added, and none may change its meaning.

export const FLOW_FILE: RegExp = /\.flow\.json$/i
export const INPUT_NAME: RegExp = /^[\p{L}_][\p{L}\p{N}_-]{0,63}$/u

const template = z.string().max(LIMITS.locatorBytes)
export const fileTargetSchema = targetSchemaOf(template)
export type FileTarget = z.infer<typeof fileTargetSchema>
const expectationSchema = expectationSchemaOf(template)
export type FileExpectation = z.infer<typeof expectationSchema>

const inputSchema = z.strictObject({
  default: z.string().optional().describe('Without it, the input is required'),
  secret: z.boolean().optional().describe('It is masked wherever it turns up'),
})

const tabNumber = z.int().min(1).max(LIMITS.flowSteps)

/** What any step may have, beside its tool's own arguments. */
const stepShape = {
  tab: tabNumber.optional().describe('Which of its tabs, in the order of opening. By default the first'),
  opens: tabNumber.optional().describe('The number of the tab that this step makes the page open'),
  expect: z.array(expectationSchema).max(20).optional(),
  waitMs: z
    .int()
    .min(0)
    .max(30_000)
    .optional()
    .describe('How long to wait for the element and the outcome (default: 10,000)'),
  staysBusy: z.boolean().optional().describe('The page keeps a request open after it, which is not waited for'),
  note: z.string().max(LIMITS.questionChars).optional(),
}

/** `check` only waits for what it expects. At `manual` a replay stops, for someone to do that step. */
const OWN_STEPS = ['check', 'manual'] as const

/** The tools whose calls can become steps. */
const FLOW_STEP_TOOLS: ToolName[] = TOOL_NAMES.filter((name) => {
  const { effect, inFlow, shape } = declarationOf(name)
  const isOne = !Object.values(shape).some((schema) => marksOf(schema).isSteps)
  return isOne && (inFlow ? inFlow.length > 0 || inFlow({}) === true : effect !== 'reads')
})

const stepSchema = z.looseObject({ tool: z.enum([...FLOW_STEP_TOOLS, ...OWN_STEPS]), ...stepShape })
export type FileStep = z.infer<typeof stepSchema>

const flowShape = {
  $schema: z.string().optional(),
  version: z.literal(1, { error: 'must be the number 1; a higher version needs a newer tabreins' }),
  name: z.string().max(LIMITS.titleChars).optional(),
  inputs: z.record(z.string().regex(INPUT_NAME), inputSchema).optional(),
}
export const flowSchema = z.strictObject({ ...flowShape, steps: z.array(stepSchema).min(1).max(LIMITS.flowSteps) })
export type Flow = z.infer<typeof flowSchema>

/** A step's arguments for its tool. */
export function argumentsOf(step: FileStep): Record<string, unknown> {
  return Object.fromEntries(Object.entries(step).filter(([name]) => name !== 'tool' && !Object.hasOwn(stepShape, name)))
}

/** The arguments that name an element, by the key under which a file describes it. */
export function elementArguments(tool: ToolName): Record<string, string> {
  const entries = Object.entries(declarationOf(tool).shape).flatMap(([name, schema]) => {
    const { isTarget, isElement } = marksOf(schema)
    return isTarget ? [['target', name]] : isElement ? [[name, name]] : []
  })
  return Object.fromEntries(entries)
}

/** For editors and other programs. Reading a file checks each step against its tool's own declaration. */
export function flowJsonSchema(): object {
  const target = fileTargetSchema
  const ofTool = (tool: ToolName): z.ZodObject => {
    const own = Object.entries(declarationOf(tool).shape).filter(
      ([, schema]) => !marksOf(schema).isTab && !marksOf(schema).isLiveOnly,
    )
    const shape = Object.fromEntries(
      own.map(([name, schema]) => [name, marksOf(schema).isTarget ? z.optional(schema) : schema]),
    )
    const elements = Object.keys(elementArguments(tool)).map((key) => [
      key,
      (key === 'target' ? target : z.union([target, z.string()])).optional(),
    ])
    return z.strictObject({ tool: z.literal(tool), ...shape, ...Object.fromEntries(elements), ...stepShape })
  }
  const step = z.union([...FLOW_STEP_TOOLS.map(ofTool), z.strictObject({ tool: z.enum(OWN_STEPS), ...stepShape })])
  const file = z.strictObject({ ...flowShape, steps: z.array(step).min(1).max(LIMITS.flowSteps) })
  return { title: 'A tabreins flow', ...z.toJSONSchema(file, { io: 'input', reused: 'ref' }) }
}

/** A flow is named after its file. */
export function flowName(path: string): string {
  return basename(path).replace(FLOW_FILE, '')
}
