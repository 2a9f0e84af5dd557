import assert from 'node:assert/strict'
import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { renderResult } from '../../host/shared/render/render.ts'
import { table, verdict, whole } from '../report.ts'
import { median } from '../samples.ts'
import type { Stage } from '../stage.ts'
import { Desk, JOBS } from './desk.ts'
import { startAgent } from './flow-agent.ts'
import { runPlaywrightTests } from './playwright-test.ts'

const RUNS = 15
const TARGET_TOKENS = 60

/** A replay, from a new tab to its close, beside the time that Playwright Test reports for the flow's export. */
export async function replayBesideExport(stage: Stage): Promise<string> {
  const [desk, agent] = await Promise.all([Desk.start(), startAgent(stage)])
  const rows: string[][] = []
  try {
    for (const job of JOBS) {
      const path = await desk.record(job, agent.call)
      const times: number[] = []
      let tokens = 0
      while (times.length < RUNS) {
        const startedAt = performance.now()
        const result = await agent.call('run_flow', { path, inputs: job.replayed })
        await agent.call('close_tab', { tabId: result.tabId })
        times.push(performance.now() - startedAt)
        tokens = countTokens(renderResult(result, 'run_flow'))
      }
      const { stdout } = await promisify(execFile)(process.execPath, [stage.cli, 'export', path], {
        cwd: agent.project,
      })
      const pairs = job.replayed.map((pair) => pair.split('='))
      const env = Object.fromEntries(
        pairs.map(([name = '', value = '']) => [`TABREINS_INPUT_${name.toUpperCase()}`, value]),
      )
      // Copies in one worker share its browser, as the replays do. Repeats would each start their own.
      const runs = await runPlaywrightTests(Array(RUNS).fill(stdout), { ...stage, parent: stage.scratch, env })
      assert.deepEqual(
        runs.map(({ status, error }) => error ?? status),
        Array(RUNS).fill('passed'),
      )
      assert.deepEqual(desk.writes, Array(2 * RUNS).fill(job.write))
      const [ours, theirs] = [median(times), median(runs.map(({ ms }) => ms))]
      const target = `no slower, ${TARGET_TOKENS} tokens ${verdict(ours <= theirs && tokens <= TARGET_TOKENS)}`
      rows.push([`${job.name}, ${job.steps.length + 1} steps`, whole(ours), whole(theirs), whole(tokens), target])
    }
  } finally {
    desk.close()
    await agent.close()
  }
  return table(['Flow', 'Replay, median ms', 'Its export, median ms', 'Tokens', 'Target'], rows)
}
