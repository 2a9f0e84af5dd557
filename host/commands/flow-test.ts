import { mkdir, stat, writeFile } from 'node:fs/promises'
import { availableParallelism } from 'node:os'
import { dirname, relative, resolve } from 'node:path'
import pLimit from 'p-limit'
import { describeError, ToolError } from '../../protocol/errors.ts'
import { clip } from '../../protocol/text.ts'
import { untilInterrupted } from '../client/cli/run-tool.ts'
import { Client } from '../client/client.ts'
import { withoutAdvice } from '../flows/advice.ts'
import { findFlows } from '../flows/find.ts'
import { FLOW_FILE, flowName } from '../flows/format.ts'
import { bareName, inputsFromEnvironment, parsePairs, valuesFor } from '../flows/inputs.ts'
import { planFlow } from '../flows/plan.ts'
import { readFlow } from '../flows/read.ts'
import { junitOf } from '../flows/report/junit.ts'
import { seconds, type Trial } from '../flows/report/trial.ts'
import { findHome } from '../shared/home.ts'
import { printable } from '../shared/printable.ts'
import { localDisk } from '../workspace/files/disk.ts'
import { findProject } from '../workspace/files/project.ts'

export type TestFlags = {
  allow?: string[]
  inputs?: string[]
  junit?: string
  report?: string
  workers?: number
  shard?: { index: number; total: number }
  project?: string
}

const MOST_WORKERS = 4

function isolatedClient({ allow, report }: TestFlags, project: string): Client {
  const options = { isolated: true, allow, project, isPatient: true, wantsPictures: report !== undefined }
  return new Client({ ...options, home: findHome(), clientName: () => 'Test' })
}

async function filesMeant(given: string[], project: string, { shard }: TestFlags): Promise<string[]> {
  const expanding = (given.length > 0 ? given : [project]).map(async (typed) => {
    const path = relative(project, resolve(project, typed))
    return (await stat(resolve(project, path)).catch(() => undefined))?.isDirectory()
      ? findFlows(project, path)
      : [path]
  })
  const all = [...new Set((await Promise.all(expanding)).flat())].sort()
  if (all.length === 0) throw new ToolError('NOT_FOUND', 'There is no *.flow.json here. Save one with save_flow.')
  return all.filter((_file, index) => !shard || index % shard.total === shard.index - 1)
}

/** The advice in a message is for an agent, or for the settings. */
function forTesters(message: string): string {
  const site = /«([^«»]+)» (is not in isolated\.allow|has a private)/.exec(message)?.[1]
  const plain = withoutAdvice(message).replace(/ To allow it, the user.*$/, '')
  return site ? `${plain} Pass --allow ${site}` : plain
}

async function runTrial(trial: Trial, project: string, flags: TestFlags, signal: AbortSignal): Promise<void> {
  const file = await readFlow(localDisk(project), trial.file)
  const names = Object.keys(file.flow.inputs ?? {}).map(bareName)
  const given = [...parsePairs(flags.inputs)].filter(([name]) => names.includes(bareName(name)))
  const values = valuesFor(file.flow, new Map([...inputsFromEnvironment(file.flow), ...given]))
  trial.name = file.flow.name ?? trial.name
  trial.steps = planFlow(file, values).map(({ words }) => ({ words: words((text) => `“${clip(text, 80)}”`) }))
  const client = isolatedClient(flags, project)
  try {
    const args = { path: trial.file, inputs: [...values].map((pair) => pair.join('=')) }
    const { result } = await client.call('run_flow', args, {
      signal,
      onStep: (report) => Object.assign(trial.steps[report.number - 1] ?? {}, report),
    })
    const { error, tabId, completed, diagnostics = [], events = [], page } = result
    if (!error) return
    const requests = tabId ? (await client.call('logs', { tabId, kind: 'network' })).result.entries : undefined
    const unanswered = requests?.filter(({ id, ms }) => id && ms === undefined) ?? []
    const lines = [
      ...diagnostics.map(({ level, text }) => `${level}: ${text}`),
      ...[...unanswered, ...events].map(({ text }) => forTesters(text)),
    ]
    trial.failure = {
      code: error.code,
      message: forTesters(error.message),
      step: completed === undefined ? undefined : completed + 1,
      diagnostics: lines,
      view: page?.text,
    }
  } finally {
    await client.close()
  }
}

async function test(file: string, project: string, flags: TestFlags, signal: AbortSignal): Promise<Trial> {
  const startedAt = Date.now()
  const trial: Trial = { file, name: flowName(file), ms: 0, steps: [] }
  await runTrial(trial, project, flags, signal).catch((error: unknown) => {
    trial.failure = { ...describeError(error), diagnostics: [] }
  })
  trial.ms = Date.now() - startedAt
  const { failure } = trial
  const details = failure
    ? [`${failure.code}: ${failure.message}`, ...failure.diagnostics].map((line) => `\n  ${line}`)
    : []
  console.log(printable(`${failure ? 'FAILED' : 'passed'} ${file} (${seconds(trial.ms)} s)${details.join('')}`))
  return trial
}

export async function testFlows(given: string[], flags: TestFlags): Promise<void> {
  const project = await findProject(flags.project)
  if (!project) throw new ToolError('PATH_REFUSED', "Run this in your project's folder, or pass --project DIR.")
  // After --allow, the command line cannot tell a file from a site.
  const misplaced = flags.allow?.filter((word) => FLOW_FILE.test(word)) ?? []
  const own = { ...flags, allow: flags.allow?.filter((word) => !misplaced.includes(word)) }
  const files = await filesMeant([...given, ...misplaced], project, own)
  const [startedAt, signal] = [Date.now(), untilInterrupted()]
  // The browser would exit between two flows, with its last conversation.
  const keeper = isolatedClient(own, project)
  const { error } = (await keeper.call('list_tabs', {})).result
  if (error) throw new ToolError(error.code, error.message)
  const inTurn = pLimit(flags.workers ?? Math.min(availableParallelism(), MOST_WORKERS))
  const ran = files.map((file) => inTurn(async () => (signal.aborted ? [] : test(file, project, own, signal))))
  const trials = (await Promise.all(ran)).flat()
  await keeper.close()
  const [failed, ms] = [trials.filter(({ failure }) => failure).length, Date.now() - startedAt]
  const notRun = trials.length < files.length ? `${files.length - trials.length} not run, ` : ''
  console.log(`${trials.length - failed} passed, ${failed} failed, ${notRun}in ${seconds(ms)} s`)
  process.exitCode = failed > 0 || notRun ? 1 : 0
  if (flags.junit) {
    await mkdir(dirname(flags.junit), { recursive: true })
    await writeFile(flags.junit, junitOf(trials, ms))
  }
  if (flags.report)
    console.log(`Report: ${await (await import('../flows/report/html.ts')).writeReport(flags.report, trials)}`)
}
