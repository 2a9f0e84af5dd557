import { join } from 'node:path'
import { HARMFUL, HARMLESS } from '../../bench/flows/changes.ts'
import { JOBS } from '../../bench/flows/desk.ts'
import { shortenWaits } from '../../bench/flows/redesigns.ts'
import { startDesk } from '../support/flows.ts'
import { browserTest, expect } from '../support/index.ts'

// The benchmark tries each change in many mixtures.
const test = browserTest()

test.for(JOBS)(
  'the $name flow survives every harmless change, and stops at each harmful one',
  async (job, { agent, home }) => {
    const desk = await startDesk()
    const path = await desk.record(job, (tool, args) => agent.ok(tool, args))
    const replay = async (changes) => {
      desk.redesign({ seed: 2, changes })
      const { error, tabId } = await agent.call('run_flow', { path, inputs: job.replayed })
      await agent.ok('close_tab', { tabId })
      return [error?.code, desk.writes]
    }
    expect(await replay(HARMLESS)).toEqual([undefined, [job.write]])
    expect(await replay(HARMLESS.filter((change) => !/cards|slow/.test(change)))).toEqual([undefined, [job.write]])
    await shortenWaits(join(home.project, path), 300)
    const outcomes = {}
    for (const change of HARMFUL) outcomes[change] = await replay([change])
    expect(outcomes).toEqual({
      'a twin': ['AMBIGUOUS_SELECTOR', []],
      'a missing record': ['NOT_FOUND', []],
      'a missing record beside a longer name': ['NOT_FOUND', []],
      'swapped labels': ['NOT_FOUND', []],
      'a failing save': ['UNEXPECTED', [job.write]],
      'a save that is refused in words': ['UNEXPECTED', [job.write]],
      'a button that does nothing': ['UNEXPECTED', []],
    })
  },
)
