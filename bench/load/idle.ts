import { setTimeout as delay } from 'node:timers/promises'
import { LIMITS } from '../../protocol/limits.ts'
import { startTabreins } from '../contenders/tabreins.ts'
import { table } from '../report.ts'
import type { Site } from '../site.ts'
import type { Stage } from '../stage.ts'
import { clickAway } from './conversations.ts'
import { hostOf } from './memory.ts'
import { cpuMs, withDescendants } from './processes.ts'

const WATCHED_MS = 15_000
const WIND_DOWN_MS = 5_000

/** Percent of one core that the host, and the browser without it, use while nothing is asked of them. */
async function watch(stage: Stage, title: string): Promise<string[]> {
  await delay(WIND_DOWN_MS)
  const host = await hostOf(stage)
  const groups = [[host], withDescendants(stage.browser.process()?.pid ?? host).filter((pid) => pid !== host)]
  const before = groups.map(cpuMs)
  await delay(WATCHED_MS)
  return [title, ...groups.map((pids, index) => (((cpuMs(pids) - (before[index] ?? 0)) / WATCHED_MS) * 100).toFixed(1))]
}

export async function idleCpu(stage: Stage, site: Site): Promise<string> {
  const rows = [await watch(stage, 'No conversation')]
  const session = await startTabreins(stage)
  try {
    await session.open(site.urlOf('counter'))
    await clickAway(session, 3)
    rows.push(await watch(stage, 'Idle, its tab still kept awake'))
    await delay(LIMITS.awakeMs - WATCHED_MS - WIND_DOWN_MS)
    rows.push(await watch(stage, 'Idle for more than 30 s'))
  } finally {
    await session.close()
  }
  return table(['Percent of a core', 'Host', 'Browser'], rows)
}
