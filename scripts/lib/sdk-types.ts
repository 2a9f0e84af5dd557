import { cp, mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { z } from 'zod'
import { ERROR_CODES, resultSchema } from '../../protocol/result.ts'
import { marksOf } from '../../protocol/tools/argument.ts'
import { declarationOf, promisedFields, STEP_TOOLS, TOOL_NAMES, type ToolName } from '../../protocol/tools/index.ts'
import { tsc } from './tsc.ts'

function union(values: readonly unknown[]): string {
  return values.map((value) => JSON.stringify(value)).join(' | ')
}

function block(lines: string[]): string {
  return `{\n${lines.join('\n').replace(/^/gm, '  ')}\n}`
}

function field(name: string, schema: z.core.$ZodType): string {
  return schema instanceof z.ZodOptional
    ? `${name}?: ${typeOf(schema.unwrap())} | undefined`
    : `${name}: ${typeOf(schema)}`
}

function typeOf(schema: z.core.$ZodType): string {
  if (schema instanceof z.ZodObject) return block(Object.entries(schema.shape).map(([name, of]) => field(name, of)))
  if (schema instanceof z.ZodArray) return `Array<${typeOf(schema.element)}>`
  if (schema instanceof z.ZodRecord) return `Record<string, ${typeOf(schema.valueType)}>`
  if (schema instanceof z.ZodUnion) return schema.options.map(typeOf).join(' | ')
  if (schema instanceof z.ZodEnum) return union(schema.options)
  if (schema instanceof z.ZodLiteral) return union([...schema.values])
  const known = z.globalRegistry.get(schema)?.known
  if (Array.isArray(known)) return union(known)
  const { type } = schema._zod.def
  if (['string', 'number', 'boolean'].includes(type)) return type
  throw new Error(`The SDK's types cannot express a zod ${type} yet.`)
}

function argumentsOf(tool: ToolName): string {
  const fields = Object.entries(declarationOf(tool).shape).flatMap(([name, schema]) => [
    `/** ${marksOf(schema).help} */`,
    marksOf(schema).isSteps ? `${name}: Step[]` : field(name, schema),
  ])
  return `${tool}: ${block(fields)}`
}

/** What host/client/sdk-types.ts infers from zod, spelled out. */
export function plainTypes(): string {
  const steps = STEP_TOOLS.map((tool) => `\n  | ({ tool: "${tool}" } & Omit<ToolArguments["${tool}"], "tabId">)`)
  return [
    `export type ErrorCode = ${union(ERROR_CODES)}`,
    `export type WireResult = ${typeOf(resultSchema)}`,
    `export type Promised = ${block(TOOL_NAMES.map((tool) => `${tool}: ${union(promisedFields(tool)) || 'never'}`))}`,
    `export type Step =${steps.join('')}`,
    `export type ToolArguments = ${block(TOOL_NAMES.map(argumentsOf))}\n`,
  ].join('\n\n')
}

/** Writes the SDK's declarations, which import nothing from outside `folder`. */
export async function writeSdkTypes(folder: string): Promise<void> {
  const emitted = await mkdtemp(join(tmpdir(), 'tabreins-types-'))
  try {
    if (!tsc('--project', 'tsconfig.sdk.json', '--outDir', emitted)) throw new Error('The SDK does not compile.')
    await rm(folder, { recursive: true, force: true })
    await mkdir(folder, { recursive: true })
    await cp(join(emitted, 'host/client/sdk.d.ts'), join(folder, 'sdk.d.ts'))
    await writeFile(join(folder, 'sdk-types.d.ts'), plainTypes())
  } finally {
    await rm(emitted, { recursive: true, force: true })
  }
}
