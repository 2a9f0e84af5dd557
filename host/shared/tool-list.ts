import type { Tool } from '@modelcontextprotocol/server'
import { z } from 'zod'
import { marksOf } from '../../protocol/tools/argument.ts'
import type { Risk } from '../../protocol/tools/declaration.ts'
import { declarationOf, STEP_TOOLS, TOOL_NAMES, type ToolName } from '../../protocol/tools/index.ts'

type Schema = z.core.JSONSchema.JSONSchema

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

/** A bound beyond this only keeps nonsense out, and nobody needs to be told of it. */
const NOTABLE_BOUND = 100_000

const ANNOTATIONS: Record<Risk, Tool['annotations']> = {
  readOnly: { readOnlyHint: true },
  harmless: { readOnlyHint: false, destructiveHint: false },
  destructive: { readOnlyHint: false, destructiveHint: true },
}

function flatten(schema: z.core.JSONSchema._JSONSchema | undefined): Flat {
  if (typeof schema !== 'object') return { type: 'string' }
  // Providers refuse alternatives, so a union is published as its first.
  const [first] = schema.anyOf ?? schema.oneOf ?? []
  if (first) return flatten(first)
  const { type = 'string', enum: values, minimum = 0, maximum = Infinity, items } = schema
  const flat: Flat = { type: String([type].flat()[0]) }
  if (values && flat.type === 'string') flat.enum = values.map(String)
  if (minimum > 1) flat.minimum = minimum
  if (maximum <= NOTABLE_BOUND) flat.maximum = maximum
  if (flat.type === 'array') flat.items = flatten([items].flat()[0])
  return schema.properties ? flattenObject(schema) : flat
}

function flattenObject({ properties: fields = {}, required = [] }: Schema): Flat & { type: 'object' } {
  const properties = Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, flatten(field)]))
  return required.length > 0 ? { type: 'object', properties, required } : { type: 'object', properties }
}

/** Every step tool's arguments in one object, but for the tab, which the batch names. */
function anyStep(): z.ZodObject {
  const fields = STEP_TOOLS.flatMap((tool) => Object.entries(declarationOf(tool).shape))
  const own = Object.fromEntries(fields.filter(([, schema]) => !marksOf(schema).isTab))
  return z.object({ tool: z.enum(STEP_TOOLS), ...z.object(own).partial().shape })
}

export function describeTool(name: ToolName): Tool {
  const { description, shape, risk } = declarationOf(name)
  const fields = Object.entries(shape).map(([key, schema]) => [
    key,
    marksOf(schema).isSteps ? z.array(anyStep()) : schema,
  ])
  const inputSchema = flattenObject(z.toJSONSchema(z.object(Object.fromEntries(fields)), { io: 'input' }))
  return { name, description, inputSchema, annotations: ANNOTATIONS[risk] }
}

export function listTools(): Tool[] {
  return TOOL_NAMES.map(describeTool)
}
