import { z } from 'zod'
import { ToolError } from '../errors.ts'
import { LIMITS } from '../limits.ts'
import { ACTION_TOOLS } from './action-tools.ts'
import { type Fields, nameMarked } from './argument.ts'
import { batch, type StepTool } from './batch.ts'
import { DATA_TOOLS } from './data-tools.ts'
import type { Declaration, Infer } from './declaration.ts'
import { DEVELOPER_TOOLS } from './developer-tools.ts'
import { FLOW_TOOLS, type FlowTool } from './flow-tools.ts'
import { READING_TOOLS } from './reading-tools.ts'
import { TAB_TOOLS } from './tab-tools.ts'

export { STEP_TOOLS, type StepTool } from './batch.ts'
export type { FlowTool } from './flow-tools.ts'

/** Every tool. The MCP listing, the subcommands, the SDK's types, results and the tool reference all come from here. */
export const TOOLS = {
  ...TAB_TOOLS,
  ...READING_TOOLS,
  ...ACTION_TOOLS,
  ...DATA_TOOLS,
  ...DEVELOPER_TOOLS,
  ...FLOW_TOOLS,
  batch,
}

type Tools = typeof TOOLS
export type ToolName = keyof Tools
type Declared<Name extends ToolName> = Infer<Tools[Name]['shape']>

export type Step = { [Name in StepTool]: { tool: Name } & Omit<Declared<Name>, 'tabId'> }[StepTool]
export type Arguments<Name extends ToolName> = Name extends 'batch'
  ? Omit<Declared<Name>, 'steps'> & { steps: Step[] }
  : Declared<Name>
export type Call<Among extends ToolName = ToolName> = { [Name in Among]: { tool: Name; args: Arguments<Name> } }[Among]

/** A tool's own result fields, which its handler returns. */
export type Output<Name extends ToolName> = Infer<NonNullable<Tools[Name]['output']>>

type RequiredIn<Shape> = { [Field in keyof Shape]: Shape[Field] extends z.ZodOptional ? never : Field }[keyof Shape]

/** The names of the fields that a tool's result always has on success. `promisedFields` gives the same at run time. */
export type PromisedField<Name extends ToolName> =
  RequiredIn<NonNullable<Tools[Name]['output']>> | (true extends Tools[Name]['opensTab'] ? 'tabId' : never)

/** What the host has worked out for a tool's handler. */
export type Prepared<Name extends ToolName> = Infer<NonNullable<Tools[Name]['prepared']>>

export function isToolName(name: string): name is ToolName {
  return Object.hasOwn(TOOLS, name)
}

export function isFlowCall(call: Call): call is Call<FlowTool> {
  return Object.hasOwn(FLOW_TOOLS, call.tool)
}

export const TOOL_NAMES: ToolName[] = Object.keys(TOOLS).filter(isToolName)

export function declarationOf(name: ToolName): Declaration {
  return TOOLS[name]
}

export function promisedFields(name: ToolName): string[] {
  const { output = {}, opensTab } = declarationOf(name)
  const required = Object.keys(output).filter((field) => !(output[field] instanceof z.ZodOptional))
  return opensTab ? ['tabId', ...required] : required
}

/** How long a call may run once it leaves the queue. */
export function deadlineMs({ tool, args }: Call): number {
  return Math.min(LIMITS.deadlineMs + (declarationOf(tool).extraMs?.(args) ?? 0), LIMITS.longestDeadlineMs)
}

/** The ID of the tab that a call names, if it names one. */
export function tabNamedBy({ tool, args }: { tool: ToolName; args: Fields }): string | undefined {
  const name = nameMarked(declarationOf(tool).shape, 'isTab')
  const tabId = name && args[name]
  return typeof tabId === 'string' ? tabId : undefined
}

/** Checks a run's `prepared` against the tool's declaration. */
export function preparedFor<Name extends ToolName>(tool: Name, prepared: unknown): Prepared<Name> {
  const { data } = z.object(declarationOf(tool).prepared).safeParse(prepared ?? {})
  // It has just passed this tool's own schema, which the compiler cannot follow through the lookup.
  if (data) return data as Prepared<Name>
  throw new ToolError(
    'INVALID_ARGUMENT',
    `The host did not prepare ${tool} as the extension expects. Run \`tabreins setup\` from the newest tabreins.`,
  )
}
