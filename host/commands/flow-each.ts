import { z } from 'zod'
import { messageOf, ToolError } from '../../protocol/errors.ts'
import { clip, foldSpace } from '../../protocol/text.ts'
import { declarationOf } from '../../protocol/tools/index.ts'
import type { ConversationFlags } from '../client/cli/conversation-options.ts'
import { shellClient, untilInterrupted } from '../client/cli/run-tool.ts'
import { flowName } from '../flows/format.ts'
import { bareName, inputsFromEnvironment, parsePairs, valuesFor } from '../flows/inputs.ts'
import { type PlannedStep, planFlow } from '../flows/plan.ts'
import { readFlow } from '../flows/read.ts'
import { readRows } from '../flows/rows/csv.ts'
import { identify, Ledger } from '../flows/rows/ledger.ts'
import { printable } from '../shared/printable.ts'
import { localDisk } from '../workspace/files/disk.ts'
import { findProject } from '../workspace/files/project.ts'
import { HALTING, type Job, runRow, type Verdict } from './flow-row.ts'

const givenSchema = z.object({
  path: z.string(),
  inputs: z.array(z.string()).optional(),
  tabId: z.undefined(),
  from: z.undefined(),
})
const flagsSchema = z.object({
  each: z.string(),
  redo: z.array(z.number()).default([]),
  markDone: z.array(z.number()).default([]),
})

const UNCERTAIN_IN_A_ROW = 3

/** The number of the first step that could change something. */
function firstSending(steps: PlannedStep[]): number {
  const index = steps.findIndex(({ call }) => call && declarationOf(call.tool).risk === 'destructive')
  // An address may do the job by itself.
  return Math.max(index, 0) + 1
}

/** Every row is checked before the first is run. */
async function jobsOf(
  path: string,
  fixed: string[] | undefined,
  csv: string,
  project: string | undefined,
): Promise<Job[]> {
  const file = await readFlow(localDisk(project), path)
  const { inputs = {} } = file.flow
  const common = new Map([...inputsFromEnvironment(file.flow), ...parsePairs(fixed)])
  const names = Object.keys(inputs)
  const secrets = names.filter((name) => inputs[name]?.secret)
  const rows = await readRows(
    csv,
    names,
    names.filter((name) => [...common.keys()].some((given) => bareName(given) === bareName(name))),
  )
  const whole = rows.map((row) => ({ ...row, values: valuesFor(file.flow, new Map([...common, ...row.values])) }))
  return identify(whole, secrets).map((identity, index) => {
    const [{ row }, values = new Map<string, string>(), all = values] = [
      identity,
      rows[index]?.values,
      whole[index]?.values,
    ]
    try {
      const label = clip(
        foldSpace([...values].flatMap(([name, value]) => (secrets.includes(name) ? [] : value)).join(', ')),
        60,
      )
      return {
        row,
        identity,
        label,
        inputs: [...all].map((pair) => pair.join('=')),
        sendsAt: firstSending(planFlow(file, all)),
      }
    } catch (error) {
      throw new ToolError(
        error instanceof ToolError ? error.code : 'INTERNAL',
        `${csv}, row ${row}: ${messageOf(error)}`,
      )
    }
  })
}

function lineFor({ row, label }: Job, place: string, verdict: Verdict, json: boolean | undefined): string {
  const { state, wasEarlier, code, message } = verdict
  if (json) return JSON.stringify({ row, ok: state === 'done', ...verdict })
  const advice = state === 'uncertain' ? `Check it, then pass --redo ${row} or --mark-done ${row}.` : undefined
  return [
    `[${place}] row ${row} (${label}): ${state}${wasEarlier ? ' in an earlier run' : ''}.`,
    code && `${code}: ${message}`,
    advice,
  ]
    .filter(Boolean)
    .join(' ')
}

export async function runEach(given: Record<string, unknown>, flags: ConversationFlags): Promise<void> {
  const [args, own] = [givenSchema.safeParse(given).data, flagsSchema.safeParse(flags).data]
  if (!args || !own)
    throw new ToolError(
      'INVALID_ARGUMENT',
      '--redo and --mark-done need --each, which takes neither --from nor --tab-id.',
    )
  const { each, redo, markDone } = own
  const jobs = await jobsOf(args.path, args.inputs, each, await findProject(flags.project))
  const unknown = [...redo, ...markDone].find((number) => !jobs.some(({ row }) => row === number))
  if (unknown)
    throw new ToolError('INVALID_ARGUMENT', `${each} has no row ${unknown}. The first below the header is row 2.`)
  const lost = new AbortController()
  const signal = AbortSignal.any([untilInterrupted(), lost.signal])
  const ledgerPath = `${each}.${flowName(args.path)}.ledger`
  const ledger = await Ledger.open(ledgerPath, () => lost.abort())
  const client = shellClient(flags)
  const states: Verdict['state'][] = []
  let [isHalted, uncertain] = [false, 0]
  try {
    const identities = jobs.map(({ identity }) => identity)
    if (!ledger.fits(identities))
      throw new ToolError(
        'INVALID_ARGUMENT',
        `${ledgerPath} was made with other inputs, so it cannot tell which rows are done. Take those out of ${each}, and delete the ledger.`,
      )
    for (const identity of identities) if (markDone.includes(identity.row)) await ledger.note(identity, 'done')
    const known = ledger.statesOf(identities)
    for (const [index, job] of jobs.entries()) {
      const earlier = redo.includes(job.row) ? undefined : known[index]
      let verdict: Verdict = { state: 'not run' }
      if (earlier && earlier !== 'failed')
        verdict = { state: earlier === 'done' ? earlier : 'uncertain', wasEarlier: true }
      else if (!isHalted && !signal.aborted) {
        verdict = await runRow(client, args.path, job, ledger, signal)
        uncertain = verdict.state === 'uncertain' ? uncertain + 1 : 0
        isHalted = HALTING.test(verdict.code ?? '') || uncertain >= UNCERTAIN_IN_A_ROW
      }
      states.push(verdict.state)
      console.log(printable(lineFor(job, `${states.length}/${jobs.length}`, verdict, flags.json)))
    }
  } finally {
    await Promise.all([client.close(), ledger.close()])
  }
  const counts = [...new Set(states)].map((state) => `${states.filter((one) => one === state).length} ${state}`)
  console.error(`${jobs.length} rows${counts.length > 0 ? `: ${counts.join(', ')}` : ''}.`)
  process.exitCode = states.every((state) => state === 'done') ? 0 : 1
}
