import { z } from 'zod'
import { LIMITS } from '../limits.ts'
import { ACTION_TOOLS } from './action-tools.ts'
import { argument, type Fields } from './argument.ts'
import { type Declaration, declare, resultSchemaOf } from './declaration.ts'
import { asAction, inTab } from './fields.ts'
import { READING_TOOLS } from './reading-tools.ts'
import { TAB_TOOLS } from './tab-tools.ts'

const CANDIDATES = { ...ACTION_TOOLS, ...READING_TOOLS, ...TAB_TOOLS }
type Candidates = typeof CANDIDATES

export type StepTool = {
  [Name in keyof Candidates]: true extends Candidates[Name]['isStep'] ? Name : never
}[keyof Candidates]

const declarations: Record<string, Declaration> = CANDIDATES

export const STEP_TOOLS: StepTool[] = Object.keys(declarations).filter(
  (name): name is StepTool => declarations[name]?.isStep === true,
)

function timeFor(step: Fields & { tool: StepTool }): number {
  const { extraMs, stepMs }: Declaration = CANDIDATES[step.tool]
  return (extraMs?.(step) ?? 0) + (stepMs?.(step) ?? LIMITS.actionableMs + LIMITS.settleMs)
}

export const batch = declare({
  description: 'Run steps (tool plus its arguments) until one fails. Best for forms.',
  effect: 'acts',
  risk: 'destructive',
  example: `t1abc '[{"tool":"fill","selector":"e4","value":"Ada"},{"tool":"click","selector":"e5"}]'`,
  shape: {
    ...inTab,
    steps: argument(
      z
        .array(z.looseObject({ tool: z.enum(STEP_TOOLS) }))
        .min(1)
        .max(LIMITS.batchSteps),
      'a list of objects, each a tool and its arguments',
      { isSteps: true },
    ),
    ...asAction,
  },
  extraMs: ({ steps }) => steps.reduce((sum, step) => sum + timeFor(step), 0),
  requested: ({ steps }) => steps.length,
  output: { steps: z.array(resultSchemaOf(CANDIDATES)) },
  icon: 'list',
  verbs: ['run', 'Running', 'Ran'],
  summary: ({ steps }) => (steps.length === 1 ? 'a step' : `${steps.length} steps`),
})
