import type { Tool } from '@modelcontextprotocol/server'
import { z } from 'zod'
import type { Effect } from '../../protocol/tools/declaration.ts'
import { declarationOf, STEP_TOOLS, TOOL_NAMES, type ToolName } from '../../protocol/tools/index.ts'

/** The subset of JSON Schema that every model provider accepts. */
type Flat = {
  type: string
  enum?: string[]
  minimum?: number
  maximum?: number
  items?: Flat
  properties?: Record<string, Flat>
  required?: string[]
}

/** A bound beyond this is a guard that no model needs to be told of. */
const NOTABLE_BOUND = 100_000

const ANNOTATIONS: Record<Effect, Tool['annotations']> = {
  reads: { readOnlyHint: true },
  navigates: { readOnlyHint: false, destructiveHint: false },
  acts: { readOnlyHint: false, destructiveHint: true },
  closes: { readOnlyHint: false, destructiveHint: true },
}

function flatNumber({ format, minValue, maxValue }: z.ZodNumber): Flat {
  const flat: Flat = { type: format === 'safeint' ? 'integer' : 'number' }
  if (minValue !== null && minValue > 1) flat.minimum = minValue
  if (maxValue !== null && maxValue <= NOTABLE_BOUND) flat.maximum = maxValue
  return flat
}

/** Every step tool's arguments in one object. The batch names the tab. */
function stepShape(): z.ZodRawShape {
  const fields = STEP_TOOLS.flatMap((tool) => Object.entries(declarationOf(tool).shape))
  const optional = fields.filter(([name]) => name !== 'tabId').map(([name, schema]) => [name, z.optional(schema)])
  return { tool: z.enum(STEP_TOOLS), ...Object.fromEntries(optional) }
}

function flatField(schema: z.core.$ZodType): Flat {
  if (schema instanceof z.ZodOptional) return flatField(schema.unwrap())
  if (schema instanceof z.ZodString) return { type: 'string' }
  if (schema instanceof z.ZodBoolean) return { type: 'boolean' }
  if (schema instanceof z.ZodNumber) return flatNumber(schema)
  if (schema instanceof z.ZodEnum) return { type: 'string', enum: schema.options.map(String) }
  if (schema instanceof z.ZodArray) return { type: 'array', items: flatField(schema.element) }
  if (schema instanceof z.ZodObject) return flatObject(stepShape())
  throw new Error('A tool declares an argument of a type that cannot be published.')
}

function flatObject(shape: z.ZodRawShape): Flat & { type: 'object' } {
  const fields = Object.entries(shape)
  const required = fields.filter(([, schema]) => !(schema instanceof z.ZodOptional)).map(([name]) => name)
  const properties = Object.fromEntries(fields.map(([name, schema]) => [name, flatField(schema)]))
  return required.length > 0 ? { type: 'object', properties, required } : { type: 'object', properties }
}

export function describeTool(name: ToolName): Tool {
  const { description, shape, effect } = declarationOf(name)
  return { name, description, inputSchema: flatObject(shape), annotations: ANNOTATIONS[effect] }
}

export function listTools(): Tool[] {
  return TOOL_NAMES.map(describeTool)
}
