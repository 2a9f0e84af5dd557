import { ToolError } from '../../protocol/errors.ts'
import { LIMITS } from '../../protocol/limits.ts'
import type { Redactor } from '../../protocol/redact.ts'
import { byteLength } from '../../protocol/text.ts'
import type { Disk } from '../workspace/files/disk.ts'
import type { SavedFiles } from '../workspace/files/saved-files.ts'
import { composeFlow, type Wishes } from './compose.ts'
import { type Flow, flowName } from './format.ts'
import type { Move } from './moves.ts'
import { describeSteps } from './plan.ts'
import { parseFlow, requireFlowName } from './read.ts'

export type Source = { moves: Move[]; redactor: Redactor }
type Draft = { text: string; steps: string[]; inputs: string[]; notes: string[] }
type Place = { disk: Disk; path: string; files: SavedFiles }

function oneLine(value: unknown): string {
  return JSON.stringify(value, null, 1)
    .replace(/\n\s*(?=\])|(?<=\[)\n\s*/g, '')
    .replace(/\n\s*/g, ' ')
}

/** A step on one line, and each of its expectations on another, so that a change makes a small diff. */
function flowText({ version, name, inputs, steps }: Flow): string {
  const stepText = ({ expect, ...step }: Flow['steps'][number]): string => {
    const lines = expect?.map((one) => `      ${oneLine(one)}`).join(',\n')
    return `    ${lines ? `${oneLine(step).slice(0, -2)}, "expect": [\n${lines}\n    ] }` : oneLine(step)}`
  }
  const head = Object.entries({ version, name, inputs }).flatMap(([key, value]) =>
    value === undefined ? [] : `  "${key}": ${oneLine(value)},\n`,
  )
  return `{\n${head.join('')}  "steps": [\n${steps.map(stepText).join(',\n')}\n  ]\n}\n`
}

/** The text is read back, so that no flow is written which would then be refused. */
export function draftFlow({ moves, redactor }: Source, wishes: Wishes): Draft {
  const { flow, notes } = composeFlow(moves, wishes, redactor)
  const text = flowText(flow)
  if (byteLength(text) > LIMITS.flowBytes)
    throw new ToolError(
      'TOO_LARGE',
      'A flow can be at most 1 MB. Turn long texts into inputs, or save fewer steps with "from".',
    )
  return { text, notes, inputs: Object.keys(flow.inputs ?? {}), steps: describeSteps(parseFlow('The new flow', text)) }
}

export async function saveFlow(
  source: Source,
  { disk, path, files }: Place,
  wishes: Omit<Wishes, 'name'> & { name?: string },
  signal: AbortSignal,
): Promise<Draft & { path: string }> {
  requireFlowName(path)
  const draft = draftFlow(source, { name: flowName(path), ...wishes })
  return { ...draft, path: await files.save(disk, path, [draft.text], signal) }
}
