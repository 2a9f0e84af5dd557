import { startTabreins } from '../contenders/tabreins.ts'
import { table, verdict, whole } from '../report.ts'
import { median, timed } from '../samples.ts'
import type { Site } from '../site.ts'
import type { Stage } from '../stage.ts'
import { clickAway } from './conversations.ts'

const [CLICKS, SLOWEST_RATIO] = [40, 2]
const [SEARCHES, SEARCH_MS] = [3, 1_000]

export async function besideConsoleFlood(stage: Stage, site: Site): Promise<string> {
  const [clicker, printer] = await Promise.all([startTabreins(stage), startTabreins(stage)])
  try {
    await clicker.open(site.urlOf('counter'))
    const usual = median(await clickAway(clicker, CLICKS))
    await printer.open(site.urlOf('flood'))
    const beside = median(await clickAway(clicker, CLICKS, CLICKS))
    const ratio = beside / usual
    return table(
      ['A click, median ms', 'Alone', 'Beside 10,000 console lines a second', 'Ratio', 'Target'],
      [
        [
          'In another conversation',
          whole(usual),
          whole(beside),
          ratio.toFixed(2),
          `${SLOWEST_RATIO} ${verdict(ratio <= SLOWEST_RATIO)}`,
        ],
      ],
    )
  } finally {
    await Promise.all([clicker.close(), printer.close()])
  }
}

export async function textOnLargePage(stage: Stage, site: Site): Promise<string> {
  const session = await startTabreins(stage)
  const rows: string[][] = []
  try {
    for (const page of ['nodes50k', 'nodes200k'] as const) {
      await session.open(site.urlOf(page))
      for (const [matches, tool, text, outcome] of [
        ['one match', 'observe', 'Entry 777', 'Entry 777'],
        ['many, a click is refused', 'click', 'Open', 'AMBIGUOUS_SELECTOR'],
        ['many, all counted', 'observe', 'Open', 'Open'],
      ] as const) {
        // Any error quotes the selector, so only the row that expects one may take it for its result.
        const ifRefused = (error: unknown): string | Promise<never> =>
          tool === 'click' ? String(error) : Promise.reject(error)
        const run = async (): Promise<string[]> => [
          await session.call(tool, { selector: `text=${text}` }).catch(ifRefused),
        ]
        const times: number[] = []
        while (times.length < SEARCHES) times.push((await timed({ run, outcome })).ms)
        const nodes = page === 'nodes50k' ? '50,000' : '200,000'
        rows.push([
          `${nodes} elements, ${matches}`,
          whole(median(times)),
          `${whole(SEARCH_MS)} ${verdict(median(times) <= SEARCH_MS)}`,
        ])
      }
    }
  } finally {
    await session.close()
  }
  return table(['Finding by `text=`', 'Median ms', 'Target'], rows)
}
