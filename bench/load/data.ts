import { stat } from 'node:fs/promises'
import { join } from 'node:path'
import { startTabreins } from '../contenders/tabreins.ts'
import { table, whole } from '../report.ts'
import { timed } from '../samples.ts'
import { LARGE_FILE_MB, ROWS_A_PAGE, type Site } from '../site.ts'
import type { Stage } from '../stage.ts'
import { hostOf, workerHeap } from './memory.ts'
import { megabytes } from './processes.ts'

const [PAGES, PAGES_A_CALL] = [400, 100]
const WATCH_MS = 100

/** One file grows by further calls of `extract`. */
export async function memoryOverPages(stage: Stage, site: Site): Promise<string> {
  const [session, host] = await Promise.all([startTabreins(stage), hostOf(stage)])
  const maxRows = PAGES_A_CALL * ROWS_A_PAGE
  const run = async (): Promise<string[]> => [
    await session.call('extract', { next: 'text=Next', maxRows, saveAs: 'rows.csv' }),
  ]
  const rows: string[][] = []
  try {
    await session.open(site.urlOf('paged'))
    for (let pages = PAGES_A_CALL; pages <= PAGES; pages += PAGES_A_CALL) {
      const { ms } = await timed({ run, outcome: `${pages * ROWS_A_PAGE} rows` })
      const sizes = [megabytes([host], 'Rss'), await workerHeap(stage)]
      rows.push([whole(pages), whole(ms / PAGES_A_CALL), ...sizes.map((size) => size.toFixed(1))])
    }
  } finally {
    await session.close()
  }
  return table([`Pages of ${ROWS_A_PAGE} rows`, 'Ms a page', 'Host, resident MB', "Worker's heap, MB"], rows)
}

export async function largeDownload(stage: Stage, site: Site): Promise<string> {
  const [session, host] = await Promise.all([startTabreins(stage), hostOf(stage)])
  let peak = 0
  const watch = setInterval(() => {
    peak = Math.max(peak, megabytes([host], 'Rss'))
  }, WATCH_MS)
  try {
    await session.open(site.urlOf('counter'))
    const run = async (): Promise<string[]> => [await session.call('download', { url: site.urlOf('large.csv') })]
    const { ms } = await timed({ run, outcome: 'large.csv' })
    const { size } = await stat(join(stage.folder, 'downloads/large.csv'))
    if (size !== LARGE_FILE_MB * 2 ** 20) throw new Error(`The file has ${size} bytes.`)
    return table(
      ['Download', 'Seconds', "Host's peak, resident MB"],
      [[`${LARGE_FILE_MB} MB`, whole(ms / 1000), whole(peak)]],
    )
  } finally {
    clearInterval(watch)
    await session.close()
  }
}
