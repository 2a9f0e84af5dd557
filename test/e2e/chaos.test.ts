import { judge, judgeJournal } from '../chaos/judge.ts'
import { chaosPage } from '../chaos/page.ts'
import { AGENTS, planChaos } from '../chaos/plan.ts'
import { Player } from '../chaos/player.ts'
import { Saboteur } from '../chaos/saboteur.ts'
import { browserTest, expect } from '../support/index.ts'

const test = browserTest()

const IS_LONG = process.env.npm_lifecycle_event === 'chaos'
const ACTIONS = Number(process.env.TABREINS_CHAOS_ACTIONS ?? (IS_LONG ? 5000 : 120))
const SEED = Number(process.env.TABREINS_CHAOS_SEED ?? 1)

function tally(names) {
  return [...new Set(names)].map((name) => `${names.filter((one) => one === name).length} ${name}`).join(', ')
}

test(`${AGENTS} agents make ${ACTIONS} actions under faults, from seed ${SEED}`, {
  timeout: 120_000 + ACTIONS * 500,
}, async ({ agent, chromium, home, site }) => {
  const actions = planChaos(SEED, ACTIONS)
  site.page(chaosPage(actions), { path: '/chaos' })
  const players = []
  const stage = { chromium, home, site, players, saboteur: new Saboteur(chromium, () => agent.connected()) }
  for (let index = 0; index < AGENTS; index++) players.push(new Player(index, stage))

  try {
    await Promise.all(players.map((player) => player.start().then(() => player.openTab())))
    await Promise.all(
      players.map(async (player, index) => {
        for (const action of actions) if (action.agent === index) await player.play(action)
      }),
    )
    await Promise.all(players.map((player) => player.callRoll()))
  } finally {
    await Promise.all(players.map((player) => player.close()))
  }

  const calls = players.flatMap((player) => player.calls)
  const outcomes = calls.map(({ result }) => (result ? (result.error?.code ?? 'ok') : 'unanswered'))
  const sightings = await site.seen()
  const journal = await home.history()
  if (IS_LONG) {
    const presses = actions.flatMap(({ press, meanwhile }) =>
      press ? [press, meanwhile].filter(Boolean).join('+') : [],
    )
    console.log(`Presses: ${tally(presses)}\nRecords: ${journal.length}`)
    console.log(`Faults: ${tally(actions.flatMap(({ fault }) => fault ?? []))}\nCalls: ${tally(outcomes)}`)
    console.log(`Pages saw: ${tally(sightings.map(({ what }) => what))}`)
    for (const fault of ['host', 'worker']) {
      const times = stage.saboteur.outagesMs(fault)
      console.log(`Back after the ${fault} died: median ${times[times.length >> 1]} ms, worst ${times.at(-1)} ms`)
    }
  }
  expect([...judge(calls, sightings), ...players.flatMap((player) => player.badOpens)]).toEqual([])
  expect(judgeJournal(calls, sightings, journal)).toEqual([])
  expect(outcomes.filter((outcome) => outcome === 'ok').length, 'refusing all is no pass').toBeGreaterThan(ACTIONS / 3)
  expect(outcomes.filter((outcome) => outcome === 'unanswered').length, 'cancellations hit').toBeGreaterThan(
    ACTIONS / 50,
  )
  expect(new Set(sightings.filter(({ what }) => what === 'roll call').map(({ tab }) => tab)).size).toBe(AGENTS)
  expect(await chromium.hostPids()).toHaveLength(1)
})
