import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { availableParallelism, cpus, tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { Command, Option } from 'commander'
import { z } from 'zod'
import { bundle } from '../scripts/lib/bundle.ts'
import { provideBrowser } from '../scripts/lib/provision.ts'
import { ROOT } from '../scripts/lib/root.ts'
import { chart } from './chart.ts'
import { AGENT_BROWSER_CLI, AGENT_BROWSER_MCP, AGENT_BROWSER_TUNED } from './contenders/agent-browser.ts'
import { DEVTOOLS } from './contenders/devtools.ts'
import { PLAYWRIGHT, PLAYWRIGHT_TUNED } from './contenders/playwright.ts'
import { RAW_CDP } from './contenders/raw-cdp.ts'
import { OTHER_BUILD, TABREINS, TABREINS_CLI } from './contenders/tabreins.ts'
import { redesigns } from './flows/redesigns.ts'
import { replayBesideExport } from './flows/replay.ts'
import { installPeers } from './install-peers.ts'
import { manyConversations } from './load/conversations.ts'
import { largeDownload, memoryOverPages } from './load/data.ts'
import { idleCpu } from './load/idle.ts'
import { journalCost } from './load/journal.ts'
import { isolatedMemory, memoryOverCalls } from './load/memory.ts'
import { pageLoad } from './load/page-load.ts'
import { besideConsoleFlood, textOnLargePage } from './load/strain.ts'
import { report } from './report.ts'
import { type Entrant, runRounds } from './rounds.ts'
import { nodeStartMs } from './samples.ts'
import { Site } from './site.ts'
import { buildStage, type Setting, type Stage } from './stage.ts'
import { TASKS } from './tasks.ts'

const PEERS = [
  PLAYWRIGHT,
  PLAYWRIGHT_TUNED,
  DEVTOOLS,
  AGENT_BROWSER_MCP,
  AGENT_BROWSER_TUNED,
  AGENT_BROWSER_CLI,
  RAW_CDP,
]
const LOADS: Record<string, (stage: Stage, site: Site) => Promise<string>> = {
  conversations: manyConversations,
  flood: besideConsoleFlood,
  text: textOnLargePage,
  memory: memoryOverCalls,
  pages: memoryOverPages,
  download: largeDownload,
  journal: journalCost,
  isolated: isolatedMemory,
  idle: idleCpu,
  'page-load': pageLoad,
  replay: replayBesideExport,
  redesigns,
}
const PARTS = [...TASKS.map(({ id }) => id), ...Object.keys(LOADS)]

const given = new Command('npm run bench --')
  .addOption(new Option('--only <parts...>', 'run these parts alone').choices(PARTS))
  .option('--rounds <number>', 'rounds of the comparison', '5')
  .option('--no-peers', 'run tabreins alone')
  .option('--against <checkout>', 'also run the build in that checkout, and give our times as a part of its times')
  .option('--show', 'print the results that a model would read')
  .parse()
  .opts()
const options = z
  .object({
    only: z.array(z.string()).default(PARTS),
    rounds: z.coerce.number().int().positive(),
    peers: z.boolean(),
    against: z.string().optional(),
    show: z.boolean().default(false),
  })
  .parse(given)

async function compare(setting: Setting, site: Site): Promise<void> {
  const tasks = TASKS.filter(({ id }) => options.only.includes(id))
  if (tasks.length === 0) return
  if (options.peers) installPeers()
  const entrants: Entrant[] = []
  try {
    for (const contender of [TABREINS, TABREINS_CLI, ...(options.peers ? PEERS : [])])
      entrants.push({ contender, stage: await buildStage(setting, !PEERS.includes(contender)), samples: new Map() })
    if (options.against) {
      const stage = await buildStage({ ...setting, cli: resolve(options.against, 'dist/host/cli.js') }, true)
      entrants.push({ contender: OTHER_BUILD, stage, samples: new Map() })
    }
    const browser = await entrants[0]?.stage.browser.version()
    console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}, ${browser}\n`)
    await runRounds({ tasks, site, rounds: options.rounds, isShowing: options.show }, entrants)
  } finally {
    for (const { stage } of entrants) await stage.browser.close()
  }
  console.log(`${report(entrants, tasks, await nodeStartMs())}\n`)
  if (options.peers && !options.against && tasks.length === TASKS.length)
    await writeFile(join(ROOT, 'docs/performance.svg'), chart(entrants, tasks))
}

async function measureLoads(setting: Setting, site: Site): Promise<void> {
  for (const [part, measure] of Object.entries(LOADS)) {
    if (!options.only.includes(part)) continue
    const stage = await buildStage(setting, true)
    try {
      console.log(`${await measure(stage, site)}\n`)
    } finally {
      await stage.browser.close()
    }
  }
}

const scratch = await mkdtemp(join(tmpdir(), 'tabreins-bench-'))
const site = new Site()
try {
  const setting = { scratch, executable: await provideBrowser(), cli: join(scratch, 'dist/host/cli.js') }
  await Promise.all([bundle(join(scratch, 'dist')), site.start()])
  await compare(setting, site)
  await measureLoads(setting, site)
} finally {
  site.close()
  await rm(scratch, { recursive: true, force: true, maxRetries: 3 })
}
