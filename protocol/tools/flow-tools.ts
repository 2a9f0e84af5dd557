import { z } from 'zod'
import { LIMITS } from '../limits.ts'
import { ownText } from '../text-kinds.ts'
import { argument } from './argument.ts'
import { tableSchema } from './data-tools.ts'
import { declare } from './declaration.ts'
import { fieldValue, locator, optionalLocator, resultText, savedFileSchema } from './fields.ts'
import { line, own } from './rendering.ts'

const path = argument(locator, 'a file that ends in .flow.json, from the project root')
const pairs = z.array(fieldValue).max(LIMITS.flowInputs).optional()
const stepNumber = z.int().min(1).optional()

function checkPairs({ inputs = [] }: { inputs?: string[] }): string | undefined {
  return inputs.every((pair) => pair.includes('=')) ? undefined : 'takes each input as name=value, such as customer=Ada'
}

export const FLOW_TOOLS = {
  save_flow: declare({
    description: 'Save the steps so far as a *.flow.json. inputs (name=value) turns used values into inputs.',
    effect: 'reads',
    risk: 'destructive',
    example: 'refund.flow.json --inputs order=1042',
    shape: {
      path,
      tabId: argument(optionalLocator, 'only the steps in this tab, and in those that it opened', { isName: true }),
      from: argument(stepNumber, 'leave out the steps before this one, as the result numbers them'),
      inputs: argument(pairs, 'name=value: the value that was used becomes that input', {
        isSensitive: true,
        isPairs: true,
      }),
    },
    check: checkPairs,
    output: { flow: z.object({ path: ownText(), steps: z.number(), inputs: z.array(ownText()) }), text: resultText },
    render: {
      flow: ({ path: saved, steps, inputs }) => ({
        facts: [
          line`${steps} steps saved to ${own(saved)}`,
          inputs.length > 0 && line`inputs: ${own(inputs.join(' '))}`,
        ],
      }),
      text: (text) => ({ content: [text] }),
    },
    inFlow: () => false,
    icon: 'file',
    verbs: ['save', 'Saving', 'Saved'],
    summary: (args) => `the flow ${args.path}`,
    savedPath: ({ flow }) => flow?.path,
  }),
  run_flow: declare({
    description: 'Replay a flow. If it stops, do that step yourself and set from to the next.',
    effect: 'acts',
    risk: 'destructive',
    example: 'refund.flow.json --inputs order=1043',
    shape: {
      path,
      inputs: argument(pairs, "a value for one of the flow's inputs, as name=value", {
        isSensitive: true,
        isPairs: true,
      }),
      tabId: argument(optionalLocator, "the tab to work in (default: a new one, or the last run's when resuming)", {
        isTab: true,
      }),
      from: argument(stepNumber, 'the step to start at'),
    },
    check: checkPairs,
    output: { table: tableSchema.optional(), file: savedFileSchema.optional() },
    opensTab: true,
    inFlow: () => false,
    icon: 'list',
    verbs: ['run', 'Running', 'Ran'],
    summary: (args) => `the flow ${args.path}`,
  }),
}

/** The host carries these out by itself, and the worker sees only their steps. */
export type FlowTool = keyof typeof FLOW_TOOLS
