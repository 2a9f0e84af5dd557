import { z } from 'zod'
import { LIMITS } from '../limits.ts'
import { ACTION_TOOLS } from './action-tools.ts'
import { type Declaration, declare } from './declaration.ts'
import { asAction, inTab } from './fields.ts'
import { READING_TOOLS } from './reading-tools.ts'
import { TAB_TOOLS } from './tab-tools.ts'

export const STEP_TOOLS = [
  'click',
  'hover',
  'press_key',
  'fill',
  'type',
  'select',
  'scroll',
  'wait_for',
  'observe',
] as const
export type StepTool = (typeof STEP_TOOLS)[number]

const batch = declare({
  description:
    'Run steps in order in one call, stopping at the first failure. A step is tool plus its arguments, without tabId. Best for forms.',
  effect: 'acts',
  verbs: ['run', 'Running', 'Ran'],
  example: `t1abc '[{"tool":"fill","selector":"e4","value":"Ada"},{"tool":"click","selector":"e5"}]'`,
  shape: {
    ...inTab,
    // Each step is checked against its own tool's declaration by parseCall.
    steps: z
      .array(z.looseObject({ tool: z.enum(STEP_TOOLS) }))
      .min(1)
      .max(LIMITS.batchSteps),
    ...asAction,
  },
})

/** Every tool. The MCP listing, the subcommands, the SDK's types and the tool reference all come from here. */
export const TOOLS = { ...TAB_TOOLS, ...READING_TOOLS, ...ACTION_TOOLS, batch }

export type ToolName = keyof typeof TOOLS
type Declared<Name extends ToolName> = z.infer<z.ZodObject<(typeof TOOLS)[Name]['shape']>>

export type Step = { [Name in StepTool]: { tool: Name } & Omit<Declared<Name>, 'tabId'> }[StepTool]
export type Arguments<Name extends ToolName> = Name extends 'batch'
  ? Omit<Declared<Name>, 'steps'> & { steps: Step[] }
  : Declared<Name>
export type Call<Among extends ToolName = ToolName> = { [Name in Among]: { tool: Name; args: Arguments<Name> } }[Among]

export function isToolName(name: string): name is ToolName {
  return Object.hasOwn(TOOLS, name)
}

export const TOOL_NAMES: ToolName[] = Object.keys(TOOLS).filter(isToolName)

export function declarationOf(name: ToolName): Declaration {
  return TOOLS[name]
}

const STEP_MS = LIMITS.actionableMs + LIMITS.settleMs

function extraMs(tool: ToolName, args: Record<string, unknown>): number {
  return declarationOf(tool).extraMs?.(args) ?? 0
}

/** How long a call may run once it leaves the queue. */
export function deadlineMs(call: Call): number {
  let extra = extraMs(call.tool, call.args)
  for (const step of call.tool === 'batch' ? call.args.steps : []) {
    extra += extraMs(step.tool, step) + (step.tool === 'wait_for' ? (step.timeoutMs ?? LIMITS.waitForMs) : STEP_MS)
  }
  return Math.min(LIMITS.deadlineMs + extra, LIMITS.longestDeadlineMs)
}
