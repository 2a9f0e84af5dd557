import { setTimeout as delay } from 'node:timers/promises'
import type { Session } from '../contender.ts'
import { RAW_CDP } from '../contenders/raw-cdp.ts'
import { startTabreins } from '../contenders/tabreins.ts'
import { SUBRESOURCES } from '../pages.ts'
import { table, verdict, whole } from '../report.ts'
import { median } from '../samples.ts'
import type { Site } from '../site.ts'
import { buildStage, type Stage } from '../stage.ts'

const LOADS = 21
const TARGET = 1.15

async function loadTime(session: Session, site: Site): Promise<number> {
  await delay(300)
  const [ms] = await Promise.all([site.nextLoad(), session.open(site.urlOf('heavy'))])
  return ms
}

/** An agent's tab against a tab in a browser without the extension, by the page's own clock. */
export async function pageLoad(stage: Stage, site: Site): Promise<string> {
  const bare = await buildStage(stage, false)
  const [plain, attached] = [await RAW_CDP.start(bare), await startTabreins(stage)]
  const [without, withAgent]: [number[], number[]] = [[], []]
  try {
    for (let load = 0; load < LOADS; load++) {
      without.push(await loadTime(plain, site))
      withAgent.push(await loadTime(attached, site))
    }
  } finally {
    await attached.close()
    await bare.browser.close()
  }
  const ratio = median(withAgent) / median(without)
  return table(
    ['Page load, median ms', 'No extension', 'Agent attached', 'Ratio', 'Target'],
    [
      [
        `${SUBRESOURCES} subresources`,
        whole(median(without)),
        whole(median(withAgent)),
        ratio.toFixed(2),
        `${TARGET} ${verdict(ratio <= TARGET)}`,
      ],
    ],
  )
}
