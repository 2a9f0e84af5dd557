import { randomInt } from 'node:crypto'
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { Command, Option } from 'commander'
import { z } from 'zod'
import { installPeers } from '../bench/install-peers.ts'
import { provideBuild } from '../scripts/lib/provide-build.ts'
import { ROOT } from '../scripts/lib/root.ts'
import type { App } from './apps/app.ts'
import { APPS } from './apps/index.ts'
import { byHand } from './by-hand.ts'
import type { Chore } from './chores/chore.ts'
import { CHORES } from './chores/index.ts'
import { doChoreByPeer, hasPeerRoute } from './chores/peer.ts'
import { choreReport, type Done, doChore, replayChore } from './chores/run.ts'
import { riskReport } from './risks/report.ts'
import { tryRisks, type Verdict } from './risks/run.ts'
import { SCENES } from './risks/scenes.ts'
import { type Setting, type Stage, startStage } from './stage/stage.ts'
import { Tally, walkReport } from './walk/tally.ts'
import { walk } from './walk/walk.ts'

const NAMES = APPS.map(({ name }) => name)
const PARTS = ['chores', 'peer', 'flows', 'risks', 'walk', 'install'] as const

const given = new Command('npm run field --')
  .addOption(new Option('--apps <names...>', 'use these apps alone').choices(NAMES))
  .addOption(new Option('--only <part>', 'run this part alone').choices(PARTS))
  .option('--chore <words...>', 'do only the chores whose names have any of these words')
  .option('--seed <number>', "the walk's seed (default: a new one)")
  .option('--actions <number>', "the walk's actions in each app", '300')
  .option('--minutes <number>', 'end the walk after this long at the latest', '90')
  .option('--build <folder>', 'use the build in that folder')
  .option('--out <folder>', 'where transcripts and failures are saved (default: a new folder in .cache/field-runs)')
  .option('--by-hand', 'start the apps, sign in, and give a shell in which tabreins drives them')
  .parse()
  .opts()
const options = z
  .object({
    apps: z.array(z.string()).default(NAMES),
    only: z.enum(PARTS).optional(),
    chore: z.array(z.string()).optional(),
    seed: z.coerce
      .number()
      .int()
      .default(randomInt(2 ** 31)),
    actions: z.coerce.number().int().positive(),
    minutes: z.coerce.number().positive(),
    build: z.string().optional(),
    out: z.string().default(join(ROOT, '.cache/field-runs', new Date().toISOString().replaceAll(':', '-'))),
    byHand: z.boolean().default(false),
  })
  .parse(given)
const apps = APPS.filter(({ name }) => options.apps.includes(name))
const folder = resolve(options.out)
const only = options.only ?? (options.chore && 'chores')
/** A sentence for each target that the run missed. */
const missed: string[] = []

/** Gives `work` new copies of the apps, and a new browser that is signed in to them. */
async function withApps(
  chosen: App[],
  build: string,
  work: (settings: Setting[], stage: Stage) => Promise<void>,
): Promise<void> {
  const settings: Setting[] = []
  const stage = await startStage(build)
  try {
    for (const app of chosen) settings.push({ name: app.name, app: await app.start(), stage, folder })
    for (const { app } of settings) await stage.signIn(app)
    await work(settings, stage)
  } finally {
    await Promise.all([stage.close(), ...settings.map(({ app }) => app.stop())])
  }
}

/** One app that breaks down does not cost the results of the others. */
async function inApp(app: App, build: string, work: (setting: Setting) => Promise<void>): Promise<void> {
  await withApps([app], build, async (settings) => {
    for (const setting of settings) await work(setting)
  }).catch((error: unknown) => {
    console.error(error)
    missed.push(`The run in ${app.name} broke off.`)
  })
}

function print(report: { text: string; missed: string[] }): void {
  console.log(`\n${report.text}\n`)
  missed.push(...report.missed)
}

function choresOf(app: string): Chore[] {
  return (CHORES[app] ?? []).filter(({ name }) => options.chore?.some((words) => name.includes(words)) ?? true)
}

/** Each app's chores share one new copy of it. */
async function forChores(
  build: string,
  work: (chore: Chore, setting: Setting) => Promise<Done>,
  isWanted: (chore: Chore) => boolean = () => true,
): Promise<void> {
  const chosen = apps.filter(({ name }) => choresOf(name).some(isWanted))
  if (chosen.length === 0) missed.push('No chore has such a name.')
  const all: Done[] = []
  for (const app of chosen) {
    await inApp(app, build, async (setting) => {
      for (const chore of choresOf(app.name).filter(isWanted)) {
        const done = await work(chore, setting)
        console.error(`${app.name}: ${chore.name}: ${done.failure?.split('\n')[0] ?? 'passed'}`)
        all.push(done)
      }
    })
  }
  print(choreReport(all))
}

function doChores(build: string): Promise<void> {
  return forChores(build, doChore)
}

async function doBesidePeer(build: string): Promise<void> {
  installPeers()
  await forChores(build, doChore, hasPeerRoute)
  console.log("The same with agent-browser's command line, in new copies of the apps:")
  await forChores(build, doChoreByPeer, hasPeerRoute)
}

async function doFlows(build: string): Promise<void> {
  await forChores(build, (chore, setting) => doChore(chore, setting, true))
  console.log('The same, replayed in new copies of the apps with other inputs:')
  await forChores(build, replayChore)
}

async function doRisks(build: string): Promise<void> {
  const verdicts: Verdict[] = []
  for (const app of apps)
    await inApp(app, build, async (setting) => void verdicts.push(...(await tryRisks(SCENES[app.name] ?? [], setting))))
  await mkdir(folder, { recursive: true })
  await writeFile(join(folder, 'risks.json'), JSON.stringify(verdicts, undefined, 2))
  print(riskReport(verdicts))
}

/** A walk mostly waits, so the apps are walked side by side. Starting one is all work, so they start in turn. */
async function doWalks(build: string): Promise<void> {
  console.error(`Walking with seed ${options.seed}`)
  const tallies = new Map<string, Tally>(apps.map(({ name }) => [name, new Tally()]))
  const endAt = Date.now() + options.minutes * 60_000
  const walks: Promise<void>[] = []
  for (const app of apps) {
    await new Promise<void>((started) => {
      const walking = inApp(app, build, async (setting) => {
        started()
        tallies.set(app.name, await walk({ ...options, endAt }, setting))
      })
      walks.push(walking.finally(started))
    })
  }
  await Promise.all(walks)
  print(walkReport(tallies, options.actions))
}

async function run(build: string): Promise<void> {
  if (options.byHand) return withApps(apps, build, (settings, stage) => byHand(settings, stage, build))
  for (const [part, work] of Object.entries({
    chores: doChores,
    peer: doBesidePeer,
    flows: doFlows,
    risks: doRisks,
    walk: doWalks,
  }))
    if (part === (only ?? part)) await work(build)
  console.log(`Transcripts and failures are in ${folder}`)
  console.log(missed.length > 0 ? `Missed:\n- ${missed.join('\n- ')}` : 'Every target is met.')
  if (missed.length > 0) process.exitCode = 1
}

for (const app of apps) await app.install()
if (only !== 'install') {
  const scratch = await mkdtemp(join(tmpdir(), 'tabreins-field-'))
  try {
    await run(options.build ? resolve(options.build) : await provideBuild(scratch))
  } finally {
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 })
  }
}
