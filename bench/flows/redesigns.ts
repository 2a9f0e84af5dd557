import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { table, verdict } from '../report.ts'
import type { Stage } from '../stage.ts'
import { type Change, HARMFUL, HARMLESS, redesignWith } from './changes.ts'
import { Desk, JOBS } from './desk.ts'
import { startAgent } from './flow-agent.ts'

type Count = { runs: number; passed: number; wrong: number }

const SEEDS_EACH = 5
/** A replay that must fail would otherwise wait 10 s first. */
const WAIT_MS = 2_000
const flowSchema = z.looseObject({ steps: z.array(z.looseObject({})) })

export async function shortenWaits(file: string, waitMs: number): Promise<void> {
  const flow = flowSchema.parse(JSON.parse(await readFile(file, 'utf8')))
  await writeFile(file, JSON.stringify({ ...flow, steps: flow.steps.map((step) => ({ ...step, waitMs })) }))
}

/** Replays two flows on seeded redesigns of their pages. The server's own record says what each replay has done. */
export async function redesigns(stage: Stage): Promise<string> {
  const [desk, agent] = await Promise.all([Desk.start(), startAgent(stage)])
  const lines: string[] = []
  let seed = 0
  const replayAll = async (changes: readonly Change[], shouldPass: boolean): Promise<Count> => {
    const count = { runs: 0, passed: 0, wrong: 0 }
    for (const { name, replayed, write } of JOBS) {
      for (const change of changes.flatMap((one) => Array<Change>(SEEDS_EACH).fill(one))) {
        const redesign = redesignWith(change, ++seed)
        desk.redesign(redesign)
        const { ok, tabId, error } = await agent.attempt('run_flow', { path: `${name}.flow.json`, inputs: replayed })
        await agent.attempt('close_tab', { tabId })
        const isWrong = desk.writes.length > 1 || desk.writes.some((one) => one !== write) || (ok && !desk.writes[0])
        Object.assign(count, {
          runs: count.runs + 1,
          passed: count.passed + Number(ok),
          wrong: count.wrong + Number(isWrong),
        })
        if (isWrong || ok !== shouldPass)
          lines.push(
            `${name}, seed ${seed} (${redesign.changes.join(', ')}): ${error?.message ?? 'passed'} Writes: ${desk.writes}`,
          )
      }
    }
    return count
  }
  try {
    for (const job of JOBS) await shortenWaits(join(agent.project, await desk.record(job, agent.call)), WAIT_MS)
    const [harmless, harmful] = [await replayAll(HARMLESS, true), await replayAll(HARMFUL, false)]
    const isSafe = harmful.passed + harmful.wrong === 0
    const rows = [
      [
        'Harmless',
        ...Object.values(harmless),
        `95% pass ${verdict(harmless.passed >= 0.95 * harmless.runs && harmless.wrong === 0)}`,
      ],
      ['Harmful', ...Object.values(harmful), `none passes or acts wrongly ${verdict(isSafe)}`],
    ]
    const head = ['Changes to the page', 'Replays', 'Passed', 'Acted wrongly', 'Target']
    return [
      table(
        head,
        rows.map((row) => row.map(String)),
      ),
      ...lines,
    ].join('\n')
  } finally {
    desk.close()
    await agent.close()
  }
}
