import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { homeAt } from '../../host/shared/home.ts'
import { readHostRecords } from '../../host/shared/host-records.ts'
import { EXTENSION_ID } from '../../protocol/identity.ts'
import type { Session } from '../contender.ts'
import { startTabreins } from '../contenders/tabreins.ts'
import { table, verdict, whole } from '../report.ts'
import { timed } from '../samples.ts'
import type { Site } from '../site.ts'
import type { Stage } from '../stage.ts'
import { clickAway } from './conversations.ts'
import { megabytes, withDescendants } from './processes.ts'

const [CALLS, CALLS_A_ROW, CALLS_A_PAGE] = [5_000, 1_000, 50]
const [HOST_MB, ISOLATED_MB, ISOLATED_CONVERSATIONS] = [80, 60, 6]
const START_UP_MS = 3_000

export async function hostOf({ folder }: Stage): Promise<number> {
  const [record] = await readHostRecords(homeAt(folder))
  if (!record) throw new Error('No host is running.')
  return record.pid
}

/** After a collection, in megabytes. */
export async function workerHeap({ browser }: Stage): Promise<number> {
  const root = await browser.target().createCDPSession()
  const { targetInfos } = await root.send('Target.getTargets')
  const worker = targetInfos.find(({ type, url }) => type === 'service_worker' && url.includes(EXTENSION_ID))
  const session = worker && (await root.connection()?.createSession(worker))
  if (!session) throw new Error('The service worker is not running.')
  await session.send('HeapProfiler.collectGarbage')
  const { usedSize } = await session.send('Runtime.getHeapUsage')
  await session.detach()
  return usedSize / 2 ** 20
}

/** Fifty calls: a page load, a screenshot, and clicks and views in turn. */
async function workOnAPage(session: Session, site: Site): Promise<void> {
  await session.open(site.urlOf('counter'))
  await session.screenshot()
  for (let count = 0; count < CALLS_A_PAGE / 2 - 1; count++) {
    await clickAway(session, 1, count)
    if (session.look) await timed({ run: session.look, outcome: `Count ${count + 1}.` })
  }
}

export async function memoryOverCalls(stage: Stage, site: Site): Promise<string> {
  const [session, host] = await Promise.all([startTabreins(stage), hostOf(stage)])
  const rows: string[][] = []
  try {
    for (let calls = CALLS_A_PAGE; calls <= CALLS; calls += CALLS_A_PAGE) {
      await workOnAPage(session, site)
      if (calls !== CALLS_A_PAGE && calls % CALLS_A_ROW !== 0) continue
      const resident = megabytes([host], 'Rss')
      const heap = await workerHeap(stage)
      rows.push([
        whole(calls),
        resident.toFixed(1),
        `${HOST_MB} ${verdict(resident < HOST_MB)}`,
        megabytes([session.pid], 'Rss').toFixed(1),
        heap.toFixed(1),
      ])
    }
  } finally {
    await session.close()
  }
  return table(['Calls', 'Host, resident MB', 'Target', 'MCP server, resident MB', "Worker's heap, MB"], rows)
}

/** In a home folder of its own, so that the one host there is the isolated one. */
export async function isolatedMemory(stage: Stage, site: Site): Promise<string> {
  const alone = { ...stage, folder: join(stage.folder, 'profile') }
  const isolated = { allow: ['127.0.0.1'], privateNetwork: true }
  await writeFile(homeAt(alone.folder).config, JSON.stringify({ version: 1, isolated }))
  const sessions: Session[] = []
  const sizes: number[] = []
  try {
    while (sessions.length < ISOLATED_CONVERSATIONS) {
      const session = await startTabreins(alone, ['--isolated'])
      sessions.push(session)
      await session.open(site.urlOf('counter'))
      await clickAway(session, 3)
      await delay(START_UP_MS)
      sizes.push(megabytes(withDescendants(await hostOf(alone)), 'Pss'))
    }
  } finally {
    for (const session of sessions) await session.close()
  }
  const [first = 0, last = 0] = [sizes[0], sizes.at(-1)]
  const further = (last - first) / (ISOLATED_CONVERSATIONS - 1)
  return table(
    ['Isolated: host and browser', 'Proportional MB', 'Target'],
    [
      ['The first conversation', whole(first), ''],
      ['Each further one', whole(further), `${ISOLATED_MB} ${verdict(further < ISOLATED_MB)}`],
    ],
  )
}
