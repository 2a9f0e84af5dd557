import type { Session } from '../contender.ts'
import { startTabreins } from '../contenders/tabreins.ts'
import { table, whole } from '../report.ts'
import { median, quantile, timed } from '../samples.ts'
import type { Site } from '../site.ts'
import type { Stage } from '../stage.ts'

const AT_ONCE = [1, 2, 4, 8, 16]
const CLICKS = 60

/** Clicks the counter with no pause, from 0, and gives each call's time. */
export async function clickAway(session: Session, clicks: number, from: number = 0): Promise<number[]> {
  const times: number[] = []
  for (let count = from + 1; count <= from + clicks; count++)
    times.push((await timed({ run: () => session.click('#add'), outcome: `Count ${count}.` })).ms)
  return times
}

export async function manyConversations(stage: Stage, site: Site): Promise<string> {
  const sessions: Session[] = []
  const rows: string[][] = []
  try {
    for (const count of AT_ONCE) {
      while (sessions.length < count) sessions.push(await startTabreins(stage))
      for (const session of sessions) await session.open(site.urlOf('counter'))
      const startedAt = performance.now()
      const times = (await Promise.all(sessions.map((session) => clickAway(session, CLICKS)))).flat()
      const perSecond = (times.length / (performance.now() - startedAt)) * 1000
      rows.push([count, median(times), quantile(times, 0.95), perSecond].map(whole))
    }
  } finally {
    for (const session of sessions) await session.close()
  }
  return table(['Conversations clicking at once', 'Median ms', '95th percentile', 'Clicks a second'], rows)
}
