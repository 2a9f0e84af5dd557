import { join } from 'node:path'
import type { Setting } from '../stage/stage.ts'
import { Evidence } from './evidence.ts'
import { Observer } from './observer/observer.ts'
import { bundleScripts } from './observer/scripts.ts'
import { Random } from './random.ts'
import { Route } from './route.ts'
import { Tally } from './tally.ts'
import { Trial } from './trial.ts'

/** A walk ends after so many actions, or at that time. */
type Plan = { seed: number; actions: number; endAt: number }

/** A walk gives up after this many steps in a row without an action. */
const MOST_IDLE_STEPS = 8

/** Walks one app, and prints each failure as it is found. */
export async function walk({ seed, actions, endAt }: Plan, { name, app, stage, folder }: Setting): Promise<Tally> {
  const log = (line: string): void => console.error(`${name}: ${line}`)
  const agent = await stage.newAgent()
  // The observer has to be there before the app's first document. Chrome's debugging port serves a page for that.
  const blank = new URL('/json/version', stage.cdpUrl.replace('ws:', 'http:')).href
  const { tabId = '' } = (await agent.ok('open', { url: blank })).result
  const observer = await Observer.attach(stage.cdpUrl, blank, await bundleScripts())
  const tally = new Tally()
  const evidence = new Evidence(join(folder, `${name}-walk`), seed)
  const trial = new Trial({ agent, tabId, observer, tally, evidence, log })
  const route = new Route(trial, app, new Random(`${seed} ${name}`))
  for (let idle = 0; tally.actions < actions && idle < MOST_IDLE_STEPS && Date.now() < endAt; idle++) {
    try {
      if (await route.step()) idle = 0
    } catch (error) {
      tally.lost++
      log(`lost a step: ${error}`)
      route.leave()
    }
  }
  observer.close()
  return tally
}
