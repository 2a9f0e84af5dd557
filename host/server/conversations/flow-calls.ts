import { normalize } from 'node:path'
import { failure, ToolError } from '../../../protocol/errors.ts'
import { LIMITS } from '../../../protocol/limits.ts'
import type { Result } from '../../../protocol/result.ts'
import { clip } from '../../../protocol/text.ts'
import type { Arguments, Call, FlowTool } from '../../../protocol/tools/index.ts'
import { bareName, parsePairs, valuesFor } from '../../flows/inputs.ts'
import { planFlow } from '../../flows/plan.ts'
import { readFlow } from '../../flows/read.ts'
import { type Source, saveFlow } from '../../flows/save.ts'
import { localDisk } from '../../workspace/files/disk.ts'
import { FlowFiles } from './flow-files.ts'
import { FlowRun, type FlowRunDeps, type FlowState } from './flow-run.ts'
import type { CallRequest } from './run-call.ts'

export type FlowCallDeps = FlowRunDeps & {
  source(): Promise<Source>
  /** The state of each file's last run in this conversation. */
  runs: Map<string, FlowState>
}

const LISTED_STEPS = 40

async function save({ signal }: CallRequest, args: Arguments<'save_flow'>, deps: FlowCallDeps): Promise<Result> {
  const wishes = { inputs: parsePairs(args.inputs), tabId: args.tabId?.trim(), from: args.from }
  const { path, steps, inputs, notes } = await saveFlow(
    await deps.source(),
    { ...deps, path: args.path },
    wishes,
    signal,
  )
  const lines = steps.slice(0, LISTED_STEPS).map((words, index) => `${index + 1} ${clip(words, LIMITS.nameChars)}`)
  const text = [...lines, ...(steps.length > lines.length ? ['…'] : [])].join('\n')
  return {
    ok: true,
    flow: { path, steps: steps.length, inputs },
    text,
    notes: notes.length > 0 ? notes.slice(0, 10) : undefined,
  }
}

async function run(request: CallRequest, args: Arguments<'run_flow'>, deps: FlowCallDeps): Promise<Result> {
  const { path, tabId, from = 1 } = args
  const { runs, disk } = deps
  const file = await readFlow(request.flowFolder ? localDisk(request.flowFolder) : disk, path)
  const key = normalize(path)
  const earlier = from > 1 ? runs.get(key) : undefined
  // A run that goes on must not fall back to the defaults, which are another record's.
  const given = new Map([...(earlier?.inputs ?? []), ...parsePairs(args.inputs)])
  const steps = planFlow(file, valuesFor(file.flow, given))
  const first = steps[from - 1]
  if (!first) throw new ToolError('INVALID_ARGUMENT', `The flow has only ${steps.length} steps. Give a lower "from".`)
  const named = [...given.keys()].map(bareName)
  const unknown = steps
    .slice(from - 1)
    .flatMap((step) => step.inputs)
    .find((name) => !named.includes(bareName(name)))
  if (from > 1 && !earlier && unknown)
    throw new ToolError('INVALID_ARGUMENT', `This conversation has not begun that flow, so give ${unknown} in inputs.`)
  const state: FlowState = {
    tabs: new Map(earlier?.tabs),
    savePaths: new Map(earlier?.savePaths),
    saved: new Set(earlier?.saved),
    inputs: given,
  }
  if (tabId && ![...state.tabs.values()].includes(tabId)) state.tabs.set(first.tab, tabId)
  await new FlowFiles(state, deps).require(steps.slice(from - 1))
  runs.set(key, state)
  return new FlowRun(request, state, deps).run(steps, from)
}

/** Every failure is a result. */
export async function runFlowCall(request: CallRequest, call: Call<FlowTool>, deps: FlowCallDeps): Promise<Result> {
  return call.tool === 'save_flow'
    ? save(request, call.args, deps).catch(failure)
    : run(request, call.args, deps).catch((error: unknown) => ({ ...failure(error), dispatched: false }))
}
